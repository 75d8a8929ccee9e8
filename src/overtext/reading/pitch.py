"""Telling a space in Chinese or Japanese from the blank beside a narrow glyph, such as り or 」.

The blanks look alike. But every glyph has a cell of one width, and only a space moves the later cells along.
"""

import unicodedata
from itertools import groupby, pairwise

import numpy as np

from overtext.media import Pixels
from overtext.reading.alphabets import ALPHABETS, WIDE
from overtext.reading.languages import is_wide

NARROW_KANA = frozenset("くりぅょトドリョ")
"""They leave some two fifths of their cell blank."""
SPACE_BY_KANA, SPACE_BY_MARK = 0.12, 0.5
"""Cells of shift: half of the narrowest space; and more than a bracket or a stop stands off centre."""
POSSIBLE_SPACE = 0.05
"""The probability from which a gap is examined."""
FEWEST_ADVANCES = 3
"""From glyph to glyph with no such gap, to measure a cell by."""
_SYMBOLS = ALPHABETS[WIDE]
_BLANK, _SPACE = 0, _SYMBOLS.index(" ")


def without_false_spaces(steps: Pixels) -> Pixels:
    """Take the probabilities of the head for Chinese and Japanese, with a row for each step."""
    glyphs = _glyphs(steps)
    symbols = [_SYMBOLS[steps[glyph.start].argmax()] for glyph in glyphs]
    gaps = [slice(before.stop, after.start) for before, after in pairwise(glyphs)]
    in_cells = np.array([is_wide(one) and is_wide(other) for one, other in pairwise(symbols)], bool)
    spaced = np.array([steps[gap, _SPACE].sum() > POSSIBLE_SPACE for gap in gaps], bool)
    if not (in_cells & spaced).any() or (in_cells & ~spaced).sum() < FEWEST_ADVANCES:
        return steps
    mended, breaks = steps.copy(), np.flatnonzero(spaced | ~in_cells)
    middles = np.array([_middle(steps, glyph) for glyph in glyphs])
    for at, shift in zip(breaks, _shifts(middles, breaks), strict=True):
        if in_cells[at] and shift < _least_space(symbols[at : at + 2]):
            mended[gaps[at], _BLANK] += mended[gaps[at], _SPACE]
            mended[gaps[at], _SPACE] = 0
    return mended


def _glyphs(steps: Pixels) -> list[slice]:
    """The steps at which each is the likeliest symbol."""
    likeliest = steps.argmax(axis=1).tolist()
    runs = ((column, list(run)) for column, run in groupby(range(len(steps)), likeliest.__getitem__))
    return [slice(run[0], run[-1] + 1) for column, run in runs if column not in (_BLANK, _SPACE)]


def _middle(steps: Pixels, glyph: slice) -> float:
    """The steps on either side place it to a fraction of one."""
    near = np.arange(max(0, glyph.start - 1), min(len(steps), glyph.stop + 1))
    return float(np.average(near, weights=steps[near, steps[glyph.start].argmax()]))


def _shifts(middles: Pixels, breaks: Pixels) -> Pixels:
    """Cells by which the glyphs after each break are off the grid of those before it.

    A font whose kana differ in width has no grid, so the two glyphs at the break must agree.
    """
    order = np.arange(len(middles))
    terms = np.column_stack([np.ones(len(order)), order, order[:, None] > breaks])
    _, pitch, *offsets = np.linalg.lstsq(terms, middles, rcond=None)[0]
    return np.maximum(np.abs(offsets), np.diff(middles)[breaks] - pitch) / pitch


def _least_space(pair: list[str]) -> float:
    """Between other glyphs, the head judges a blank better than the grid does."""
    if any(unicodedata.category(symbol).startswith("P") for symbol in pair):
        return SPACE_BY_MARK
    return 0.0 if NARROW_KANA.isdisjoint(pair) else SPACE_BY_KANA
