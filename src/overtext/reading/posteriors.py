"""A head's output: the probability of each symbol at each step along a line.

Steps are read as in Graves et al., "Connectionist Temporal Classification", 2006: repeats
collapse into one symbol, and a blank separates a true pair.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import groupby

import numpy as np

from overtext.media import Pixels
from overtext.reading.look_alikes import doubles_of

FLOOR = 1e-5
"""No symbol is less probable than this at any step, so that no one head has a veto."""
WORTH_TRYING = 2e-3
"""The probability from which the search follows a symbol."""
BEAM = 16
SURE_BLANK = 0.9995
"""A run of steps this empty counts as one, which leaves a third of the work."""
DOUBLE = 0.5
"""A symbol is at least this share as probable as its look-alike. What a head claims beyond is its own guess
at the spelling, which the n-grams know better."""
UNKNOWN_SYMBOL = 0.5
"""How well a symbol that the head lacks is taken to fit a step that holds something."""


class Posteriors:
    def __init__(self, probabilities: Pixels, alphabet: Sequence[str]) -> None:
        """`probabilities` has a row for each step and a column for each of `alphabet`, the blank first."""
        empty = probabilities[:, 0] > SURE_BLANK
        probabilities = probabilities[~(empty & np.append(False, empty[:-1]))]
        kept = np.union1d([0], np.flatnonzero(probabilities.max(axis=0) > 10 * FLOOR))
        self._symbols = [alphabet[column] for column in kept]
        self._steps = probabilities[:, kept].astype(np.float64)
        path = zip(self._steps.argmax(axis=1).tolist(), self._steps.max(axis=1).tolist(), strict=True)
        runs = ((column, max(p for _, p in run)) for column, run in groupby(path, lambda step: step[0]))
        peaks = [(self._symbols[column], probability) for column, probability in runs if column]
        self.greedy = "".join(symbol for symbol, _ in peaks).strip()
        """What the likeliest symbol of each step spells."""
        letters = [p for symbol, p in peaks if symbol.isalnum()] or [p for _, p in peaks] or [0]
        self.clarity = sum(letters) / len(letters)
        """The mean probability of its letters."""

    def likeliest(self) -> list[str]:
        """The most probable texts, the best first, by prefix beam search (Hannun et al., 2014)."""
        beams = {("", ""): 1.0}  # by the text so far, and the symbol of the last step
        for step in self._steps:
            choices = [(self._symbols[c], float(step[c])) for c in np.flatnonzero(step > WORTH_TRYING)]
            grown: dict[tuple[str, str], float] = defaultdict(float)
            for (text, last), so_far in beams.items():
                for symbol, probability in choices:
                    grown[text if symbol == last else text + symbol, symbol] += so_far * probability
            beams = dict(nlargest(2 * BEAM, grown.items(), key=lambda beam: beam[1])) or beams
        texts: dict[str, float] = defaultdict(float)
        for (text, _), probability in beams.items():
            texts[" ".join(text.split())] += probability
        return nlargest(BEAM, texts, key=texts.__getitem__)

    def log_probabilities(
        self, texts: Sequence[str], fold: Callable[[str], str], knows: Callable[[str], bool]
    ) -> Pixels:
        """Of each text, over all the ways to lay it along the steps.

        Symbols to which `fold` gives one name count as one, and those that it names "" as blanks.
        `knows` tells whether the head could have written a symbol at all.
        """
        wanted = {symbol: fold(symbol) for symbol in sorted(set().union(*texts)) if knows(symbol)}
        names = dict.fromkeys([*map(fold, self._symbols), *wanted.values()])
        columns = {name: column for column, name in enumerate(names)}
        unknown, past_end = len(columns), len(columns) + 1
        merged = np.zeros((len(self._symbols), past_end + 1))
        merged[range(len(self._symbols)), [columns[fold(symbol)] for symbol in self._symbols]] = 1
        heard = self._steps @ merged
        steps = np.maximum(heard, FLOOR)
        for symbol, name in wanted.items():
            for double in (columns.get(fold(each)) for each in doubles_of(symbol)):
                if double and name:
                    steps[:, columns[name]] = np.maximum(steps[:, columns[name]], DOUBLE * heard[:, double])
        steps[:, unknown], steps[:, past_end] = UNKNOWN_SYMBOL * (1.1 - steps[:, 0]), 0
        targets = [[columns.get(fold(s), unknown) for s in text if fold(s)] for text in texts]
        return _forward(steps, targets, past_end)


def _forward(steps: Pixels, targets: list[list[int]], past_end: int) -> Pixels:
    """The forward algorithm, for all the targets at once."""
    ends = np.array([2 * len(target) for target in targets])
    states = np.full((len(targets), ends.max() + 1), past_end)
    for row, target in zip(states, targets, strict=True):
        row[: 2 * len(target) + 1] = 0
        row[1 : 2 * len(target) : 2] = target
    may_skip = states[:, 2:] != states[:, :-2]
    reached = np.zeros((len(targets), states.shape[1] + 2))
    reached[:, 2] = 1
    now, before, skipped = reached[:, 2:], reached[:, 1:-1], reached[:, :-2]
    skips = np.pad(may_skip, ((0, 0), (2, 0)))[:, : states.shape[1]]
    for step in steps:
        now[:] = (now + before + skipped * skips) * step[states]
    rows = np.arange(len(targets))
    return np.log(np.maximum(now[rows, ends] + before[rows, ends], np.finfo(float).tiny)).clip(max=0)
