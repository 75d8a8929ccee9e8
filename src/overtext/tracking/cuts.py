"""Where one shot ends and the next begins."""

import math

import cv2

from overtext.media import Pixels
from overtext.media.video import Frame

THUMBNAIL = 64, 36
CUT_ABOVE, SUDDENNESS = 14, 2.5
"""The mean change of luma from one frame to the next that marks a cut, and its ratio to the change before."""


class Cuts:
    def __init__(self) -> None:
        self.times: list[float] = []
        self._last: Pixels | None = None
        self._motion = math.inf

    def watch(self, frame: Frame) -> None:
        small = cv2.resize(frame.planes.luma, THUMBNAIL, interpolation=cv2.INTER_NEAREST)
        if self._last is not None:
            motion = cv2.norm(small, self._last, cv2.NORM_L1) / small.size
            self.times += [frame.time] * (motion > max(CUT_ABOVE, SUDDENNESS * self._motion))
            self._motion = motion
        self._last = small

    def at_or_just_before(self, time: float, slack: float) -> float:
        """The time of the last cut within `slack` seconds before this one, or else this one."""
        return next((cut for cut in reversed(self.times) if time - slack < cut <= time), time)
