"""A line at its place on a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from overtext.assembly.typography import baseline, font_size
from overtext.geometry import Box, Quad
from overtext.results import DOUBTFUL_BELOW, Track
from overtext.text import squeezed

SAME_BASELINE = 0.35
"""Font sizes."""
SURE_LENGTH = 8
"""Characters. A longer line shows its baseline no better."""


@dataclass(eq=False)
class Placed:
    """On a page that has scrolled, `box` may lie outside the frame. A page has no time, so it never ends."""

    track: Track
    box: Box
    text: str
    start = end = 0.0

    @property
    def quad(self) -> Quad | None:
        return self.track.quad

    @cached_property
    def size(self) -> float:
        return font_size(self)

    @cached_property
    def letters(self) -> str:
        return squeezed(self.text)

    @property
    def baseline(self) -> float:
        return baseline(self.box, self.text)

    @property
    def is_doubtful(self) -> bool:
        return self.track.confidence < DOUBTFUL_BELOW

    def box_at(self, time: float) -> Box:
        return self.box


def in_rows(lines: Iterable[Placed]) -> list[list[Placed]]:
    """The lines that share a baseline, from the top down, and each row from the left."""
    rows: list[list[Placed]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and any(_share_a_row(other, line) for other in rows[-1][-2:]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.left) for row in rows]


def _share_a_row(one: Placed, other: Placed) -> bool:
    """A lone bullet, bracket or operator need not stand on the baseline."""
    mark, line = sorted((one, other), key=lambda each: len(each.text))
    if len(mark.text) == 1 and mark.box.shared_rows(line.box) > 0.8 * min(mark.box.height, line.box.height):
        return mark.box.height < 1.5 * line.size
    return abs(one.baseline - other.baseline) < SAME_BASELINE * max(one.size, other.size)


def row_baseline(row: list[Placed]) -> float:
    return median(line.baseline for line in row for _ in line.text[:SURE_LENGTH] or " ")
