"""The lines of one video share their names and their habits, so the sure ones can settle the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from overtext.reading import Reading
from overtext.reading.languages import is_letter
from overtext.text import POOR_BELOW

RECURRING = 6.0
"""Times as likely as its spelling says, for a word that another line of the video surely has."""
_WIDE = "[\u3005-\u30ff\u3400-\u9fff]"
_UNSPACED = re.compile(f"(?![ぁ-ん]{{2}}){_WIDE}{{2}}|[\u0e01-\u0e4e\u1780-\u17d2]{{5}}")
"""What stands for a word where no space marks one. Any two hiragana recur by chance."""
_WIDE_MARKS = dict(zip("?!,:;(", "？！，：；（", strict=True))
_MARK = re.compile(f"(?<={_WIDE})[?!,:;？！，：；]|[(（](?={_WIDE})")
_BRACKETS = re.compile("([(（])([^()（）]*)[)）]")
_OWN_BLANK = re.compile(" (?=（)|(?<=）) ")
USUALLY_WIDE = 1.5
"""Sightings that the wide form of a mark is credited with. At a line's end the pixels cannot tell."""


def in_one_hand(readings: Sequence[Reading]) -> list[Reading]:
    """Take the readings of one video or picture, and give them back without their other texts."""
    known = {word for reading in readings if reading.confidence > POOR_BELOW for word in _sure_words(reading)}
    settled = [_with_known_words(reading, known) for reading in readings]
    seen = Counter(mark for reading in settled for mark in _MARK.findall(reading.text or ""))

    def usual(found: re.Match[str]) -> str:
        narrow = unicodedata.normalize("NFKC", found[0])
        return narrow if seen[narrow] > seen[_WIDE_MARKS[narrow]] + USUALLY_WIDE else _WIDE_MARKS[narrow]

    return [replace(each, text=each.text and _paired(_MARK.sub(usual, each.text))) for each in settled]


def _paired(text: str) -> str:
    """A closing bracket is as wide as the one that it closes. The blank half of a wide one is no space."""
    paired = _BRACKETS.sub(lambda found: found[1] + found[2] + (")" if found[1] == "(" else "）"), text)
    return _OWN_BLANK.sub("", paired)


def _words(text: str) -> set[str]:
    spaced = "".join(each if is_letter(each) else " " for each in text).split()
    pieces = {found[0] for at in range(len(text)) if (found := _UNSPACED.match(text, at))}
    return {word for word in spaced if not _UNSPACED.search(word)} | pieces


def _sure_words(reading: Reading) -> set[str]:
    """Those that all of a line's likely texts have."""
    return _words(reading.text or "").intersection(*(_words(text) for text, _ in reading.others))


def _with_known_words(reading: Reading, known: set[str]) -> Reading:
    if not (reading.text and reading.others):
        return reading
    odds = dict([(reading.text, 1.0), *reading.others])
    shared = _sure_words(reading)
    recurs = {text for text in odds if (_words(text) - shared) & known}
    if len(recurs) in (0, len(odds)):
        return replace(reading, others=())
    weighed = {text: odds[text] * (RECURRING if text in recurs else 1) for text in odds}
    best = max(weighed, key=weighed.__getitem__)
    # The chance that one of these texts is right stays as it was.
    among = min(1.0, reading.confidence * sum(odds.values()))
    return replace(reading, text=best, confidence=among * weighed[best] / sum(weighed.values()), others=())
