"""How far past its track a line fades in or out. A track starts and ends somewhere within the fade."""

from collections.abc import Sequence

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop, resized

LONGEST_FADE = 1.0
"""Seconds on each side of a track's start and end in which a fade is sought."""
HEIGHT, LENGTH = 20, 16
"""Pixels to which a line is reduced, and the line heights of it that are compared."""
FADE_LENGTHS = np.geomspace(0.07, 1.5, 32)
"""Seconds."""
STEP = 0.01
"""Seconds between the beginnings that are tried."""
BETTER = 0.4
"""Share of a cut's squared error under which a fade must come."""
LEAST_ERROR = 0.01
"""Squared. A cut that explains the frames this well is a cut."""

Opacity = tuple[float, float]
"""A time, and the line's opacity then."""


def strokes_in(luma: Pixels, row: Box) -> Pixels:
    """The fine detail in a row's box, small enough to keep for some seconds of frames."""
    size = max(1, min(row.width, row.height))
    middle = row.grow(*(min(1, LENGTH * size - side) // 2 for side in (row.width, row.height))).grow(1, 1)
    scale = min(1, HEIGHT / size)
    reduced = max(1, round(middle.width * scale)), max(1, round(middle.height * scale))
    levels = resized(crop(luma, middle), reduced).astype(np.float32)
    return levels - cv2.blur(levels, (5, 5))


def opacity(strokes: Pixels, whole: Pixels) -> float:
    """How much of the `whole` line's detail a frame has, from about 0 to about 1."""
    return float(np.vdot(strokes, whole) / (np.vdot(whole, whole) + 1))


def fade_start(seen: Sequence[Opacity], start: float) -> float:
    """When a line that is known from `start` began to fade in; `start` itself after a cut."""
    if len(seen) < 4:
        return start
    times, opacities = np.array(seen).T
    cuts = (times >= times[:, None]).astype(float)
    if (cut := _errors(cuts, opacities).min()) < LEAST_ERROR:
        return start
    begun = np.arange(start - LONGEST_FADE, start + STEP, STEP)
    ramps = ((times - begun[:, None, None]) / FADE_LENGTHS[:, None]).clip(0, 1).reshape(-1, len(times))
    errors, shown = _errors(ramps, opacities), times >= start
    best, allowed = int(errors.argmin()), BETTER * cut
    if shown.any():
        # A cut in the picture behind it, just after the line has come, makes a second step.
        steps = _errors(cuts[:, shown], opacities[shown]).min() + _spread(opacities[~shown])
        allowed = min(allowed, steps + LEAST_ERROR)
    if errors[best] > allowed:
        return start
    return min(start, float(begun[best // len(FADE_LENGTHS)]))


def fade_end(seen: Sequence[Opacity], end: float) -> float:
    return -fade_start([(-time, level) for time, level in seen], -end)


def _spread(opacities: Pixels) -> float:
    return float(opacities.var() * opacities.size) if opacities.size else 0.0


def _errors(courses: Pixels, opacities: Pixels) -> Pixels:
    """What each course leaves unexplained, at its best level and rising gain."""
    courses, opacities = courses - courses.mean(axis=1, keepdims=True), opacities - opacities.mean()
    explained = (courses @ opacities).clip(0) ** 2 / (np.square(courses).sum(axis=1) + 1e-9)
    return opacities @ opacities - explained
