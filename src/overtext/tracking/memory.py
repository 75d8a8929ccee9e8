"""A line that comes back unchanged, as on a slide that is shown twice, is not read again."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.media.planes import crop
from overtext.reading import Reader, Reading

REMEMBERED = 200
"""Lines: a few screens full."""
SLACK = 2
"""Pixels by which the boxes of one line differ when it is found twice."""
UNCHANGED, NOISE = 0.2, 16
"""Share of the contrast within a box, and levels of luma. A new accent changes a pixel by more."""


class RememberingReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self.engine = reader, reader.engine
        self._read: deque[tuple[Pixels, Reading]] = deque(maxlen=REMEMBERED)

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        if quad or not box.area:
            return self._reader.read(views, box, quad)
        views, around = list(views), box.grow(box.height // 2, 1)
        patch, room = crop(views[0], around), crop(views[0], around.grow(2 * SLACK, 2 * SLACK))
        tolerance = min(NOISE, UNCHANGED * np.ptp(crop(views[0], box)))
        for earlier, reading in self._read:
            sized = all(abs(a - b) <= SLACK for a, b in zip(earlier.shape, patch.shape, strict=False))
            if sized and earlier.ndim == patch.ndim and _difference(earlier, room) < tolerance:
                return reading
        self._read.append((patch.copy(), reading := self._reader.read(views, box)))
        return reading


def _difference(patch: Pixels, room: Pixels) -> float:
    """The greatest of any pixel, where the patch fits best."""
    x, y = cv2.minMaxLoc(cv2.matchTemplate(room, patch, cv2.TM_SQDIFF))[2]
    there = room[y : y + patch.shape[0], x : x + patch.shape[1]]
    return cv2.norm(patch, there, cv2.NORM_INF)
