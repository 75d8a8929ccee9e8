"""From the network's maps to lines, each with a box that holds all of its ink."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from overtext.detection.ink.network import CELL, COLUMN, EDGE_UNIT, EDGES, InkMap
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.rectify import COLUMN_SHAPE, as_quad, box_around, corners_of, is_tilted
from overtext.results import Line

CORE_LEVEL, INK_LEVEL = 80, 110
"""Of 255, from which a pixel belongs to a core, and to a glyph."""
SMALLEST_CORE, LOWEST_LINE = 4, 4
"""Pixels of the half-size map, and pixels."""
OUTLYING = 0.12
"""Share of a line's cells whose word on its top or bottom is passed over."""
PHRASE_GAP = 1.3
"""Line heights. The widest gap within one line, a little over a full-width space."""
SAME_ROW, SAME_SIZE = 0.7, 0.55
"""For two pieces of one line: the share of the lower's height that both span, and its share of the higher."""
MARK_GAP, MARK_REACH = 0.55, 1.2
"""Line heights: between a stop or a dash and the rest of its line, and from a rough box to its last mark."""
ACCENT_REACH = 0.22
"""Line heights by which a glyph may pass the top or bottom that the network gave."""

InkOf = Callable[[Box], Pixels]
"""Gives the ink in an area."""


def find_lines(seen: InkMap, least: float) -> list[Line]:
    """The lines whose confidence is at `least` this, in pixels of the map."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        (seen.cores > CORE_LEVEL).view(np.uint8), connectivity=4
    )
    pieces = []
    for label, (left, top, width, height, area) in enumerate(stats[1:count].tolist(), 1):
        if area >= SMALLEST_CORE:
            ys, xs = np.nonzero(labels[top : top + height, left : left + width] == label)
            pieces += [line] if (line := _line_of(seen, xs + left, ys + top, least)) else []
    lines = [fitted(line, seen.ink, Box(0, 0, seen.width, seen.height)) for line in joined(pieces)]
    return [line for line in lines if line.box.area]


def _line_of(seen: InkMap, xs: Pixels, ys: Pixels, least: float) -> Line | None:
    """From the pixels of one core."""
    levels = np.sort(seen.cores[ys, xs])
    if (confidence := round(int(levels[3 * len(levels) // 4]) / 255, 3)) < least:
        return None
    cells = seen.outputs[:, ys // 2, xs // 2]
    if is_column := cells[COLUMN].mean() > 0 and np.ptp(ys) > np.ptp(xs):
        xs, ys = ys, xs
    before, after = EDGE_UNIT * cells[EDGES]
    thickness, length = float((before + after).mean()), 2 * (int(xs.max() - xs.min()) + 1)
    if thickness < LOWEST_LINE:
        return None
    across = xs - xs.mean()
    angle = math.atan2(across @ ys, across @ across) if length > COLUMN_SHAPE * thickness else 0.0
    angle *= is_tilted(angle, length, thickness)
    cos, sin = math.cos(angle), math.sin(angle)
    along = cos * (2 * xs + 1) + sin * (2 * ys + 1)
    down = cos * (ys // 2 * CELL + CELL / 2) - sin * (xs // 2 * CELL + CELL / 2)
    skipped = int(OUTLYING * len(xs))
    top, bottom = np.sort(down - before)[skipped], np.sort(down + after)[-1 - skipped]
    left, right = along.min() - 1, along.max() + 1
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ [
        [cos, sin],
        [-sin, cos],
    ]
    quad = as_quad(corners[[0, 3, 2, 1], ::-1] if is_column else corners)
    box = box_around(quad).clip(seen.width, seen.height)
    return Line(box, confidence, quad=quad if angle or is_column else None) if box.area else None


def joined(pieces: list[Line]) -> list[Line]:
    """Rejoin the level lines and upright columns whose cores break at a gap between words."""
    rows = _joined_along([piece for piece in pieces if not piece.quad])
    upright = [piece for piece in pieces if piece.quad == corners_of(piece.box)]
    # The last character of a column may have been taken for a line of its own.
    loose = [row for row in rows if upright and row.box.width < COLUMN_SHAPE * row.box.height]
    columns = [_transposed(each) for each in _joined_along([_transposed(each) for each in upright + loose])]
    columns = [each for each in columns if any(piece.box.share_inside(each.box) == 1 for piece in upright)]
    return [
        *(row for row in rows if not any(row.box.share_inside(each.box) == 1 for each in columns)),
        *(replace(each, quad=corners_of(each.box)) for each in columns),
        *(piece for piece in pieces if piece.quad and piece not in upright),
    ]


def _joined_along(pieces: list[Line]) -> list[Line]:
    rows: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: piece.box):
        index = next((index for index, row in enumerate(rows) if _goes_on(row.box, piece.box)), None)
        if index is None:
            rows.append(piece)
        else:
            longer = max(rows[index], piece, key=lambda part: part.box.width)
            rows[index] = replace(longer, box=enclose([rows[index].box, piece.box]))
    return rows


def _goes_on(row: Box, piece: Box) -> bool:
    low, high = sorted((row, piece), key=lambda box: box.height)
    is_mark = low.width < high.height < high.width
    return (
        low.shared_rows(high) > SAME_ROW * low.height
        and (low.height > SAME_SIZE * high.height or is_mark)
        and -row.shared_columns(piece) < PHRASE_GAP * high.height
    )


def fitted(line: Line, ink: InkOf, bounds: Box) -> Line:
    """The line with its box drawn to its glyphs, marks included. A tilted line stays as it is."""
    if line.quad is None:
        return replace(line, box=_around_glyphs(line.box, ink, bounds))
    if line.quad != corners_of(line.box):
        return line
    box = _around_glyphs(
        line.box.transposed, lambda area: ink(area.transposed).T, bounds.transposed
    ).transposed
    return replace(line, box=box, quad=corners_of(box))


def _around_glyphs(rough: Box, ink: InkOf, bounds: Box) -> Box:
    size = rough.height
    room = rough.grow(round(MARK_REACH * size), math.ceil(ACCENT_REACH * size)).intersect(bounds)
    if not room.area:
        return rough
    mask = np.ascontiguousarray(ink(room) > INK_LEVEL).view(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
    lefts, tops = stats[1:, 0] + room.left, stats[1:, 1] + room.top
    rights, bottoms, middles = lefts + stats[1:, 2], tops + stats[1:, 3], centres[1:, 1] + room.top + 0.5
    own = (middles > rough.top - 0.05 * size) & (middles < rough.bottom + 0.05 * size)
    taken = own & (rights > rough.left) & (lefts < rough.right)
    if stats[1:, 4][taken].sum() < 0.02 * rough.area:
        return rough
    while True:
        left, right = lefts[taken].min(), rights[taken].max()
        near = own & ~taken & (rights > left - MARK_GAP * size) & (lefts < right + MARK_GAP * size)
        if not (near := near & (stats[1:, 4] > (size / 14) ** 2)).any():
            return Box(int(left), int(tops[taken].min()), int(right), int(bottoms[taken].max()))
        taken |= near


def _transposed(line: Line) -> Line:
    return Line(line.box.transposed, line.confidence)
