"""The costlier looks, for small print, ornate logos and filmed text.

PP-OCR's detector has seen real signs, but takes ten times as long as the ink network. So it mostly gets
only the spots where the ink network suspects text, and a whole frame now and then.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from overtext.detection import Detector
from overtext.detection.ink.network import EDGE_UNIT, EDGES
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.rectify import SAME_LINE, overlap, thickness_of
from overtext.results import Line
from overtext.tracking.looks import COARSE, FINE, Look, step_for

SPOT_SECONDS, WHOLE_SECONDS, CALM_SECONDS = 0.45, 1.9, 5.0
"""Between looks at the spots and at the whole of a picture in motion, and between any of a calm one."""
MOTION, STIR = 6.0, 0.3
"""Mean change of luma since the last such look: from which a picture is in motion, and is not the same."""
SUSPECT = 28
"""Of 255: the level of a core from which there may be text."""
THICKEST = 0.25
"""Share of the frame's shorter side. The detector takes whole walls and flat shapes for such a line."""
MOST_SPOTS, SPOT_SHARE = 6, 0.25
"""In one look, and the share of a whole frame's cost that they may take."""
BEST_HEIGHT, SPOT_ZOOMS = 22, (0.3, 1.25)
"""Pixels at which the detector sees a line best, and the factors within which a spot is scaled to that."""


class _Schedule:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._last: tuple[float, Pixels] | None = None

    def is_due(self, now: Look, *, after_cut: bool) -> bool:
        """Whether to look now. If so, the wait begins again."""
        luma = now.planes(COARSE).luma
        if self._last is not None:
            change, waited = cv2.norm(self._last[1], luma, cv2.NORM_L1) / luma.size, now.time - self._last[0]
            wait = (
                SPOT_SECONDS
                if after_cut
                else self._seconds
                if change > MOTION
                else min(3 * self._seconds, CALM_SECONDS)
            )
            if change < STIR or waited < wait:
                return False
        self._last = now.time, luma
        return True


class Survey:
    def __init__(self, detector: Detector | None) -> None:
        self._detector, self._whole, self._spots = detector, _Schedule(WHOLE_SECONDS), _Schedule(SPOT_SECONDS)

    def add_lines(self, now: Look, known: list[Line], *, after_cut: bool) -> None:
        """Give a look more lines, if a survey is due. Lines that are `known` need no other framing."""
        if whole := self._whole.is_due(now, after_cut=after_cut):
            now.small = [line for line in now.lines(now.bounds, FINE) if step_for(line) == FINE]
        if self._detector is None:
            return
        spots = list(_spots(now, known)) if self._spots.is_due(now, after_cut=whole) else []
        for area, zoom in spots + [(now.bounds, 1 / COARSE)] * whole:
            found = now.detected_by(self._detector, area, zoom)
            # A line that runs to the edge of a spot may have been cut off.
            cut = [line for line in found if not area.encloses(line.box.grow(2, 0).intersect(now.bounds))]
            found = [line for line in found if thickness_of(line) < THICKEST * min(now.bounds[2:])]
            now.filmed += [
                line
                for line in found
                if line not in cut and all(overlap(line, other) < SAME_LINE for other in now.filmed)
            ]


def _spots(now: Look, known: list[Line]) -> Iterator[tuple[Box, float]]:
    """The likeliest places that no known line explains, each with the factor at which to search it."""
    seen, unit = now.whole_map(), 2 * COARSE
    cores = seen.cores.copy()
    for line in known:
        cores[line.box.grow(line.box.height // 2, 0).intersect(now.bounds).scale(1 / unit).slices] = 0
    marked = cv2.dilate((cores > SUSPECT).view(np.uint8), np.ones((3, 7), np.uint8))
    boxes = [
        Box(x, y, x + w, y + h) for x, y, w, h, _ in cv2.connectedComponentsWithStats(marked)[2][1:].tolist()
    ]
    budget = SPOT_SHARE * now.bounds.area / COARSE**2
    for box in sorted(boxes, key=lambda box: -int(cores[box.slices].max()))[:MOST_SPOTS]:
        x, y = cv2.minMaxLoc(cores[box.slices])[3]
        height = max(
            8, COARSE * EDGE_UNIT * float(seen.outputs[(box.top + y) // 2, (box.left + x) // 2, EDGES].sum())
        )
        area = box.scale(unit).grow(round(2 * height), round(height)).intersect(now.bounds)
        zoom = min(max(BEST_HEIGHT / height, SPOT_ZOOMS[0]), SPOT_ZOOMS[1])
        if area.area * zoom**2 <= budget:
            budget -= area.area * zoom**2
            yield area, zoom
