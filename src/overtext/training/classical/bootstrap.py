"""Section 3.2 of the wavelet-SVM paper: fit the machine, add its false alarms to the samples, fit again."""

import math
from collections.abc import Iterator

import numpy as np
from sklearn.svm import SVC

from overtext.detection.classical.classifier import fit_standard, standardise
from overtext.detection.svm.classifier import QuadraticSvm
from overtext.training.classical.samples import Samples

FIRST_TEXT, FIRST_NON_TEXT = 12_000, 9_000
"""The most blocks in the first fit. The paper has 4,000 and 6,000; fitting time grows with their square."""
ROUNDS = 3
MOST_FALSE_ALARMS = 3000
"""Added in one round."""
PENALTY = 5.0
"""The machine's C, for samples scaled to a length of about 1."""


def bootstrap(samples: Samples, *, seed: int) -> Iterator[tuple[QuadraticSvm, Samples]]:
    """The first machine and that of each round, each with the samples that it was fitted on."""
    samples = samples.take(np.random.default_rng(seed).permutation(len(samples)))
    text, non_text = np.flatnonzero(samples.is_text), np.flatnonzero(~samples.is_text)
    # A small set still keeps half its non-text back, or the rounds would have nothing to find.
    first = min(FIRST_NON_TEXT, math.ceil(len(non_text) / 2))
    chosen, unseen = np.concatenate([text[:FIRST_TEXT], non_text[:first]]), non_text[first:]
    for _ in range(1 + ROUNDS):
        machine = fit_svm(samples.take(chosen))
        yield machine, samples.take(chosen)
        false_alarms = unseen[machine.margins(samples.features[unseen]) > 0][:MOST_FALSE_ALARMS]
        if not false_alarms.size:
            return
        chosen, unseen = np.concatenate([chosen, false_alarms]), np.setdiff1d(unseen, false_alarms)


def fit_svm(samples: Samples) -> QuadraticSvm:
    mean, gain = fit_standard(samples.features)
    # The kernel's 1 only counts for something beside x·y if the vectors are about that long.
    gamma = 1 / samples.features.shape[1]
    machine = SVC(C=PENALTY, kernel="poly", degree=2, gamma=gamma, coef0=1, cache_size=500)
    machine.fit(standardise(samples.features, mean, gain), samples.is_text)
    vectors, weights = machine.support_vectors_ * gamma, machine.dual_coef_[0]
    return QuadraticSvm(
        mean,
        gain,
        quadratic=(vectors.T * weights) @ vectors,
        linear=2 * weights @ vectors,
        bias=np.asarray(weights.sum() + machine.intercept_[0]),
    )
