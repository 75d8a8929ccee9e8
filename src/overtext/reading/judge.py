"""Choosing a line's script and its text, and saying how likely that is to be exactly right.

All three are small models, fitted on drawn lines in fonts and words that the heads never saw.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from overtext.media import Pixels
from overtext.reading import Others
from overtext.reading.alphabets import CLASSES, HEADS, SCENERY, STOCK_SCRIPTS
from overtext.reading.candidates import EVIDENCE, STRONG, Candidates
from overtext.reading.languages import is_wide
from overtext.reading.recogniser import Recognition, softmax

JUDGE_FILE = "judge.npz"
LEAST_DOUBT = 1e-4
"""Added before a logarithm. No model here is surer than this with any right."""
LEAST_ODDS = 0.03
"""Against the likeliest text. No other line can make up for less."""
TELLING_COUNTS = "case changes", "script changes", "unpaired marks", "accented letters"


def panel_of(script: str) -> int:
    """Which weights choose: Latin's, Chinese and Japanese's, or those for a head that is alone."""
    return STOCK_SCRIPTS.index(script) if script in STOCK_SCRIPTS else len(STOCK_SCRIPTS)


@dataclass(frozen=True)
class Judge:
    script_weights: Pixels
    """The weight of each column of `script_evidence`."""
    weights: Pixels
    """For each panel, the weight of each of `EVIDENCE`."""
    hidden: Pixels
    output: Pixels
    """The two layers of the network from `signs` to confidence, each with its biases in its last row."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / JUDGE_FILE) as stored:
            return cls(**stored)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    def class_logits(self, looks: Sequence[Recognition]) -> Pixels:
        """Of each of `CLASSES`."""
        return script_evidence(looks) @ self.script_weights

    def choose(self, candidates: Candidates) -> tuple[str, float, Others]:
        """The text, the probability that it is right to the letter, and what else it may be."""
        shares, signs = rank(candidates, self.weights)
        hidden = np.tanh(np.append(signs, 1) @ self.hidden)
        odds = sorted(
            zip(candidates.texts, (shares / shares.max()).tolist(), strict=True), key=lambda each: -each[1]
        )
        others = tuple(each for each in odds[1:] if each[1] > LEAST_ODDS)
        return odds[0][0], float(1 / (1 + np.exp(-np.append(hidden, 1) @ self.output))), others


def script_evidence(looks: Sequence[Recognition]) -> Pixels:
    """A row for each class: what our network says, and what the stock head's reading says for it.

    The stock head knows thousands of Chinese characters, and has seen real signs and logos.
    """
    logits = np.mean([look.classes for look in looks], axis=0)
    stock = looks[0].stock
    letters = [character for character in stock.greedy if character.isalnum()]
    wide = sum(map(is_wide, letters)) / max(1, len(letters))
    sureness = -np.log(1 - stock.clarity + 10 * LEAST_DOUBT) / 3
    signs = np.outer(
        [wide, bool(letters) - wide], [1, sureness, np.log1p(len(letters)) * stock.clarity]
    ).ravel()
    heeding = np.array(CLASSES)[:, None] == (*STOCK_SCRIPTS, SCENERY)
    behind = logits - logits.max()
    return np.column_stack([behind, behind.clip(-STRONG / 2), np.kron(heeding, np.append(signs, 1))])


def rank(candidates: Candidates, weights: Pixels) -> tuple[Pixels, Pixels]:
    """The probability of each candidate, and the signs of whether the best is right."""
    shares = softmax(candidates.evidence @ weights[panel_of(candidates.script)])
    best = int(shares.argmax())
    evidence = dict(zip(EVIDENCE, candidates.evidence[best], strict=True))
    votes, length = candidates.votes[:, :, best], len(candidates.texts[best])
    doubts = np.array([1 - shares[best], *-votes.mean(axis=0), -votes[:, 0].min(), -votes[:, 0].max()])
    signs = [
        *np.log(doubts + LEAST_DOUBT) / 4,
        np.log(length) / 2,
        min(candidates.spelling[best] / (evidence["letters"] + 1) / 3, 3),
        evidence["spelling strong"] / 3,
        len(votes) > 1,
        *(min(evidence[name], 2) for name in TELLING_COUNTS),
        evidence["marks"] / length,
        # The stock head never gives a note, so its doubt then means nothing.
        any(note in candidates.texts[best] for note in "♪♫"),
        *(candidates.script == script for script in HEADS),
    ]
    return shares, np.array(signs, float)
