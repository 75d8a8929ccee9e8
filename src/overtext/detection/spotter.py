"""Where in a frame there may be text, and how tall it is, for a small part of the detector's time.

The network is our own: tools/rebuild-spotter fits it on drawn pictures.
"""

from collections.abc import Iterator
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
LEAST_PEAK = 0.4
"""Probability that some cell of a spot must reach. It keeps 0.96 of the lines that real frames show."""
LEAST_CELL = 0.15
"""Probability down to which a spot takes in its neighbours, so that it holds the whole row."""
WIDEST_SPREAD = 2.0
"""Octaves of height within one spot. No one scale suits both a headline and the small print below it."""
LARGE_ROW, REDUCTION = 56, 4
"""Pixels, and a factor. The network loses rows much higher, so it also sees the picture reduced."""
SURROUNDINGS = 7, 7
"""Pixels. A pixel's detail is how it differs from the mean of these."""
MID_GREY = 128
_LIFTED = (MID_GREY + 36 * np.arcsinh(np.arange(-128, 128) / 8)).astype(np.uint8)
"""Faint detail is raised and bold detail lowered, so that a pale logo looks much like a caption."""


@dataclass(frozen=True)
class Spot:
    """A connected patch of probable text: one row, or several close ones of about one height."""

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
        """The spots of a BGR picture, from the top down, for rows of about 5 to 150 pixels."""
        spots = self._look(image)
        rows, columns = (side // REDUCTION for side in image.shape[:2])
        if rows and columns:
            whole = image[: rows * REDUCTION, : columns * REDUCTION]
            # Two halvings average each block as INTER_AREA does, in a quarter of the time.
            reduced = cv2.resize(cv2.resize(whole, (2 * columns, 2 * rows)), (columns, rows))
            seen = [spot.box for spot in spots if spot.height > LARGE_ROW / 2]
            for spot in self._look(reduced):
                box, height = spot.box.scale(REDUCTION), spot.height * REDUCTION
                if height >= LARGE_ROW and all(box.share_inside(other) < 0.5 for other in seen):
                    spots.append(Spot(box, height, spot.score))
        return sorted(spots, key=lambda spot: (spot.box.top, spot.box.left))

    def _look(self, image: Pixels) -> list[Spot]:
        if not image.size:
            return []
        height, width = image.shape[:2]
        below, beside = -height % COARSEST_CELL, -width % COARSEST_CELL
        padded = cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        maps = self._session.run(
            None, {"planes": np.subtract(planes(padded)[None], MID_GREY, dtype=np.float32)}
        )
        probabilities, log_heights = (each[0, 0] for each in maps)
        return spots_from_maps(probabilities, log_heights, Box(0, 0, width, height))


def planes(image: Pixels) -> Pixels:
    """What the network sees of a BGR picture: its grey, its detail and its redness, in bytes."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    detail = cv2.addWeighted(grey, 1, cv2.blur(grey, SURROUNDINGS), -1, MID_GREY)
    redness = cv2.addWeighted(cv2.extractChannel(image, 2), 1, grey, -1, MID_GREY)
    return np.stack([grey, cv2.LUT(detail, _LIFTED), redness])


def spots_from_maps(probabilities: Pixels, log_heights: Pixels, frame: Box) -> list[Spot]:
    """The maps have one value for each cell; `log_heights` are in pixels, to the base 2."""
    spots = []
    for cells, patch in _patches(probabilities >= LEAST_CELL, probabilities >= LEAST_PEAK, log_heights):
        weights = probabilities[patch]
        height = 2 ** np.average(log_heights[patch], weights=weights)
        if (box := cells.scale(CELL).intersect(frame)).area:
            spots.append(Spot(box, float(height), float(weights.max())))
    return spots


def _patches(marked: Pixels, peaks: Pixels, log_heights: Pixels) -> Iterator[tuple[Box, Pixels]]:
    """The bounds and the mask of each connected part that has a peak, and rows of about one height."""
    _, labels, bounds, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    for label in np.unique(labels[marked & peaks]):
        patch = labels == label
        sure = log_heights[patch & peaks]
        if np.ptp(sure) > WIDEST_SPREAD:
            lower = log_heights < (sure.min() + sure.max()) / 2
            yield from _patches(patch & lower, peaks, log_heights)
            yield from _patches(patch & ~lower, peaks, log_heights)
        else:
            left, top, width, height = bounds[label, :4].tolist()
            yield Box(left, top, left + width, top + height), patch
