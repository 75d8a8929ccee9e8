"""Fitting the networks of `overtext.assembly.roles` on layouts that are drawn at random.

A layout has no pixels: it is the tracklets that the engine would make of an imagined programme, each with
its true role. They pass through the same blocks and features as those of a real video.
"""

import random
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from overtext.assembly.roles import CLASSES, STAGES, Network, blocks_of, features_of
from overtext.media import Pixels
from overtext.training.roles.programmes import draw_layout

LAYOUTS = 16000
FIRST_SHARE, HELD_OUT = 0.25, 0.05
"""Of the layouts. The second network learns on others than the first, so it meets that one's errors."""
MOST_OF_A_ROLE = 5
"""Blocks from one layout, so that long films do not drown out short clips."""
NETWORKS = 8
"""For each stage. On text unlike any layout, a verdict turns on the seed. Their mean is steadier."""
HIDDEN_UNITS, EPOCHS, WEIGHT_DECAY = 48, 20, 0.03
JITTER = 0.2
"""Standard deviations of noise on each feature. No real video is quite like a layout."""


def fit_roles(output: Path, *, layouts: int = LAYOUTS, seed: int = 1) -> float:
    """Save the networks as `output`. Returns their accuracy on layouts that they were not fitted on."""
    seeds = range(seed * 10**6, seed * 10**6 + layouts)
    middle, last = round(layouts * FIRST_SHARE), round(layouts * (1 - HELD_OUT))
    first = fit_network(*examples(seeds[:middle], None), seeds=range(seed, seed + NETWORKS))
    second = fit_network(*examples(seeds[middle:last], first), seeds=range(seed, seed + NETWORKS))
    arrays: dict[str, Any] = {
        f"{stage}_{part}": array
        for stage, network in zip(STAGES, (first, second), strict=True)
        for part, array in network._asdict().items()
    }
    np.savez_compressed(output, **arrays)
    names, inputs, labels = examples(seeds[last:], first)
    features = dict(zip(names, inputs.T, strict=True))
    return float(np.mean(second.chances(features).argmax(axis=1) == labels))


def fit_network(names: list[str], inputs: Pixels, labels: Pixels, *, seeds: Iterable[int]) -> Network:
    """One for each seed. Side by side, with their scores averaged, they are one wider network."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    networks = [_fitted(((inputs - mean) / spread).astype(np.float32), labels, seed) for seed in seeds]
    hidden = np.hstack([each.coefs_[0] for each in networks])
    hidden_biases = np.hstack([each.intercepts_[0] for each in networks])
    return Network(
        np.array(names),
        (hidden / spread[:, None]).astype(np.float32),
        (hidden_biases - (mean / spread) @ hidden).astype(np.float32),
        np.vstack([each.coefs_[1] for each in networks]) / len(networks),
        np.mean([each.intercepts_[1] for each in networks], axis=0),
    )


def _fitted(inputs: Pixels, labels: Pixels, seed: int) -> MLPClassifier:
    noise = np.random.default_rng(seed).normal(0, JITTER, inputs.shape).astype(np.float32)
    network = MLPClassifier((HIDDEN_UNITS,), alpha=WEIGHT_DECAY, max_iter=EPOCHS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(inputs + noise, labels)


def examples(seeds: Iterable[int], first: Network | None) -> tuple[list[str], Pixels, Pixels]:
    """The names of the features, a row of them for each block, and its index in `CLASSES`."""
    names, rows, labels = [], [], []
    for seed in seeds:
        roles, setting = draw_layout(rng := random.Random(seed))
        if not (blocks := blocks_of(list(roles), setting)[0]):
            continue
        features = features_of(blocks, setting, first)
        names, table = list(features), np.column_stack(list(features.values()))
        by_label = defaultdict(list)
        for block, row in zip(blocks, table, strict=True):
            by_label[CLASSES.index(roles[max(block, key=lambda line: line.box.area)])].append(row)
        for label, group in by_label.items():
            chosen = rng.sample(group, min(len(group), MOST_OF_A_ROLE))
            rows += [row.astype(np.float32) for row in chosen]
            labels += [label] * len(chosen)
    return names, np.array(rows), np.array(labels)
