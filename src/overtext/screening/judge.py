"""The probability that a line is laid over the picture. `overtext.training.overlays` fits the network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from overtext.media import Pixels
from overtext.screening.evidence import Candidate

MODEL = Path(__file__).with_name("overlays.npz")


def overlay_chances(candidates: Sequence[Candidate]) -> list[float]:
    if not candidates:
        return []
    model = _model()
    inputs = np.array([[each.features[name] for name in model["features"].tolist()] for each in candidates])
    hidden = np.maximum(0, inputs @ model["hidden_weights"] + model["hidden_biases"])
    odds = hidden @ model["output_weights"] + model["output_bias"]
    return (0.5 + np.tanh(odds / 2) / 2).tolist()


@cache
def _model() -> dict[str, Pixels]:
    with np.load(MODEL) as arrays:
        return dict(arrays)
