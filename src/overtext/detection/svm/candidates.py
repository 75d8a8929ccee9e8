"""Section 2: from one level of the pyramid to the blocks that may be lines of text."""

from collections.abc import Iterator
from functools import reduce

import cv2
import numpy as np

from overtext.detection.classical.morphology import closing, opening
from overtext.detection.classical.profiles import connected_blocks, row_runs
from overtext.geometry import Box
from overtext.media import Pixels

MASK_WIDTH, MASK_HEIGHT = 12, 4
"""Pixels, as published."""
GAP_SHARE = 0.25
"""Of a block's fullest row. The paper gives no figure for its "set threshold"."""
LEAST_ASPECT, LEAST_HEIGHT, MOST_HEIGHT, LEAST_FILLED = 2, 8, 32, 0.5
"""The three rules of section 2.3."""

SOBEL = np.array(
    [
        [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
        [[0, 1, 2], [-1, 0, 1], [-2, -1, 0]],
        [[1, 2, 1], [0, 0, 0], [-1, -2, -1]],
        [[2, 1, 0], [1, 0, -1], [0, -1, -2]],
    ],
    np.float32,
)
"""Fig. 2. The first answers to upright edges."""


def sobel_responses(image: Pixels) -> list[Pixels]:
    """For each operator, its absolute response in each channel. A step from black to white is 255."""
    return [cv2.convertScaleAbs(cv2.filter2D(image, cv2.CV_16S, kernel), alpha=1 / 4) for kernel in SOBEL]


def colour_gradient(responses: list[Pixels]) -> Pixels:
    """Eq. 1, on each channel's largest response, scaled back to 8 bits."""
    channels = reduce(cv2.max, responses)
    squares = cv2.multiply(channels, channels, dtype=cv2.CV_32F)
    return cv2.convertScaleAbs(cv2.sqrt(cv2.transform(squares, np.full((1, 3), 1 / 3))))


def entropic_threshold(gradient: Pixels) -> int:
    """The T that maximises the summed entropies of the histogram up to it and above it (Kapur et al., 1985).

    255 for a flat map, which has no edges.
    """
    counts = cv2.calcHist([gradient], [0], None, [256], [0, 256]).ravel().astype(np.float64)
    below = counts.cumsum()
    weighted = (counts * np.log(np.maximum(counts, 1))).cumsum()
    splits = np.flatnonzero((below > 0) & (below < below[-1]))
    if not splits.size:
        return 255
    low, high = below[splits], below[-1] - below[splits]
    entropies = np.log(low) - weighted[splits] / low + np.log(high) - (weighted[-1] - weighted[splits]) / high
    return int(splits[entropies.argmax()])


def edge_regions(edges: Pixels) -> Pixels:
    return opening(closing(edges, MASK_WIDTH, MASK_HEIGHT), MASK_WIDTH, MASK_HEIGHT)


def split_lines(regions: Pixels, edges: Pixels) -> Iterator[Box]:
    """Section 2.2: cut each region where its row profile of edges falls, and bound each part."""
    for block, inside in connected_blocks(regions, min_width=MASK_WIDTH, min_height=LEAST_HEIGHT):
        for top, bottom in row_runs(edges[block.slices] * inside, GAP_SHARE):
            left, _, width, _ = cv2.boundingRect(inside[top:bottom].view(np.uint8))
            yield Box(left, top, left + width, bottom).shift(block.left, block.top)


def obeys_rules(box: Box, regions: Pixels) -> bool:
    return (
        box.width > LEAST_ASPECT * box.height
        and LEAST_HEIGHT <= box.height <= MOST_HEIGHT
        and cv2.countNonZero(regions[box.slices]) > LEAST_FILLED * box.area
    )
