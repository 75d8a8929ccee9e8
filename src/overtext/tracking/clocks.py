"""Running clocks, where only subtitles are wanted. Each is one line, and its ticks are not timed or read."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overtext.boxes import are_alike
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Line
from overtext.text import is_next_second
from overtext.tracking.joining import Run
from overtext.tracking.looks import COARSE, Canvas, Look
from overtext.tracklets import Tracklet

LONGEST_TICK = 1.1
"""Seconds for which a clock shows one time."""
MOST_LETTERS = 4
"""As in "LIVE" or "PM". A time within a sentence stays with the tracker, since a cue may follow it."""
TWO_DIGITS, OTHER_INK = 1.4, 150
"""Line heights of columns in which a tick changes the ink, at most; and, of 255, by how much it does."""


@dataclass
class _Clock:
    tracklet: Tracklet
    """As it was first read, up to the latest time at which it showed."""
    box: Box
    """In pixels of the canvas."""
    ink: Pixels | None = None
    """As it last showed. None while the tracker has its place."""

    @property
    def area(self) -> Box:
        """With room for words that are added at either end."""
        return self.box.grow(2 * self.box.height, 0)

    def is_gone_in(self, look: Look) -> bool:
        """Whether more than its seconds have changed."""
        assert self.ink is not None
        apart = cv2.absdiff(look.patch(self.area, COARSE).ink, self.ink).max(axis=0)
        return COARSE * int(np.count_nonzero(apart > OTHER_INK)) > TWO_DIGITS * self.box.height

    def last_until(self, end: float) -> None:
        self.tracklet = replace(self.tracklet, end=max(end, self.tracklet.end))


class Clocks:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._all: list[_Clock] = []

    @property
    def tracklets(self) -> list[Tracklet]:
        return [clock.tracklet for clock in self._all]

    @property
    def places(self) -> list[Line]:
        """Those of the clocks that are running."""
        return [Line(clock.box, 1) for clock in self._all if clock.ink is not None]

    def add(self, tracklet: Tracklet, run: Run) -> None:
        """Take in a clock, of which `run` is the latest second."""
        self._all.append(_Clock(tracklet, run.main.box))
        self.run_on(run)

    def run_on(self, run: Run) -> Tracklet | None:
        """The clock of which this is one more second, if it is."""
        box = self._canvas.box_in_frame(run.main.box)
        for clock in self._all:
            if run.start > clock.tracklet.start and _ticks(clock.tracklet, box, run.start, run.end):
                clock.last_until(run.end)
                if clock.ink is None and sum(map(str.isalpha, clock.tracklet.text or "")) <= MOST_LETTERS:
                    clock.box = run.main.box.intersect(self._canvas.bounds).scale(1 / COARSE).scale(COARSE)
                    clock.ink = run.main.template.over(clock.area, run.main.box, COARSE).ink
                return clock.tracklet
        return None

    def follow(self, looks: list[Look]) -> None:
        """Through the frames since the last look. A clock that has changed goes back to the tracker."""
        for clock in (each for each in self._all if each.ink is not None):
            runs_on = not clock.is_gone_in(looks[-1])
            shown = looks if runs_on else looks[: bisect_left(looks, True, key=clock.is_gone_in)]
            if shown:
                clock.last_until(shown[-1].end)
            clock.ink = looks[-1].patch(clock.area, COARSE).ink if runs_on else None

    def stop(self) -> None:
        for clock in self._all:
            clock.ink = None


def is_next_tick(earlier: Tracklet, line: Tracklet) -> bool:
    """Whether a line is an earlier one, a second on."""
    return (
        line.start >= earlier.end
        and _ticks(earlier, line.box, line.start, line.end)
        and is_next_second(earlier.text, line.text)
    )


def _ticks(earlier: Tracklet, box: Box, start: float, end: float) -> bool:
    return (
        start - earlier.end < LONGEST_TICK / 2 and end - start < LONGEST_TICK and are_alike(earlier.box, box)
    )
