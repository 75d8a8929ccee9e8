"""Reading with RapidOCR's recognisers."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.networks import STRIP_HEIGHT, RecognitionNetwork
from overtext.reading import Reading


class RapidReader:
    def __init__(self, model: Path, *, threads: int = 1) -> None:
        self.engine = f"RapidOCR {model.stem}"
        self._model, self._threads = model, threads

    @cached_property
    def _network(self) -> RecognitionNetwork:
        return RecognitionNetwork(self._model, threads=self._threads)

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        return self.glance(next(iter(views)), box)

    def glance(self, image: Pixels, box: Box) -> Reading:
        box = box.grow(box.height // 2, box.height // 4).clip(image.shape[1], image.shape[0])
        if not box.area:
            return Reading(None, 0.0)
        width = max(16, round(box.width * STRIP_HEIGHT / box.height))
        chances = self._network(cv2.resize(image[box.slices], (width, STRIP_HEIGHT)))
        best = chances.argmax(1)
        steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(self._network.alphabet[i] for i in best[steps]).strip()
        return Reading(text, float(chances[steps, best[steps]].mean())) if text else Reading(None, 0.0)
