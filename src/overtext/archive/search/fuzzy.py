"""Conditions that forgive a reader's slips: look-alike letters, a wrong character, a lost or stray space."""

from collections.abc import Iterator

from overtext.archive.search.query import (
    BETWEEN_WORDS,
    MOST_WORDS_LOOKED_UP,
    WORD_CHARACTER,
    Condition,
    Term,
    any_of,
    exactly,
    phrase,
)
from overtext.archive.store.vocabulary import LETTERS_FOR_SLIPS, Vocabulary
from overtext.archive.store.words import JOINT, is_spelled

CHARACTERS_FOR_A_SLIP = 3
"""The length from which one wrong, missing or extra character of an unspaced script is forgiven."""
LONGEST_WORD = 80
"""Letters. A longer run is no word, and trying every cut in it would take long."""
LONG_PHRASE = 6
"""Words from which half of a phrase is rare enough to be looked up by itself."""


def fuzzy_tier(terms: list[Term], vocabulary: Vocabulary) -> list[Condition]:
    conditions = []
    for place, term in enumerate(terms):
        words = _parts(term)
        ways = [plain := phrase([term], vocabulary)]
        if len(words) <= MOST_WORDS_LOOKED_UP and place < MOST_WORDS_LOOKED_UP:
            ways += [exactly(one, prefix=term.prefix) for one in _respelled(words, vocabulary)]
            ways += _with_a_gap(words)
            pairs = [terms[first : first + 2] for first in (place - 1, place) if 0 <= first < len(terms) - 1]
            ways += [joined for pair in pairs if (joined := _run_together(*pair))]
        condition = any_of(ways)
        if len(words) >= LONG_PHRASE and len(ways) > 1:
            # One slip touches two words at most, so it spares what lies before the middle word or after it.
            middle = len(words) // 2
            halves = [exactly(words[:middle]), exactly(words[middle + 1 :], prefix=term.prefix)]
            condition = condition._replace(lookup=any_of([plain, *halves]).lookup)
        conditions.append(condition)
    return conditions


def _parts(term: Term) -> list[str]:
    return [part for word in term.words for part in word.split(JOINT)]


def _respelled(words: list[str], vocabulary: Vocabulary) -> Iterator[list[str]]:
    """The words with one of them misread, broken in two, or run into the next."""
    for place, word in enumerate(words):
        if not is_spelled(word) or len(word) > LONGEST_WORD:
            continue
        before, after = words[:place], words[place + 1 :]
        readings = [[spelling] for spelling in vocabulary.misreadings(word)]
        if len(word) >= LETTERS_FOR_SLIPS[0]:
            halves = [[word[:cut], word[cut:]] for cut in range(1, len(word))]
            readings += [pair for pair in halves if all(map(vocabulary.holds, pair))]
        yield from ([*before, *reading, *after] for reading in readings)
        if after and is_spelled(after[0]):
            yield [*before, word + after[0], *after[1:]]


def _with_a_gap(words: list[str]) -> Iterator[Condition]:
    """The words with one character of an unspaced script wrong, missing or extra."""
    if len(words) < CHARACTERS_FOR_A_SLIP:
        return
    splits = [(place, place + 1) for place, word in enumerate(words) if not is_spelled(word)]
    splits += [(place, place) for place in range(1, len(words)) if not is_spelled(words[place])]
    gap = f"{BETWEEN_WORDS}(?:{WORD_CHARACTER}+{BETWEEN_WORDS})?"
    for stop, resume in splits:
        sides = [exactly(side) for side in (words[:stop], words[resume:]) if side]
        if len(sides) == 1:
            yield sides[0]
        else:
            left, right = sides
            yield Condition(f"NEAR({left.lookup} {right.lookup}, 1)", left.pattern + gap + right.pattern)


def _run_together(first: Term, second: Term) -> Condition | None:
    (*before, left), (right, *after) = _parts(first), _parts(second)
    if not (is_spelled(left) and is_spelled(right)):
        return None
    return exactly([*before, left + right, *after], prefix=second.prefix)
