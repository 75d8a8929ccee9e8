"""What both classifiers have in common: standardised features in, a margin out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from overtext.detection.classical.model_file import Shapes
from overtext.media import Pixels

MOST_DEVIATIONS = 4.0
"""A feature is clipped this far from its mean: beyond the samples, a classifier's answer means nothing."""


def fit_standard(features: Pixels) -> tuple[Pixels, Pixels]:
    """The `mean` and `gain` with which `standardise` gives these features mean 0 and deviation 1."""
    roots = _roots(features)
    return roots.mean(axis=0), 1 / np.maximum(roots.std(axis=0), 1e-6)


def standardise(features: Pixels, mean: Pixels, gain: Pixels) -> Pixels:
    return np.clip((_roots(features) - mean) * gain, -MOST_DEVIATIONS, MOST_DEVIATIONS)


def _roots(features: Pixels) -> Pixels:
    # Energies and variances have long tails, which would squeeze most blocks into a corner.
    return np.copysign(np.sqrt(np.abs(features)), features).astype(np.float32)


@dataclass(frozen=True)
class Classifier(ABC):
    """Every field is a plain array, saved under its own name."""

    SHAPES: ClassVar[Shapes]

    mean: Pixels
    gain: Pixels

    @abstractmethod
    def margins(self, features: Pixels) -> Pixels:
        """One for each row: positive for text, and about 1 when the classifier is sure of it."""
