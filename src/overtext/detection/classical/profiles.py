"""Connected blocks, and cutting them by projection profiles."""

from collections.abc import Iterator

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import runs


def connected_blocks(mask: Pixels, *, min_width: int, min_height: int) -> Iterator[tuple[Box, Pixels]]:
    """Each 4-connected block that is large enough: its box, and which pixels of the box belong to it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    large = (stats[1:, cv2.CC_STAT_WIDTH] >= min_width) & (stats[1:, cv2.CC_STAT_HEIGHT] >= min_height)
    for label in (np.flatnonzero(large) + 1).tolist():
        left, top, width, height, _ = stats[label].tolist()
        box = Box(left, top, left + width, top + height)
        yield box, labels[box.slices] == label


def outlined_blocks(mask: Pixels, *, min_width: int, min_height: int) -> Iterator[tuple[Box, Pixels]]:
    """As `connected_blocks`, several times sooner, but corners connect and a block keeps its islands."""
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        # The outline of a hole runs the other way round.
        if width >= min_width and height >= min_height and cv2.contourArea(outline, oriented=True) < 0:
            box = Box(left, top, left + width, top + height)
            inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], 1, offset=(-left, -top))
            yield box, inside & mask[box.slices]


def row_runs(edges: Pixels, share: float) -> list[tuple[int, int]]:
    """The stretches of rows whose sum is over `share` of the largest, as (start, stop)."""
    profile = _profile(edges, 1)
    return runs(profile, share * max(profile))


def column_runs(edges: Pixels, share: float, *, bridge: int) -> list[tuple[int, int]]:
    """As `row_runs`, across. Gaps of up to `bridge` columns do not end a stretch."""
    profile = _profile(edges, 0)
    return runs(profile, share * max(profile), bridge=bridge)


def fringe(rows: list[int], least: float) -> int:
    """How many of the rows that lead away from a line have over `least` more than the calmest of them."""
    level = min(rows, default=0) + least
    return next((index for index, value in enumerate(rows) if value <= level), 0)


def _profile(edges: Pixels, axis: int) -> list[int]:
    sums: Pixels = cv2.reduce(edges, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
    return sums.ravel().tolist()
