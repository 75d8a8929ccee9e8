"""Measuring how far a line has moved."""

from typing import NamedTuple

import cv2

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Waypoint
from overtext.tracking.change import edges_of
from overtext.tracking.looks import COARSE, Look

FASTEST = 0.6
"""Frames' widths or heights a second. Faster text cannot be read."""
LONGEST_STEP = 0.4
"""Seconds. Frames that are further apart than this are stills, not movement."""
LEAST_LIKENESS = 0.55
"""Correlation of a line's edges with themselves in another frame."""
TIE = 0.01
"""Of correlation."""
MEASURED_LENGTH = 10
"""Line heights. The middle of a line is enough to find it by."""
PATH_ERROR = 4
"""Pixels of the canvas by which a path may cut a corner."""

Shift = tuple[int, int]


class Match(NamedTuple):
    dx: int
    dy: int
    likeness: float
    """Normalised correlation, up to 1."""


def best_match(pattern: Pixels, surroundings: Pixels) -> Match:
    """Where `pattern` fits best, counted from the middle of `surroundings`."""
    scores = cv2.matchTemplate(surroundings, pattern, cv2.TM_CCOEFF_NORMED)
    _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
    middle_y, middle_x = (side // 2 for side in scores.shape)
    # A straight stroke fits equally well all along itself, which is no sign of movement.
    if scores[middle_y, middle_x] > likeness - TIE:
        return Match(0, 0, likeness)
    return Match(x - middle_x, y - middle_y, likeness)


def search(box: Box, source: Look, target: Look, *, far: bool = False) -> Shift | None:
    """How what is in `box` of one look has moved in another. If `far`, it may be anywhere above or below."""
    elapsed, bounds = min(LONGEST_STEP, abs(target.time - source.time)), source.bounds
    middle = box.grow(-max(0, box.width - MEASURED_LENGTH * box.height) // 2, 2).intersect(bounds)
    if not middle.area:
        return None
    across, down = (round(FASTEST * side * elapsed / COARSE) + 2 for side in (bounds.width, bounds.height))
    across, down = (2, bounds.height // COARSE) if far else (across, down)
    surroundings = target.luma(middle.grow(across * COARSE, down * COARSE), COARSE)
    match = best_match(edges_of(source.luma(middle, COARSE)), edges_of(surroundings))
    return (match.dx * COARSE, match.dy * COARSE) if match.likeness > LEAST_LIKENESS else None


def extend_path(path: list[Waypoint], time: float, box: Box) -> None:
    """Add a waypoint, in place of the last one where that lies on the way."""
    if len(path) >= 2:
        (since, origin), (then, middle) = path[-2:]
        share = (then - since) / (time - since)
        if all(
            abs(a + (b - a) * share - m) <= PATH_ERROR for a, b, m in zip(origin, box, middle, strict=True)
        ):
            path.pop()
    path.append(Waypoint(time, box))
