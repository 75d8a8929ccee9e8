"""The support vector machine of section 3.2, ready to run."""

from dataclasses import dataclass
from typing import ClassVar

from overtext.detection.classical.classifier import Classifier, standardise
from overtext.detection.classical.model_file import Shapes
from overtext.detection.svm.features import FEATURES
from overtext.media import Pixels


@dataclass(frozen=True)
class QuadraticSvm(Classifier):
    """The kernel (x·y + 1)², summed over the support vectors, is one quadratic form in x."""

    SHAPES: ClassVar[Shapes] = {
        "mean": (FEATURES,),
        "gain": (FEATURES,),
        "quadratic": (FEATURES, FEATURES),
        "linear": (FEATURES,),
        "bias": (),
    }

    quadratic: Pixels
    linear: Pixels
    bias: Pixels

    def margins(self, features: Pixels) -> Pixels:
        inputs = standardise(features, self.mean, self.gain)
        return ((inputs @ self.quadratic + self.linear) * inputs).sum(axis=1) + self.bias
