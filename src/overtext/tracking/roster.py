"""The lines that are being followed, and how a newly found one takes its place among them."""

import math
from collections import deque
from itertools import pairwise

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.reading import Reader
from overtext.results import Line
from overtext.tracking.follower import INTACT_ABOVE, PRESENT_ABOVE, Follower
from overtext.tracking.gate import BOLD, Gate
from overtext.tracking.history import KEPT_SECONDS, History, Moment
from overtext.tracking.locator import Locator
from overtext.tracking.motion import measure_velocity
from overtext.tracking.ticker import Ticker

TICKER_WIDTH = 0.25
"""Share of the frame's width. A narrower moving line is followed as a line."""
GROWTH_SECONDS = 8.0
"""A line that gains words within this time is one line, revealed bit by bit."""
UNSETTLED_ABOVE = 0.2
"""Share of a new line's strokes. If the frames that it was found in differ by more, they hold two lines."""
HUGE = 0.15
"""Share of the frame's height. Most shapes that a detector finds at this size are not writing."""


class Roster:
    def __init__(
        self, frame: Box, history: History, gate: Gate, locator: Locator, reader: Reader | None
    ) -> None:
        self.followers: list[Follower] = []
        self.tickers: list[Ticker] = []
        self._frame, self._history, self._gate = frame, history, gate
        self._locator, self._reader = locator, reader
        self._vacated: deque[tuple[Box, float]] = deque()

    @property
    def overlays(self) -> list[Box]:
        """Places in which nothing else can show."""
        return [each.box for each in self.followers if each.is_overlay] + [each.box for each in self.tickers]

    @property
    def others(self) -> list[Box]:
        return [each.box for each in self.followers if not each.is_overlay]

    @property
    def boxes(self) -> list[Box]:
        return self.overlays + self.others

    @property
    def known(self) -> list[Box]:
        """Places whose text need not be found whole again. A ticker may run on across the frame."""
        bands = [each.box.grow(self._frame.width, 0) for each in self.tickers]
        return [box.grow(4, 4) for box in bands + [each.box for each in self.followers if each.is_overlay]]

    def vacate(self, box: Box, time: float) -> None:
        """No later line in this place can have begun before `time`."""
        self._vacated.append((box, time))
        while self._vacated and self._vacated[0][1] < self._history.now.time - KEPT_SECONDS:
            self._vacated.popleft()

    def admit_in_motion(self, lines: list[Line]) -> None:
        """Take lines that were found in the present frame alone, and may be moving."""
        before, now = self._history.recent(2)[0], self._history.now
        for line in sorted(lines, key=lambda line: -line.box.width):
            box = line.box
            if any(box.share_inside(taken.grow(4, 4)) > 0.9 for taken in self.boxes):
                continue
            if (velocity := measure_velocity(box, before, now)) is None:
                continue
            across, down = velocity
            if carrier := next((ticker for ticker in self.tickers if ticker.carries(box, across)), None):
                carrier.widen(box, before, now)
            elif not down and abs(across) > box.height and box.width > TICKER_WIDTH * self._frame.width:
                self.tickers.append(Ticker(box, across, before, now))
            elif not any(velocity) or box.grow(2, 2).share_inside(self._frame) == 1:
                self.admit(line, [now], velocity)
        self.followers = [
            follower
            for follower in self.followers
            if not any(ticker.carries(follower.box, follower.velocity[0]) for ticker in self.tickers)
        ]

    def admit(
        self,
        line: Line,
        shown: list[Moment],
        velocity: tuple[float, float] = (0, 0),
        *,
        guessed: bool = False,
    ) -> None:
        """Follow as much of `line` as is not being followed already."""
        for ticker in self.tickers:
            if _collide(ticker.box, line.box) or _laps(ticker.box, line.box):
                # A detector joins a ticker to the clock or the label at its end.
                if (rest := self._locator.beside(line, ticker.box, shown)) is None:
                    return
                line = rest
        if min(line.box.width, line.box.height) < 2:
            return
        met = [follower for follower in self.followers if _claims(follower, line)]
        under = _lying_under(met, line, shown) + [each for each in met if _is_amid(each.box, line.box)]
        grown = [
            follower for follower in met if follower not in under and self._has_grown(follower, line.box)
        ]
        replaced = grown + [follower for follower in met if follower.guessed]
        for follower in met:
            if follower not in under + replaced:
                if (rest := self._locator.beside(line, follower.box, shown)) is None:
                    return
                line = rest
        new = Follower(line, shown, velocity, guessed=guessed)
        if not self._is_plausible(new) or not self._is_settled(new, shown):
            return
        ends = (time for box, time in self._vacated if _collide(box, line.box))
        new.trace_back(self._history, earliest=max(ends, default=-math.inf))
        new.start = min(each.start for each in (new, *grown))
        for covered in under:
            if not covered.restless and covered.box.share_inside(new.box.grow(3, 3)) > 0.8:
                covered.end = max(covered.start, new.start)
        self.followers = [each for each in self.followers if each not in replaced] + [new]

    def _is_plausible(self, new: Follower) -> bool:
        if new.guessed:
            return new.template.ink.is_bold
        sides = (
            [math.dist(*side) for side in pairwise(new.line.quad)]
            if new.line.quad
            else [new.box.width, new.box.height]
        )
        huge = min(sides) > HUGE * max(self._frame.height, self._frame.width // 2)
        if not huge or self._reader is None:
            return True
        glimpse = new.glance(self._reader)
        return glimpse.confidence > (0.8 if len(glimpse.text or "") > 1 else 0.97)

    def _is_settled(self, new: Follower, shown: list[Moment]) -> bool:
        first, last = new.presence(shown[0]), new.presence(shown[-1])
        if min(first, last) >= PRESENT_ABOVE and abs(first - last) <= UNSETTLED_ABOVE:
            # Text that rolls over a still picture blends into a smear, which is no line.
            smeared = len(shown) > 1 and min(first, last) < INTACT_ABOVE
            return not (smeared and any(measure_velocity(new.box, *shown[-2:]) or ()))
        if not new.template.ink.is_dull and not new.restless:
            self._gate.reopen(new.box, age=BOLD.age - 1)
        return False

    def _has_grown(self, follower: Follower, box: Box) -> bool:
        """Whether `box` is the follower's line with more words, in the same ink, added to it."""
        old, now = follower.box, self._history.now
        if old.share_inside(box.grow(3, 3)) < 0.8 or box.height > 2 * follower.height:
            return False
        if now.time - follower.start > GROWTH_SECONDS:
            return False
        inked = follower.template.ink_in(now.crop(box.grow(0, 3))).sum(axis=0)
        sides = inked[: max(0, old.left - box.left)][::-1], inked[old.right - box.left :]
        return any(side[: round(1.5 * box.height)].sum() > 1.5 * box.height for side in sides)


def _collide(one: Box, other: Box) -> bool:
    """Whether two boxes claim the same glyphs; rows that merely touch do not."""
    rows, columns = one.shared_rows(other), one.shared_columns(other)
    return rows > 0.5 * min(one.height, other.height) and columns > 0.3 * min(one.width, other.width)


def _laps(band: Box, line: Box) -> bool:
    """Whether an end of the line takes a glyph from the band."""
    return min(band.shared_rows(line), band.shared_columns(line)) > line.height / 2


def _claims(follower: Follower, line: Line) -> bool:
    """The upright boxes of tilted rows overlap where their glyphs do not."""
    if not _collide(follower.box, line.box):
        return False
    if follower.restless or not (follower.line.quad and line.quad):
        return True
    one, other = np.array([follower.line.quad, line.quad], np.float32)
    return cv2.intersectConvexConvex(one, other)[0] > 0.4 * min(cv2.contourArea(one), cv2.contourArea(other))


def _is_amid(old: Box, new: Box) -> bool:
    """Whether a new line reaches well past both ends of an old one, whose few strokes it happens to share."""
    return min(old.left - new.left, new.right - old.right) > old.height / 2 and old.width < 2 * old.height


def _lying_under(met: list[Follower], line: Line, shown: list[Moment]) -> list[Follower]:
    """The duller or far larger lines that a new one is laid over, rather than being one of them again."""
    if all(follower.is_overlay for follower in met):
        return []
    contrast = Follower(line, shown).template.ink.contrast
    return [
        follower
        for follower in met
        if (contrast > 1.5 * follower.template.ink.contrast and follower.box.iou(line.box) < 0.7)
        or follower.box.height > 2.5 * line.box.height
    ]
