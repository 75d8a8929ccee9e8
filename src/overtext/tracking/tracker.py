"""The engine's loop: gate, locate, follow, and read each line once when it ends."""

import math

from overtext.detection import Detector
from overtext.geometry import Box
from overtext.reading import NOTHING, Reader, Reading
from overtext.tracking.finder import Finder
from overtext.tracking.follower import Follower
from overtext.tracking.gate import BOLD, SLOW_PERIOD, Gate
from overtext.tracking.history import History, Moment
from overtext.tracking.locator import Locator
from overtext.tracking.roster import Roster
from overtext.tracking.segment import Tracklet
from overtext.tracking.stories import read_stories

MOVING_PERIOD, SHAKY_PERIOD = 12, 2
"""Ticks. Scrolling text stays in view for seconds, but the cues on a shaky tape are as short as any."""
SWEEP_PERIOD = 30 * 12
"""Ticks between searches of the whole frame, each of which costs as much as a second of decoding."""
SHAKY_SECONDS = 20.0
"""How long after a trembling line the video still counts as shaky."""
SHORTEST_LINE = 0.15
"""Seconds. Nobody can read what is gone sooner."""
SHORTEST_TICKER = 1.0
"""Seconds. A banner that slides in stops sooner."""
LEAST_CONFIDENCE = 0.4
"""A reading below this is the recogniser's fancy."""
ORNATE_SECONDS = 2.0
"""How long a line that cannot be read must hold still, to be listed all the same."""


class Tracker:
    def __init__(self, frame: Box, detector: Detector, reader: Reader | None) -> None:
        self.tracklets: list[Tracklet] = []
        self.cuts: list[float] = []
        self._reader, self._history, self._gate = reader, History(), Gate(frame.width, frame.height)
        locator = Locator(detector, self._gate.scale, frame)
        self._roster = Roster(frame, self._history, self._gate, locator, reader)
        self._finder = Finder(frame, self._history, self._gate, locator, self._roster)
        self._trembled, self._watched, self._swept = -math.inf, 0, False

    def take(self, moment: Moment) -> None:
        self._history.add(moment)
        if moment.ticks:
            self._follow(moment)
            self._retire()
            self._find(moment)
        else:
            for follower in self._roster.followers:
                follower.peek(self._history)
        self._retire()

    def finish(self, time: float) -> None:
        """End all that is still showing."""
        for follower in self._roster.followers:
            follower.stop(self._history, time)
        for ticker in self._roster.tickers:
            ticker.end = time
        self._retire()

    def _follow(self, moment: Moment) -> None:
        self._watched += len(moment.ticks)
        self._gate.watch(moment.luma, len(moment.ticks))
        if self._gate.cut:
            self.cuts.append(moment.time)
        for follower in self._roster.followers:
            follower.follow(self._history, self._reader)
            if follower.trembles:
                self._trembled = moment.time
        for ticker in self._roster.tickers:
            ticker.follow(moment)

    def _find(self, moment: Moment) -> None:
        self._finder.find_still_lines(slow_turn=_is_due(moment, SLOW_PERIOD))
        self._finder.find_small_print()
        shaky = moment.time < self._trembled + SHAKY_SECONDS
        if _is_due(moment, SWEEP_PERIOD) or (not self._swept and self._watched > BOLD.age):
            # The first comes at once, so that a line which only a sweep finds goes on past a seam.
            self._swept = True
            self._finder.sweep()
        elif _is_due(moment, SHAKY_PERIOD if shaky else MOVING_PERIOD):
            self._finder.find_moving_lines()

    def _retire(self) -> None:
        roster = self._roster
        for follower in roster.followers:
            if follower.end is not None:
                self._record(follower, follower.end)
        for ticker in roster.tickers:
            if ticker.end is not None:
                self._gate.reopen(ticker.box)
                if ticker.seen - ticker.start >= SHORTEST_TICKER:
                    self.tracklets += read_stories(ticker, self._reader)
        roster.followers = [follower for follower in roster.followers if follower.end is None]
        roster.tickers = [ticker for ticker in roster.tickers if ticker.end is None]

    def _record(self, follower: Follower, end: float) -> None:
        self._gate.reopen(follower.box, age=sum(len(moment.ticks) for moment in self._history.since(end)))
        if end - follower.start >= SHORTEST_LINE and (reading := self._read(follower, end)):
            self.tracklets.append(tracklet := follower.tracklet(end, reading))
            self._roster.vacate(follower.box, end)
            self._finder.learn(tracklet)

    def _read(self, follower: Follower, end: float) -> Reading | None:
        """None if the line proves not to be writing."""
        line = follower.line
        if self._reader is None:
            return Reading(None, line.confidence)
        reading = follower.read(self._reader, self._history)
        if reading.unreadable or (reading.text and reading.confidence >= LEAST_CONFIDENCE):
            return reading
        # A logo may be too ornate to read. A fence is seldom as sure a find, nor as still for as long.
        steady = not follower.restless and end - follower.start >= ORNATE_SECONDS
        return NOTHING if steady and line.confidence > 0.9 and line.box.width > 3 * line.box.height else None


def _is_due(moment: Moment, period: int) -> bool:
    """The first turn comes just after the gate's, so that even a short clip gets one."""
    return any(tick % period == BOLD.age % period for tick in moment.ticks[:period])
