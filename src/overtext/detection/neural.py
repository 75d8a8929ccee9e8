"""Lines found by RapidOCR's detection network.

The network marks the core of each line (Liao et al., "Real-time Scene Text Detection with
Differentiable Binarization", 2020). Each core is grown back to a line and drawn in to its ink.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from overtext.detection import is_row
from overtext.detection.probability_map import LEAST_SCORE, in_reading_order, lines_from_map
from overtext.media import Pixels
from overtext.networks import DETECTOR_STRIDE, DetectionNetwork
from overtext.rectify import SAME_LINE, overlap
from overtext.results import Line

SHORT_SIDE = (640, 1088)
"""Pixels. A whole picture is scaled until its shorter side is within these."""
MOST_ENLARGED = 2.0
"""Further enlarging shows the network only blur."""
SMALL_LINE = 10
"""Pixels of ink, as the network sees them. Where a line is this low, others were probably missed."""
LARGE_LINE = 64
"""Pixels of ink, as the network sees them. A closer search would break such a line into strokes."""
LEAST_SCORE_OF_ROW, LEAST_SCORE_OF_PATCH = 0.75, 0.86
"""In a lone picture. A video scan accepts less, and judges by whether the ink holds still."""
FAINTEST = 0.5
"""The score under which hardly a line can be read."""
TILE = 1280
"""Pixels. One pass takes no more than this squared, which bounds the memory that it takes."""
TILE_OVERLAP = 128
"""Pixels. Half of this, at each inner edge of a tile, is context and is thrown away."""


class NeuralDetector:
    def __init__(self, *, threads: int = 1, with_faint: bool = False) -> None:
        """`with_faint`, the lines of a whole picture include some that only a reading can show to be text."""
        self._threads, self._with_faint = threads, with_faint

    @cached_property
    def _network(self) -> DetectionNetwork:
        return DetectionNetwork(threads=self._threads)

    def detect(self, image: Pixels, *, scale: float | None = None) -> list[Line]:
        if scale is not None:
            return self._search(image, scale)
        side = min(image.shape[:2])
        scale = min(MOST_ENLARGED, min(max(side, SHORT_SIDE[0]), SHORT_SIDE[1]) / side)
        lines = self._search(image, scale, FAINTEST)
        if scale < 0.75 and any(
            line.box.height * scale < SMALL_LINE and line.confidence >= LEAST_SCORE for line in lines
        ):
            large = [line for line in _sound(lines) if line.box.height * scale > LARGE_LINE]
            closer = self._search(image, min(1.0, 2 * scale), FAINTEST)
            small = [line for line in closer if not any(_is_part(line, whole) for whole in large)]
            lines = in_reading_order(large + small)
        sound = _sound(lines)
        apart = (line for line in lines if all(overlap(line, other) < SAME_LINE for other in sound))
        return in_reading_order([*sound, *filter(is_faint, apart)]) if self._with_faint else sound

    def _search(self, image: Pixels, scale: float, least: float = LEAST_SCORE) -> list[Line]:
        if not image.size:
            return []
        height, width = (_fitted(side * scale) for side in image.shape[:2])
        # Area averaging is slow at uneven factors, and only needed past halving.
        scaled = cv2.resize(
            image, (width, height), interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
        )
        below, beside = -height % DETECTOR_STRIDE, -width % DETECTOR_STRIDE
        padded = cv2.copyMakeBorder(scaled, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        return lines_from_map(self._core_map(padded)[:height, :width], image, least)

    def _core_map(self, image: Pixels) -> Pixels:
        height, width = image.shape[:2]
        if height * width <= TILE * TILE:
            return self._network(image)
        cores = np.empty((height, width), np.float32)
        for rows, top in _tiles(height):
            for columns, left in _tiles(width):
                cores[rows, columns][top:, left:] = self._network(image[rows, columns])[top:, left:]
        return cores


def _is_part(line: Line, whole: Line) -> bool:
    return line.box.share_inside(whole.box) > 0.5 and line.box.height > 0.3 * whole.box.height


def is_faint(line: Line) -> bool:
    return line.confidence < (LEAST_SCORE_OF_ROW if is_row(line) else LEAST_SCORE_OF_PATCH)


def _sound(lines: list[Line]) -> list[Line]:
    bold = [line for line in lines if line.confidence >= LEAST_SCORE]
    return [line for line in bold if not is_faint(line) and _stands_alone(line, bold)]


def _stands_alone(line: Line, lines: list[Line]) -> bool:
    # The strokes of very large letters pass for characters, or columns, of their own.
    larger = (other.box for other in lines if not other.quad and other.box.area > line.box.area)
    return (is_row(line) and not line.quad) or not any(line.box.share_inside(box) > 0.8 for box in larger)


def _fitted(side: float) -> int:
    """Squeeze a side that only just passes a multiple of the stride; any other will be padded."""
    whole = int(side // DETECTOR_STRIDE) * DETECTOR_STRIDE
    return whole if whole > 0.88 * side else max(1, round(side))


def _tiles(length: int) -> Iterator[tuple[slice, int]]:
    """Even, overlapping spans, each with how much of its start the one before has covered better."""
    count = max(1, math.ceil((length - TILE_OVERLAP) / (TILE - TILE_OVERLAP)))
    step = math.ceil((length - TILE_OVERLAP) / count / DETECTOR_STRIDE) * DETECTOR_STRIDE
    for index in range(count):
        yield slice(index * step, (index + 1) * step + TILE_OVERLAP), TILE_OVERLAP // 2 if index else 0
