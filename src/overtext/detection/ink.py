"""Drawing a rough box in to the ink of its line."""

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels


def tighten(grey: Pixels, box: Box) -> Box:
    """The box of the glyphs' fill, for a line that `box` roughly holds. With no ink, `box` itself."""
    box = box.clip(grey.shape[1], grey.shape[0])
    if min(box.width, box.height) < 4:
        return box
    patch = grey[box.slices]
    kernel = np.ones((max(5, box.height // 3) | 1,) * 2, np.uint8)
    light, dark = (cv2.morphologyEx(patch, op, kernel) for op in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    strokes = light if np.percentile(light, 97) >= 0.9 * np.percentile(dark, 97) else dark
    left, top, width, height = cv2.boundingRect((strokes > 0.6 * np.percentile(strokes, 98)).view(np.uint8))
    return Box(left, top, left + width, top + height).shift(box.left, box.top) if width else box
