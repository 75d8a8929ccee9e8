"""Telling spaces from the gaps between letters, by the margins that each glyph of one font keeps."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from overtext.media import Pixels
from overtext.streams.glyphs import Glyph

ROUNDS = 3
"""Of fitting the left and right margins in turn."""
LEAST_SPACES, LEAST_SIGHTS = 3, 2
"""That must have been read, before the width of a space, or a wide margin of a glyph, is known."""
OVERRULING_SIGHTS = 5
"""Of both margins, to overrule the reader."""
ROUNDING = 2
"""Pixels by which the gap between two letters varies."""
SURELY_NONE, SURELY_SPACE = 0.5, 0.75
"""Of the narrowest space. A gap that passes its margins by something in between is left to the reader."""
MOST_OVERRULED = 0.03
"""Of all gaps. If the margins contradict the reader in more, the font does not keep to them."""


class Gap(NamedTuple):
    before: Hashable
    after: Hashable
    """The glyphs on either side. Their marks make no difference."""
    width: int

    @classmethod
    def between(cls, before: Glyph, after: Glyph) -> "Gap":
        return cls(before.parts[0], after.parts[0], after.left - before.right)


class Margin(NamedTuple):
    """Pixels beyond the usual gap."""

    width: float = 0.0
    sights: int = 0


class Spacing:
    """A gap is the right margin of one glyph, the left margin of the next, and perhaps a space."""

    def __init__(self, read: Sequence[tuple[Gap, bool]]) -> None:
        """`read` has each gap that the reader saw, and whether it put a space there. A few may be wrong."""
        self._verdicts: dict[Gap, list[bool]] = defaultdict(list)
        for gap, spaced in read:
            self._verdicts[gap].append(spaced)
        self._rights: dict[Hashable, Margin] = {}
        self._lefts: dict[Hashable, Margin] = {}
        self._usual = self._space = 0.0
        spaces = np.array([spaced for _, spaced in read], bool)
        if min(spaces.sum(), (~spaces).sum()) >= LEAST_SPACES:
            self._fit([gap for gap, _ in read], spaces)

    def is_space(self, gap: Gap, read: bool | None = None) -> bool | None:
        """None if that cannot be told. It takes more to contradict what was `read` in this very gap."""
        if self._space:
            right, left = self._rights.get(gap.before, Margin()), self._lefts.get(gap.after, Margin())
            spare = (gap.width - self._usual - right.width - left.width) / self._space
            spaced = spare >= SURELY_SPACE
            # Only a wide margin can hide a space that the reader missed or made up.
            is_usual = max(abs(right.width), abs(left.width)) < SURELY_NONE * self._space
            wanted = OVERRULING_SIGHTS if read not in (None, spaced) else 1 if is_usual else LEAST_SIGHTS
            if min(right.sights, left.sights) >= wanted and (spaced or spare <= SURELY_NONE):
                return spaced
        verdicts = self._verdicts.get(gap, [])
        return verdicts[0] if len(verdicts) >= LEAST_SIGHTS and len(set(verdicts)) == 1 else None

    def _fit(self, gaps: list[Gap], spaces: Pixels) -> None:
        widths = np.array([gap.width for gap in gaps], float)
        self._usual = float(np.median(widths[~spaces]))
        widths -= self._usual
        befores, afters = _places([gap.before for gap in gaps]), _places([gap.after for gap in gaps])
        rights, lefts = np.zeros(len(gaps)), np.zeros(len(gaps))
        for _ in range(ROUNDS):
            bare = widths - spaces * np.median((widths - rights - lefts)[spaces])
            for own, other, groups in (rights, lefts, befores), (lefts, rights, afters):
                for places in groups.values():
                    # Spaces vary, so they measure only a margin that is seen beside nothing else.
                    plain = [place for place in places if not spaces[place]] or places
                    own[places] = np.sort(bare[plain] - other[plain])[(len(plain) - 1) // 2]
        self._rights, self._lefts = (
            {key: Margin(float(margins[places[0]]), len(places)) for key, places in groups.items()}
            for margins, groups in ((rights, befores), (lefts, afters))
        )
        # A stream may have two fonts, so the narrowest counts, but not the one or two that may be misread.
        spare = widths - rights - lefts
        seen = np.sort(spare[spaces & (spare > ROUNDING)])
        space = float(seen[max(LEAST_SPACES - 1, len(seen) // 20)]) if len(seen) >= LEAST_SPACES else 0.0
        self._space = space if ((spare >= SURELY_SPACE * space) != spaces).mean() <= MOST_OVERRULED else 0.0


def _places(keys: list[Hashable]) -> dict[Hashable, list[int]]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return places
