"""Sections 3.1 to 3.3.1: from a grey picture to the blocks that may be lines of text."""

from collections.abc import Iterator

import cv2
import numpy as np

from overtext.detection.classical.morphology import closing, opening
from overtext.detection.classical.profiles import column_runs, connected_blocks, row_runs
from overtext.geometry import Box
from overtext.media import Pixels

MGD_WINDOW = 5
"""Pixels: the paper's N."""
CLOSE_LENGTH, OPEN_LENGTH, FINAL_CLOSE = 30, 2, 6
"""Pixels, as published."""
GAP_SHARE = 0.05
"""The paper's T1: a row or column with less of its profile's maximum is a gap."""
LEAST_WIDTH, LEAST_HEIGHT, LEAST_ASPECT = 5, 10, 1
"""The paper's T2 and T3, in pixels, and T4."""


def gradients(grey: Pixels) -> tuple[Pixels, Pixels]:
    """fh and fv: absolute first differences, 0 in the last column and row."""
    padded = cv2.copyMakeBorder(grey, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    return cv2.absdiff(padded[:-1, 1:], grey), cv2.absdiff(padded[1:, :-1], grey)


def maximum_gradient_difference(across: Pixels, down: Pixels, window: int = MGD_WINDOW) -> Pixels:
    """Eq. 1: the largest less the smallest of both gradients within 1 x `window` pixels."""
    kernel = np.ones((1, window), np.uint8)
    return cv2.subtract(cv2.dilate(cv2.max(across, down), kernel), cv2.erode(cv2.min(across, down), kernel))


def split_clusters(values: Pixels) -> tuple[float, Pixels]:
    """Eq. 2: the boundary between two clusters, and a 0/1 map of the one with the larger mean.

    On one 8-bit channel, the best that k-means can reach with k = 2 is Otsu's threshold.
    """
    boundary, upper = cv2.threshold(values, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    return boundary, np.zeros_like(upper) if upper.all() else upper


def text_regions(text_pixels: Pixels) -> Pixels:
    """Eq. 3: from the candidate text pixel map (CTPM) to the candidate text regions map (CTRM)."""
    along_rows = opening(closing(text_pixels, CLOSE_LENGTH, 1), OPEN_LENGTH, 1)
    along_columns = opening(closing(text_pixels, 1, CLOSE_LENGTH), 1, OPEN_LENGTH)
    return closing(along_rows | along_columns, FINAL_CLOSE, FINAL_CLOSE)


def sobel_map(grey: Pixels) -> Pixels:
    """The strength of the edge at each pixel, from 0 to 255."""
    across, down = (cv2.convertScaleAbs(d, alpha=1 / 8) for d in cv2.spatialGradient(grey))
    return cv2.add(across, down)


def refine(regions: Pixels, edges: Pixels, gap_share: float = GAP_SHARE) -> Iterator[Box]:
    """Section 3.2: cut each region at the gaps in its own profiles of the 0/1 edge map, rows first."""
    for block, inside in connected_blocks(regions, min_width=LEAST_WIDTH, min_height=LEAST_WIDTH):
        own_edges = edges[block.slices] * inside
        for top, bottom in row_runs(own_edges, gap_share):
            # Cutting at every empty column would part the words, and even the letters.
            for left, right in column_runs(own_edges[top:bottom], gap_share, bridge=bottom - top):
                yield Box(left, top, right, bottom).shift(block.left, block.top)


def has_text_geometry(box: Box) -> bool:
    """Eqs. 4 to 6."""
    return box.width >= LEAST_WIDTH and box.height >= LEAST_HEIGHT and box.width >= LEAST_ASPECT * box.height
