"""When to show the detector a whole frame, for the text that the gate cannot see."""

import math

import cv2

from overtext.media import Pixels
from overtext.tracking.gate import Gate
from overtext.tracking.history import Moment

SCENE_PERIOD = 6
"""Ticks. A sign that is legible for half a second meets a search."""
SPARSE_PERIOD = 30 * 12
"""Ticks, when only subtitles are wanted. It still finds those that differ from their ground in hue alone."""
CLOSE_SECONDS, CLOSE_AFTER_CUT = 6.0, 2.0
"""Between searches at a larger scale, for small print: within one shot, and at the least."""
CLOSE_ZOOM, RESTING_ZOOM = 1.5, 2.0
"""Of the usual scale. A picture at rest, such as a slide, is searched once, so it can be searched closer."""
CHANGED_LEVELS, CHANGED_PIXELS = 20, 60
"""Luma, and pixels of the gate's frame: a short word. A picture that has changed less has no new text."""
NEW_PICTURE = 0.01
"""Share of the pixels. A pointer or a speaker in the corner of a slide changes fewer."""


class Survey:
    def __init__(self, *, scene: bool) -> None:
        self._scene = scene
        self._searched: Pixels | None = None
        self._searched_closely: Pixels | None = None
        self._close_time, self._new_shot = -math.inf, True

    def zoom(self, now: Moment, gate: Gate) -> float | None:
        """The multiple of the usual scale at which this frame is to be searched, if it is."""
        self._new_shot |= gate.cut
        due = now.is_due(SCENE_PERIOD if self._scene else SPARSE_PERIOD)
        # The first comes at once, so that a line which only a search finds goes on past a seam.
        if not gate.is_warm or not (due or self._searched is None):
            return None
        changed = _changed(gate.frame, self._searched) >= CHANGED_PIXELS
        self._searched = gate.frame if changed else self._searched
        waited = now.time - self._close_time >= (CLOSE_AFTER_CUT if self._new_shot else CLOSE_SECONDS)
        resting = gate.is_calm or not changed
        new = _changed(gate.frame, self._searched_closely) > NEW_PICTURE * gate.frame.size
        if self._scene and new and (waited or not changed):
            self._searched_closely, self._close_time, self._new_shot = gate.frame, now.time, False
            return RESTING_ZOOM if resting else CLOSE_ZOOM
        return 1.0 if changed else None


def _changed(frame: Pixels, earlier: Pixels | None) -> int:
    if earlier is None:
        return frame.size
    return cv2.countNonZero(
        cv2.threshold(cv2.absdiff(frame, earlier), CHANGED_LEVELS, 1, cv2.THRESH_BINARY)[1]
    )
