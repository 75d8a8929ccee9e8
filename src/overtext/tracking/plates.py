"""A cue on an opaque plate, laid over an older subtitle whose ends stick out."""

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels

EXTREME = 36
"""Levels of luma from black or white. A coloured plate is more often the highlight on one word of a cue."""
RIM = 2
"""Pixels of a plate's edge that compression blurs."""
LEAST_FILLED = 0.96
"""Share of its rectangle. A dark coat behind a cue has no such corners."""


def plate_amid(picture: Pixels, line: Box, *, light: bool) -> Box | None:
    """The part of `line` that lies on a plate in its middle, if the line goes on past both ends of that."""
    size, (x, y) = line.height, map(int, line.centre)
    shade = picture if light else cv2.bitwise_not(picture)
    ground = cv2.morphologyEx(shade, cv2.MORPH_OPEN, np.ones((size // 2 | 1,) * 2, np.uint8))
    if ground[y, x] > EXTREME:
        return None
    flat = (ground <= EXTREME).view(np.uint8)
    # The outlines of the older glyphs cling to the plate, but are not as tall.
    solid = cv2.morphologyEx(flat, cv2.MORPH_OPEN, np.ones((size + 1 | 1, 3), np.uint8))
    area, _, _, (left, top, width, height) = cv2.floodFill(solid, None, (x, y), (2,))
    plate = Box(left, top, left + width, top + height)
    amid = min(plate.left - line.left, line.right - plate.right) > size
    if not amid or area < LEAST_FILLED * plate.area or width < size:
        return None
    inside = line._replace(left=plate.left + RIM, right=plate.right - RIM)
    # Glyphs cross the edges of a door or a pillar behind a cue, and that is seldom just in its middle.
    margin = max(1, size // 8)
    ends = [*range(inside.left - 1, inside.left + margin), *range(inside.right - margin, inside.right + 1)]
    padded = shade[inside.top : inside.bottom, ends].max() < 2 * EXTREME
    return inside if padded and abs(plate.centre[0] - x) < size else None
