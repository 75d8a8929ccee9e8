"""A picture with its lines of text marked, whether a person labelled it or it was synthesised."""

from dataclasses import dataclass

from overtext.geometry import Box
from overtext.media import Pixels


@dataclass(frozen=True)
class Label:
    box: Box
    text: str | None = None
    ignored: bool = False
    """Text that a detector may find or miss at no cost, which ICDAR marks with ###."""


@dataclass(frozen=True)
class Example:
    name: str
    image: Pixels
    labels: tuple[Label, ...]
