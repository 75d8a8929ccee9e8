"""Lines found by RapidOCR's detection network."""

from functools import cached_property

import cv2
import numpy as np

from overtext.detection.ink import tighten
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.networks import DETECTOR_STRIDE, DetectionNetwork
from overtext.results import Line


class NeuralDetector:
    def __init__(self, *, threads: int = 1) -> None:
        self._threads = threads

    @cached_property
    def _network(self) -> DetectionNetwork:
        return DetectionNetwork(threads=self._threads)

    def detect(self, image: Pixels, *, scale: float | None = None) -> list[Line]:
        height, width = image.shape[:2]
        scale = scale or min(1.0, 1280 / max(height, width))
        size = [max(1, round(side * scale / DETECTOR_STRIDE)) * DETECTOR_STRIDE for side in (width, height)]
        chance = self._network(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
        grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        _, labels, stats, _ = cv2.connectedComponentsWithStats((chance > 0.3).view(np.uint8))
        sx, sy, lines = width / size[0], height / size[1], []
        for label, (x, y, w, h, _) in enumerate(stats.tolist()[1:], 1):
            core = Box(x, y, x + w, y + h)
            score = float(chance[core.slices][labels[core.slices] == label].mean())
            if min(w, h) >= 3 and score >= 0.6:
                rim = 0.8 * w * h / (w + h)
                edges = (x - rim) * sx, (y - rim) * sy, (x + w + rim) * sx, (y + h + rim) * sy
                lines.append(Line(tighten(grey, Box(*map(round, edges))), score))
        return lines
