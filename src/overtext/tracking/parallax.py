"""How much of the picture around a line changes, as seen from the line.

Filmed text moves and dims with what surrounds it. Text that is laid over the picture does not.
"""

import cv2
import numpy as np

from overtext.boxes import font_height
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.tracking.looks import COARSE, ROUNDING, Look

INTERVAL = 1 / 3
"""Seconds between two samples: time enough for a slow pan to show."""
STIRRED = 12
"""Levels of luma. A smaller change is noise."""
SURROUNDINGS = 2
"""Line heights."""
SAMPLES = 6, 32
"""Rows on each side, and columns."""


class Parallax:
    def __init__(self, box: Box, look: Look) -> None:
        self._time, self._view = look.time, _around(box, look)
        self._total, self._count = 0.0, 0

    def add(self, box: Box, look: Look) -> None:
        if look.time - self._time + ROUNDING >= INTERVAL:
            view = _around(box, look)
            self._total += np.count_nonzero(cv2.absdiff(view, self._view) > STIRRED) / view.size
            self._time, self._view, self._count = look.time, view, self._count + 1

    @property
    def share(self) -> float:
        return float(self._total) / max(1, self._count)


def _around(box: Box, look: Look) -> Pixels:
    """A sparse sample of the bands above and below, repeating the frame's rim where they pass it."""
    size = font_height(box)
    outward = np.linspace(size / 2, SURROUNDINGS * size, SAMPLES[0])
    rows = np.concatenate([box.top - outward, box.bottom + outward]).astype(np.intp)
    columns = np.linspace(box.left - size, box.right + size, SAMPLES[1]).astype(np.intp)
    return (
        look.planes(COARSE).luma.take(rows // COARSE, 0, mode="clip").take(columns // COARSE, 1, mode="clip")
    )
