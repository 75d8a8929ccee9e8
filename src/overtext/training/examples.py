"""A picture with its lines of text marked, whether a person labelled it or it was synthesised."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from overtext.errors import InputError
from overtext.geometry import Box
from overtext.media import Pixels

IGNORED_TEXT = "###"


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


def label_around(numbers: Sequence[float], text: str, place: str) -> Label:
    """From a box's four edges, or four corners. `place` says where they were read, for a complaint."""
    across, down = numbers[::2], numbers[1::2]
    left, top, right, bottom = (
        numbers if len(numbers) == 4 else (min(across), min(down), max(across), max(down))
    )
    ignored = text == IGNORED_TEXT
    if (right <= left or bottom <= top) and not ignored:
        shown = ",".join(f"{number:g}" for number in numbers)
        raise InputError(f"{place}: {shown} encloses nothing; a box is LEFT,TOP,RIGHT,BOTTOM, not a size")
    if max(numbers) <= 1 and not ignored:
        raise InputError(f"{place}: a box is given in pixels, not in shares of the picture")
    box = Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
    return Label(box, text or None, ignored)
