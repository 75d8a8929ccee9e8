"""What the roles are judged against: the picture, the scanned time and its cuts."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from overtext.geometry import Box
from overtext.results import Span
from overtext.tracking.segment import Tracklet

LONGEST_CUE = 15.0
"""Seconds. Outside a slot of subtitles, a line that stays longer is something else."""
LONE_CUE = 6.5
"""Seconds. The same, for an off-centre line that no slot vouches for."""
SENTENCE_END = re.compile(r"[.!?…,。！？，؟][\"'”’」』)]?$")


@dataclass(frozen=True)
class Stage:
    frame: Box
    span: Span
    cuts: Sequence[float]

    @property
    def seconds(self) -> float:
        return max(self.span.end - self.span.start, 1e-3)

    def time_of(self, lines: Iterable[Tracklet]) -> float:
        """Seconds in which any of the lines shows."""
        total, reached = 0.0, self.span.start
        for line in sorted(lines, key=lambda line: line.start):
            end = min(line.end, self.span.end)
            total, reached = total + max(0, end - max(line.start, reached)), max(reached, end)
        return total

    def is_centred(self, box: Box) -> bool:
        # A full-width stop or comma leaves half its place empty.
        return abs(box.centre[0] - self.frame.centre[0]) < 0.015 * self.frame.width + 0.5 * box.height

    def is_cut(self, time: float) -> bool:
        index = bisect_left(self.cuts, time - 0.02)
        return index < len(self.cuts) and self.cuts[index] < time + 0.15

    def is_huge(self, box: Box) -> bool:
        return box.height > 0.09 * max(self.frame.width, self.frame.height)

    def is_tiny(self, box: Box) -> bool:
        """Too small to be meant for reading in passing."""
        return max(box.height, min(box.width, 3 * box.height) / 2) < max(7, 0.011 * self.frame.height)

    def is_crossed(self, line: Tracklet) -> bool:
        """Whether a bold line runs level across most of the picture."""
        one, other = line.first_box, line.last_box
        far = abs(one.left - other.left) > 0.5 * (self.frame.width - one.width)
        return far and abs(one.top - other.top) <= 2 and line.ink.is_bold and line.moves_evenly
