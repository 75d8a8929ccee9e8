"""Parting the ink of a subtitle picture into its rows or columns, each with all of its marks."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.streams.ink import HALF
from overtext.strokes import runs

ZONE_GAP = 3.0
"""Letter heights of blank that part two pieces of text, such as a sign and the speech beside it."""
LEAST_BODY, MOST_BODY = 0.62, 2.4
"""Letter heights. A lower blob is a mark or a stop, and a taller one may be glyphs of two rows that touch."""
LEAST_PITCH = 1.3
"""Letter heights from the middle of one row to that of the next. Marks over marks stand nearer."""
MARK_REACH = 0.6
"""Letter heights between a mark and the glyph, or the other mark, that it belongs to."""
STRAY_ABOVE, STRAY_BELOW = 0.5, 0.8
"""What each pixel between a mark and a row's middle adds to that gap. Marks pile up higher than they hang."""
ONE_ROW = 1.5
"""Of the stream's usual letter height. No two rows fit within this."""
COLUMN_SHAPE, COLUMN_WIDTHS = 1.8, (0.6, 2.6)
"""The least height of a column over its width; and its width, with any furigana, in letter heights."""
MOST_BLOBS = 1200
"""A screen full of text has fewer. A picture with more is noise, or a photograph."""


@dataclass(frozen=True)
class Row:
    """One row or column, with nothing of its neighbours."""

    box: Box
    levels: Pixels
    is_column: bool = False


def letter_height(pictures: Iterable[Pixels]) -> float:
    """Pixels: half of the ink of these pictures is in blobs up to this high. 0 if there is no ink."""
    return usual_height(np.vstack([np.zeros((0, 5), int), *(blobs_of(levels)[1] for levels in pictures)]))


def find_rows(levels: Pixels, letter: float) -> list[Row]:
    """`letter` is the stream's usual letter height, which a picture of dots or strokes alone cannot tell."""
    whole = Box(0, 0, *levels.shape[::-1])
    if cv2.connectedComponents((levels > HALF).view(np.uint8))[0] > MOST_BLOBS:
        return [Row(whole, levels)]
    return [
        row for zone in _zones(levels > HALF, whole, letter) for row in _rows_of_zone(levels, zone, letter)
    ]


def bands(mask: Pixels, axis: int, bridge: int = 0) -> list[tuple[int, int]]:
    """The stretches of inked rows, if `axis` is 1, or of inked columns."""
    return runs(np.asarray(mask.any(axis=axis)).tolist(), bridge=bridge)


def _zones(mask: Pixels, area: Box, letter: float) -> Iterator[Box]:
    """Cut along wide blanks, across and down in turn."""
    part, bridge = mask[area.slices], round(ZONE_GAP * letter)
    down, across = (bands(part, axis, bridge) for axis in (1, 0))
    for top, bottom in down:
        for left, right in across:
            cell = Box(left, top, right, bottom).shift(area.left, area.top)
            yield from [cell] if len(down) == len(across) == 1 else _zones(mask, cell, letter)


def _rows_of_zone(levels: Pixels, zone: Box, usual: float) -> Iterator[Row]:
    zone = zone.grow(1, 1).clip(*levels.shape[::-1])
    own = levels[zone.slices]
    is_column = _is_columns(own > HALF, usual)
    if is_column:
        own = np.ascontiguousarray(own.T)
    for box, alone in _rows(own, usual):
        box, alone = (box.transposed, np.ascontiguousarray(alone.T)) if is_column else (box, alone)
        yield Row(box.shift(zone.left, zone.top), alone, is_column and box.height > COLUMN_SHAPE * box.width)


def _is_columns(mask: Pixels, letter: float) -> bool:
    """Characters stand closer along their writing than across it."""
    down = bands(mask, 1)
    across = bands(mask, 0, round(letter / 6))
    widest = max(stop - start for start, stop in across)
    if not COLUMN_WIDTHS[0] * letter <= widest <= min(COLUMN_WIDTHS[1] * letter, len(mask) / COLUMN_SHAPE):
        return False
    row_gaps, column_gaps = ([b[0] - a[1] for a, b in pairwise(each)] for each in (down, across))
    return len(mask) > mask.shape[1] and statistics.median(row_gaps or [0]) < max(
        column_gaps, default=letter / 2
    )


def _rows(levels: Pixels, usual: float) -> Iterator[tuple[Box, Pixels]]:
    labels, boxes = blobs_of(levels)
    letter = max(usual_height(boxes), LEAST_BODY * usual)
    middles = _middles(boxes, letter)
    if (parted := _parted(levels, labels, boxes, middles)) is not None:
        labels, boxes = blobs_of(levels := parted)
    owners = _with_strokes_joined(_owners(boxes, middles, letter), boxes, usual)
    for owner in np.unique(owners):
        box = enclose(Box(*edges) for edges in boxes[owners == owner, :4].tolist())
        others = np.append(False, owners != owner)[labels[box.slices]].view(np.uint8)
        # The faint edges of another row's glyphs go with them.
        foreign = cv2.dilate(others, np.ones((3, 3), np.uint8))
        yield box, np.where(foreign, 0, levels[box.slices])


def blobs_of(levels: Pixels) -> tuple[Pixels, Pixels]:
    """Their labels, from 1; and for each, its left, top, right, bottom and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((levels > HALF).view(np.uint8))
    return labels, np.column_stack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4], stats[1:, 4]])


def usual_height(boxes: Pixels) -> float:
    heights = boxes[:, 3] - boxes[:, 1]
    order = heights.argsort()
    areas = boxes[order, 4].cumsum()
    return float(heights[order[np.searchsorted(areas, areas[-1] / 2)]]) if len(boxes) else 0.0


def _middles(boxes: Pixels, letter: float) -> list[float]:
    """The height of each row's middle: where the middles of the letters gather."""
    heights, centres = boxes[:, 3] - boxes[:, 1], (boxes[:, 1] + boxes[:, 3]) / 2
    bodies = (heights >= LEAST_BODY * letter) & (heights <= MOST_BODY * letter)
    centres, areas = centres[bodies], boxes[bodies, 4]
    middles = []
    while len(centres):
        near = np.abs(centres - centres[:, None]) < letter / 2
        best = near[(near @ areas).argmax()]
        middles.append(float(np.average(centres[best], weights=areas[best])))
        apart = np.abs(centres - middles[-1]) >= LEAST_PITCH * letter
        centres, areas = centres[apart], areas[apart]
    return sorted(middles)


def _parted(levels: Pixels, labels: Pixels, boxes: Pixels, middles: list[float]) -> Pixels | None:
    """With a cut through each blob that reaches the middles of two rows. None if there is none."""
    parted = None
    for upper, lower in pairwise(middles):
        for label in np.flatnonzero((boxes[:, 1] < upper) & (boxes[:, 3] > lower)) + 1:
            parted = levels.copy() if parted is None else parted
            between = round((upper + lower) / 2)
            parted[between, labels[between] == label] = 0
    return parted


def _owners(boxes: Pixels, middles: list[float], letter: float) -> Pixels:
    """The row of each blob. A mark goes with its nearest neighbour, and what has none starts a row."""
    owners = np.full(len(boxes), -1)
    for row, middle in enumerate(middles):
        owners[(boxes[:, 1] < middle + letter / 2) & (boxes[:, 3] > middle - letter / 2)] = row
    left, top, right, bottom = boxes[:, :4].T
    across = np.maximum(left - right[:, None], left[:, None] - right).clip(0)
    down = np.maximum(top - bottom[:, None], top[:, None] - bottom).clip(0)
    gaps = np.hypot(across, down)
    below = ((top + bottom) / 2)[:, None] - np.array(middles)
    # For each row, and in the last column for a row of marks alone.
    strays = np.pad(np.maximum(below * STRAY_BELOW, -below * STRAY_ABOVE), ((0, 0), (0, 1)))
    while len(loose := np.flatnonzero(owners < 0)):
        placed = np.flatnonzero(owners >= 0)
        between = gaps[np.ix_(loose, placed)]
        if between.size and between.min() <= MARK_REACH * letter:
            costs = between + strays[np.ix_(loose, owners[placed].clip(0, len(middles)))]
            costs[between > MARK_REACH * letter] = np.inf
            mark, glyph = np.unravel_index(costs.argmin(), costs.shape)
            owners[loose[mark]] = owners[placed[glyph]]
        elif len(level := placed[down[loose[0], placed] == 0]):
            owners[loose[0]] = owners[level[gaps[loose[0], level].argmin()]]
        else:
            owners[loose[0]] = owners.max() + 1
    return owners


def _with_strokes_joined(owners: Pixels, boxes: Pixels, usual: float) -> Pixels:
    """The strokes of 三, or a dash and some dots, are one row, though no letter holds them together."""
    rows = sorted(
        (boxes[owners == row, 1].min(), boxes[owners == row, 3].max(), row) for row in np.unique(owners)
    )
    first_top, _, first = rows[0]
    for top, bottom, row in rows[1:]:
        if bottom - first_top <= ONE_ROW * usual:
            owners[owners == row] = first
        else:
            first_top, first = top, row
    return owners
