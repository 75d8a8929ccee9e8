"""Screens and documents: so much small print that each line must cost little."""

import math
from collections import deque

import cv2

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.rectify import thickness_of
from overtext.results import Line
from overtext.tracking.change import FRESH
from overtext.tracking.looks import COARSE, Look

SMALL_PRINT, FULL_PAGE = 18, 16
"""Pixels of the canvas, a fortieth of a frame's height; and the number of lower lines that make a page."""
LINGERS = 5.0
"""Seconds. A page that scrolls or reloads shows few lines for a while, and is still a page."""
REMEMBERED = 100
"""Lines: about a screen full."""


class Page:
    """Unless its small print is `wanted`, that gets no tracks. Nobody sets subtitles so small there."""

    def __init__(self, *, wanted: bool) -> None:
        self._wanted, self._until, self.shows = wanted, -math.inf, False
        self._dismissed: deque[tuple[Box, Pixels]] = deque(maxlen=REMEMBERED)

    def watch(self, look: Look) -> None:
        if sum(thickness_of(line) < SMALL_PRINT for line in look.lines(look.bounds)) >= FULL_PAGE:
            self._until = look.time + LINGERS
        self.shows = look.time < self._until

    def has(self, line: Line) -> bool:
        return self.shows and thickness_of(line) < SMALL_PRINT

    def is_wanted(self, line: Line) -> bool:
        return self._wanted or not self.has(line)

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
