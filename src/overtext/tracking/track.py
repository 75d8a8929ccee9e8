"""What every kind of live track has: a place, a span, a state, and the detector's views of it."""

from enum import Enum, auto

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Waypoint
from overtext.tracking.boxes import font_height
from overtext.tracking.history import Moment
from overtext.tracking.motion import extend_path
from overtext.tracking.views import Views

PARALLAX_STEP = 1 / 3
"""Seconds between looks at the picture around a line: time enough for a slow pan to show."""
PARALLAX_LEVELS = 12
"""Levels of luma. A smaller change is noise."""
SURROUNDINGS = 2
"""Line heights."""
SAMPLES = 6, 32
"""Rows on each side, and columns."""


class State(Enum):
    STEADY = auto()
    DOUBTED = auto()
    """A glyph looks different, and the next ticks will tell whether it is."""
    HIDDEN = auto()
    """Out of sight, but a flash or a passer-by may be covering it."""
    DRIFTED = auto()
    """It has left its place, and goes on as a moving track."""
    ENDED = auto()


class LiveTrack:
    """`end` is provisional while it is live: the first frame after those that are known to show it."""

    def __init__(self, box: Box, moment: Moment) -> None:
        self.box, self.start, self.end, self.state = box, moment.time, moment.until, State.STEADY
        self.path = [Waypoint(moment.time, box)]
        self.views, self._parallax = Views(), Parallax(box, moment)

    @property
    def is_live(self) -> bool:
        return self.state in (State.STEADY, State.DOUBTED, State.HIDDEN)

    def _jump(self, box: Box, before: Moment, now: Moment) -> None:
        if self.path[-1].time < before.time:
            extend_path(self.path, before.time, self.box)
        self.box = box
        extend_path(self.path, now.time, box)


class Parallax:
    """How much of the picture around a line changes, as seen from the line.

    Filmed text moves and dims with what surrounds it. Text that is laid over the picture does not.
    """

    def __init__(self, box: Box, moment: Moment) -> None:
        self._time, self._view = moment.time, _around(box, moment)
        self._total, self._count = 0.0, 0

    def add(self, box: Box, moment: Moment) -> None:
        if moment.time - self._time >= PARALLAX_STEP:
            view = _around(box, moment)
            if view.shape == self._view.shape:
                self._total += np.count_nonzero(cv2.absdiff(view, self._view) > PARALLAX_LEVELS) / view.size
                self._count += 1
            self._time, self._view = moment.time, view

    @property
    def share(self) -> float:
        return float(self._total) / max(1, self._count)


def _around(box: Box, moment: Moment) -> Pixels:
    """A sparse sample of the bands above and below, repeating the frame's rim where they pass it."""
    size = font_height(box)
    outward = np.linspace(size / 2, SURROUNDINGS * size, SAMPLES[0])
    rows = np.concatenate([box.top - outward, box.bottom + outward]).astype(np.intp)
    columns = np.linspace(box.left - size, box.right + size, SAMPLES[1]).astype(np.intp)
    return moment.luma.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
