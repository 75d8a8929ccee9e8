"""From typed text to conditions on a line. Any text is a query: nothing in it is ever FTS5 syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

from overtext.archive.store.vocabulary import Vocabulary
from overtext.archive.store.words import JOINT, is_spelled, split_words, stored_form

SHORTEST_UNFINISHED_WORD = 3
"""Letters from which the last word also finds the longer words that it begins."""
MOST_WORDS_LOOKED_UP = 24
"""More words narrow a look-up no further. The rest of a long query is checked on the lines it finds."""
MOST_PHRASES_LOOKED_UP = 32
"""The spellings of a phrase multiply with each word, so the look-up ends before the word that passes this."""
BETWEEN_WORDS = f"[ {JOINT}]"
WORD_CHARACTER = f"[^ {JOINT}]"

_TERM = re.compile(r'["“”„«»](?P<quoted>[^"“”„«»]*)["“”„«»]\*?|\d{1,3}(?:\s\d{3})+(?!\S)|[^\s"“”„«»]+')


class Condition(NamedTuple):
    """Something that a line must hold."""

    lookup: str
    """An FTS5 expression that finds every such line, and perhaps others."""
    pattern: str
    """A regular expression that finds it in the stored form of a line."""


@dataclass(frozen=True)
class Term:
    """Words that must follow each other: a quoted phrase, or whatever was typed without a space."""

    words: tuple[str, ...]
    """In their stored form, so a compound is one."""
    prefix: bool = False
    quoted: bool = False
    loose: bool = False
    """A particle may be attached to its words."""


def parse(query: str) -> list[Term]:
    return _terms(list(_TERM.finditer(query)))


def alternatives(query: str) -> list[list[Term]]:
    """The queries on each side of an OR. With nothing on one side, OR is a word."""
    sides: list[list[re.Match[str]]] = [[]]
    for match in _TERM.finditer(query):
        if match[0] == "OR":
            sides.append([])
        else:
            sides[-1].append(match)
    parsed = [_terms(side) for side in sides]
    return parsed if all(parsed) and len(parsed) <= MOST_WORDS_LOOKED_UP else [parse(query)]


def plain_tiers(terms: list[Term], vocabulary: Vocabulary) -> Iterator[list[Condition]]:
    """Four ways to match, the best first: as a phrase, in any order, and both with longer words allowed.

    A way that would add nothing has no conditions.
    """
    strict = [phrase([term], vocabulary) for term in terms]
    yield [phrase(terms, vocabulary)] if len(terms) > 1 else []
    yield strict
    loosened = _loosened(terms)
    loose = [phrase([term], vocabulary) for term in loosened]
    yield [phrase(loosened, vocabulary)] if len(terms) > 1 and loose != strict else []
    yield loose if loose != strict else []


def phrase(terms: Sequence[Term], vocabulary: Vocabulary) -> Condition:
    """The terms in a row, each word in any of its spellings."""
    lookups, patterns = [""], []
    looking = True
    for term in terms:
        for place, word in enumerate(term.words, 1):
            prefix = term.prefix and place == len(term.words)
            forms = _forms(word, vocabulary, prefix=prefix, loose=term.loose)
            patterns.append(f"(?:{'|'.join(map(_pattern, forms))}){f'{WORD_CHARACTER}*' * prefix}")
            ways = sorted({_lookup(form) + "*" * prefix for form in forms})
            room = (
                len(lookups) * len(ways) <= MOST_PHRASES_LOOKED_UP and len(patterns) <= MOST_WORDS_LOOKED_UP
            )
            if looking and (room or len(patterns) == 1):
                lookups = [f"{before} + {way}" if before else way for before in lookups for way in ways]
            looking &= room and word.count(JOINT) < MOST_WORDS_LOOKED_UP
    return Condition(" OR ".join(lookups), BETWEEN_WORDS.join(patterns))


def exactly(words: Sequence[str], *, prefix: bool = False) -> Condition:
    """These stored words in a row, in no other spelling."""
    form = " ".join(words)
    return Condition(_lookup(form) + "*" * prefix, _pattern(form) + f"{WORD_CHARACTER}*" * prefix)


def any_of(conditions: Sequence[Condition]) -> Condition:
    return Condition(
        " OR ".join(condition.lookup for condition in conditions),
        "|".join(condition.pattern for condition in conditions),
    )


class Matcher:
    """One tier of a query. A line must meet all the conditions of one of its alternatives."""

    def __init__(self, alternatives: Sequence[Sequence[Condition]]) -> None:
        distinct = [list(dict.fromkeys(conditions)) for conditions in alternatives if conditions]
        self.lookup = " OR ".join(
            f"({' AND '.join(f'({one.lookup})' for one in conditions[:MOST_WORDS_LOOKED_UP])})"
            for conditions in distinct
        )
        self._alternatives = [
            [re.compile(f"(?<!{WORD_CHARACTER})(?:{one.pattern})(?!{WORD_CHARACTER})") for one in conditions]
            for conditions in distinct
        ]

    def accepts(self, stored: str) -> bool:
        return any(all(pattern.search(stored) for pattern in patterns) for patterns in self._alternatives)

    def highlights(self, text: str) -> tuple[tuple[int, int], ...]:
        """The ranges of characters in `text` that match, in order and apart; none unless it is accepted."""
        words = split_words(text)
        stored = stored_form(words)
        met = [patterns for patterns in self._alternatives if all(one.search(stored) for one in patterns)]
        matches = sorted(
            match.span() for patterns in met for one in patterns for match in one.finditer(stored)
        )
        spaced = stored.replace(JOINT, " ")
        ranges: list[tuple[int, int]] = []
        for first, last in matches:
            start, end = words[spaced.count(" ", 0, first)].start, words[spaced.count(" ", 0, last)].end
            if ranges and start <= ranges[-1][1]:
                start, earlier_end = ranges.pop()
                end = max(end, earlier_end)
            ranges.append((start, end))
        return tuple(ranges)


def _terms(matches: Sequence[re.Match[str]]) -> list[Term]:
    terms = []
    for match in matches:
        if words := tuple(stored_form(split_words(match[0])).split()):
            prefix = match[0].endswith("*") and is_spelled(words[-1])
            terms.append(Term(words, prefix, quoted=match["quoted"] is not None))
    return terms


def _forms(word: str, vocabulary: Vocabulary, *, prefix: bool, loose: bool) -> list[str]:
    """A word or a compound as lines may hold it. A space in a form stands for a space or a joint."""
    if not is_spelled(word):
        return [word]
    last_word = vocabulary.beginnings if prefix else vocabulary.spellings
    *parts, last = word.split(JOINT)
    apart = map(" ".join, product(*map(vocabulary.spellings, parts), last_word(last)))
    forms = list(islice(apart, MOST_PHRASES_LOOKED_UP if parts else None))
    if parts:
        forms += last_word(word.replace(JOINT, ""))
    return forms + vocabulary.with_particles(word) if loose else forms


def _lookup(form: str) -> str:
    return " + ".join(f'"{word}"' for word in re.split(BETWEEN_WORDS, form)[:MOST_WORDS_LOOKED_UP])


def _pattern(form: str) -> str:
    return BETWEEN_WORDS.join(map(re.escape, form.split(" ")))


def _loosened(terms: list[Term]) -> list[Term]:
    loosened = [replace(term, loose=not term.quoted) for term in terms]
    if terms and not terms[-1].quoted:
        word = terms[-1].words[-1].rpartition(JOINT)[2]
        if len(word) >= SHORTEST_UNFINISHED_WORD and not word[-1].isdigit() and is_spelled(word):
            loosened[-1] = replace(loosened[-1], prefix=True)
    return loosened
