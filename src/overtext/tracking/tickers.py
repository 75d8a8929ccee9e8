"""Tickers: ink that slides through a fixed box, and is gathered into one strip to be read once."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop
from overtext.results import Line
from overtext.strokes import runs
from overtext.tracking.change import edges_of
from overtext.tracking.looks import COARSE, Look
from overtext.tracking.motion import LEAST_LIKENESS, best_match, search

LEAST_WIDTH = 0.25
"""Share of the frame's width. A narrower moving line is followed as a line."""
EMPTY_SECONDS = 3.0
"""A band that stays empty for this long has ended."""
SAME_SPEED, SPEED_GAIN = 0.3, 0.3
"""Shares of its speed: by which two measures of it differ, and that each step decides anew."""
WALL, MARGIN, INSET = 3, 0.3, 2
"""Line heights: to the picture beside a band; kept above and below it; and at its ends, where text fades."""
STRIDE = 0.15
"""Share of the band's width that slides past between two views that are kept."""
FIXED = 0.25
"""Share of a column that ink must have stayed in, over all looks, to be a fixed label or a clock."""
LEAST_INK = 0.02
"""Share of a square of the line's height. With less, it is empty."""


class Ticker:
    """`box` is in pixels of the canvas, and `speed` in pixels of the frame a second."""

    def __init__(self, box: Box, speed: float, before: Look) -> None:
        canvas = before.canvas
        self.box, self._seed, self._last, self._inked = box, box, before, before.time
        self.start = self.end = self.measured = before.time
        """`measured` is the latest time at which it was seen to move."""
        self.height = canvas.box_in_frame(box).height
        self.margin = max(2, round(MARGIN * self.height))
        self._rows = box._replace(left=0, right=canvas.bounds.right).scale(1 / COARSE).scale(COARSE)
        self._band = canvas.box_in_frame(box._replace(left=0, right=canvas.bounds.right)).grow(0, self.margin)
        self._zoom = self._band.width / self._rows.width
        self.speed, self._offset, self._missed = speed * self._zoom, 0, True
        self._votes = np.zeros(self._rows.width // COARSE)
        """For each column, how much more of its ink has come or gone than has stayed."""
        self._views = [(0, self._view(before))]
        self._offsets = [(before.time, 0)]

    @property
    def line(self) -> Line:
        return Line(self.box, 1)

    def follow(self, now: Look) -> bool:
        """Whether it is still running."""
        before, elapsed = self._last, now.time - self._last.time
        old, new = (
            look.whole_map().ink(self._rows.scale(1 / COARSE)).astype(np.float32) / 255
            for look in (before, now)
        )
        inside = slice(self.box.left // COARSE, self.box.right // COARSE)
        amounts = [ink[:, inside].sum() / len(ink) ** 2 for ink in (old, new)]
        self._inked = now.time if amounts[1] > 4 * LEAST_INK else self._inked
        expected = round(self.speed * elapsed)
        shift = self._shift(before, now, expected) if min(amounts) > 20 * LEAST_INK else expected
        self.end = now.time
        # One step that cannot be measured may be a cut behind it.
        if (shift is None and self._missed) or now.time - self._inked > EMPTY_SECONDS:
            return False
        self.measured = self.measured if shift is None else now.time
        self._missed, shift = shift is None, expected if shift is None else shift
        self.speed += SPEED_GAIN * (shift / elapsed - self.speed)
        self._offset, self._last, self.end = self._offset + shift, now, now.time + now.frame.duration
        self._offsets.append((now.time, self._offset))
        self._votes += cv2.blur(
            (np.abs(new - old) - np.minimum(new, old)).sum(axis=0, keepdims=True), (3, 1)
        )[0] / len(new)
        self.box = self._widest(self._votes > -FIXED)
        if abs(self._offset - self._views[-1][0]) > STRIDE * self.box.width * self._zoom:
            self._views.append((self._offset, self._view(now)))
        return True

    @property
    def extent(self) -> Box:
        """The part of its box that text has slid through."""
        slid = COARSE * np.flatnonzero(self._votes > FIXED)
        slid = slid[(slid >= self.box.left) & (slid < self.box.right)]
        if not slid.size:
            return self.box
        left, right = int(slid[0]) - self.box.height // 2, int(slid[-1]) + self.box.height // 2
        return self.box._replace(left=left, right=right).intersect(self.box)

    def strip(self) -> tuple[Pixels, Callable[[float, float], tuple[float, float]]]:
        """All that has slid past, with `margin` rows above and below; and when given columns showed."""
        left, right = (round(edge * self._zoom) for edge in (self.extent.left, self.extent.right))
        views = [*self._views, (self._offset, self._view(self._last))]
        first = min(left - offset for offset, _ in views)
        strip = np.zeros((self._band.height, max(right - offset for offset, _ in views) - first), np.uint8)
        # The ends of each view count only where no other has the same text nearer to its middle.
        for inset in 0, min(INSET * self.height, (right - left) // 4):
            for offset, view in views:
                strip[:, left + inset - offset - first : right - inset - offset - first] = view[
                    :, left + inset : right - inset
                ]
        times, offsets = np.array(self._offsets).T
        way = math.copysign(1, self.speed)

        def showing(start: float, stop: float) -> tuple[float, float]:
            came, went = np.interp(
                sorted(way * (edge - column - first) for edge, column in ((right, start), (left, stop))),
                way * offsets,
                times,
            )
            return float(came), float(went if went < times[-1] else self.end)

        return strip, showing

    def _widest(self, free: Pixels) -> Box:
        """The run of free columns that has most of the line by which it was found."""
        spans = (self._seed._replace(left=COARSE * a, right=COARSE * b) for a, b in runs(free.tolist()))
        return max(spans, key=self._seed.shared_columns, default=self._seed)

    def _shift(self, before: Look, now: Look, expected: int) -> int | None:
        reach = 3 + round(SAME_SPEED * abs(expected))
        left, right = (round(edge * self._zoom) for edge in (self.box.left, self.box.right))
        start, stop = left + reach + max(0, -expected), right - reach - max(0, expected)
        if stop - start < self.height:
            return None
        pattern = self._view(before)[:, start:stop]
        surroundings = self._view(now)[:, start + expected - reach : stop + expected + reach]
        match = best_match(*(edges_of(each[self.margin : -self.margin]) for each in (pattern, surroundings)))
        return (
            expected + match.dx
            if match.likeness > LEAST_LIKENESS and (expected + match.dx) * expected > 0
            else None
        )

    def _view(self, look: Look) -> Pixels:
        band = crop(look.frame.planes.luma, self._band)
        if look.frame.interlaced:
            # The two fields show moving text in two places.
            return cv2.resize(band[::2], band.shape[::-1], interpolation=cv2.INTER_CUBIC)
        return band.copy()


def find_ticker(line: Line, first: Look, second: Look, now: Look) -> Ticker | None:
    """A ticker, if a line of the last look has run level and evenly through all three, and on its own.

    A camera that pans past a sign moves the wall as well.
    """
    box = line.box
    if line.quad or box.width <= LEAST_WIDTH * now.bounds.width or not (speed := _speed(box, now, second)):
        return None
    earlier = _speed(box.shift(round(speed * (second.time - now.time)), 0), second, first)
    beside = (box.shift(0, rows * box.height) for rows in (-WALL, WALL))
    others = (_speed(band, now, second) for band in beside if now.bounds.encloses(band))
    if abs(speed) <= box.height or abs(earlier - speed) > SAME_SPEED * abs(speed):
        return None
    if any(abs(other - speed) < SAME_SPEED * abs(speed) for other in others):
        return None
    ticker = Ticker(box, speed, first)
    return ticker if ticker.follow(second) and ticker.follow(now) else None


def _speed(box: Box, source: Look, target: Look) -> float:
    """Pixels a second to the right; 0 unless it moves level."""
    dx, dy = search(box, source, target) or (0, 0)
    return dx / (target.time - source.time) if abs(dy) <= COARSE else 0.0
