"""The boosted back-propagation networks of Table 1, ready to run."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from overtext.detection.adaboost.features import FEATURES
from overtext.detection.classical.classifier import Classifier, standardise
from overtext.detection.classical.model_file import Shapes
from overtext.media import Pixels


@dataclass(frozen=True)
class BoostedNetworks(Classifier):
    """Networks of one tanh layer. Each says text or not, and `votes` weighs what it says."""

    SHAPES: ClassVar[Shapes] = {
        "mean": (FEATURES,),
        "gain": (FEATURES,),
        "hidden_weights": ("networks", FEATURES, "units"),
        "hidden_biases": ("networks", "units"),
        "output_weights": ("networks", "units"),
        "output_biases": ("networks",),
        "votes": ("networks",),
        "sharpness": (),
    }

    hidden_weights: Pixels
    hidden_biases: Pixels
    output_weights: Pixels
    output_biases: Pixels
    votes: Pixels
    """The coefficients of Table 1, scaled to sum to 1."""
    sharpness: Pixels
    """A network's answer is tanh(sharpness * its output): the paper's -1 or 1 if this is large."""

    def margins(self, features: Pixels) -> Pixels:
        inputs = standardise(features, self.mean, self.gain)
        hidden = np.tanh(inputs @ self.hidden_weights + self.hidden_biases[:, None])
        outputs = np.einsum("tnu,tu->nt", hidden, self.output_weights) + self.output_biases
        return np.tanh(self.sharpness * outputs) @ self.votes
