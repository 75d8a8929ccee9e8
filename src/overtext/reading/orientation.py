"""Laying tilted lines and columns level, so that a reader of rows can read them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.reading import NOTHING, Reading
from overtext.reading.languages import is_wide
from overtext.rectify import is_column, rectify, turned
from overtext.strokes import find_strokes, runs, to_grey

Row = tuple[Pixels, Box]
"""A picture in which a line runs level, and its box there."""

TALLEST_CELL = 1.2
"""Column widths. Ink within this height belongs to one character."""
STROKE = 3.5
"""Height over width, from which the ink of a character is one upright stroke."""
SURE_COLUMN = 0.9
"""Confidence from which upright square characters need no other pose."""
SIDEWAYS = 0.1
"""The most confidence for square characters read on their sides, which our heads never saw."""
CONFIDENCE_WEIGHT = 0.2
"""Beside clarity. Of two poses that are both clear, the one that the heads agree on wins."""


def best_pose(
    read: Callable[[Iterable[Row]], Reading], views: Iterable[Pixels], box: Box, quad: Quad | None
) -> Reading:
    """Read a line however it lies. A column is upright characters, or a line turned to run down or up."""
    pictures = list(islice(views, 2))
    box = box.clip(pictures[0].shape[1], pictures[0].shape[0])
    if not box.area:
        return NOTHING
    if quad is None:
        return read((picture, box) for picture in pictures)
    if not is_column(quad):
        return read(_level(picture, quad) for picture in pictures)
    readings = [_unspaced(read(_side_by_side(*_level(picture, quad)) for picture in pictures))]
    if any(map(is_wide, readings[0].text or "")):
        # In a column ー stands upright, like the 1 of a date. Either way of laying it may be the right one.
        rows = [_side_by_side(*_level(picture, quad), strokes_flat=True) for picture in pictures]
        if not np.array_equal(rows[0][0], _side_by_side(*_level(pictures[0], quad))[0]):
            readings.append(_unspaced(read(rows)))
        if (best := max(readings, key=_merit)).confidence > SURE_COLUMN:
            return best
    for turn in (turned(quad, 1), turned(quad, -1)):
        reading = read(_level(picture, turn) for picture in pictures)
        if any(map(is_wide, reading.text or "")):
            # The stock head also knows square characters on their sides, which is how a column then looks.
            readings.append(
                replace(_unspaced(reading), confidence=min(reading.confidence, SIDEWAYS), rivals=())
            )
        else:
            readings.append(replace(reading, quad=turn))
    return max(readings, key=_merit)


def _unspaced(reading: Reading) -> Reading:
    """The gaps between a column's characters follow from their heights, and mean nothing."""
    rivals = tuple(
        replace(rival, text=rival.text and rival.text.replace(" ", ""), others=()) for rival in reading.rivals
    )
    return replace(reading, text=reading.text and reading.text.replace(" ", ""), rivals=rivals, others=())


def _merit(reading: Reading) -> tuple[float, bool]:
    """A wrong pose may yield a clear character or two, but not a whole line of them."""
    length = len("".join((reading.text or "").split()))
    return (reading.clarity + CONFIDENCE_WEIGHT * reading.confidence) * length / (
        length + 0.5
    ), reading.unreadable


def _level(picture: Pixels, quad: Quad) -> Row:
    flat = rectify(picture, quad)
    return flat.patch, flat.box


def _side_by_side(patch: Pixels, column: Box, *, strokes_flat: bool = False) -> Row:
    size = column.width
    grey = to_grey(patch)
    lying = Box(column.top, column.left, column.bottom, column.right)
    inked = find_strokes(np.ascontiguousarray(grey.T), lying).mask[lying.slices]
    inks = [(column.top + first, column.top + stop) for first, stop in runs(np.asarray(inked.any(axis=0)))]
    cells = _cells(inks, TALLEST_CELL * size) or [(column.top, column.bottom)]
    rim = max(1, size // 12)
    tall = max(size, *(bottom - top for top, bottom in cells)) + 2 * rim
    pieces = []
    for top, bottom in cells:
        piece = patch[max(0, top - rim) : bottom + rim, column.left - rim : column.right + rim]
        width = np.count_nonzero(inked[:, top - column.top : bottom - column.top].any(axis=1))
        if strokes_flat and STROKE * width < bottom - top:
            piece = np.rot90(piece)[:tall]
        spare = tall - len(piece)
        pieces.append(cv2.copyMakeBorder(piece, spare // 2, spare - spare // 2, 0, 0, cv2.BORDER_REPLICATE))
    row = np.hstack(pieces)
    return row, Box(rim, rim, row.shape[1] - rim, tall - rim)


def _cells(inks: list[tuple[int, int]], tallest: float) -> list[tuple[int, int]]:
    """Group runs of inked rows into characters: as few as fit, and as even in height as can be."""
    best: list[list[tuple[int, int]]] = [[]]
    for last, (_, bottom) in enumerate(inks):
        starts = (first for first in range(last + 1) if first == last or bottom - inks[first][0] <= tallest)
        ways = ([*best[first], (inks[first][0], bottom)] for first in starts)
        best.append(min(ways, key=lambda cells: (len(cells), sum((end - top) ** 2 for top, end in cells))))
    return best[-1]
