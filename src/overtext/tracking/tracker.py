"""The engine's loop: gate, locate, follow, and read each line once when it ends."""

from collections import deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from overtext.detection import Detector
from overtext.geometry import Box, enclose
from overtext.reading import Reader, Reading
from overtext.results import Line
from overtext.tracking.follower import PRESENT_ABOVE, Follower
from overtext.tracking.gate import BOLD, SLOW_PERIOD, Gate, Region
from overtext.tracking.history import KEPT_SECONDS, History, Moment
from overtext.tracking.locator import Locator
from overtext.tracking.motion import measure_velocity
from overtext.tracking.segment import Sighting
from overtext.tracking.stories import read_stories
from overtext.tracking.ticker import Ticker

# Periods are in ticks.
MOVING_PERIOD, SHAKY_PERIOD = 12, 2
"""Scrolling text stays in view for seconds, but the cues on a shaky tape are as short as any."""
SWEEP_PERIOD = 30 * 12

SHORTEST_LINE = 0.15
"""Seconds. Nobody can read what is gone sooner."""
SHORTEST_TICKER = 1.0
"""Seconds. A banner that slides in stops sooner."""
TICKER_WIDTH = 0.25
"""Share of the frame's width. A narrower moving line is followed as a line."""
GROWTH_SECONDS = 8.0
"""A line that gains words within this time is one line, revealed bit by bit."""
LEAST_CONFIDENCE = 0.4
UNSETTLED_ABOVE = 0.2
"""Share of a new line's strokes. If the frames that it was found in differ by more, they hold two lines."""
HUGE = 0.15
"""Share of the frame's height. Most shapes that a detector finds at this size are not writing."""
SHAKY_SECONDS = 20.0
"""How long after a trembling line the video still counts as shaky."""


class Tracker:
    def __init__(self, frame: Box, detector: Detector, reader: Reader | None) -> None:
        self.sightings: list[Sighting] = []
        self.cuts: list[float] = []
        self._frame, self._reader = frame, reader
        self._gate = Gate(frame.width, frame.height)
        self._locator = Locator(detector, self._gate.scale, frame)
        self._history = History()
        self._followers: list[Follower] = []
        self._tickers: list[Ticker] = []
        self._vacated: deque[tuple[Box, float]] = deque()
        self._usual_row: Box | None = None
        self._trembled = -np.inf

    def take(self, moment: Moment) -> None:
        self._history.add(moment)
        if not moment.ticks:
            for follower in self._followers:
                follower.peek(self._history)
            self._retire()
            return
        self._gate.watch(moment.luma, len(moment.ticks))
        if self._gate.cut:
            self.cuts.append(moment.time)
        for follower in self._followers:
            follower.follow(self._history, self._reader)
            if follower.trembles:
                self._trembled = moment.time
        for ticker in self._tickers:
            ticker.follow(moment)
        self._retire()
        self._find_still_lines(slow_turn=_is_due(moment, SLOW_PERIOD))
        if _is_due(moment, SWEEP_PERIOD):
            self._adopt_in_motion(self._locator.sweep(moment))
        elif _is_due(moment, SHAKY_PERIOD if moment.time < self._trembled + SHAKY_SECONDS else MOVING_PERIOD):
            self._adopt_in_motion(self._locator.lines_in(self._gate.moving(self._owned()), [moment]))
        self._retire()

    def finish(self, time: float) -> None:
        """End all that is still showing."""
        for follower in self._followers:
            follower.stop(self._history, time)
        for ticker in self._tickers:
            ticker.end = time
        self._retire()

    def _owned(self) -> Iterator[Box]:
        return (each.box for each in chain[Follower | Ticker](self._followers, self._tickers))

    def _find_still_lines(self, *, slow_turn: bool) -> None:
        overlays = [each.box for each in self._followers if each.is_overlay] + [t.box for t in self._tickers]
        others = [each.box for each in self._followers if not each.is_overlay]
        regions = self._gate.appeared(overlays, others, slow_turn=slow_turn)
        likely = [region for region in regions if self._may_be_cue(region)]
        regions = [region for region in regions if region.shapely or region in likely]
        if not regions:
            return
        shown = self._history.recent(BOLD.age)
        lines = self._locator.lines_in(regions, shown)
        for region in likely:
            lines = self._unbroken(lines, region, shown)
        for line in lines:
            self._adopt(line, shown)
        for region in likely:
            if not any(region.box.intersect(owned).area for owned in self._owned()):
                self._adopt(self._locator.guess(region, shown), shown, guessed=True)

    def _unbroken(self, lines: list[Line], region: Region, shown: list[Moment]) -> list[Line]:
        """A detector may find half of a short line, or take one large character for several lines."""
        box, usual = region.box, self._usual_row
        parts = [line for line in lines if line.box.share_inside(box.grow(3, 3)) > 0.8]
        if len(parts) == 1:
            return [self._locator.complete(line, region, shown) if line in parts else line for line in lines]
        if usual and len(parts) > 1 and box.height < 1.3 * usual.height and box.width < 3 * usual.height:
            return [*(line for line in lines if line not in parts), self._locator.guess(region, shown)]
        return lines

    def _may_be_cue(self, region: Region) -> bool:
        """Detectors overlook lines of one or two characters, so likely places are read anyway."""
        box, usual = region.box, self._usual_row
        if not region.bold:
            return False
        if usual and box.shared_rows(usual) > 0.6 * box.height and box.shared_columns(usual) > 0:
            anchors = box.centre[0] - usual.centre[0], box.left - usual.left, box.right - usual.right
            return min(map(abs, anchors)) < usual.height
        centred = abs(box.centre[0] - self._frame.centre[0]) < 0.02 * self._frame.width
        return centred and max(box.width, box.height) < 0.08 * max(self._frame.width, self._frame.height)

    def _adopt_in_motion(self, lines: list[Line]) -> None:
        before, now = self._history.recent(2)[0], self._history.now
        for line in sorted(lines, key=lambda line: -line.box.width):
            if any(line.box.share_inside(owned.grow(4, 4)) > 0.9 for owned in self._owned()):
                continue
            velocity = measure_velocity(line.box, before, now)
            if velocity is None:
                continue
            across, down = velocity
            carrier = next((ticker for ticker in self._tickers if ticker.carries(line.box, across)), None)
            if carrier:
                carrier.widen(line.box, now)
            elif (
                not down
                and abs(across) > line.box.height
                and line.box.width > TICKER_WIDTH * self._frame.width
            ):
                self._tickers.append(Ticker(line.box, across, before, now))
            elif not any(velocity) or line.box.grow(2, 2).share_inside(self._frame) == 1:
                self._adopt(line, [now], velocity)
        self._followers = [
            follower
            for follower in self._followers
            if not any(ticker.carries(follower.box, follower.velocity[0]) for ticker in self._tickers)
        ]

    def _adopt(
        self,
        line: Line,
        shown: list[Moment],
        velocity: tuple[float, float] = (0, 0),
        *,
        guessed: bool = False,
    ) -> None:
        if min(line.box.width, line.box.height) < 2:
            return
        if any(line.box.share_inside(ticker.box.grow(4, 4)) > 0.5 for ticker in self._tickers):
            return
        met = [follower for follower in self._followers if _collide(follower.box, line.box)]
        under = []
        if any(not follower.is_overlay for follower in met):
            contrast = Follower(line, shown).imprint.look.contrast
            under = [follower for follower in met if _lies_under(follower, line.box, contrast)]
            met = [follower for follower in met if follower not in under]
        grown = [follower for follower in met if self._has_grown(follower, line.box)]
        doubted = [follower for follower in met if follower.guessed and follower not in grown]
        for follower in met:
            if follower not in grown and follower not in doubted:
                rest = self._locator.beside(line, follower.box, shown)
                if rest is None:
                    return
                line = rest
        new = Follower(line, shown, velocity, guessed=guessed)
        if not self._is_plausible(new):
            return
        first, last = new.presence(shown[0]), new.presence(shown[-1])
        if min(first, last) < PRESENT_ABOVE or abs(first - last) > UNSETTLED_ABOVE:
            if not new.imprint.look.is_dull and not new.restless:
                self._gate.reopen(line.box, age=BOLD.age - 1)
            return
        ends = (time for box, time in self._vacated if _collide(box, line.box))
        new.trace_back(self._history, earliest=max(ends, default=-np.inf))
        new.start = min(each.start for each in (new, *grown))
        for covered in under:
            if not covered.restless and covered.box.share_inside(new.box.grow(3, 3)) > 0.8:
                covered.end = max(covered.start, new.start)
        self._followers = [each for each in self._followers if each not in grown + doubted] + [new]

    def _is_plausible(self, new: Follower) -> bool:
        if new.guessed:
            return new.imprint.look.is_bold
        huge = min(new.box.width, new.box.height) > HUGE * max(self._frame.height, self._frame.width // 2)
        return not huge or self._reader is None or new.is_legible(self._reader)

    def _has_grown(self, follower: Follower, box: Box) -> bool:
        """Whether `box` is the follower's line with more words, in the same ink, added to it."""
        old, now = follower.box, self._history.now
        if old.share_inside(box.grow(3, 3)) < 0.8 or box.height > 2 * follower.height:
            return False
        if now.time - follower.start > GROWTH_SECONDS:
            return False
        inked = follower.imprint.ink_in(now.crop(box.grow(0, 3))).sum(axis=0)
        sides = inked[: max(0, old.left - box.left)][::-1], inked[old.right - box.left :]
        return any(side[: round(1.5 * box.height)].sum() > 1.5 * box.height for side in sides)

    def _retire(self) -> None:
        for follower in self._followers:
            if follower.end is not None:
                self._record(follower, follower.end)
        for ticker in self._tickers:
            if ticker.end is not None:
                self._gate.reopen(ticker.box)
                if ticker.seen - ticker.start >= SHORTEST_TICKER:
                    self.sightings += read_stories(ticker, self._reader)
        self._followers = [follower for follower in self._followers if follower.end is None]
        self._tickers = [ticker for ticker in self._tickers if ticker.end is None]
        while self._vacated and self._vacated[0][1] < self._history.now.time - KEPT_SECONDS:
            self._vacated.popleft()

    def _record(self, follower: Follower, end: float) -> None:
        self._gate.reopen(follower.box, age=sum(len(moment.ticks) for moment in self._history.since(end)))
        if end - follower.start < SHORTEST_LINE:
            return
        reading = (
            follower.read(self._reader, self._history)
            if self._reader
            else Reading(None, follower.line.confidence)
        )
        if (
            self._reader
            and not reading.unreadable
            and (not reading.text or reading.confidence < LEAST_CONFIDENCE)
        ):
            return
        self._vacated.append((follower.box, end))
        self.sightings.append(follower.sighting(end, reading))
        box, usual = follower.box, self._usual_row
        if not follower.restless and box.width > 3 * box.height and reading.confidence > 0.9:
            self._usual_row = (
                enclose([box, usual]) if usual and usual.iou(enclose([box, usual])) > 0.7 else box
            )
            self._gate.expect(self._usual_row, follower.imprint.look.contrast)


def _is_due(moment: Moment, period: int) -> bool:
    """The first turn comes just after the gate's, so that even a short clip gets one."""
    return any(tick % period == BOLD.age % period for tick in moment.ticks[:period])


def _collide(one: Box, other: Box) -> bool:
    """Whether two boxes claim the same glyphs; rows that merely touch do not."""
    rows, columns = one.shared_rows(other), one.shared_columns(other)
    return rows > 0.5 * min(one.height, other.height) and columns > 0.3 * min(one.width, other.width)


def _lies_under(follower: Follower, box: Box, contrast: int) -> bool:
    """Whether a new line is laid over a duller or a far larger one, rather than being that line again."""
    bolder = contrast > 1.5 * follower.imprint.look.contrast and follower.box.iou(box) < 0.7
    return bolder or follower.box.height > 2.5 * box.height
