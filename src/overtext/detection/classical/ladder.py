"""Repeated thresholding: how both methods get past the single global threshold of their papers.

One threshold loses faint text beside strong text, and drowns strong text in a busy background. On a
ladder of thresholds each line has some rung at which it stands alone, and the classifier picks it out.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from overtext.detection.classical.morphology import closing, opening
from overtext.detection.classical.profiles import column_runs, fringe, outlined_blocks, row_runs
from overtext.detection.classical.pyramid import Level
from overtext.detection.classical.stages import Stage
from overtext.geometry import Box
from overtext.media import Pixels

FAINTEST, STRONGEST = 12, 150
"""Grey levels of an edge: compression noise lies under the first, and little text over the second."""
FAINTEST_REDUCED = 22
"""Reducing a picture turns smooth shading into edges."""
CELL = 4
"""Columns that are pooled before the morphology, which then costs a quarter."""
LETTER_GAP, WORD_GAP = 3, 6
"""Cells. Narrower gaps are closed: between strokes at once, between words when the specks are gone."""
LEAST_WIDTH, LEAST_THICKNESS = 3, 3
"""Cells and rows. Less is a lone contour, or a streak that would tie a line to its surroundings."""
LEAST_HEIGHT, MOST_HEIGHT = 5, 44
"""Rows. Taller lines are found on a smaller level of the pyramid."""
LEAST_REDUCED_HEIGHT = 12
"""Rows. Lower lines on a reduced level are seen better on the level before."""
LEAST_ASPECT = 1.2
"""Width over height. One character has too little texture to verify."""
BODY_SHARE, COLUMN_SHARE = 0.4, 0.15
"""Of a block's fullest row, and column. Ascenders and the space between lines have less."""
FRINGE_SHARE, FRINGE_REACH = 0.06, 0.45
"""Ascenders and descenders add this share of the body's strokes or more, within this share of its height."""
RECUT_HEIGHT, RECUT_SHARE = 10, 0.6
"""A part of this many rows is cut once more if it has neighbours, or less than this share of its block."""


def rungs(split: float, faintest: float) -> list[int]:
    """Thresholds a factor of 2 apart that pass through a method's own `split`, the highest first."""
    threshold = max(split, 1.0)
    threshold *= 2 ** math.floor(math.log2(STRONGEST / threshold))
    return [round(threshold / 2**step) for step in range(math.floor(math.log2(threshold / faintest)) + 1)]


def climb(upright: Pixels, split: float, level: Level, stages: list[Stage] | None) -> list[Box]:
    """The lines on every rung of the ladder, in pixels of the picture, given a level's upright edges."""
    faintest, least_height = (
        (FAINTEST_REDUCED, LEAST_REDUCED_HEIGHT) if level.is_reduced else (FAINTEST, LEAST_HEIGHT)
    )
    boxes = []
    for threshold in rungs(split, faintest):
        strokes = cv2.threshold(upright, threshold, 1, cv2.THRESH_BINARY)[1]
        cells = _pool(strokes)
        regions = _regions(cells)
        found = [level.restore(line) for line in _lines(cells, regions, least_height)]
        boxes += found
        if stages is not None and level.is_shown:
            title = f"x{level.factor:g}, threshold {threshold}"
            stages += [
                Stage(f"{title}: text pixels", strokes),
                Stage(f"{title}: regions, cut", regions, found),
            ]
    return boxes


def _pool(strokes: Pixels) -> Pixels:
    """How many pixels of each cell are set: four bytes of 0 or 1 are one word, whose bits are counted."""
    padded = cv2.copyMakeBorder(strokes, 0, 0, 0, -strokes.shape[1] % CELL, cv2.BORDER_CONSTANT, value=0)
    return np.bitwise_count(padded.view(np.uint32))


def _regions(cells: Pixels) -> Pixels:
    letters = closing((cells > 0).view(np.uint8), LETTER_GAP, 1)
    return closing(opening(letters, LEAST_WIDTH, LEAST_THICKNESS), WORD_GAP, 1)


def _lines(cells: Pixels, regions: Pixels, least_height: int) -> Iterator[Box]:
    least_body = round(least_height / (1 + FRINGE_REACH / 2))
    for block, inside in outlined_blocks(regions, min_width=LEAST_WIDTH, min_height=least_body):
        for body in _cut(cells[block.slices] * inside, again=True):
            if body.width * CELL >= LEAST_ASPECT * body.height:
                left, top, right, bottom = _with_fringes(cells, body.shift(block.left, block.top))
                height, width = bottom - top, (right - left) * CELL
                if least_height <= height <= MOST_HEIGHT and width >= LEAST_ASPECT * height:
                    yield Box(left * CELL, top, right * CELL, bottom)


def _cut(cells: Pixels, *, again: bool) -> Iterator[Box]:
    """The bodies of the lines in a block, by its row profile and then its column profiles."""
    for top, bottom in row_runs(cells, BODY_SHARE):
        height = bottom - top
        if height < LEAST_HEIGHT - 1:
            continue
        parts = column_runs(cells[top:bottom], COLUMN_SHARE, bridge=max(LETTER_GAP, height // CELL))
        recut = again and height >= RECUT_HEIGHT and (len(parts) > 1 or height < RECUT_SHARE * len(cells))
        for left, right in parts:
            if right - left < LEAST_WIDTH:
                continue
            if recut:
                yield from (box.shift(left, top) for box in _cut(cells[top:bottom, left:right], again=False))
            else:
                yield Box(left, top, right, bottom)


def _with_fringes(cells: Pixels, body: Box) -> Box:
    left, top, right, bottom = body
    reach = round(FRINGE_REACH * (bottom - top)) + 2
    first = max(0, top - reach)
    rows = cells[first : bottom + reach, left:right].sum(axis=1).tolist()
    least = FRINGE_SHARE * sum(rows[top - first : bottom - first]) / (bottom - top)
    above, below = rows[: top - first][::-1], rows[bottom - first :]
    return Box(left, top - fringe(above, least), right, bottom + fringe(below, least))
