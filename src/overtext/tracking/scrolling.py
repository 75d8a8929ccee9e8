"""How far a page of lines has scrolled from one frame to the next."""

from collections.abc import Sequence

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.tracking.history import Moment

LEAST_LINES = 3
"""That move as one. Fewer are the rows of a cue, or of roll-up captions."""
LEAST_STEP = 3
"""Pixels. Each line follows a smaller step by itself."""
COLUMNS = 96
"""To which a page is narrowed: enough to tell its lines apart."""
PARTS = 3
"""Of a page, which are sought apart: some will have left the frame."""
AMBIGUOUS = 0.3
"""Share of the misfit at the next best place. The lines of a log fit nearly as well anywhere."""


def scrolled_by(boxes: Sequence[Box], before: Moment, now: Moment) -> int:
    """Pixels down, to where a part of the page in `boxes` clearly fits best. 0 if there is no such place."""
    if (
        len(boxes) < LEAST_LINES
        or min((page := enclose(boxes).intersect(now.bounds)).width, page.height) < PARTS
    ):
        return 0
    earlier, later = (
        cv2.resize(
            moment.luma[:, page.left : page.right], (COLUMNS, now.bounds.height), interpolation=cv2.INTER_AREA
        )
        for moment in (before, now)
    )
    height, reach, steps = page.height // PARTS, min(box.height for box in boxes) // 2 + 1, {AMBIGUOUS: 0}
    for top in range(page.top, page.bottom - height + 1, height):
        misfits = cv2.matchTemplate(later, earlier[top : top + height], cv2.TM_SQDIFF).ravel()
        best = int(misfits.argmin())
        others = misfits[abs(np.arange(len(misfits)) - best) > reach]
        if abs(best - top) >= LEAST_STEP and others.size:
            # One level of noise in each pixel keeps two perfect fits from seeming far apart.
            steps[(misfits[best] + height * COLUMNS) / (others.min() + height * COLUMNS)] = best - top
    return steps[min(steps)]
