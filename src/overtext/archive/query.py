"""From typed text to conditions on a line. Any text is a query: nothing in it is ever FTS5 syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from overtext.archive.words import is_spelled, split_words

SHORTEST_UNFINISHED_WORD = 3
"""Letters from which the last word also finds the longer words that it begins."""
MOST_WORDS_LOOKED_UP = 24
"""More words narrow a look-up no further. The rest of a long query is checked on the lines it finds."""

_TERM = re.compile(r'["“”„«»](?P<quoted>[^"“”„«»]*)["“”„«»]\*?|[^\s"“”„«»]+')


class Condition(NamedTuple):
    """Something that a line must hold."""

    lookup: str
    """An FTS5 expression that finds every such line, and perhaps others."""
    pattern: str
    """A regular expression that finds it among a line's words, joined by spaces."""


@dataclass(frozen=True)
class Term:
    """Words that must follow each other: a quoted phrase, or whatever was typed without a space."""

    words: tuple[str, ...]
    prefix: bool = False
    quoted: bool = False


def parse(query: str) -> list[Term]:
    terms = []
    for match in _TERM.finditer(query):
        if words := tuple(word.folded for word in split_words(match[0])):
            prefix = match[0].endswith("*") and is_spelled(words[-1])
            terms.append(Term(words, prefix, quoted=match["quoted"] is not None))
    return terms


def plain_tiers(terms: list[Term]) -> Iterator[list[Condition]]:
    """Ways to match, the best first: as one phrase, in any order, then with the last word unfinished."""
    for variant in (terms, _unfinished(terms)):
        if len(variant) > 1:
            yield [phrase(variant)]
        if variant:
            yield [phrase([term]) for term in variant]


def phrase(terms: Sequence[Term]) -> Condition:
    words = [
        (word, term.prefix and place == len(term.words))
        for term in terms
        for place, word in enumerate(term.words, 1)
    ]
    return Condition(
        " + ".join(f'"{word}"' + "*" * prefix for word, prefix in words[:MOST_WORDS_LOOKED_UP]),
        " ".join(re.escape(word) + r"\S*" * prefix for word, prefix in words),
    )


def any_of(conditions: Sequence[Condition]) -> Condition:
    return Condition(
        " OR ".join(condition.lookup for condition in conditions),
        "|".join(condition.pattern for condition in conditions),
    )


class Matcher:
    """All the conditions of one tier."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        distinct = list(dict.fromkeys(conditions))
        self.lookup = " AND ".join(f"({condition.lookup})" for condition in distinct[:MOST_WORDS_LOOKED_UP])
        self._patterns = [re.compile(rf"(?<!\S)(?:{condition.pattern})(?!\S)") for condition in distinct]

    def accepts(self, words: str) -> bool:
        return all(pattern.search(words) for pattern in self._patterns)

    def highlights(self, text: str) -> tuple[tuple[int, int], ...]:
        """The ranges of characters in `text` that match, in order and apart."""
        words = split_words(text)
        joined = " ".join(word.folded for word in words)
        matches = sorted(match.span() for pattern in self._patterns for match in pattern.finditer(joined))
        ranges: list[tuple[int, int]] = []
        for first, last in matches:
            start, end = words[joined.count(" ", 0, first)].start, words[joined.count(" ", 0, last)].end
            if ranges and start <= ranges[-1][1]:
                start, earlier_end = ranges.pop()
                end = max(end, earlier_end)
            ranges.append((start, end))
        return tuple(ranges)


def _unfinished(terms: list[Term]) -> list[Term]:
    if not terms or terms[-1].quoted or terms[-1].prefix:
        return []
    word = terms[-1].words[-1]
    if len(word) < SHORTEST_UNFINISHED_WORD or word[-1].isdigit() or not is_spelled(word):
        return []
    return [*terms[:-1], replace(terms[-1], prefix=True)]
