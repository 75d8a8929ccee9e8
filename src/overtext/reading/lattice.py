"""A recogniser's output: the chances of each character at each step along a line.

Steps are read as in Graves et al., "Connectionist Temporal Classification", 2006: repeats
collapse into one character, and a blank separates a true pair.
"""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np

from overtext.media import Pixels
from overtext.reading.languages import is_wide

LEAST_CHANCE = 0.002
"""A character that never gets this far at any step is left out."""
ELLIPSES = ".", "..", "...", "·", "・"
"""The plain forms of whatever a row of dots is read as."""
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Glyph:
    character: str
    place: float
    """From 0 at the strip's left edge to 1 at its right."""
    chance: float = 1.0
    rivals: Mapping[str, float] = field(default_factory=dict)
    """What else it may be, by its `plain` form."""

    def as_rival(self, character: str) -> "Glyph":
        """This glyph read as `character`, if the recogniser thought that possible."""
        if character == self.character or character not in self.rivals:
            return self
        return replace(self, character=character, chance=min(1.0, self.chance + self.rivals[character]))


def spelled(glyphs: Sequence[Glyph]) -> str:
    return "".join(glyph.character for glyph in glyphs)


@cache
def plain(character: str) -> str:
    """One name for the forms that pixels barely tell apart, such as ? and ？."""
    return unicodedata.normalize("NFKC", character).translate(PLAIN_QUOTES)


class Lattice:
    def __init__(self, chances: Pixels, alphabet: Sequence[str], steps: int) -> None:
        """`chances` has a row for each step and a column for each of `alphabet`, whose first is the blank.

        The strip takes up the first `steps`; any more are padding.
        """
        self._steps = steps
        kept = np.union1d([0], np.flatnonzero(chances.max(axis=0) > LEAST_CHANCE))
        self._forms = [alphabet[index] for index in kept]
        self._form_chances = chances[:, kept]
        self._names = list(dict.fromkeys(map(plain, self._forms)))
        self._members = np.array([[plain(form) == name for name in self._names] for form in self._forms])
        self._chances = self._form_chances @ self._members
        self.glyphs = self._likeliest_path()

    def chance_of(self, glyphs: Sequence[Glyph]) -> float:
        """The probability of a text, over all the ways to lay it along the steps.

        The ink settles the dots of an ellipsis and the gaps in Chinese, so doubt about those is left out.
        """
        names = [plain(glyph.character) for glyph in glyphs]
        text = "".join(names)
        settled = {*(ELLIPSES if ".." in text else ()), *(" " if any(map(is_wide, text)) else "")}
        names = [name for name in names if name not in settled]
        chances = self._chances.copy()
        chances[:, 0] += chances[:, [name in settled for name in self._names]].sum(axis=1)
        if not set(names) <= set(self._names):
            return 0.0
        states = np.zeros(2 * len(names) + 1, int)
        states[1::2] = [self._names.index(name) for name in names]
        may_skip = states[2:] != states[:-2]
        reached = np.zeros(len(states))
        reached[0] = 1
        for step in chances[:, states]:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[2:] += before[:-2] * may_skip
            reached *= step
        return min(1.0, float(reached[-2:].sum()))

    def chance_between(self, characters: Collection[str], left: float, right: float) -> float:
        """The best chance that any of `characters` has from one place to another."""
        steps = self._chances[max(0, int(left * self._steps)) : max(0, int(right * self._steps)) + 1]
        return float(steps[:, [name in set(characters) for name in self._names]].max(initial=0))

    def chance_near(self, characters: Collection[str], left: float, right: float) -> float:
        """The same for the edges of ink, which a character's step may miss by one."""
        return self.chance_between(characters, left - 1 / self._steps, right + 1 / self._steps)

    def _likeliest_path(self) -> list[Glyph]:
        best = self._chances.argmax(axis=1)
        edges = np.flatnonzero(np.diff(best, prepend=-1, append=-1)).tolist()
        glyphs = []
        for first, stop in pairwise(edges):
            if name := best[first]:
                peak = first + self._chances[first:stop, name].argmax()
                form = self._forms[(self._form_chances[peak] * self._members[:, name]).argmax()]
                chances = self._chances[first:stop].max(axis=0)
                rivals = {self._names[i]: float(chances[i]) for i in np.flatnonzero(chances > LEAST_CHANCE)}
                glyphs.append(Glyph(form, (first + stop) / 2 / self._steps, float(chances[name]), rivals))
        return glyphs
