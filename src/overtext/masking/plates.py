"""The plate behind rows of text, found by its straight edges.

The ink network suspects a plate, but blurs its corners and cannot see how far it runs on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels

STEP = 5
"""Levels by which the rows on the two sides of an edge differ, at least."""
BLUR = 3
"""Pixels over which a codec spreads an edge."""
WHOLE, PARTLY = 0.8, 0.4
"""Shares of a row's length: for one of a plate's long edges, and for the other, which a like ground hides."""
LEAST_COVER = 50
"""Of 255: the network's mean belief, between the glyphs and the edges, that something was drawn there."""
END_PADDING = 0.2
"""Line heights by which a plate whose ends cannot be seen is taken to pass its padding above and below."""
BLACK = 24
"""Luma. A bar this dark along the picture's edge is a letterbox, not a plate."""


class Edge(NamedTuple):
    row: int
    """The first below it."""
    share: float
    steps: Pixels
    """For each column, whether it is there."""


def find_plates(colours: Pixels, cover: Pixels, rows: Sequence[Box], bounds: Box, size: float) -> list[Box]:
    """A box for each of the level `rows`, or none.

    All is in pixels of `colours`, a band of the frame whose `bounds` are given. `cover` is the network's map.
    """
    rows, text = sorted(rows, key=lambda row: row.top), enclose(rows)
    steps = np.zeros(colours.shape[:2], np.uint8)
    steps[1:-1] = np.maximum.reduce(cv2.split(cv2.absdiff(colours[2:], colours[:-2])))
    above = _edge(steps, rows[0], range(text.top - 2, 0, -1), bounds.top, size)
    below = _edge(steps, rows[-1], range(text.bottom + 1, len(steps) - 1), bounds.bottom, size)
    weaker, stronger = sorted((above.share, below.share))
    if stronger < WHOLE or weaker < PARTLY or not (above.steps.any() or below.steps.any()):
        return []
    margins = (
        Box(rows[0].left, above.row, rows[0].right, text.top),
        Box(rows[-1].left, text.bottom, rows[-1].right, below.row),
    )
    if sum(cover[each.slices].sum() for each in margins) <= LEAST_COVER * sum(each.area for each in margins):
        return []
    padding = min(text.top - above.row, below.row - text.bottom)
    plates = []
    for number, row in enumerate(rows):
        first, last = number == 0, number == len(rows) - 1
        seen = [edge.steps for edge, own in ((above, first), (below, last)) if own and edge.steps.any()]
        # A row in the middle has no edge of its own.
        along = np.logical_and.reduce(seen or [edge.steps for edge in (above, below) if edge.steps.any()])
        left, right = (
            max(padding + round(END_PADDING * size), _run(side))
            for side in (along[: row.left][::-1], along[row.right :])
        )
        top, bottom = (
            above.row if first else min(rows[number - 1].bottom, row.top - padding),
            below.row if last else max(rows[number + 1].top, row.bottom + padding),
        )
        plates.append(Box(row.left - left, top, row.right + right, bottom))
    return [] if _is_letterbox(enclose(plates), colours, bounds) else plates


def _edge(steps: Pixels, text: Box, outward: range, limit: int, size: float) -> Edge:
    """The most unbroken edge along the `text`. The frame's `limit` serves where there is none before it."""
    along = steps[:, text.left : text.right]
    # An edge stands out from the rows beyond it, where a busy picture has steps in every row.
    beyond = np.take(along, np.arange(len(along)) + BLUR * outward.step, axis=0, mode="clip")
    shares = ((along >= STEP) & (along > 1.5 * beyond)).mean(axis=1)
    strengths = shares * along.clip(max=8 * STEP).mean(axis=1)
    if rows := [row for row in outward if shares[row] >= PARTLY]:
        row = max(rows, key=strengths.__getitem__)
        share = float(shares[row])
        typical = np.median(steps[row, text.left : text.right])
        return Edge(row + (outward.step > 0), share, steps[row] >= max(STEP, 0.25 * typical))
    reached = min(abs(limit - text.top), abs(limit - text.bottom)) < size
    return Edge(limit, PARTLY * reached, np.zeros(steps.shape[1], bool))


def _run(along: Pixels) -> int:
    """How far an edge goes on, across short breaks."""
    return int(np.argmax(np.cumsum([0, *np.where(along, 1, -2)])))


def _is_letterbox(plate: Box, colours: Pixels, bounds: Box) -> bool:
    at_rim = plate.top <= bounds.top or plate.bottom >= bounds.bottom
    return at_rim and bool(np.median(colours[max(0, plate.top) : plate.bottom, :, 0]) < BLACK)
