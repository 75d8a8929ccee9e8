"""Screens and documents: so much small print that each line must cost little."""

import math
from collections import deque
from dataclasses import replace

import cv2

from overtext.boxes import is_wordy
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.rectify import thickness_of
from overtext.results import Line
from overtext.tracking.change import FRESH
from overtext.tracking.looks import COARSE, FINE, Look
from overtext.tracking.printed import off_flat_ground

SMALL_PRINT, FULL_PAGE = 18, 16
"""Pixels of the canvas, a fortieth of a frame's height; and the number of lower lines that make a page."""
LINGERS, MOST_ROWS = 5.0, 4
"""Seconds for which a page that scrolls or reloads is still a page, if it has more lines than a cue can."""
LONE_MARK = 0.75
"""The confidence that is given to a bracket in a row of its own."""
REMEMBERED = 100
"""Lines: about a screen full."""


class Page:
    """Unless its small print is `wanted`, that gets no tracks. Nobody sets subtitles so small there."""

    def __init__(self, *, wanted: bool) -> None:
        self._wanted, self._until, self.shows = wanted, -math.inf, False
        self._dismissed: deque[tuple[Box, Pixels]] = deque(maxlen=REMEMBERED)

    def watch(self, look: Look) -> None:
        count = sum(thickness_of(line) < SMALL_PRINT for line in look.lines(look.bounds))
        if count >= FULL_PAGE:
            self._until = look.time + LINGERS
        self.shows = look.time < self._until and count > MOST_ROWS

    def has(self, line: Line) -> bool:
        return self.shows and thickness_of(line) < SMALL_PRINT

    def is_wanted(self, line: Line) -> bool:
        return self._wanted or not self.has(line)

    def vouched(self, line: Line, look: Look, others: list[Line]) -> Line:
        """The network doubts a lone bracket. It is text if it is on bare ground, at a line's margin."""
        box, size = line.box, line.box.height
        if not self._wanted or line.confidence >= LONE_MARK or line.quad or is_wordy(box):
            return line
        at_margin = any(
            is_wordy(other.box)
            and abs(other.box.left - box.left) < size / 3
            and other.box.height < 2.5 * size
            for other in others
        )
        is_print = at_margin and off_flat_ground(look.luma(box.grow(size, size // 4), FINE)) is not None
        return replace(line, confidence=LONE_MARK) if is_print else line

    def dismiss(self, line: Line, look: Look) -> None:
        """Note that a closer look at a rough line found nothing to follow."""
        if self.shows:
            self._dismissed.append((line.box, look.luma(line.box, COARSE).copy()))

    def is_dismissed(self, line: Line, look: Look) -> bool:
        """Whether its pixels are still those that were dismissed."""
        return self.shows and any(
            box.iou(line.box) > 0.5 and cv2.norm(luma, look.luma(box, COARSE), cv2.NORM_INF) < FRESH
            for box, luma in self._dismissed
        )
