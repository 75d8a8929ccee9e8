"""The BP-AdaBoost method (doi:10.1007/s11042-015-2690-6). docs/methods.md lists our departures."""

import math

import cv2
import numpy as np

from overtext.detection.adaboost import candidates as steps
from overtext.detection.adaboost.classifier import BoostedNetworks
from overtext.detection.adaboost.features import FEATURES, texture_features
from overtext.detection.classical import ladder
from overtext.detection.classical.cascade import Cascade, Proposals, describe
from overtext.detection.classical.patches import WIDTH
from overtext.detection.classical.pyramid import first_factor, pyramid
from overtext.detection.classical.stages import Stage
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.options import Method
from overtext.results import Line


class AdaBoostDetector(Cascade):
    method = Method.ADABOOST
    classifier_type = BoostedNetworks
    least_margin = 0.2

    @staticmethod
    def propose(
        image: Pixels, *, as_published: bool, scale: float | None = None, stages: list[Stage] | None = None
    ) -> Proposals:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        if not as_published:
            return _propose_repeatedly(grey, scale or first_factor(grey), stages)
        for level in pyramid(grey, scale or 1, most_height=math.inf):
            found = propose_as_published(level.pixels, stages=stages)
            return Proposals([level.restore(box) for box in found.boxes], found.features)
        return Proposals([], np.empty((0, FEATURES)))

    def finish(self, image: Pixels, accepted: list[Line]) -> list[Line]:
        # The paper looks once, at one size, so it has nothing to join.
        return accepted if self.as_published else super().finish(image, accepted)


def propose_as_published(
    grey: Pixels,
    *,
    window: int = steps.MGD_WINDOW,
    gap_share: float = steps.GAP_SHARE,
    stages: list[Stage] | None = None,
) -> Proposals:
    """The paper's Fig. 1, up to the classifier. `window` is its N and `gap_share` its T1."""
    across, down = steps.gradients(grey)
    difference = steps.maximum_gradient_difference(across, down, window)
    (_, strong_across), (_, strong_difference) = map(steps.split_clusters, (across, difference))
    text_pixels = strong_across & strong_difference
    regions = steps.text_regions(text_pixels)
    _, edges = steps.split_clusters(steps.sobel_map(grey))
    blocks = list(steps.refine(regions, edges, gap_share))
    boxes = [box for box in blocks if steps.has_text_geometry(box)]
    features = [texture_features(grey[box.slices][None], edges[box.slices].mean()) for box in boxes]
    if stages is not None:
        stages += [
            *_gradient_stages(across, down, difference),
            Stage("Text cluster of fh", strong_across),
            Stage("Text cluster of MGD", strong_difference),
            Stage("Candidate text pixels (CTPM)", text_pixels),
            Stage("Candidate text regions (CTRM)", regions),
            Stage("Sobel map, cut by projection profiles", edges, blocks),
            Stage("After the geometry rules", boxes=boxes),
        ]
    return Proposals(boxes, np.reshape(features, (-1, FEATURES)))


def _propose_repeatedly(grey: Pixels, first: float, stages: list[Stage] | None) -> Proposals:
    """The same steps on a pyramid, with the boundary between the clusters moved up and down."""
    boxes: list[Box] = []
    for level in pyramid(grey, first, most_height=ladder.MOST_HEIGHT):
        across, down = steps.gradients(level.pixels)
        difference = steps.maximum_gradient_difference(across, down)
        boundary, _ = steps.split_clusters(across[::2])
        if stages is not None and level.is_shown:
            stages += _gradient_stages(across, down, difference)
        # Both are over a threshold where the lesser is: the intersection of the paper's two text clusters.
        boxes += ladder.climb(cv2.min(across, difference), boundary, level, stages)
    return describe(grey, boxes, _patch_features, FEATURES)


def _patch_features(patches: Pixels) -> Pixels:
    # One tall picture of all the patches, less the rows that saw a neighbour.
    edges = steps.sobel_map(patches.reshape(-1, WIDTH)).reshape(patches.shape)[:, 1:-1]
    return texture_features(patches, edges.mean(axis=(1, 2), dtype=np.float32) / 255)


def _gradient_stages(across: Pixels, down: Pixels, difference: Pixels) -> list[Stage]:
    return [
        Stage("Horizontal gradient (fh)", across),
        Stage("Vertical gradient (fv)", down),
        Stage("Maximum gradient difference (MGD)", difference),
    ]
