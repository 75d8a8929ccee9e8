"""Experiments on features and classifiers, scored on candidate blocks and not on lines."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import precision_score, recall_score, roc_auc_score, roc_curve
from sklearn.tree import DecisionTreeClassifier
from tables import print_table

from overtext.detection.adaboost import AdaBoostDetector
from overtext.detection.adaboost.features import FEATURE_GROUPS
from overtext.detection.classical.classifier import fit_standard, standardise
from overtext.detection.classical.wavelets import sub_bands
from overtext.detection.svm import SvmDetector, published_blocks
from overtext.detection.svm.features import texture_features
from overtext.media import Pixels
from overtext.training.classical.boosting import boost
from overtext.training.classical.bootstrap import bootstrap, fit_svm
from overtext.training.classical.samples import Samples, collect, judge
from overtext.training.examples import Example

TEXT_BLOCKS, NON_TEXT_BLOCKS = 4000, 6000
"""As in the wavelet-SVM paper."""
CLUSTERS = 16
"""For each class. The paper does not say how k-means classifies; here the nearest centre decides."""
FALSE_POSITIVE_RATE = 0.05


def feature_groups(training: list[Example], test: list[Example], seed: int) -> dict[str, Pixels]:
    """Fig. 12 of the BP-AdaBoost paper. Returns each curve as rows of false positive rate and hit rate."""
    known, unseen = (collect(frames, AdaBoostDetector, as_published=True) for frames in (training, test))
    curves, rows = {}, []
    for name, columns in (FEATURE_GROUPS | {"all": slice(None)}).items():
        networks = boost(Samples(known.features[:, columns], known.is_text), seed=seed, as_published=True)
        margins = networks.margins(unseen.features[:, columns])
        false_positives, hits, _ = roc_curve(unseen.is_text, margins)
        curves[name] = np.column_stack([false_positives, hits])
        hit_rate = float(np.interp(FALSE_POSITIVE_RATE, false_positives, hits))
        rows.append([name, len(networks.mean), float(roc_auc_score(unseen.is_text, margins)), hit_rate])
    header = ["Features", "Count", "Area under the curve", f"Hit rate at {FALSE_POSITIVE_RATE:.0%} false"]
    print_table(f"BP-AdaBoost by features, {_sizes(known, unseen)}", header, rows)
    return curves


def rivals(training: list[Example], test: list[Example], seed: int) -> None:
    """Tables 1 and 2 of the wavelet-SVM paper."""
    blocks, test_blocks = _judged_blocks(training), _judged_blocks(test)
    text, non_text = ([pair for pair in blocks if pair[1] is kind] for kind in (True, False))
    blocks = text[:TEXT_BLOCKS] + non_text[:NON_TEXT_BLOCKS]
    known, unseen = (_described(part, texture_features) for part in (blocks, test_blocks))
    known_moments, unseen_moments = (_described(part, _wavelet_moments) for part in (blocks, test_blocks))
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=seed)
    answers = {
        "SVM, 86 features": fit_svm(known).margins(unseen.features) > 0,
        "SVM, wavelet moments": fit_svm(known_moments).margins(unseen_moments.features) > 0,
        "Decision tree, 86 features": tree.fit(known.features, known.is_text).predict(unseen.features),
        "K-means, 86 features": _nearest_centre(known, unseen.features, seed),
    }
    rows = [[name, *_recall_and_precision(unseen, said)] for name, said in answers.items()]
    print_table(f"Features and classifiers, {_sizes(known, unseen)}", ["", "Recall", "Precision"], rows)


def bootstrap_rounds(training: list[Example], test: list[Example], seed: int) -> None:
    rows = []
    for as_published in (True, False):
        known, unseen = (collect(part, SvmDetector, as_published=as_published) for part in (training, test))
        for number, (machine, samples) in enumerate(bootstrap(known, seed=seed)):
            said = machine.margins(unseen.features) > 0
            false_alarms = f"{(said & ~unseen.is_text).sum()} of {unseen.counts[1]}"
            name = "as published" if as_published else "default"
            rows.append([name, number, *samples.counts, *_recall_and_precision(unseen, said), false_alarms])
    header = ["Proposals", "Round", "Text", "Non-text", "Recall", "Precision", "False alarms"]
    print_table("Bootstrap rounds", header, rows)


def _judged_blocks(frames: list[Example]) -> list[tuple[Pixels, bool]]:
    return [
        (grey, is_text)
        for frame in frames
        for box, grey in published_blocks(frame.image)
        if (is_text := judge(box, frame.labels, as_published=True)) is not None
    ]


def _described(blocks: list[tuple[Pixels, bool]], describe: Callable[[Pixels], Pixels]) -> Samples:
    return Samples(np.vstack([describe(grey[None]) for grey, _ in blocks]), np.array([b[1] for b in blocks]))


def _wavelet_moments(blocks: Pixels) -> Pixels:
    """The paper's rival: the mean and the second and third central moments of each Haar sub-band."""
    bands = sub_bands(blocks, "haar").reshape(len(blocks), 4, -1)
    centred = bands - bands.mean(axis=2, keepdims=True)
    return np.column_stack([bands.mean(axis=2), (centred**2).mean(axis=2), (centred**3).mean(axis=2)])


def _nearest_centre(known: Samples, features: Pixels, seed: int) -> Pixels:
    scale = fit_standard(known.features)
    text, non_text = (
        KMeans(CLUSTERS, random_state=seed)
        .fit(standardise(known.features[known.is_text == kind], *scale))
        .transform(standardise(features, *scale))
        .min(axis=1)
        for kind in (True, False)
    )
    return text < non_text


def _recall_and_precision(samples: Samples, said: Pixels) -> list[float]:
    return [float(measure(samples.is_text, said)) for measure in (recall_score, precision_score)]


def _sizes(known: Samples, unseen: Samples) -> str:
    return "fitted on {} text and {} non-text blocks, tested on {} and {}".format(
        *known.counts, *unseen.counts
    )
