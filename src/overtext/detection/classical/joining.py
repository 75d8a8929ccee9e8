"""Making one box a line out of the blocks found at several scales and thresholds."""

import math
from collections.abc import Sequence

import numpy as np

from overtext.geometry import Box, enclose
from overtext.results import Line

ALIKE_COLUMNS, ALIKE_ROWS = 0.85, 0.8
"""Two blocks that share this much of the wider and of the taller would get the same verdict."""
COMPARED_AT_ONCE = 256
"""Blocks. This bounds the memory on a page of small print."""
SAME_ROWS = 0.55
"""Shared rows over the rows of either, from which two blocks lie on one line."""
WORD_GAP = 1.2
"""Line heights. A wider gap parts two lines that stand side by side."""
COVERED = 0.4
"""Share of a block, or of the line that it meets, from which it is a worse view of that line."""
LENGTH_BONUS = 0.05
"""Confidence credited for each doubling of the area, so that a whole line wins over a part of it."""


def distinct(boxes: Sequence[Box]) -> list[Box]:
    """Without the boxes that nearly repeat an earlier one, which would only cost time."""
    edges = np.array(boxes, np.int32).reshape(-1, 2, 2)
    starts, stops = edges[:, 0], edges[:, 1]
    least = (stops - starts) * np.array([ALIKE_COLUMNS, ALIKE_ROWS], np.float32)
    repeats: list[bool] = []
    for first in range(0, len(boxes), COMPARED_AT_ONCE):
        these, earlier = slice(first, first + COMPARED_AT_ONCE), slice(first + COMPARED_AT_ONCE)
        across, down = (
            np.minimum.outer(stop[these], stop[earlier]) - np.maximum.outer(start[these], start[earlier])
            > np.maximum.outer(enough[these], enough[earlier])
            for start, stop, enough in zip(starts.T, stops.T, least.T, strict=True)
        )
        repeats += np.tril(across & down, first - 1).any(axis=1).tolist()
    return [box for box, is_repeat in zip(boxes, repeats, strict=True) if not is_repeat]


def join(blocks: Sequence[Line]) -> list[Line]:
    """From the surest block down, each starts a line, lengthens one, or is dropped. Sorted from the top."""
    lines: list[Line] = []
    for block in sorted(blocks, key=lambda b: -b.confidence - LENGTH_BONUS * math.log2(b.box.area)):
        box = block.box
        level = [line for line in lines if line.box.top < box.bottom and box.top < line.box.bottom]
        mates = [line for line in level if _continues(line.box, box)]
        others = [line.box for line in level if line not in mates]
        if sum(map(box.share_inside, others)) > COVERED or any(o.share_inside(box) > COVERED for o in others):
            continue
        if mates:
            lines[lines.index(mates[0])] = Line(_lengthened(mates, box), mates[0].confidence)
            for mate in mates[1:]:
                lines.remove(mate)
        else:
            lines.append(block)
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _continues(line: Box, block: Box) -> bool:
    rows = max(line.bottom, block.bottom) - min(line.top, block.top)
    near = -line.shared_columns(block) <= WORD_GAP * min(line.height, block.height)
    return near and line.shared_rows(block) >= SAME_ROWS * rows


def _lengthened(mates: list[Line], block: Box) -> Box:
    known = enclose(line.box for line in mates)
    whole = enclose([known, block])
    # A less sure view of the same letters has nothing to say about their rows.
    is_same_view = block.shared_columns(mates[0].box) > block.width / 2
    return whole._replace(top=known.top, bottom=known.bottom) if is_same_view else whole
