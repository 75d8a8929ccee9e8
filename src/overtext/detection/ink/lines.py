"""From the network's maps to lines, each with a box that holds all of its ink."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from overtext.detection.ink.network import CELL, COLUMN, EDGE_UNIT, EDGES, InkMap
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.rectify import COLUMN_SHAPE, as_quad, box_around, corners_of, is_column, is_tilted
from overtext.results import Line

CORE_LEVEL, FAINTEST_INK = 70, 50
"""Of 255: from which a pixel belongs to a core, and may belong to a glyph."""
INK_SHARE = 0.36
"""Of a line's surest ink, from which a pixel belongs to its glyphs."""
SMALLEST_CORE, LOWEST_LINE = 4, 4
"""Pixels of the half-size map, and pixels."""
DISTINCT_GLYPHS = 8
"""Pixels. The ink of a lower line is a smear, which tells no more of its box than its core does."""
OUTLYING = 0.12
"""Share of a line's cells whose word on its top or bottom is passed over."""
PHRASE_GAP = 1.3
"""Line heights. The widest gap within one line, a little over a full-width space."""
SAME_ROW, SAME_SIZE = 0.7, 0.55
"""For two pieces of one line: the share of the lower's height that both span, and its share of the higher."""
MARK_GAP, MARK_REACH = 0.55, 1.2
"""Line heights: between a stop or a dash and the rest of its line, and from a rough box to its last mark."""
FAINT_END = 0.4
"""Line heights by which a core passes the ink of a narrow glyph, at most."""
ACCENT_REACH, SLACK = 0.35, 0.07
"""Line heights by which a glyph may pass the top or bottom that the network gave; and towards another row."""

InkOf = Callable[[Box], Pixels]
"""Gives the ink in an area."""


def find_lines(seen: InkMap, least: float) -> list[Line]:
    """The lines whose confidence is at `least` this, in pixels of the map."""
    pieces = [line for ys, xs in _cores(seen) if (line := _line_of(seen, xs, ys, least))]
    bounds = Box(0, 0, seen.width, seen.height)
    rough = (replace(line, box=line.box.intersect(bounds)) for line in joined(pieces))
    lines = (fitted(line, seen.ink, bounds) if line.box.height >= DISTINCT_GLYPHS else line for line in rough)
    return [line for line in lines if line.box.area]


def _cores(seen: InkMap) -> list[tuple[Pixels, Pixels]]:
    """The rows and columns of the pixels of each. Few pixels are in any, so OpenCV's statistics cost more."""
    marked = seen.cores > CORE_LEVEL
    pixels = np.flatnonzero(marked)
    labels = cv2.connectedComponents(marked.view(np.uint8), connectivity=4)[1].take(pixels)
    cores = np.split(pixels[labels.argsort(kind="stable")], np.bincount(labels).cumsum())
    return [np.divmod(core, marked.shape[1]) for core in cores if len(core) >= SMALLEST_CORE]


def _line_of(seen: InkMap, xs: Pixels, ys: Pixels, least: float) -> Line | None:
    """From the pixels of one core."""
    levels = np.sort(seen.cores[ys, xs])
    if (confidence := round(int(levels[3 * len(levels) // 4]) / 255, 3)) < least:
        return None
    cells = seen.outputs[ys // 2, xs // 2].T
    if upright := cells[COLUMN].mean() > 0 and np.ptp(ys) > np.ptp(xs):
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
    # A level line is drawn to its ink afterwards. A tilted one needs room for a glyph that its core cuts.
    room = 1 + FAINT_END * thickness * bool(angle)
    left, right = along.min() - room, along.max() + room
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ [
        [cos, sin],
        [-sin, cos],
    ]
    quad = as_quad(corners[[0, 3, 2, 1], ::-1] if upright else corners)
    box = box_around(quad).clip(seen.width, seen.height)
    return Line(box, confidence, quad=quad if angle or upright else None) if box.area else None


def joined(pieces: list[Line]) -> list[Line]:
    """Rejoin the lines and upright columns whose cores break at a gap between words."""
    upright = [piece for piece in pieces if piece.quad and is_column(piece.quad)]
    rows = _joined_along([piece for piece in pieces if piece not in upright])
    # The last character of a column may have been taken for a line of its own.
    loose = [row for row in rows if upright and row.box.width < COLUMN_SHAPE * row.box.height]
    columns = [_transposed(each) for each in _joined_along([_transposed(each) for each in upright + loose])]
    columns = [each for each in columns if any(each.box.encloses(piece.box) for piece in upright)]
    return [
        *(row for row in rows if not any(each.box.encloses(row.box) for each in columns)),
        *(each if each.quad else replace(each, quad=corners_of(each.box)) for each in columns),
    ]


def _joined_along(pieces: list[Line]) -> list[Line]:
    rows: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: piece.box):
        reach = piece.box.grow(round(PHRASE_GAP * 2 * piece.box.height), 0)
        for index, row in enumerate(rows):
            if reach.intersect(row.box).area and (both := _one_line(row, piece)):
                rows[index] = both
                break
        else:
            rows.append(piece)
    return rows


def _one_line(one: Line, other: Line) -> Line | None:
    """Both as one, if the shorter lies on the course of the longer."""
    longer, shorter = sorted((one, other), key=lambda part: -part.box.width)
    if longer.quad is None and shorter.quad is None:
        return replace(longer, box=enclose([one.box, other.box])) if _goes_on(one.box, other.box) else None
    start, end, *_ = np.array(longer.quad or shorter.quad, float)
    cos, sin = (end - start) / max(1, math.dist(start, end))
    turn = np.array([[cos, -sin], [sin, cos]])
    level = [box_around(as_quad((each.quad or corners_of(each.box)) @ turn)) for each in (one, other)]
    quad = as_quad(corners_of(enclose(level)) @ turn.T)
    return replace(longer, box=box_around(quad), quad=quad) if _goes_on(*level) else None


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
    patch = np.ascontiguousarray(ink(room))
    mask = (patch > max(FAINTEST_INK, INK_SHARE * patch.max())).view(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
    lefts, tops = stats[1:, 0] + room.left, stats[1:, 1] + room.top
    rights, bottoms, middles = lefts + stats[1:, 2], tops + stats[1:, 3], centres[1:, 1] + room.top + 0.5
    # Marks past the rough box are the line's, but not on a side where another row reaches into the room.
    own, slack = (middles > rough.top) & (middles < rough.bottom), round(SLACK * size)
    is_mark = (stats[1:, 4] > (size / 14) ** 2) & (stats[1:, 3] < size / 2)
    if (tops == room.top).any() and room.top > bounds.top:
        tops = tops.clip(rough.top - slack)
    else:
        own |= is_mark & (middles <= rough.top)
    if (bottoms == room.bottom).any() and room.bottom < bounds.bottom:
        bottoms = bottoms.clip(max=rough.bottom + slack)
    else:
        own |= is_mark & (middles >= rough.bottom)
    level = (bottoms > rough.top) & (tops < rough.bottom)
    taken = own & (rights > rough.left) & (lefts < rough.right)
    if stats[1:, 4][taken].sum() < 0.02 * rough.area:
        return rough
    while True:
        left, right = lefts[taken].min(), rights[taken].max()
        near = own & level & ~taken & (rights > left - MARK_GAP * size) & (lefts < right + MARK_GAP * size)
        if not (near := near & (stats[1:, 4] > (size / 14) ** 2)).any():
            # Where the core runs on past all ink, the glyphs there are faint.
            left = rough.left if left > rough.left + FAINT_END * size else left
            right = rough.right if right < rough.right - FAINT_END * size else right
            return Box(int(left), int(tops[taken].min()), int(right), int(bottoms[taken].max()))
        taken |= near


def _transposed(line: Line) -> Line:
    """A column as a row, or back. One that stands upright needs no corners then."""
    tilted = line.quad is not None and line.quad != corners_of(line.box)
    return Line(
        line.box.transposed,
        line.confidence,
        quad=as_quad(np.array(line.quad)[[0, 3, 2, 1], ::-1]) if tilted else None,
    )
