"""The last second or so of a video, kept for finding the exact frame of a change."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.video import Frame

TICK = 1 / 12
"""Seconds between close looks. Three of them fit into the shortest cue that people can read."""
KEPT_SECONDS = 1.4
"""Reaches back past the slowest trigger of the gate."""
KEPT_PIXELS = 88 * 1920 * 1080
"""Holds every frame of full HD at 60 a second. Past that, the oldest of those between ticks are let go."""
PHASE = 3
"""Ticks. Periodic work first comes just after the gate's first word, so that even a short clip gets some."""
ROUNDING = 0.002
"""Seconds. It keeps a timestamp that was rounded to milliseconds on its own tick."""
LEAST_KEPT = 3
"""Frames, however long each shows."""


@dataclass(frozen=True, eq=False)
class Moment:
    """A frame, seen through the part of the picture that is being scanned."""

    frame: Frame
    window: Box
    until: float

    @property
    def time(self) -> float:
        return self.frame.time

    @cached_property
    def luma(self) -> Pixels:
        return self.frame.luma[self.window.slices]

    @cached_property
    def ticks(self) -> range:
        """The ticks that this frame is on screen for. They count from 0 s, wherever a scan starts."""
        return range(_next_tick(self.time), _next_tick(self.until))

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.window.width, self.window.height)

    def is_due(self, period: int) -> bool:
        """Whether work that is done once in so many ticks falls on this frame."""
        return any(tick % period == PHASE % period for tick in self.ticks[:period])

    def onset(self, holds: Callable[["Moment"], bool]) -> float:
        """When what first `holds` in this frame began: now, or with the frame that was passed over for it."""
        spare = self.frame.spare
        return spare.time if spare and holds(Moment(spare.fetch(), self.window, self.time)) else self.time

    def colour(self) -> Pixels:
        """BGR, shared between callers: never write to it."""
        return _colour(self.frame)[self.window.slices]

    def crop(self, box: Box) -> Pixels:
        """The luma in `box`, with the picture's rim repeated where the box sticks out."""
        return crop(self.luma, box)


@lru_cache(maxsize=1)
def _colour(frame: Frame) -> Pixels:
    return frame.colour()


def crop(image: Pixels, box: Box) -> Pixels:
    height, width = image.shape[:2]
    if box.left >= 0 and box.top >= 0 and box.right <= width and box.bottom <= height:
        return image[box.slices]
    rows = np.arange(box.top, box.bottom).clip(0, height - 1)
    columns = np.arange(box.left, box.right).clip(0, width - 1)
    return image[rows[0] : rows[-1] + 1].take(rows - rows[0], 0).take(columns, 1)


def blend(moments: list[Moment], box: Box) -> Pixels:
    """The average of a few frames, in which still text stays sharp and a moving picture blurs."""
    if len(moments) == 1:
        return moments[0].crop(box).copy()
    total = np.zeros((box.height, box.width), np.float32)
    for moment in moments:
        cv2.accumulate(moment.crop(box), total)
    return cv2.convertScaleAbs(total, alpha=1 / len(moments))


def _next_tick(time: float) -> int:
    return math.ceil((time - ROUNDING) / TICK)


class History:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()

    @property
    def now(self) -> Moment:
        return self._moments[-1]

    @property
    def before(self) -> Moment:
        return self._moments[-min(2, len(self._moments))]

    def add(self, moment: Moment) -> None:
        self._moments.append(moment)
        while len(self._moments) > LEAST_KEPT and self._moments[0].until < moment.time - KEPT_SECONDS:
            self._moments.popleft()
        if len(self._moments) * moment.window.area > KEPT_PIXELS:
            self._moments.remove(next((each for each in self._moments if not each.ticks), self._moments[0]))

    def since(self, time: float) -> list[Moment]:
        """The kept frames that were on screen at `time` or later, oldest first."""
        return [moment for moment in self._moments if moment.until > time]

    def recent(self, ticks: int) -> list[Moment]:
        """The frames of the last few ticks, oldest first."""
        first = self.now.ticks.stop - ticks
        return [moment for moment in self._moments if moment.ticks and moment.ticks.stop > first] or [
            self.now
        ]
