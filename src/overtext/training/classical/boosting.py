"""Table 1 of the BP-AdaBoost paper: back-propagation networks, each fitted to its forerunners' mistakes."""

import math
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from overtext.detection.adaboost.classifier import BoostedNetworks
from overtext.detection.classical.classifier import fit_standard, standardise
from overtext.errors import InputError
from overtext.media import Pixels
from overtext.training.classical.samples import Samples

NETWORKS = 12
"""The paper's T."""
HIDDEN_UNITS = 32
BATCH, STEPS = 512, 3000
"""Samples a step, and steps a network. Stopping this early keeps each network a weak classifier."""
LEARNING_RATE, WEIGHT_DECAY = 0.005, 0.05
LEAST_ERROR = 1e-4
"""A network that makes no mistake would otherwise get an infinite vote."""
SHRINKAGE = 0.2
"""Of the paper's change to the weights. At its full rate, later networks learn only the hopeless samples."""
GRADED, ALL_OR_NOTHING = 0.5, 1e6
"""Sharpness of a network's answer. Graded answers rank the blocks of one line, which joining needs."""


def boost(samples: Samples, *, seed: int, as_published: bool) -> BoostedNetworks:
    mean, gain = fit_standard(samples.features)
    inputs = standardise(samples.features, mean, gain)
    weights = np.full(len(samples), 1 / len(samples))
    networks, votes = [], []
    for network_seed in np.random.SeedSequence(seed).generate_state(NETWORKS).tolist():
        network = _fit_network(inputs, samples.is_text, weights, network_seed)
        wrong = network.predict(inputs) != samples.is_text
        vote, weights = reweigh(weights, wrong, rate=1 if as_published else SHRINKAGE)
        if vote > 0:
            networks.append(network)
            votes.append(vote)
    if not networks:
        raise InputError("no network told text from non-text better than chance; check the labels")
    return BoostedNetworks(
        mean,
        gain,
        hidden_weights=np.stack([network.coefs_[0] for network in networks]),
        hidden_biases=np.stack([network.intercepts_[0] for network in networks]),
        output_weights=np.stack([network.coefs_[1][:, 0] for network in networks]),
        output_biases=np.concatenate([network.intercepts_[1] for network in networks]),
        votes=np.divide(votes, sum(votes)),
        sharpness=np.asarray(ALL_OR_NOTHING if as_published else GRADED),
    )


def reweigh(weights: Pixels, wrong: Pixels, *, rate: float = 1) -> tuple[float, Pixels]:
    """Steps 4 to 6: a network's coefficient, and the weights of the samples for the next one.

    A network no better than chance gets no vote, and the next starts again from even weights.
    """
    error = float(weights[wrong].sum())
    if error >= 0.5:
        return 0.0, np.full_like(weights, 1 / len(weights))
    vote = math.log((1 - error) / max(error, LEAST_ERROR)) / 2
    updated = weights * np.exp(rate * np.where(wrong, vote, -vote))
    return vote, updated / updated.sum()


def _fit_network(inputs: Pixels, is_text: Pixels, weights: Pixels, seed: int) -> MLPClassifier:
    batch = min(BATCH, len(inputs))
    network = MLPClassifier(
        (HIDDEN_UNITS,),
        activation="tanh",
        alpha=WEIGHT_DECAY,
        batch_size=batch,
        learning_rate_init=LEARNING_RATE,
        max_iter=math.ceil(STEPS * batch / len(inputs)),
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return network.fit(inputs, is_text, sample_weight=(weights * len(weights)).astype(np.float32))
