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
from overtext.training.samples import Samples
from overtext.detection.classical.strokes import P

NETWORKS = 12
"""The paper's T."""
HIDDEN_UNITS = P("HU",24)
BATCH, STEPS = 512, P("STEPS",2000)
"""Samples a step, and steps a network. Stopping this early keeps each network a weak classifier."""
LEARNING_RATE, WEIGHT_DECAY = 0.005, P("WD",0.05)
LEAST_ERROR = 1e-4
"""A network that makes no mistake would otherwise get an infinite vote."""


def boost(samples: Samples, *, seed: int) -> BoostedNetworks:
    mean, gain = fit_standard(samples.features)
    inputs = standardise(samples.features, mean, gain)
    even = np.full(len(samples), 1 / len(samples))
    weights, networks, votes = even, [], []
    for network_seed in np.random.SeedSequence(seed).generate_state(NETWORKS).tolist():
        network = _fit_network(inputs, samples.is_text, weights, network_seed)
        wrong = network.predict(inputs) != samples.is_text
        vote, weights = reweigh(weights, wrong)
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
    )


def reweigh(weights: Pixels, wrong: Pixels) -> tuple[float, Pixels]:
    """Steps 4 to 6: a network's coefficient, and the weights of the samples for the next one.

    A network no better than chance gets no vote, and the next starts again from even weights.
    """
    error = float(weights[wrong].sum())
    if error >= 0.5:
        return 0.0, np.full_like(weights, 1 / len(weights))
    vote = math.log((1 - error) / max(error, LEAST_ERROR)) / 2
    updated = weights * np.exp(np.where(wrong, vote, -vote))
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
