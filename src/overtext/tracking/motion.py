"""Measuring how far a patch of strokes has moved."""

from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Waypoint
from overtext.tracking.history import Moment

JITTER = 2
"""Pixels. A step this small may be the shake of a tape, and is easily followed without a speed."""
LONGEST_STEP = 0.4
"""Seconds. A video with frames further apart than this shows stills, not movement."""
FASTEST = 0.6
"""Frames' widths or heights a second. Faster text cannot be read."""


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
    if scores[middle_y, middle_x] > likeness - 0.01:
        return Match(0, 0, likeness)
    return Match(x - middle_x, y - middle_y, likeness)


def measure_velocity(box: Box, before: Moment, now: Moment) -> tuple[float, float] | None:
    """Pixels a second, across and down; None if what is in `box` now was nowhere near before."""
    elapsed = now.time - before.time
    if not 0 < elapsed < LONGEST_STEP:
        return 0, 0
    # The middle of the line, since a ticker's ends were outside its band a moment ago.
    middle = box.grow(-max(0, box.width - 10 * box.height) // 2, 2)
    reach = (round(FASTEST * side * elapsed) + 2 for side in (now.window.width, now.window.height))
    edges = (
        cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        for patch in (now.crop(middle), before.crop(middle.grow(*reach)))
    )
    match = best_match(*edges)
    if match.likeness <= 0.6:
        return None
    return (
        (0, 0) if max(abs(match.dx), abs(match.dy)) <= JITTER else (-match.dx / elapsed, -match.dy / elapsed)
    )


def extend_path(path: list[Waypoint], time: float, box: Box) -> None:
    """Add a waypoint, in place of the last one where that lies on the way."""
    if len(path) >= 2:
        (since, origin), (then, middle) = path[-2:]
        share = (then - since) / (time - since)
        if all(abs(a + (b - a) * share - m) <= 1.5 for a, b, m in zip(origin, box, middle, strict=True)):
            path.pop()
    path.append(Waypoint(time, box))
