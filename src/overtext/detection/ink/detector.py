"""Lines of a still picture, found by the ink network alone."""

import math
from dataclasses import replace
from functools import cached_property

from overtext.detection.classical.stages import Stage
from overtext.detection.ink.lines import find_lines
from overtext.detection.ink.network import InkMap, InkNetwork
from overtext.detection.probability_map import in_reading_order
from overtext.geometry import Box, move_quad
from overtext.media import Pixels
from overtext.media.planes import Planes
from overtext.rectify import SAME_LINE, overlap, thickness_of
from overtext.results import Line

LEAST_SCORE = 0.8
MOST_PIXELS, MOST_ENLARGED = 2560 * 1440, 2
"""The largest picture that the network is shown, and the factor that it is enlarged by at most."""
LARGE_LINE = 22
"""Pixels, as the network sees them. A line of this height is taken from the smaller of two sizes."""
SMALLEST_PICTURE = 200 * 120
"""Pixels. A picture is halved until it has fewer."""


class InkDetector:
    def __init__(self, *, threads: int = 1) -> None:
        self._threads = threads

    @cached_property
    def _network(self) -> InkNetwork:
        return InkNetwork(threads=self._threads)

    def detect(self, image: Pixels, *, scale: float | None = None) -> list[Line]:
        """Each size of line is taken from the size of the picture that suits it, the largest lines first."""
        if not image.size:
            return []
        planes, scales, found = Planes.of(image), [scale] if scale else scales_for(image), list[Line]()
        for each in scales:
            for line in find_lines(self.see(planes, each), LEAST_SCORE):
                box = line.box.scale(1 / each).clip(image.shape[1], image.shape[0])
                placed = replace(line, box=box, quad=line.quad and move_quad(line.quad, 0, 0, 1 / each))
                suits = each == scales[-1] or thickness_of(line) >= LARGE_LINE / 1.5
                if suits and box.area and all(overlap(placed, other) < SAME_LINE for other in found):
                    found.append(placed)
        return in_reading_order(found)

    def explain(self, image: Pixels) -> list[Stage]:
        planes, stages = Planes.of(image), []
        for scale in scales_for(image)[-2:]:
            seen = self.see(planes, scale)
            stages += [
                Stage(
                    f"Ink, as the network sees it at x{scale:.2g}",
                    seen.ink(Box(0, 0, seen.width, seen.height)),
                ),
                Stage("With outlines, shadows and plates", seen.cover),
                Stage("Cores of lines", seen.cores),
            ]
        return [*stages, Stage("Lines", accepted=self.detect(image))]

    def see(self, planes: Planes, scale: float) -> InkMap:
        height, width = (2 * max(1, round(side * scale / 2)) for side in planes.luma.shape)
        return self._network(planes.scaled(width, height))


def scales_for(image: Pixels) -> list[float]:
    """From the smallest, each twice the one before."""
    pixels = image.shape[0] * image.shape[1]
    scales = [min(MOST_ENLARGED, math.sqrt(MOST_PIXELS / pixels))]
    while scales[0] ** 2 * pixels > 4 * SMALLEST_PICTURE:
        scales.insert(0, scales[0] / 2)
    return scales
