"""Repeated thresholding: how both methods get past the single global threshold of their papers.

One threshold loses faint text beside strong text, and drowns strong text in a busy background. On a
ladder of thresholds each line has some rung at which it stands alone, and the classifier picks it out.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.detection.classical.morphology import closing, opening
from overtext.detection.classical.profiles import column_runs, outlined_blocks, row_runs

import os, math
from overtext.detection.classical.pyramid import Level
from overtext.detection.classical.stages import Stage
import functools
@functools.cache
def P(n,d): return type(d)(os.environ.get(n,d))
CELL = 4
"""Columns that are pooled before the morphology, which then costs a quarter."""
LETTER_GAP = P("GAP",3)
"""Cells. Narrower gaps between strokes are closed."""
LEAST_WIDTH, LEAST_THICKNESS = P("LW",3), P("LT",3)
"""Cells and rows. Less is a lone contour, or a streak that would tie a line to its surroundings."""
LEAST_HEIGHT, MOST_HEIGHT = P("LH",5), P("MH",44)
"""Rows. Taller lines are found on a smaller level of the pyramid."""
LEAST_ASPECT = P("LA",1.5)
BODY_SHARE = P("BODY",0.35)
"""Of a block's fullest row: the body of a line has more, ascenders and the space between lines less."""
FRINGE_SHARE, FRINGE_REACH = P("FR",0.06), 0.45
"""Ascenders and descenders add at least this share of the body's strokes, within this share of its height."""
MOST_CUTS = 2
"""Rounds of cutting rows, then columns."""


FAINTEST, STRONGEST = P("FA",12), P("ST",150)
"""Grey levels of an edge: compression noise lies under the first, and little text over the second."""
FAINTEST_REDUCED = P("FAR",22)
LEAST_REDUCED_HEIGHT = P("LRH",10)
"""Rows. Lower lines on a reduced level are seen better on the level before."""


def ladder(split: float, faintest: float) -> list[int]:
    """Thresholds a factor of 2 apart that pass through a method's own `split`, the highest first."""
    threshold = max(split, 1.0)
    threshold *= 2 ** math.floor(math.log2(STRONGEST / threshold))
    return [round(threshold / 2**step) for step in range(math.floor(math.log2(threshold / faintest)) + 1)]


def climb(upright: Pixels, split: float, level: Level, finest: bool, stages: list[Stage] | None) -> list[Box]:
    """The lines on every rung of the ladder, in pixels of the picture, given a level's upright edges."""
    boxes = []
    for threshold in ladder(split, FAINTEST if finest else FAINTEST_REDUCED):
        strokes = cv2.threshold(upright, threshold, 1, cv2.THRESH_BINARY)[1]
        lines, regions = stroke_lines(strokes, LEAST_HEIGHT if finest else LEAST_REDUCED_HEIGHT)
        found = [level.restore(line) for line in lines]
        boxes += found
        if stages is not None and finest:
            title = f"x{level.factor:g}, threshold {threshold}"
            stages += [Stage(f"{title}: text pixels", strokes), Stage(f"{title}: regions, cut by profiles", regions, found)]
    return boxes


def stroke_lines(strokes: Pixels, least_height: int) -> tuple[list[Box], Pixels]:
    """Line-shaped blocks in a 0/1 map of upright edges, and the reduced map of regions they came from."""
    height, width = strokes.shape
    strokes = cv2.copyMakeBorder(strokes, 0, 0, 0, -width % CELL, cv2.BORDER_CONSTANT, value=0)
    cells = np.bitwise_count(strokes.view(np.uint32))
    regions = closing((cells > 0).view(np.uint8), LETTER_GAP, 1)
    regions = opening(regions, LEAST_WIDTH, LEAST_THICKNESS)
    regions = closing(regions, P("G2",4), 1)
    if P("V",0): regions = closing(regions, 1, P("V",0))
    lines = []
    for block, inside in outlined_blocks(regions, min_width=LEAST_WIDTH, min_height=round(0.75*least_height)):
        for body in _cut(cells[block.slices] * inside, MOST_CUTS):
            left, top, right, bottom = _with_fringes(cells, body.shift(block.left, block.top))
            line = Box(left * CELL, top, min(width, right * CELL), bottom)
            if least_height <= line.height <= MOST_HEIGHT and line.width >= LEAST_ASPECT * line.height:
                lines.append(line)
    return lines, regions


def _cut(cells: Pixels, rounds: int) -> Iterator[Box]:
    for top, bottom in row_runs(cells, BODY_SHARE):
        if bottom - top < LEAST_HEIGHT - 1:
            continue
        columns = column_runs(cells[top:bottom], P("CS",0.15), bridge=max(3, (bottom - top) // CELL))
        for left, right in columns:
            if right - left < LEAST_WIDTH:
                continue
            if rounds > 1 and (len(columns) > 1 or bottom - top < 0.6 * len(cells)) and bottom-top>=10:
                yield from (box.shift(left, top) for box in _cut(cells[top:bottom, left:right], rounds - 1))
            else:
                yield Box(left, top, right, bottom)


def _with_fringes(cells: Pixels, body: Box) -> Box:
    left, top, right, bottom = body
    if (right-left)*CELL < LEAST_ASPECT*(bottom-top): return body
    reach = round(FRINGE_REACH * (bottom - top)) + 1
    first = max(0, top - reach - 1)
    rows = cells[first : bottom + reach + 1, left:right].sum(axis=1).tolist()
    typical = sum(rows[top - first : bottom - first]) / (bottom - top)
    above, below = rows[: top - first][::-1], rows[bottom - first :]
    return Box(left, top - _fringe(above, typical), right, bottom + _fringe(below, typical))


def _fringe(rows: list[int], typical: float) -> int:
    """How many of the rows that lead away from a line's body still belong to the line."""
    if not rows:
        return 0
    level = min(rows) + FRINGE_SHARE * typical
    return next(index for index, value in enumerate(rows) if value <= level)
