"""Fitting the network of `overtext.assembly.roles` on layouts that are drawn at random.

A layout has no pixels: it is the tracklets that the engine would make of an imagined programme, each with
its true role. They pass through the same blocks and features as those of a real video.
"""

import random
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from overtext.assembly.features import measure
from overtext.assembly.roles import CLASSES, blocks_of
from overtext.media import Pixels
from overtext.training.roles.programmes import draw_layout

LAYOUTS, HELD_OUT = 30000, 0.1
MOST_OF_A_ROLE = 5
"""Blocks from one layout, so that long films do not drown out short clips."""
NETWORKS = 4
"""On text unlike any layout, one network's verdict turns on its seed. Their mean is steadier."""
HIDDEN_UNITS, EPOCHS, WEIGHT_DECAY = 48, 20, 0.03
JITTER = 0.2
"""Standard deviations of noise on each feature. No real video is quite like a layout."""


def fit_roles(output: Path, *, layouts: int = LAYOUTS, seed: int = 1) -> float:
    """Save the network as `output`. Returns its accuracy on layouts that it was not fitted on."""
    names, inputs, labels = examples(range(seed * 10**6, seed * 10**6 + layouts))
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    inputs, split = ((inputs - mean) / spread).astype(np.float32), round(len(labels) * (1 - HELD_OUT))
    networks = [_fitted(inputs[:split], labels[:split], seed + number) for number in range(NETWORKS)]
    # Side by side, with their scores averaged, they are one wider network.
    hidden = np.hstack([each.coefs_[0] for each in networks])
    hidden_biases = np.hstack([each.intercepts_[0] for each in networks])
    last = np.vstack([each.coefs_[1] for each in networks]) / NETWORKS
    last_biases = np.mean([each.intercepts_[1] for each in networks], axis=0)
    np.savez_compressed(
        output,
        features=np.array(names),
        hidden_weights=(hidden / spread[:, None]).astype(np.float32),
        hidden_biases=(hidden_biases - (mean / spread) @ hidden).astype(np.float32),
        output_weights=last,
        output_biases=last_biases,
    )
    scores = np.maximum(0, inputs[split:] @ hidden + hidden_biases) @ last + last_biases
    return float(np.mean(scores.argmax(axis=1) == labels[split:]))


def _fitted(inputs: Pixels, labels: Pixels, seed: int) -> MLPClassifier:
    noise = np.random.default_rng(seed).normal(0, JITTER, inputs.shape).astype(np.float32)
    network = MLPClassifier((HIDDEN_UNITS,), alpha=WEIGHT_DECAY, max_iter=EPOCHS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(inputs + noise, labels)


def examples(seeds: Iterable[int]) -> tuple[list[str], Pixels, Pixels]:
    """The names of the features, a row of them for each block, and its index in `CLASSES`."""
    names, rows, labels = [], [], []
    for seed in seeds:
        roles, setting = draw_layout(rng := random.Random(seed))
        if not (blocks := blocks_of(list(roles), setting)[0]):
            continue
        features = measure(blocks, setting)
        names, table = list(features), np.column_stack(list(features.values()))
        by_label = defaultdict(list)
        for block, row in zip(blocks, table, strict=True):
            by_label[CLASSES.index(roles[max(block, key=lambda line: line.box.area)])].append(row)
        for label, group in by_label.items():
            rows += (chosen := rng.sample(group, min(len(group), MOST_OF_A_ROLE)))
            labels += [label] * len(chosen)
    return names, np.array(rows), np.array(labels)
