"""Blocks brought to one size, so that their texture no longer depends on the size of the font."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels

BODY, MARGIN, WIDTH = 16, 4, 96
"""Pixels of a patch: the block's own rows, those shown above and below it, and its columns. The margins
are calm around a line, and as busy as the body around a slice of foliage."""
ROWS = BODY + 2 * MARGIN
WINDOWS = 4
"""A long block is sampled in this many evenly spread places; a short one is repeated."""


def cut_patches(grey: Pixels, boxes: Sequence[Box]) -> Pixels:
    """A stack of 8-bit patches of one size, each with its ink lighter than its margins."""
    patches = np.empty((len(boxes), ROWS, WIDTH), np.uint8)
    for patch, (left, top, right, bottom) in zip(patches, boxes, strict=True):
        margin = round((bottom - top) * MARGIN / BODY)
        block = grey[max(0, top - margin) : bottom + margin, left:right]
        if missing := bottom - top + 2 * margin - len(block):
            above = max(0, margin - top)
            block = cv2.copyMakeBorder(block, above, missing - above, 0, 0, cv2.BORDER_REPLICATE)
        # Bilinear resizing skips thin strokes when it reduces by much more than half.
        while len(block) > 1.6 * ROWS and block.shape[1] > 1:
            block = cv2.resize(block, (block.shape[1] // 2, len(block) // 2))
        columns = max(2, round((right - left) * BODY / (bottom - top)))
        cv2.resize(block, (columns, ROWS)).take(_sampled_columns(columns), axis=1, out=patch, mode="clip")
    rows = patches.sum(axis=2, dtype=np.uint16)
    dark_ink = rows[:, MARGIN:-MARGIN].mean(axis=1) < rows.mean(axis=1)
    patches[dark_ink] = ~patches[dark_ink]
    return patches


@lru_cache(maxsize=1024)
def _sampled_columns(columns: int) -> Pixels:
    if columns < WIDTH:
        return np.pad(np.arange(columns), (0, WIDTH - columns), mode="symmetric")
    starts = np.linspace(0, columns - WIDTH // WINDOWS, WINDOWS).astype(np.intp)
    return (starts[:, None] + np.arange(WIDTH // WINDOWS)).ravel()
