"""Measuring how far a patch of strokes has moved."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Waypoint
from overtext.tracking.history import TICK, Moment

JITTER = 2
"""Pixels. A step this small may be the shake of a tape, and is easily followed without a speed."""
LONGEST_STEP = 0.4
"""Seconds. A video with frames further apart than this shows stills, not movement."""
FASTEST = 0.6
"""Frames' widths or heights a second. Faster text cannot be read."""
LEAST_TRAVEL, LEAST_TRAVEL_PIXELS = 0.4, 5
"""Line heights, and pixels. A tape or a film gate shakes text by less."""
LEAST_LIKENESS = 0.6
"""Correlation of a line's edges with those of the tick before."""
PATH_ERROR = 1.5
"""Pixels by which a path may cut a corner."""
TIE = 0.01
"""Of correlation."""
MEASURED_LENGTH = 10
"""Line heights."""

Velocity = tuple[float, float]
"""Pixels a second, across and down."""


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


def edges_of(patch: Pixels) -> Pixels:
    """What stays of a line when the light changes, or another picture shows through it."""
    return cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def measure_velocity(box: Box, before: Moment, now: Moment) -> Velocity | None:
    """None if what is in `box` now was nowhere near before."""
    elapsed = now.time - before.time
    if not 0 < elapsed < LONGEST_STEP:
        return 0, 0
    # The middle of the line, since a ticker's ends were outside its band a moment ago.
    middle = box.grow(-max(0, box.width - MEASURED_LENGTH * box.height) // 2, 2)
    reach = (round(FASTEST * side * elapsed) + 2 for side in (now.window.width, now.window.height))
    match = best_match(edges_of(now.crop(middle)), edges_of(before.crop(middle.grow(*reach))))
    if match.likeness <= LEAST_LIKENESS:
        return None
    return (
        (0, 0) if max(abs(match.dx), abs(match.dy)) <= JITTER else (-match.dx / elapsed, -match.dy / elapsed)
    )


def steady_velocity(box: Box, moments: Sequence[Moment]) -> Velocity | None:
    """The same for the last two of `moments`, if it held for the first two: a line that is new has none."""
    velocity = measure_velocity(box, *moments[-2:]) if len(moments) > 1 else (0, 0)
    if velocity is None or len(moments) < 3:
        return velocity
    elapsed = moments[-1].time - moments[1].time
    then = box.shift(*(-round(speed * elapsed) for speed in velocity))
    earlier = measure_velocity(then, *moments[:2])
    slack = max(math.hypot(*velocity) / 2, 2 * JITTER / TICK)
    return velocity if earlier and math.dist(earlier, velocity) <= slack else None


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


def has_travelled(path: Sequence[Waypoint]) -> bool:
    """Whether a line goes further than it could be shaken. A box that only grows at one end has not moved."""
    if not path:
        return False
    left, top, right, bottom = (
        max(edges) - min(edges) for edges in zip(*(box for _, box in path), strict=True)
    )
    size = min(path[0].box.height, 2 * path[0].box.width)
    return max(min(left, right), min(top, bottom)) > max(LEAST_TRAVEL_PIXELS, LEAST_TRAVEL * size)
