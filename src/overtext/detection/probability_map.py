"""From the network's map of line cores to lines that are tight on their ink."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from overtext.detection.tightening import MARK_REACH, SMALLEST_SIDE, tighten
from overtext.geometry import Box, Quad, enclose
from overtext.media import Pixels
from overtext.rectify import (
    COLUMN_SHAPE,
    as_quad,
    box_around,
    corners_of,
    is_column,
    is_tilted,
    rectify,
    turned,
)
from overtext.results import Line
from overtext.strokes import to_grey

CORE_LEVEL = 0.3
"""Probability over which a pixel belongs to a core."""
LEAST_SCORE = 0.65
"""Mean probability of a core. Scenery that passes for text mostly scores under this."""
THINNEST_CORE = 2
"""Pixels of the map."""
UNCLIP = 1.5
"""A line reaches past its core by this times the core's area over its perimeter."""
FINEST_INK = 128
"""Pixels. A taller line is measured on a reduced copy, since the cost grows with the cube of its height."""
PHRASE_GAP = 1.5
"""Line heights. The widest gap within one line, a little over a full-width space."""


class _Piece(NamedTuple):
    ink: Box
    rough: Box
    score: float


def lines_from_map(cores: Pixels, image: Pixels, least: float = LEAST_SCORE) -> list[Line]:
    """The lines of `image`, from the top down. `cores` covers it, at any scale."""
    height, width = image.shape[:2]
    zoom = np.array([width / cores.shape[1], height / cores.shape[0]])
    mask = (cores > CORE_LEVEL).view(np.uint8)
    lines, pieces = [], []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(contour)
        core = Box(left, top, left + across, top + down)
        if min(across, down) < THINNEST_CORE or max(across, down) < 2 * THINNEST_CORE:
            continue
        score = cv2.mean(cores[core.slices], mask[core.slices])[0]
        if score < least:
            continue
        if (corners := _slanted(contour)) is not None:
            quad = _tight_quad(image, as_quad(corners * zoom))
            lines.append(Line(box_around(quad).clip(width, height), score, quad=quad))
        else:
            reach = _reach(across, down)
            edges = (np.array(core) + np.array([-reach, -reach, reach, reach])) * np.tile(zoom, 2)
            rough = Box(*map(round, edges.tolist())).clip(width, height)
            pieces.append(_Piece(_tight_box(image, rough), rough, score))
    lines += [Line(piece.ink, piece.score) for piece in _joined(pieces)]
    lines = [line for line in _joined_columns(lines) if max(line.box.width, line.box.height) >= SMALLEST_SIDE]
    return in_reading_order([replace(line, confidence=round(line.confidence, 4)) for line in lines])


def _reach(length: float, thickness: float) -> float:
    return UNCLIP * length * thickness / (2 * (length + thickness))


def _slanted(contour: Pixels) -> Pixels | None:
    """The corners of a tilted line or a column, from the top left; None for a level line."""
    centre, (width, height), degrees = cv2.minAreaRect(contour)
    quarters = round(degrees / 90)
    angle = math.radians(degrees - 90 * quarters)
    width, height = (height + 1, width + 1) if quarters % 2 else (width + 1, height + 1)
    reach = _reach(width, height)
    width, height = width + 2 * reach, height + 2 * reach
    length, thickness = max(width, height), min(width, height)
    if length < COLUMN_SHAPE * thickness:
        return None
    if not is_tilted(angle, length, thickness):
        if width > height:
            return None
        angle = 0.0
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
    return corners @ turn + centre + 0.5


def _tight_box(image: Pixels, rough: Box) -> Box:
    window = rough.grow(round(MARK_REACH * rough.height), rough.height // 2).clip(*image.shape[1::-1])
    if min(rough.width, rough.height) < 3:
        return rough
    patch, shrink = image[window.slices], math.ceil(rough.height / FINEST_INK)
    if min(patch.shape[:2]) >= shrink > 1:
        patch = cv2.resize(patch, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    else:
        shrink = 1
    ink = tighten(to_grey(patch), rough.shift(-window.left, -window.top).scale(1 / shrink)).scale(shrink)
    ink = ink.shift(window.left, window.top).intersect(window)
    # Where part of a line is too faint to measure, trust the network for how far it runs.
    slack = round(0.65 * rough.height)
    usual = rough.grow(-rough.height // 6, -(rough.height // 8))
    # On a tight plate the network marks the whole plate, and the ink is a small part of that.
    lowest = 0.2 if ink.width > 0.65 * rough.width else 0.33
    if ink.height < lowest * rough.height and rough.width > 1.4 * rough.height:
        return usual
    left = ink.left if ink.left < rough.left + slack else usual.left
    right = ink.right if ink.right > rough.right - slack else usual.right
    if rough.width < 2 * rough.height:
        return Box(left, ink.top, right, ink.bottom)
    # The network leaves room above and below a row, so ink that takes it up is partly scenery.
    top = ink.top if ink.top > rough.top or not rough.top else usual.top
    bottom = ink.bottom if ink.bottom < rough.bottom or rough.bottom == len(image) else usual.bottom
    return Box(left, top, right, bottom) if top < bottom else usual


def _tight_quad(image: Pixels, quad: Quad) -> Quad:
    turn = int(is_column(quad))
    level = rectify(image, turned(quad, turn))
    return turned(level.quad_of(_tight_box(level.patch, level.box)), -turn)


def _joined(pieces: list[_Piece]) -> list[_Piece]:
    """Rejoin what the network splits at a gap between phrases or after a dash."""
    rows: list[_Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.ink.left):
        for index, row in enumerate(rows):
            if _same_line(row, piece):
                longer = max(row, piece, key=lambda part: part.ink.width)
                rows[index] = _Piece(enclose([row.ink, piece.ink]), longer.rough, longer.score)
                break
        else:
            rows.append(piece)
    return rows


def _same_line(first: _Piece, second: _Piece) -> bool:
    lower, higher = sorted((first, second), key=lambda piece: piece.ink.height)
    low, high = lower.ink, higher.ink
    gap = -low.shared_columns(high)
    if low.shared_rows(high) < 0.75 * low.height:
        return False
    if low.height >= 0.68 * high.height:
        return gap <= PHRASE_GAP * high.height
    # A small, sure line beside a large, doubtful shape is no mark of that shape.
    if lower.score > higher.score + 0.03 and lower.rough.width > 2.5 * lower.rough.height:
        return False
    is_mark = low.width <= 1.5 * high.height and high.width > high.height
    return (is_mark and gap <= 0.8 * high.height) or low.share_inside(high) > 0.8


def _joined_columns(lines: list[Line]) -> list[Line]:
    """Rejoin an upright column that the network split, or from which it set one character apart."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        for index, above in enumerate(joined):
            if _same_column(above, line):
                box = enclose([above.box, line.box])
                joined[index] = Line(box, max(above.confidence, line.confidence), quad=corners_of(box))
                break
        else:
            joined.append(line)
    return joined


def _same_column(above: Line, below: Line) -> bool:
    columns = [line.quad == corners_of(line.box) for line in (above, below)]
    if not any(columns) or any(
        line.quad and not upright for line, upright in zip((above, below), columns, strict=True)
    ):
        return False
    narrow, wide = sorted((above.box, below.box), key=lambda box: box.width)
    aligned = narrow.shared_columns(wide) >= 0.75 * narrow.width and narrow.width >= 0.68 * wide.width
    return aligned and -above.box.shared_rows(below.box) <= 0.8 * wide.width


def in_reading_order(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        above = rows[-1][0].box if rows else None
        if above and above.shared_rows(line.box) > 0.5 * max(above.height, line.box.height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]
