"""A line's style and spacing, from the pixels that are known to be its ink."""

from dataclasses import replace

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import Ink, runs

RIM = 1 / 12
"""Line heights. An outline or a shadow lies within this of the strokes."""
PLAIN = 3
"""Levels of luma by which a codec ruffles a flat ground."""
NARROWEST_GAP = 0.15
"""Line heights. No space is narrower."""

Gaps = tuple[tuple[float, float], ...]
"""Where each blank in a line's box begins and ends, as shares of its width."""


def with_style(ink: Ink, luma: Pixels, inked: Pixels, box: Box) -> Ink:
    """`ink` with its weight, rim and plainness. `inked` marks the glyphs in `luma`, in and around `box`."""
    size = min(box.height, 2 * box.width)
    around = box.grow(size // 2, size // 2).clip(*luma.shape[::-1]).slices
    own = np.pad(inked[box.slices], 1)
    edges = sum(np.count_nonzero(np.diff(own, axis=axis)) for axis in (0, 1))
    if not edges:
        return ink
    ink = replace(ink, weight=2 * np.count_nonzero(own) / edges / box.height)
    distance, reach = (
        cv2.distanceTransform((~inked[around]).view(np.uint8), cv2.DIST_L2, 3),
        max(2, RIM * size),
    )
    near, far = luma[around][(distance > 1) & (distance <= 1 + reach)], luma[around][distance > 2 + reach]
    if not (near.size and far.size):
        return ink
    step = float(far.mean() - near.mean()) * (1 if ink.level > near.mean() else -1)
    return replace(ink, rim=round(step), plainness=float(np.mean(np.abs(far - np.median(far)) <= PLAIN)))


def gaps_in(inked: Pixels, box: Box) -> Gaps:
    blanks = runs(np.count_nonzero(inked[box.slices], axis=0) == 0)
    return tuple(
        (start / box.width, stop / box.width)
        for start, stop in blanks
        if stop - start >= NARROWEST_GAP * box.height
    )
