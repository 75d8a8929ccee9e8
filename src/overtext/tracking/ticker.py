"""Following a ticker: what scrolls past is pasted into one long strip, to be read once."""

import math

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.strokes import runs
from overtext.tracking.boxes import OUTLINE, are_level
from overtext.tracking.history import Moment
from overtext.tracking.motion import Velocity, best_match, measure_velocity
from overtext.tracking.template import RIM, StrokeTemplate
from overtext.tracking.track import LiveTrack, State

STEP_SECONDS = 0.24
"""Often enough that the next position is easy to predict."""
LEAST_LIKENESS = 0.55
"""Correlation of the band with itself a step before."""
LEAST_WIDTH = 0.25
"""Share of the frame's width. A narrower moving line is followed as a line."""
EMPTY_SECONDS = 3.0
"""A band that stays empty for this long has ended."""
LEVEL_SLOPE, SAME_SPEED, SPEED_GAIN = 0.1, 0.3, 0.3
"""Shares of its speed: up or down, by which two measures of it differ, and that each step decides anew."""
WALL, MARGIN = 3, 0.25
"""Line heights: to where the picture beside a band is measured, and kept above and below it."""
FIXED = 1.1
"""Ratio of the ink that matches in place to that which matches when shifted, in a fixed label."""


def is_ticker(box: Box, velocity: Velocity, before: Moment, now: Moment) -> bool:
    """Whether a line runs level, and on its own: a camera that pans past a sign moves the wall as well."""
    across, down = map(abs, velocity)
    if down > LEVEL_SLOPE * across or across <= box.height or box.width <= LEAST_WIDTH * now.window.width:
        return False
    beside = (box.shift(0, rows * box.height) for rows in (-WALL, WALL))
    others = (measure_velocity(band, before, now) for band in beside if band.share_inside(now.bounds) == 1)
    return not any(other and abs(other[0] - velocity[0]) < SAME_SPEED * across for other in others)


class TickerTrack(LiveTrack):
    def __init__(self, box: Box, speed: float, before: Moment, now: Moment) -> None:
        """`speed` is in pixels a second, negative for text that runs to the left."""
        super().__init__(box, now)
        self.speed, self.seen, self._inked = speed, now.time, now.time
        self.margin = max(RIM, round(MARGIN * box.height))
        self.template = StrokeTemplate(now.crop(box.grow(RIM, RIM)), box.height)
        # With room to tell a first word from one that the band's end cuts off.
        band = box.grow(box.height, 0).clip(now.window.width, now.window.height)
        self.box = self._moving_part(band, before, now)
        self._view = self._band(now)
        self._pieces = [self._view[:, : -self._inset]]
        self._entered = [(self._pieces[0].shape[1], now.time)]

    def carries(self, box: Box, speed: float) -> bool:
        """Whether a moving line is a part of this ticker."""
        return are_level(self.box, box) and abs(speed - self.speed) < SAME_SPEED * abs(self.speed)

    def widen(self, box: Box, before: Moment, now: Moment) -> None:
        """Take in more of the band, where its text has now been seen too."""
        self.follow(now, at_once=True)
        box = self._moving_part(box._replace(top=self.box.top, bottom=self.box.bottom), before, now)
        old, both = self.box, enclose([self.box, box])
        self.box = old._replace(left=both.left, right=both.right)
        behind, ahead = old.left - both.left, both.right - old.right
        if self.speed > 0:
            behind, ahead = ahead, behind
        self._view = self._band(now)
        unseen = behind - (self._entered[-1][0] + self._inset - old.width)
        if unseen > 0:
            self._pieces.insert(0, self._view[:, :unseen])
            self._entered = [(length + unseen, time) for length, time in self._entered]
        self._paste(ahead, now.time)

    def follow(self, now: Moment, *, at_once: bool = False) -> None:
        elapsed = now.time - self.seen
        if elapsed <= 0 or (elapsed < STEP_SECONDS and not at_once):
            return
        view = self._band(now)
        shift = self._shift_to(view, round(abs(self.speed) * elapsed))
        if np.count_nonzero(self.template.ink_in(view)) > self.box.height:
            self._inked = now.time
        if shift is None or now.time - self._inked > EMPTY_SECONDS:
            self.end, self.state = now.time, State.ENDED
            return
        self.speed += SPEED_GAIN * (math.copysign(shift / elapsed, self.speed) - self.speed)
        self._view, self.seen = view, now.time
        self._paste(shift, now.time)

    def strip(self) -> Pixels:
        """All that has scrolled past, the right way round, with `margin` rows above and below."""
        strip = np.hstack([*self._pieces, self._view[:, -self._inset :]])
        return np.ascontiguousarray(strip[:, ::-1]) if self.speed > 0 else strip

    def on_screen(self, left: float, right: float) -> tuple[float, float]:
        """When the columns of the strip from `left` to `right` came in, and when they had gone."""
        lengths, times = zip(*self._entered, strict=True)
        if self.speed > 0:
            left, right = (lengths[-1] + self._inset - column for column in (right, left))
        came, went = np.interp([left - self._inset, right + self.box.width - self._inset], lengths, times)
        return float(came), float(went if went < times[-1] else self.end)

    @property
    def _inset(self) -> int:
        """Text often fades in at the very edge, so it is copied from a little further on."""
        return max(1, min(2 * self.box.height, int(LEAST_WIDTH * self.box.width)))

    def _paste(self, columns: int, time: float) -> None:
        if columns:
            self._pieces.append(self._view[:, -self._inset - columns : -self._inset].copy())
            self._entered.append((self._entered[-1][0] + self._pieces[-1].shape[1], time))

    def _shift_to(self, view: Pixels, expected: int) -> int | None:
        reach = OUTLINE + round(SAME_SPEED * expected)
        if expected + 2 * reach > view.shape[1] // 2:
            return None
        pattern = self._view[:, expected + reach : -reach]
        if np.count_nonzero(self.template.ink_in(pattern)) < 2 * self.box.height:
            return expected
        surroundings = view[:, : pattern.shape[1] + 2 * reach]
        match = best_match(*map(self.template.top_hat_of, (pattern, surroundings)))
        shift = expected - match.dx
        return shift if match.likeness > LEAST_LIKENESS and shift > 0 else None

    def _band(self, moment: Moment) -> Pixels:
        """Mirrored if need be, so that text always runs to the left."""
        band = moment.crop(self.box.grow(0, self.margin))
        if moment.frame.interlaced:
            # The two fields show moving text in two places.
            band = cv2.resize(band[::2], band.shape[::-1], interpolation=cv2.INTER_CUBIC)
        return band[:, :: -1 if self.speed > 0 else 1].copy()

    def _moving_part(self, box: Box, before: Moment, now: Moment) -> Box:
        """Without a fixed label or clock that the detector took for a part of the line."""
        moved = box.shift(-round(self.speed * (now.time - before.time)), 0)
        ink = self.template.ink_in(now.crop(box))
        window = np.ones(min(2 * box.height, box.width))
        in_place, shifted = (
            np.convolve((ink & self.template.ink_in(before.crop(place))).sum(axis=0), window, "same")
            for place in (box, moved)
        )
        moving = runs((in_place <= FIXED * shifted + 2).tolist())
        left, right = max(moving, key=lambda run: run[1] - run[0], default=(0, 0))
        if right - left < LEAST_WIDTH * box.width:
            return box
        return box._replace(left=box.left + left, right=box.left + right)
