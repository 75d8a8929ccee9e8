"""Whether two readings are of one line, and which of several to believe."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from rapidfuzz.distance import Levenshtein

from overtext.results import DOUBTFUL_BELOW
from overtext.text import POOR_BELOW, digits, squeezed
from overtext.tracklets import Tracklet

SLIP, GARBLE = 0.08, 0.35
"""Shares of its characters that a doubtful reading, and a poor one, may have wrong."""
ACCENTS = re.compile("[\u0300-\u036f]")
AMPLE_SECONDS = 4.0
"""A line that shows for longer is read no better."""
SHORT_WORD = 3
"""Characters. One slip makes another word of it."""


class Timed(Protocol):
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


Shown = TypeVar("Shown", bound=Timed)


def say_the_same(one: str | None, other: str | None, confidence: float) -> bool:
    """Equal, or as alike as the lesser `confidence` explains. Two sure readings that differ are two lines."""
    first, second = squeezed(one), squeezed(other)
    if first == second or confidence >= DOUBTFUL_BELOW:
        return first == second
    if confidence >= POOR_BELOW and digits(one) != digits(other):
        return False
    length = max(len(first), len(second))
    allowed = (GARBLE if confidence < POOR_BELOW else SLIP) * length
    return Levenshtein.distance(first, second, processor=_unaccented) <= max(allowed, length > SHORT_WORD)


def _unaccented(text: str) -> str:
    """Accents are the first thing that a doubtful reading loses."""
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def may_be_one(one: Tracklet, other: Tracklet) -> bool:
    """The same for a sign or a logo, which each piece may show only in part, or in a poor light."""
    short, long = sorted((squeezed(each.text).casefold() for each in (one, other)), key=len)
    confidence = min(one.reading.confidence, other.reading.confidence)
    if confidence >= DOUBTFUL_BELOW:
        return bool(short) and short == long
    # Such text is misread more often than its confidence says, though seldom in its digits.
    alike = say_the_same(short, long, 0 if digits(one.text) == digits(other.text) else confidence)
    return bool(short) and (alike or (len(short) > 1 and short in long))


def best_read(pieces: Sequence[Tracklet]) -> Tracklet:
    """Each piece of a line votes for its text, the more if it is sure, lasting and whole."""
    votes: dict[str, float] = defaultdict(float)
    for piece in pieces:
        text, lasting = squeezed(piece.text), math.sqrt(min(piece.duration, AMPLE_SECONDS))
        votes[text] += piece.reading.confidence * lasting * (len(text) + 1) ** 2
    return max(pieces, key=lambda piece: (votes[squeezed(piece.text)], piece.reading.confidence))


def meetings(lines: Iterable[Shown]) -> Iterator[tuple[Shown, Shown]]:
    """Each pair of lines that are on screen together, the earlier first."""
    showing: list[Shown] = []
    for line in sorted(lines, key=lambda line: line.start):
        showing = [other for other in showing if other.end > line.start or other.start == line.start]
        yield from ((other, line) for other in showing)
        showing.append(line)
