"""Looking over whole frames for the text that the gate cannot see: filmed, pale, or set off by hue alone."""

import math
from collections.abc import Sequence

import cv2

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.results import Line
from overtext.tracking.gate import Gate
from overtext.tracking.history import Moment
from overtext.tracking.locator import Locator

SCENE_PERIOD = 6
"""Ticks. A sign that is legible for half a second meets a look."""
SPARSE_PERIOD = 30 * 12
"""Ticks, when only subtitles are wanted."""
CLOSE_SECONDS, CLOSE_AFTER_CUT = 6.0, 2.0
"""Between looks at a larger scale, for small print: within one shot, and at the least."""
CLOSE_ZOOM, MOST_ENLARGED = 2.0, 1.5
"""Of the gate's scale, and of the frame's own."""
CHANGED_LEVELS, CHANGED_PIXELS = 20, 60
"""Luma, and pixels of the gate's frame: a short word. A picture that has changed less has no new text."""
NEW_PICTURE = 0.01
"""Share of the pixels. A pointer or a speaker in the corner of a slide changes fewer."""
BARREN_SECONDS, SAME_SPOT = 1.9, 0.5
"""How long a spot is passed over once the detector has found nothing in it, and its overlap with itself."""


class Survey:
    def __init__(self, locator: Locator, *, scene: bool) -> None:
        self._locator, self._scene = locator, scene
        self._searched: Pixels | None = None
        self._searched_closely: Pixels | None = None
        self._close_time, self._new_shot = -math.inf, True
        self._barren: list[tuple[Box, float]] = []

    def scale(self, now: Moment, gate: Gate) -> float | None:
        """At which this frame is to be looked over, if it is."""
        if gate.cut:
            self._new_shot, self._barren = True, []
        due = now.is_due(SCENE_PERIOD if self._scene else SPARSE_PERIOD)
        # The first comes at once, so that a line which only a search finds goes on past a seam.
        if not gate.is_warm or not (due or self._searched is None):
            return None
        changed = _changed(gate.frame, self._searched) >= CHANGED_PIXELS
        self._searched = gate.frame if changed else self._searched
        waited = now.time - self._close_time >= (CLOSE_AFTER_CUT if self._new_shot else CLOSE_SECONDS)
        new = _changed(gate.frame, self._searched_closely) > NEW_PICTURE * gate.frame.size
        if self._scene and new and (waited or not changed):
            self._searched_closely, self._close_time, self._new_shot = gate.frame, now.time, False
            return min(CLOSE_ZOOM * gate.scale, MOST_ENLARGED)
        return gate.scale if changed else None

    def lines(self, now: Moment, scale: float, known: Sequence[Box]) -> list[Line]:
        """Those that the detector finds where the spotter sees text outside the `known` boxes."""
        spots = self._locator.spots(now, scale, known)
        self._barren = [(box, time) for box, time in self._barren if time > now.time - BARREN_SECONDS]
        fresh = [spot for spot in spots if not any(spot.box.iou(box) > SAME_SPOT for box, _ in self._barren)]
        lines = self._locator.lines_at(fresh, now, list(known))
        self._barren += [
            (spot.box, now.time) for spot in fresh if not any(spot.box.iou(line.box) for line in lines)
        ]
        return lines


def _changed(frame: Pixels, earlier: Pixels | None) -> int:
    if earlier is None:
        return frame.size
    return cv2.countNonZero(
        cv2.threshold(cv2.absdiff(frame, earlier), CHANGED_LEVELS, 1, cv2.THRESH_BINARY)[1]
    )
