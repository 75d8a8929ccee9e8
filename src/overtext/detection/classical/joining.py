"""Making one box a line out of the blocks found at several scales and thresholds."""

import math
from collections.abc import Sequence

from overtext.geometry import Box, enclose
from overtext.results import Line
from overtext.detection.classical.strokes import P

SAME_ROWS = P("SR",0.55)
"""Shared rows over the rows of either, from which two blocks lie on one line."""
WORD_GAP = P("WG",1.0)
"""Line heights. A wider gap parts two lines that stand side by side."""
COVERED = P("COV",0.4)
"""Share of a block, or of the line that it meets, from which it is a worse view of that line."""
LENGTH_BONUS = P("LB",0.05)
"""Confidence credited for each doubling of the area, so that a whole line wins over a part of it."""


def distinct(boxes: Sequence[Box]) -> list[Box]:
    """Without the boxes that nearly repeat an earlier one, which would only cost time."""
    import numpy as np
    if not boxes: return []
    edges = np.array(boxes, np.int32)
    left, top, right, bottom = edges.T
    width, height = right - left, bottom - top
    across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    down = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    alike = (across > P("DX",0.9) * np.maximum.outer(width, width)) & (down > P("DY",0.8) * np.maximum.outer(height, height))
    return [box for box, repeats in zip(boxes, np.tril(alike, -1).any(axis=1)) if not repeats]


def join(blocks: Sequence[Line]) -> list[Line]:
    lines: list[Line] = []
    for block in sorted(blocks, key=lambda b: -b.confidence - LENGTH_BONUS * math.log2(b.box.area)):
        box = block.box
        mates = [line for line in lines if _continues(line.box, box)]
        others = [line.box for line in lines if line not in mates]
        if sum(box.share_inside(other) for other in others) > COVERED:
            continue
        if any(other.share_inside(box) > COVERED for other in others):
            continue
        if not mates:
            lines.append(block)
            continue
        best, whole = mates[0], enclose([box, *(line.box for line in mates)])
        if box.shared_columns(best.box) > 0.5 * box.width:
            rows = enclose(line.box for line in mates)
            whole = whole._replace(top=rows.top, bottom=rows.bottom)
        lines = [Line(whole, best.confidence) if line is best else line for line in lines if line not in mates[1:]]
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _continues(line: Box, block: Box) -> bool:
    rows = max(line.bottom, block.bottom) - min(line.top, block.top)
    near = -line.shared_columns(block) <= WORD_GAP * min(line.height, block.height)
    return near and line.shared_rows(block) >= SAME_ROWS * rows
