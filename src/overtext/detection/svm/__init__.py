"""The wavelet-SVM method. docs/methods.md lists our departures.

Ye, Gao, Wang and Zeng, "A robust text detection algorithm in images and video frames", 2003.
"""

import cv2
import numpy as np

from overtext.detection.classical import ladder
from overtext.detection.classical.cascade import Cascade, Proposals, describe
from overtext.detection.classical.pyramid import MOST_PIXELS, Level, first_factor, pyramid
from overtext.detection.classical.stages import Stage
from overtext.detection.svm import candidates as steps
from overtext.detection.svm.classifier import QuadraticSvm
from overtext.detection.svm.features import FEATURES, texture_features
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.options import Method

PUBLISHED_SHARE = 128 / 240
"""Of the picture's height: the tallest line that the paper's two levels down find in its 352 x 240 frames."""
SMALL_PICTURE = 200_000
"""Pixels. The level up costs three quarters of the time, and only small pictures have text that needs it."""


class SvmDetector(Cascade):
    method = Method.SVM
    classifier_type = QuadraticSvm
    least_margin = 0.3

    @staticmethod
    def propose(
        image: Pixels, *, as_published: bool, scale: float | None = None, stages: list[Stage] | None = None
    ) -> Proposals:
        if not as_published:
            return _propose_repeatedly(
                image, scale or first_factor(image, enlarge_up_to=SMALL_PICTURE), stages
            )
        blocks = published_blocks(image, scale, stages)
        features = [texture_features(grey[None]) for _, grey in blocks]
        return Proposals([box for box, _ in blocks], np.reshape(features, (-1, FEATURES)))


def published_blocks(
    image: Pixels, scale: float | None = None, stages: list[Stage] | None = None
) -> list[tuple[Box, Pixels]]:
    """The paper's candidates from every level, each with its grey pixels on the level that found it."""
    first = scale or first_factor(image, enlarge_up_to=MOST_PIXELS)
    blocks = []
    for level in pyramid(image, first, most_height=steps.MOST_HEIGHT, most_share=PUBLISHED_SHARE):
        gradient = steps.colour_gradient(steps.sobel_responses(level.pixels))
        for box in _detect_initially(gradient, steps.entropic_threshold(gradient), level, stages):
            blocks.append((level.restore(box), cv2.cvtColor(level.pixels[box.slices], cv2.COLOR_BGR2GRAY)))
    return blocks


def _detect_initially(
    gradient: Pixels, threshold: int, level: Level, stages: list[Stage] | None
) -> list[Box]:
    """The paper's Fig. 4, (b) to (e), in pixels of the level."""
    edges = (gradient > threshold).view(np.uint8)
    regions = steps.edge_regions(edges)
    lines = list(steps.split_lines(regions, edges))
    boxes = [box for box in lines if steps.obeys_rules(box, regions)]
    if stages is not None and level.is_shown:
        size = f"x{level.factor:g}"
        stages += [
            Stage(f"{size}: colour gradient", gradient),
            Stage(f"{size}: colour edges over the entropic threshold, {threshold}", edges),
            Stage(
                f"{size}: after morphology, cut by row profiles", regions, [level.restore(b) for b in lines]
            ),
            Stage(f"{size}: after the three rules", boxes=[level.restore(box) for box in boxes]),
        ]
    return boxes


def _propose_repeatedly(image: Pixels, first: float, stages: list[Stage] | None) -> Proposals:
    """The paper's candidates, and those of upright edges at thresholds above and below the entropic one."""
    boxes: list[Box] = []
    for level in pyramid(image, first, most_height=steps.MOST_HEIGHT):
        responses = steps.sobel_responses(level.pixels)
        gradient, upright = steps.colour_gradient(responses), steps.colour_gradient(responses[:1])
        threshold = steps.entropic_threshold(gradient)
        boxes += ladder.climb(upright, threshold, level, stages)
        boxes += map(level.restore, _detect_initially(gradient, threshold, level, stages))
    return describe(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), boxes, texture_features, FEATURES)
