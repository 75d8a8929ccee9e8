"""Fitting a verified line to its ink: projection profiles once more, at a threshold of the line's own.

A block from a low rung of the ladder takes in scenery, and one from a high rung loses thin letters.
"""

import cv2
import numpy as np

from overtext.detection.classical.profiles import fringe
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import runs

REACH = 10
"""Line heights on each side in which the rest of the line is sought."""
CONTRAST_QUANTILE, STROKE_SHARE = 0.85, 0.55
"""Among the columns' strongest edges, the one that is the line's contrast; and a stroke's share of that."""
EDGE_WIDTH = 1 / 14
"""Line heights, and 2 pixels at least. Large text has often been enlarged, and its edges are ramps."""
BODY_SHARE, ROW_GAP = 0.1, 1 / 12
"""Of a typical row's strokes, what a row of the line has over the calmest row; line heights to bridge."""
FRINGE_SHARE, FRINGE_REACH = 0.01, 0.35
"""A long line may have just one descender, within this many line heights."""
LEAST_COLUMN_SHARE, MARGIN_RATIO = 0.04, 1.5
"""A column of text has this share of stroke pixels, and this many times the share above and below it."""
WORD_GAP, LEAST_OVERLAP = 1.2, 0.2
"""Line heights: the widest space in a line, and how much of a stretch must lie in the verified block."""
LEAST_ROWS_KEPT, LEAST_COLUMNS_KEPT = 0.55, 0.3
"""Of the block. A fit that keeps less has gone wrong, since the classifier took the whole for text."""


def fit_to_ink(grey: Pixels, block: Box) -> Box:
    window = block.grow(REACH * block.height, block.height // 2 + 1).clip(grey.shape[1], grey.shape[0])
    line = block.shift(-window.left, -window.top)
    strokes = _strokes(grey[window.slices], line)
    line = _fit_columns(strokes, _fit_rows(strokes, line))
    return _with_fringes(strokes, line).shift(window.left, window.top)


def _strokes(pixels: Pixels, line: Box) -> Pixels:
    span = max(2, int(EDGE_WIDTH * line.height))
    padded = cv2.copyMakeBorder(pixels, 0, 0, span // 2, span - span // 2, cv2.BORDER_REPLICATE)
    edges = cv2.absdiff(padded[:, span:], padded[:, :-span])
    contrast = np.sort(edges[line.slices].max(axis=0))[int(CONTRAST_QUANTILE * line.width)]
    return cv2.threshold(edges, STROKE_SHARE * float(contrast), 1, cv2.THRESH_BINARY)[1]


def _fit_rows(strokes: Pixels, line: Box) -> Box:
    rows = strokes[:, line.left : line.right].sum(axis=1, dtype=np.int32)
    has_margins = line.top > 0 and line.bottom < len(rows)
    calm = max(rows[: line.top + 1].min(), rows[line.bottom - 1 :].min()) if has_margins else rows.min()
    busy = rows > calm + BODY_SHARE * (rows[line.top : line.bottom].mean() - calm)
    stretches = runs(busy.tolist(), 0, bridge=int(ROW_GAP * line.height))
    top, bottom = max(stretches, key=lambda s: min(s[1], line.bottom) - max(s[0], line.top), default=(0, 0))
    if bottom - top < LEAST_ROWS_KEPT * line.height:
        return line
    # Strokes that run out of the window are scenery or the next line.
    return line._replace(top=top or line.top, bottom=bottom if bottom < len(rows) else line.bottom)


def _fit_columns(strokes: Pixels, line: Box) -> Box:
    margin = max(2, line.height // 4)
    above = strokes[max(0, line.top - margin - 1) : max(0, line.top - 1)]
    below = strokes[line.bottom + 1 : line.bottom + margin + 1]
    inside = strokes[line.top : line.bottom].mean(axis=0, dtype=np.float32)
    outside = np.vstack([above, below]).sum(axis=0, dtype=np.float32, keepdims=True) / (2 * margin)
    outside = cv2.dilate(outside, np.ones((1, 3), np.uint8))[0]
    is_text = (inside > LEAST_COLUMN_SHARE) & (inside > MARGIN_RATIO * outside)
    stretches = [
        (left, right)
        for left, right in runs(is_text.tolist(), 0, bridge=round(WORD_GAP * line.height))
        if min(right, line.right) - max(left, line.left) > LEAST_OVERLAP * line.height
    ]
    if not stretches or stretches[-1][1] - stretches[0][0] < LEAST_COLUMNS_KEPT * line.width:
        return line
    return line._replace(left=stretches[0][0], right=stretches[-1][1])


def _with_fringes(strokes: Pixels, line: Box) -> Box:
    """Add the ascenders and descenders that end in rows with no strokes at all."""
    rows = strokes[:, line.left : line.right].sum(axis=1).tolist()
    reach = round(FRINGE_REACH * line.height) + 1
    least = FRINGE_SHARE * sum(rows[line.top : line.bottom]) / line.height
    sides = rows[: line.top][::-1][:reach], rows[line.bottom :][:reach]
    up, down = (fringe(side, least) if 0 in side else 0 for side in sides)
    return line._replace(top=line.top - up, bottom=line.bottom + down)
