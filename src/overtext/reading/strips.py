"""Cutting a line out of its picture at the size that a recogniser wants."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import to_grey

SIDE_MARGIN = 0.4
"""Line heights kept beside the ink: room for a stop that the box missed, but not for the next word."""
FLAT_GLYPH = 4
"""Width over height from which a box that is nearly all ink holds one stroke, as 一 is."""


@dataclass(frozen=True)
class Strip:
    pixels: Pixels
    box: Box
    """Where the line's ink lies in `pixels`."""


def cut(image: Pixels, box: Box, *, height: int, margin: float, stretch: float = 1.0, step: int = 1) -> Strip:
    """The line with `margin` line heights above and below it, `height` high and a multiple of `step` wide."""
    size = box.width if _is_one_stroke(image, box) else box.height
    window = box.grow(math.ceil(SIDE_MARGIN * size), round(margin * size + (size - box.height) / 2))
    inside = window.clip(image.shape[1], image.shape[0])
    missing = inside.top - window.top, window.bottom - inside.bottom
    missing_beside = inside.left - window.left, window.right - inside.right
    patch = image[inside.slices]
    if inside != window:
        # Repeating the edge would smear any ink that touches it into new strokes.
        rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        ground = np.atleast_1d(np.median(rim, axis=0)).tolist()
        patch = cv2.copyMakeBorder(patch, *missing, *missing_beside, cv2.BORDER_CONSTANT, value=ground)
    down = height / window.height
    width = step * max(2, round(window.width * down * stretch / step))
    across = width / window.width
    pixels = cv2.resize(
        patch, (width, height), interpolation=cv2.INTER_AREA if down < 0.7 else cv2.INTER_CUBIC
    )
    left, right = (round((edge - window.left) * across) for edge in (box.left, box.right))
    top, bottom = (round(height / 2 + side * size * down / 2) for side in (-1, 1))
    return Strip(pixels, Box(left, top, max(left + 1, right), bottom))


def _is_one_stroke(image: Pixels, box: Box) -> bool:
    if not FLAT_GLYPH * box.height <= box.width <= 25 * box.height:
        return False
    around = box.grow(0, box.height).clip(image.shape[1], image.shape[0])
    grey = to_grey(image[around.slices]).astype(np.float32)
    inked = grey[box.top - around.top : box.bottom - around.top]
    # Letters change from column to column; a stroke changes only from row to row.
    along = np.abs(np.diff(inked, axis=1)).mean()
    return bool(along < 0.5 * np.abs(np.diff(grey, axis=0)).mean())
