"""What a method saw on its way to the lines, kept only when someone asks for an explanation."""

from collections.abc import Sequence
from dataclasses import dataclass

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Line


@dataclass(frozen=True)
class Stage:
    title: str
    pixels: Pixels | None = None
    """A map of any size and range, or None for the picture itself."""
    boxes: Sequence[Box] = ()
    """In pixels of the picture."""
    accepted: Sequence[Line] = ()
    rejected: Sequence[Line] = ()
    """Both are shown with their confidence."""
