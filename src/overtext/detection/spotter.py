"""Where in a frame there may be text, and how tall it is, for a small part of the detector's time.

The network is our own: tools/rebuild-spotter fits it on drawn pictures.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.networks import open_session

MODEL = Path(__file__).with_name("models") / "spotter.onnx"
CELL = 8
"""Pixels, each way, for which the network gives one probability and one height."""
COARSEST_CELL = 32
"""Pixels. Each side of the network's input is a multiple of this."""
LEAST_PEAK = 0.6
"""Probability that some cell of a spot must reach."""
LEAST_CELL = 0.25
"""Probability down to which a spot takes in its neighbours, so that it holds the whole row."""
SURROUNDINGS = 7, 7
"""Pixels. A pixel's detail is how it differs from the mean of these."""
_LIFTED = (128 + 36 * np.arcsinh(np.arange(-128, 128) / 8)).astype(np.uint8)
"""Faint detail is raised and bold detail lowered, so that a pale logo looks much like a caption."""


@dataclass(frozen=True)
class Spot:
    """A connected patch of probable text: one row, or several close ones."""

    box: Box
    height: float
    """Pixels of ink across one of its rows; of a column, its width."""
    score: float
    """The highest probability in it."""


class Spotter:
    def __init__(self, *, threads: int = 1, model: Path = MODEL) -> None:
        self._threads, self._model = threads, model

    @cached_property
    def _session(self) -> Any:
        return open_session(self._model, self._threads)

    def spot(self, image: Pixels) -> list[Spot]:
        """The spots of a BGR picture, from the top down, for rows of about 5 to 120 pixels."""
        if not image.size:
            return []
        height, width = image.shape[:2]
        below, beside = -height % COARSEST_CELL, -width % COARSEST_CELL
        padded = cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        maps = self._session.run(None, {"planes": planes(padded)[None].astype(np.float32)})
        probabilities, log_heights = (each[0, 0] for each in maps)
        return spots_from_maps(probabilities, log_heights, Box(0, 0, width, height))


def planes(image: Pixels) -> Pixels:
    """What the network sees of a BGR picture: its grey, its detail and its redness, in bytes."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    detail = cv2.addWeighted(grey, 1, cv2.blur(grey, SURROUNDINGS), -1, 128)
    redness = cv2.addWeighted(cv2.extractChannel(image, 2), 1, grey, -1, 128)
    return np.stack([grey, cv2.LUT(detail, _LIFTED), redness])


def spots_from_maps(probabilities: Pixels, log_heights: Pixels, frame: Box) -> list[Spot]:
    """The maps have one value for each cell; `log_heights` are in pixels, to the base 2."""
    _, patches, bounds, _ = cv2.connectedComponentsWithStats((probabilities >= LEAST_CELL).view(np.uint8))
    spots = []
    for patch in np.unique(patches[probabilities >= LEAST_PEAK]):
        left, top, width, height = bounds[patch, :4].tolist()
        cells = Box(left, top, left + width, top + height)
        weights = probabilities[cells.slices] * (patches[cells.slices] == patch)
        log_height = (weights * log_heights[cells.slices]).sum() / weights.sum()
        if (box := cells.scale(CELL).intersect(frame)).area:
            spots.append(Spot(box, float(2**log_height), float(weights.max())))
    return spots
