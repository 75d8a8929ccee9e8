"""The outline of both methods: propose blocks cheaply, verify them by texture, join what is left."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np

from overtext.detection.classical.classifier import Classifier
from overtext.detection.classical.fitting import fit_to_ink
from overtext.detection.classical.joining import distinct, join
from overtext.detection.classical.model_file import read_model, shipped_model
from overtext.detection.classical.patches import cut_patches
from overtext.detection.classical.stages import Stage
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.options import Method
from overtext.results import Line

CONFIDENCE_SLOPE = 5.0
"""Of the logistic curve from margin to confidence: a margin of 0 gives 0.5, and of 0.5 gives 0.92."""
BATCH = 64
"""Patches described at once: enough to share the cost of each call, and few enough for the cache."""


@dataclass(frozen=True)
class Proposals:
    boxes: list[Box]
    features: Pixels
    """A row for each box."""


class Cascade(ABC):
    method: ClassVar[Method]
    classifier_type: ClassVar[type[Classifier]]
    least_margin: ClassVar[float]
    """The papers accept from 0. Repeated thresholding gives a false alarm several chances."""

    def __init__(self, *, model: Path | None = None, as_published: bool = False) -> None:
        path = model or shipped_model(self.method, as_published=as_published)
        arrays = read_model(path, self.classifier_type.SHAPES, self.method, as_published=as_published)
        self.classifier = self.classifier_type(**arrays)
        self.as_published = as_published

    @staticmethod
    @abstractmethod
    def propose(
        image: Pixels, *, as_published: bool, scale: float | None = None, stages: list[Stage] | None = None
    ) -> Proposals:
        """Every step before the classifier. What each step saw is added to `stages`."""

    def detect(self, image: Pixels, *, scale: float | None = None) -> list[Line]:
        if not image.size:
            return []
        accepted, _ = self.verify(self.propose(image, as_published=self.as_published, scale=scale))
        return self.finish(image, accepted)

    def explain(self, image: Pixels) -> list[Stage]:
        """What `detect` sees at each step."""
        stages: list[Stage] = []
        candidates = self.propose(image, as_published=self.as_published, stages=stages)
        accepted, rejected = self.verify(candidates)
        return [
            *stages,
            Stage(f"All candidates: {len(candidates.boxes)}", boxes=candidates.boxes),
            Stage(f"Rejected by the classifier: {len(rejected)}, with their scores", rejected=rejected),
            Stage(f"Accepted by the classifier: {len(accepted)}, scoring over 0.50", accepted=accepted),
            Stage("Lines", accepted=self.finish(image, accepted)),
        ]

    def verify(self, candidates: Proposals) -> tuple[list[Line], list[Line]]:
        """The accepted blocks and the rejected ones, each with its confidence."""
        if not candidates.boxes:
            return [], []
        margins = self.classifier.margins(candidates.features) - (
            0 if self.as_published else self.least_margin
        )
        confidences = (1 + np.tanh(CONFIDENCE_SLOPE / 2 * margins)) / 2
        blocks = list(map(Line, candidates.boxes, confidences.astype(float).round(4).tolist()))
        return [b for b in blocks if b.confidence > 0.5], [b for b in blocks if b.confidence <= 0.5]

    def finish(self, image: Pixels, accepted: list[Line]) -> list[Line]:
        """One box for each line."""
        lines = join(accepted)
        if self.as_published or not lines:
            return lines
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return join([Line(fit_to_ink(grey, line.box), line.confidence) for line in lines])


def describe(grey: Pixels, boxes: list[Box], features: Callable[[Pixels], Pixels], count: int) -> Proposals:
    """The distinct boxes, each with the `count` features of its patch."""
    boxes = distinct(boxes)
    rows = np.empty((len(boxes), count), np.float32)
    for first in range(0, len(boxes), BATCH):
        rows[first : first + BATCH] = features(cut_patches(grey, boxes[first : first + BATCH]))
    return Proposals(boxes, rows)
