"""Fitting the network of `overtext.screening.judge` on what the ink network sees in drawn clips."""

import pickle
import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from overtext.detection.ink.network import InkNetwork
from overtext.files import atomic_output
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes
from overtext.screening.evidence import Candidate, find_candidates
from overtext.training.overlays.clips import RECIPE, draw_clip
from overtext.training.synthesis.backgrounds import stored_backgrounds
from overtext.training.synthesis.layout import set_type

SHARDS, SHARD_CLIPS, HELD_OUT = 8, 100, 0.1
NETWORKS, HIDDEN_UNITS, EPOCHS, WEIGHT_DECAY = 4, 24, 60, 0.03
JITTER, COPIES = 0.35, 3
"""Standard deviations of noise on each feature, and its draws. No real clip is quite like a drawn one."""
MOST_OF_A_KIND = 8
"""Lines from one clip, so that a page of text does not drown out a logo."""

Stored = tuple[list[Planes], list[list[Box]]]
"""A clip's frames, and the rows of text that are laid over each."""


class Examples(NamedTuple):
    """The lines that were found in one clip."""

    inputs: Pixels
    are_overlays: Pixels
    has_overlay: bool
    """Of the clip, whether or not it was found."""


def fit_overlays(work: Path, output: Path, *, shards: int = SHARDS, seed: int = 1) -> float:
    """Save the network as `output`. Returns its accuracy on clips that it was not fitted on.

    `work` keeps the drawn clips, which serve again when the ink network has changed.
    """
    cv2.setNumThreads(0)
    return fit(*examples(work, shards, seed), output, seed)


def examples(work: Path, shards: int, seed: int) -> tuple[list[str], list[Examples]]:
    """With the names of the features."""
    network, names, clips = InkNetwork(), [], []
    for frames, overlays in (clip for number in range(shards) for clip in _shard(work, seed, number)):
        if found := find_candidates(frames, network):
            names, inputs = list(found[0].features), np.array([[*each.features.values()] for each in found])
            clips.append(
                Examples(inputs, np.array([_is_overlay(each, overlays) for each in found]), any(overlays))
            )
    return names, clips


def fit(names: list[str], clips: list[Examples], output: Path, seed: int) -> float:
    split, rng = round(len(clips) * (1 - HELD_OUT)), np.random.default_rng(seed)
    chosen = [
        (row, label)
        for clip in clips[:split]
        for label in (False, True)
        for row in rng.permutation(clip.inputs[clip.are_overlays == label])[:MOST_OF_A_KIND]
    ]
    inputs, labels = map(np.array, zip(*chosen, strict=True))
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.01
    networks = list(_fitted((inputs - mean) / spread, labels, seed))
    # Side by side, with their scores averaged, they are one wider network.
    hidden = np.hstack([each.coefs_[0] for each in networks]) / spread[:, None]
    hidden_biases = np.hstack([each.intercepts_[0] for each in networks]) - mean @ hidden
    last = np.vstack([each.coefs_[1] for each in networks])[:, 0] / NETWORKS
    # A clip is judged by the likeliest of its many lines, which flatters it. So the scale is fitted on clips.
    best = [[(np.maximum(0, clip.inputs @ hidden + hidden_biases) @ last).max()] for clip in clips]
    truth = [clip.has_overlay for clip in clips]
    scale = LogisticRegression(class_weight="balanced").fit(best[:split], truth[:split])
    np.savez_compressed(
        output,
        features=np.array(names),
        hidden_weights=hidden.astype(np.float32),
        hidden_biases=hidden_biases.astype(np.float32),
        output_weights=(last * scale.coef_.item()).astype(np.float32),
        output_bias=scale.intercept_.item(),
    )
    return float(scale.score(best[split:], truth[split:]))


def _fitted(inputs: Pixels, labels: Pixels, seed: int) -> Iterator[MLPClassifier]:
    inputs, labels = np.tile(inputs, (COPIES, 1)), np.tile(labels, COPIES)
    for own_seed in range(seed, seed + NETWORKS):
        noise = np.random.default_rng(own_seed).normal(0, JITTER, inputs.shape)
        network = MLPClassifier((HIDDEN_UNITS,), alpha=WEIGHT_DECAY, max_iter=EPOCHS, random_state=own_seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit((inputs + noise).astype(np.float32), labels)
        yield network


def _is_overlay(candidate: Candidate, overlays: list[list[Box]]) -> bool:
    rows = (row for number in candidate.shown for row in overlays[number])
    return any(max(candidate.box.share_inside(row), row.share_inside(candidate.box)) > 0.4 for row in rows)


def _shard(work: Path, seed: int, number: int) -> list[Stored]:
    """Depends only on the seed and the number. One that exists is kept."""
    work.mkdir(parents=True, exist_ok=True)
    path = work / f"clips-{seed}-{number}.pickle"
    if not path.exists():
        rng = Random(path.stem)
        case = set_type(SHARD_CLIPS, rng, RECIPE)
        clips = (draw_clip(case, stored_backgrounds(work), rng) for _ in range(SHARD_CLIPS))
        stored = [([Planes.of(frame) for frame in clip.frames], clip.overlays) for clip in clips]
        with atomic_output(path, force=True) as partial:
            partial.write_bytes(pickle.dumps(stored))
    return pickle.loads(path.read_bytes())
