"""Running clocks, where only subtitles are wanted. Each is one line, and its ticks are not timed or read."""

from dataclasses import dataclass, replace

from overtext.boxes import are_alike
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Line
from overtext.text import is_next_second
from overtext.tracking.change import likeness
from overtext.tracking.joining import Run
from overtext.tracking.looks import COARSE, Canvas, Look
from overtext.tracklets import Tracklet

LONGEST_TICK = 1.1
"""Seconds for which a clock shows one time."""
SAME_CLOCK = 0.55
"""Correlation of a clock's ink with itself when a digit or two have changed. Other text has far less."""


@dataclass
class _Clock:
    tracklet: Tracklet
    """As it was first read, up to the latest time at which it showed."""
    box: Box
    """In pixels of the canvas."""
    ink: Pixels | None = None
    """As it last showed. None while the tracker has its place."""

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
                if clock.ink is None:
                    clock.box = run.main.box.intersect(self._canvas.bounds).scale(1 / COARSE).scale(COARSE)
                    clock.ink = run.main.template.over(clock.box, run.main.box, COARSE).ink
                return clock.tracklet
        return None

    def follow(self, now: Look) -> None:
        for clock in self._all:
            if clock.ink is not None:
                ink = now.whole_map().ink(clock.box.scale(1 / COARSE))
                clock.ink = ink.copy() if likeness(ink, clock.ink) > SAME_CLOCK else None
            if clock.ink is not None:
                clock.last_until(now.end)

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
