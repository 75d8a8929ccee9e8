"""Sharing the text of a row out among its glyphs."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from overtext.streams.glyphs import Glyph

MOST_SYMBOLS = 6
"""In one glyph, such as several letters that touch."""
ONE_LETTER, OTHER_TEXT, TWO_GLYPHS = 2e-2, 1e-3, 1e-4
"""Votes that a text has beforehand: a letter with its marks; any other; and a letter in two glyphs, as ы."""
KNOWN_FROM, DISSENT = 1.5, 0.01
"""The votes from which a glyph counts as known, and the share of those above that other texts then keep."""
WIDTH_SPREAD, WORST_FIT = 0.3, 8.0
"""Of the usual letter's width, by which a glyph may miss that of its text; and the most nats for a miss."""
BEAM = 24.0
"""Nats behind the best alignment, from which another is given up."""
AM, AM_AS_DRAWN = re.compile("([\u0e48-\u0e4b]?)\u0e33"), re.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32")
"""Thai's sara am is one character, drawn as a ring over the letter before it and a vowel of its own."""


class Piece(NamedTuple):
    """One glyph or two, from `first` up to `stop`, and what they were read as."""

    first: int
    stop: int
    text: str
    spaced: bool = False
    """A space was read before it."""


def one_to_one(glyphs: Sequence[Glyph], text: str) -> list[Piece]:
    """A letter for each glyph, if there are as many of both. Otherwise nothing."""
    symbols, spaces = _symbols(text)
    starts = [at for at, symbol in enumerate(symbols) if not (at and _is_mark(symbol))]
    spans = enumerate(pairwise([*starts, len(symbols)])) if len(starts) == len(glyphs) else ()
    return [Piece(place, place + 1, symbols[at:end], at in spaces) for place, (at, end) in spans]


def letter_widths(rows: Iterable[tuple[Sequence[Glyph], Sequence[Piece]]]) -> dict[str, float]:
    """Pixels, for each letter that has been seen alone."""
    seen = defaultdict(list)
    for glyphs, pieces in rows:
        for piece in pieces:
            if is_one_letter(piece.text):
                seen[piece.text[0]].append(_width(glyphs, piece))
    return {letter: median(widths) for letter, widths in seen.items()}


def align(
    glyphs: Sequence[Glyph],
    text: str,
    votes_for: Callable[[Piece], dict[str, float]],
    widths: Mapping[str, float],
) -> list[Piece]:
    """The likeliest way, by what other rows say of each glyph and by its width. Empty if there is none."""
    symbols, spaces = _symbols(text)
    usual = median(list(widths.values()) or [glyph.right - glyph.left for glyph in glyphs] or [1])
    reach = [0, *accumulate(0 if _is_mark(symbol) else widths.get(symbol, usual) for symbol in symbols)]
    best: list[dict[int, tuple[float, list[Piece]]]] = [{0: (0.0, [])}, *({} for _ in glyphs)]
    for first in range(len(glyphs)):
        limit = min((cost for cost, _ in best[first].values()), default=0) + BEAM
        ways = [(at, way) for at, way in best[first].items() if way[0] <= limit]
        for stop in range(first + 1, min(first + 2, len(glyphs)) + 1):
            votes, width = votes_for(Piece(first, stop, "")), _width(glyphs, Piece(first, stop, ""))
            total = sum(votes.values()) + 1
            # What is left over belongs to a rare glyph, such as two that touch, not to a known one.
            open_to = DISSENT if max(votes.values(), default=0) > KNOWN_FROM else 1
            for at, (cost, pieces) in ways:
                for end in range(at + 1, min(at + MOST_SYMBOLS, len(symbols)) + 1):
                    said = symbols[at:end]
                    if odds := votes.get(said, 0) + open_to * _prior(said, stop - first):
                        miss = (width - reach[end] + reach[at]) / (WIDTH_SPREAD * usual)
                        whole = cost - math.log(odds / total) + min(WORST_FIT, miss**2 / 2)
                        if whole < best[stop].get(end, (math.inf,))[0]:
                            best[stop][end] = whole, [*pieces, Piece(first, stop, said, at in spaces)]
                    if end in spaces:
                        break
    return best[-1].get(len(symbols), (0.0, []))[1]


def _prior(text: str, glyphs: int) -> float:
    if glyphs > 1:
        return TWO_GLYPHS * is_one_letter(text)
    return ONE_LETTER if is_one_letter(text) else OTHER_TEXT / 2 ** len(text)


def _width(glyphs: Sequence[Glyph], piece: Piece) -> int:
    return glyphs[piece.stop - 1].right - glyphs[piece.first].left


def _is_mark(symbol: str) -> bool:
    return unicodedata.category(symbol) == "Mn"


def is_one_letter(text: str) -> bool:
    return not _is_mark(text[0]) and all(map(_is_mark, text[1:]))


def _symbols(text: str) -> tuple[str, set[int]]:
    """Letters and marks in the order of their glyphs, and the places before which there is a space."""
    words = AM.sub("\u0e4d\\1\u0e32", unicodedata.normalize("NFD", text.replace("…", "..."))).split()
    return "".join(words), set(accumulate(map(len, words[:-1])))


def written(symbols: str) -> str:
    return unicodedata.normalize("NFC", AM_AS_DRAWN.sub("\\1\u0e33", symbols))
