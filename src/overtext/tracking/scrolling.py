"""How far a page of lines has scrolled from one frame to the next."""

from collections.abc import Sequence

import cv2

from overtext.geometry import Box, enclose
from overtext.tracking.history import Moment

LEAST_LINES = 3
"""That move as one. Fewer are the rows of a cue, or of roll-up captions."""
LEAST_STEP = 3
"""Pixels. Each line follows a smaller step by itself."""
COLUMNS = 96
"""To which a page is narrowed: enough to tell its lines apart."""


def scrolled_by(boxes: Sequence[Box], before: Moment, now: Moment) -> int:
    """Pixels down, to where the middle of the page in `boxes` fits best. 0 if that is no scroll."""
    if len(boxes) < LEAST_LINES:
        return 0
    page = enclose(boxes).intersect(now.bounds)
    middle, whole = page.grow(0, -(page.height // 4)), page._replace(top=0, bottom=now.bounds.bottom)
    pattern, column = (
        cv2.resize(moment.crop(box), (min(COLUMNS, box.width), box.height), interpolation=cv2.INTER_AREA)
        for moment, box in ((before, middle), (now, whole))
    )
    step = int(cv2.matchTemplate(column, pattern, cv2.TM_SQDIFF).argmin()) - middle.top
    return step if abs(step) >= LEAST_STEP else 0
