"""Reading with one of RapidOCR's recognisers for a script, from a folder that the user names."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.networks import RecognitionNetwork
from overtext.reading import NOTHING, Reading
from overtext.reading.alphabets import to_text
from overtext.reading.look_alikes import plain
from overtext.reading.orientation import best_pose
from overtext.reading.posteriors import Posteriors
from overtext.reading.recogniser import FIRST_LOOK


class RapidReader:
    def __init__(self, model: Path, script: str, *, threads: int = 1) -> None:
        self.engine = f"RapidOCR {model.stem}"
        self._model, self._script, self._threads = model, script, threads

    @cached_property
    def _network(self) -> RecognitionNetwork:
        return RecognitionNetwork(self._model, threads=self._threads)

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        return best_pose(lambda rows: self.glance(*next(iter(rows))), views, box, quad)

    def glance(self, image: Pixels, box: Box) -> Reading:
        seen = Posteriors(self._network(FIRST_LOOK.cut(image, box).pixels), self._network.alphabet)
        if not seen.greedy:
            return NOTHING
        [log_probability] = seen.log_probabilities([seen.greedy], plain, seen.greedy)
        return Reading(
            to_text(seen.greedy, self._script), float(np.exp(log_probability)), clarity=seen.clarity
        )
