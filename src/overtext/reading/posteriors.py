"""A head's output: the probability of each symbol at each step along a line.

Steps are read as in Graves et al., "Connectionist Temporal Classification", 2006: repeats
collapse into one symbol, and a blank separates a true pair.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from overtext.media import Pixels
from overtext.networks import FAINTEST_SYMBOL
from overtext.reading.look_alikes import doubles_of

FLOOR = 1e-5
"""No symbol is less probable than this at any step, so that no one head has a veto."""
WORTH_TRYING = 2e-3
"""Of the likeliest symbol's or text's probability: from this, the search follows another."""
BEAM = 12
"""The most paths that it follows."""
SURE_BLANK = 0.9995
"""A run of steps this empty counts as one, which leaves a third of the work."""
UNKNOWN_SYMBOL = 0.5
"""How well a symbol that the head lacks is taken to fit a step that holds something."""


class Posteriors:
    def __init__(self, probabilities: Pixels, alphabet: Sequence[str]) -> None:
        """`probabilities` has a row for each step and a column for each of `alphabet`, the blank first."""
        kept = probabilities.max(axis=0) > FAINTEST_SYMBOL
        kept[0], empty = True, probabilities[:, 0] > SURE_BLANK
        columns = np.flatnonzero(kept)
        self._symbols = [alphabet[column] for column in columns.tolist()]
        self._steps = probabilities[:, columns][~(empty & np.append(False, empty[:-1]))].astype(np.float64)
        path = zip(self._steps.argmax(axis=1).tolist(), self._steps.max(axis=1).tolist(), strict=True)
        runs = ((column, max(p for _, p in run)) for column, run in groupby(path, lambda step: step[0]))
        peaks = [(self._symbols[column], probability) for column, probability in runs if column]
        self.greedy = "".join(symbol for symbol, _ in peaks).strip()
        """What the likeliest symbol of each step spells."""
        letters = [p for symbol, p in peaks if symbol.isalnum()] or [p for _, p in peaks] or [0]
        self.clarity = sum(letters) / len(letters)
        """The mean probability of its letters."""

    @cached_property
    def likeliest(self) -> list[str]:
        """The most probable texts, the best first, by prefix beam search (Hannun et al., 2014)."""
        tried = np.nonzero(self._steps > WORTH_TRYING * self._steps.max(axis=1, keepdims=True))
        entries = zip(*(each.tolist() for each in (*tried, self._steps[tried])), strict=True)
        beams = [(("", ""), 1.0)]  # the text so far and the symbol of the last step, and their probability
        for _, step in groupby(entries, itemgetter(0)):
            grown: dict[tuple[str, str], float] = defaultdict(float)
            choices = sorted(((p, self._symbols[column]) for _, column, p in step), reverse=True)[:BEAM]
            least = WORTH_TRYING * beams[0][1] * choices[0][0]
            for probability, symbol in choices:
                for (text, last), so_far in beams:
                    if so_far * probability < least:
                        break
                    grown[text if symbol == last else text + symbol, symbol] += so_far * probability
            beams = sorted(grown.items(), key=itemgetter(1), reverse=True)[:BEAM]
        texts: dict[str, float] = defaultdict(float)
        for (text, _), probability in beams:
            texts[" ".join(text.split())] += probability
        return sorted(texts, key=texts.__getitem__, reverse=True)

    def log_probabilities(
        self, texts: Sequence[str], fold: Callable[[str], str], known: Container[str]
    ) -> Pixels:
        """Of each text, over all the ways to lay it along the steps.

        Symbols to which `fold` gives one name count as one, and those that it names "" as blanks.
        `known` are the symbols that the head could have written at all.
        """
        names = {symbol: fold(symbol) for symbol in sorted(set().union(*texts))}
        wanted = {symbol: name for symbol, name in names.items() if name and symbol in known}
        folded = list(map(fold, self._symbols))
        columns = {name: column for column, name in enumerate(dict.fromkeys([*folded, *wanted.values()]))}
        unknown = len(columns)
        heard = np.zeros((len(self._steps), unknown + 1))
        np.add.at(heard.T, [columns[name] for name in folded], self._steps.T)
        steps = np.maximum(heard, FLOOR)
        for symbol, name in wanted.items():
            for double, share in doubles_of(symbol).items():
                if column := columns.get(fold(double)):
                    steps[:, columns[name]] = np.maximum(steps[:, columns[name]], share * heard[:, column])
        steps[:, unknown] = UNKNOWN_SYMBOL * (1.1 - steps[:, 0])
        column_of = {symbol: columns.get(name, unknown) for symbol, name in names.items() if name}
        return _forward(steps, [[column_of[s] for s in text if s in column_of] for text in texts])


def _forward(steps: Pixels, targets: list[list[int]]) -> Pixels:
    """The forward algorithm. The targets lie end to end, parted by a state that nothing can be in."""
    wall = steps.shape[1]
    columns = np.array([column for target in targets for column in (*target, wall)])
    ends = np.flatnonzero(columns == wall)
    differs = columns != np.append(wall, columns[:-1])
    # In each column's symbol, and in the blank before it.
    reached, in_blank = np.zeros(len(columns) + 1), np.zeros(len(columns))
    in_symbol, in_last = reached[1:], reached[:-1]
    in_blank[np.append(0, ends[:-1] + 1)] = 1
    may_skip, emitted = differs.astype(float), np.column_stack([steps, np.zeros(len(steps))])
    for blank, step in zip(steps[:, 0].tolist(), emitted, strict=True):
        arriving = in_last * may_skip + in_blank + in_symbol
        in_blank = (in_blank + in_last) * blank
        np.multiply(arriving, step[columns], out=in_symbol)
    return np.log((in_blank[ends] + in_last[ends]).clip(1e-300, 1))
