"""Conditions that forgive a reader's slips: look-alike letters, a wrong character, a lost or stray space."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from overtext.archive.query import MOST_WORDS_LOOKED_UP, Condition, Term, any_of, phrase
from overtext.archive.words import is_spelled, shape_of

LETTERS_FOR_SLIPS = (4, 9)
"""Word lengths from which one and two wrong letters are forgiven. Shorter words would match too much."""
CHARACTERS_FOR_A_SLIP = 3
"""The same for unspaced scripts, in which one wrong, missing or extra character is forgiven."""
LONGEST_WORD = 80
"""Letters. A longer run is no word, and trying every cut in it would take long."""
MOST_SPELLINGS = 24
"""The nearest spellings of a word that are tried."""
LONG_PHRASE = 6
"""Words from which half of a phrase is rare enough to be looked up by itself."""


def fuzzy_tier(connection: sqlite3.Connection, terms: list[Term]) -> list[Condition]:
    vocabulary = Vocabulary(connection)
    conditions = []
    for place, term in enumerate(terms):
        ways = [phrase([term])]
        if len(term.words) <= MOST_WORDS_LOOKED_UP and place < MOST_WORDS_LOOKED_UP:
            ways += _respelled(term, vocabulary)
            ways += _with_a_gap(term)
            pairs = [terms[first : first + 2] for first in (place - 1, place) if 0 <= first < len(terms) - 1]
            ways += [phrase([joined]) for pair in pairs if (joined := _run_together(*pair))]
        condition = any_of(ways)
        if len(term.words) >= LONG_PHRASE and len(ways) > 1:
            condition = condition._replace(lookup=_either_half(term))
        conditions.append(condition)
    return conditions


class Vocabulary:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._shapes = cache(self._read_shapes)

    def spellings(self, word: str) -> list[str]:
        """Other words of the index that `word` could be misread as, the nearest first."""
        shape = shape_of(word)
        slips = 0 if word.isdigit() else sum(len(word) >= letters for letters in LETTERS_FOR_SLIPS)
        near = [
            (distance, other)
            for length in range(len(shape) - slips, len(shape) + slips + 1)
            for other, distance, _ in process.extract(
                shape, self._shapes(length), scorer=OSA.distance, score_cutoff=slips, limit=None
            )
        ]
        found = [
            (distance, -uses, spelling)
            for distance, other in set(near)
            for spelling, uses in self._connection.execute(
                "SELECT word, uses FROM vocabulary WHERE length = ? AND shape = ?", (len(other), other)
            )
            if spelling != word
        ]
        return [spelling for _, _, spelling in sorted(found)[:MOST_SPELLINGS]]

    def holds(self, word: str) -> bool:
        shape = shape_of(word)
        sql = "SELECT 1 FROM vocabulary WHERE length = ? AND shape = ? AND word = ?"
        return self._connection.execute(sql, (len(shape), shape, word)).fetchone() is not None

    def _read_shapes(self, length: int) -> list[str]:
        # One long string crosses into Python ten times faster than its rows would.
        sql = "SELECT group_concat(shape, ' ') FROM vocabulary WHERE length = ?"
        return (self._connection.execute(sql, (length,)).fetchone()[0] or "").split()


def _respelled(term: Term, vocabulary: Vocabulary) -> Iterator[Condition]:
    """The term with one of its words misread, broken in two, or run into the next."""
    for place, word in enumerate(term.words):
        if not is_spelled(word) or len(word) > LONGEST_WORD:
            continue
        before, after = term.words[:place], term.words[place + 1 :]
        readings: list[tuple[str, ...]] = [(spelling,) for spelling in vocabulary.spellings(word)]
        if len(word) >= LETTERS_FOR_SLIPS[0]:
            halves = [(word[:cut], word[cut:]) for cut in range(1, len(word))]
            readings += [pair for pair in halves if all(map(vocabulary.holds, pair))]
        for reading in readings:
            yield phrase([replace(term, words=(*before, *reading, *after))])
        if after and is_spelled(after[0]):
            yield phrase([replace(term, words=(*before, word + after[0], *after[1:]))])


def _with_a_gap(term: Term) -> Iterator[Condition]:
    """The term with one character of an unspaced script wrong, missing or extra."""
    words = term.words
    if len(words) < CHARACTERS_FOR_A_SLIP:
        return
    splits = [(place, place + 1) for place, word in enumerate(words) if not is_spelled(word)]
    splits += [(place, place) for place in range(1, len(words)) if not is_spelled(words[place])]
    for stop, resume in splits:
        sides = [phrase([Term(side)]) for side in (words[:stop], words[resume:]) if side]
        if len(sides) == 1:
            yield sides[0]
        else:
            left, right = sides
            yield Condition(
                f"NEAR({left.lookup} {right.lookup}, 1)", rf"{left.pattern} (?:\S+ )?{right.pattern}"
            )


def _run_together(first: Term, second: Term) -> Term | None:
    if not (is_spelled(first.words[-1]) and is_spelled(second.words[0])):
        return None
    return replace(second, words=(*first.words[:-1], first.words[-1] + second.words[0], *second.words[1:]))


def _either_half(term: Term) -> str:
    """One slip touches two words at most, so it spares what lies before the middle word or after it."""
    middle = len(term.words) // 2
    halves = Term(term.words[:middle]), replace(term, words=term.words[middle + 1 :])
    return any_of([phrase([half]) for half in halves]).lookup
