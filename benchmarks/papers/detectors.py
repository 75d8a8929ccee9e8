"""Experiments on whole detectors: by language, by height, before verification, and by parameter."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import cv2
from tables import print_table

from overtext.detection.adaboost import AdaBoostDetector, propose_as_published
from overtext.detection.neural import NeuralDetector
from overtext.detection.svm import SvmDetector
from overtext.geometry import Box
from overtext.training.classical.measures import Scores, compare
from overtext.training.examples import Example, Label

LANGUAGES = ("zh", "en", "ja", "ko")
SMALL = 10
"""Pixels of height, where the wavelet-SVM paper divides its results."""
MEASURES = ["recall", "precision", "f", "mdr", "detection_rate", "false_alarm_rate", "iou_f"]

Found = list[tuple[Example, list[Box]]]


def whole_methods(frames: list[Example]) -> None:
    overall, by_language, by_height = [], [], []
    for kind in (AdaBoostDetector, SvmDetector):
        for as_published in (True, False):
            detector = kind(as_published=as_published)
            name = f"{kind.method}{', as published' * as_published}"
            proposed, found = [], []
            for frame in frames:
                candidates = detector.propose(frame.image, as_published=as_published)
                lines = detector.finish(frame.image, detector.verify(candidates)[0])
                proposed.append((frame, candidates.boxes))
                found.append((frame, [line.box for line in lines]))
            overall += [[name, "candidates", *_measures(proposed)], [name, "verified", *_measures(found)]]
            for language in LANGUAGES:
                part = [(frame, boxes) for frame, boxes in found if frame.name.startswith(language)]
                by_language.append([name, language, *_measures(part)])
            small = _score(found, lambda label: label.box.height < SMALL)
            large = _score(found, lambda label: label.box.height >= SMALL)
            by_height.append([name, small.detection_rate, large.detection_rate])
    neural = NeuralDetector()
    found = [(frame, [line.box for line in neural.detect(frame.image)]) for frame in frames]
    overall.append(["neural", "", *_measures(found)])
    print_table("Before and after verification", ["Method", "Blocks", *MEASURES], overall)
    print_table("By language", ["Method", "Language", *MEASURES], by_language)
    heights = [f"Under {SMALL} pixels ({small.lines} lines)", f"{SMALL} and over ({large.lines})"]
    print_table("Detection rate by height", ["Method", *heights], by_height)


def parameters(frames: list[Example]) -> None:
    """N and T1 of BP-AdaBoost as published."""
    detector = AdaBoostDetector(as_published=True)
    greys = [cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY) for frame in frames]
    rows = []
    for window, gap_share in ((5, 0.05), (11, 0.05), (21, 0.05), (5, 0), (5, 0.1)):
        proposals = (propose_as_published(grey, window=window, gap_share=gap_share) for grey in greys)
        boxes = [[line.box for line in detector.verify(candidates)[0]] for candidates in proposals]
        rows.append([window, f"{gap_share:g}", *_measures(list(zip(frames, boxes, strict=True)))])
    print_table("N and T1", ["N", "T1", *MEASURES], rows)


def _measures(found: Found) -> list[float]:
    scores = _score(found)
    return [getattr(scores, measure) for measure in MEASURES]


def _score(found: Found, counts: Callable[[Label], bool] = lambda label: True) -> Scores:
    def counted(labels: Iterable[Label]) -> list[Label]:
        return [label if counts(label) else replace(label, ignored=True) for label in labels]

    return sum((compare(counted(frame.labels), boxes).scores for frame, boxes in found), Scores())
