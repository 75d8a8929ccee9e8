"""Most small Cyrillic letters are capitals at a smaller size, so a row with no tall letter has no sure case.

A head then changes its mind within words. The other lines of the video say which case is meant.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from overtext.reading import Reading
from overtext.text import POOR_BELOW

_CAPITAL, _SMALL = "[Ѐ-ЯҐ]", "[а-џґ]"
_RAGGED = re.compile(f"{_SMALL}{_CAPITAL}|{_CAPITAL}{{2}}{_SMALL}")
_SENTENCE_START = re.compile(r"((?:^|[.?!] )\W*)(\w)")
_UNFINISHED = re.compile(r"[\w,;]$")


def in_one_case(readings: Sequence[Reading]) -> list[Reading]:
    """Take the readings of one video or picture in order of showing."""
    texts = [each.text or "" for each in readings if each.script == "Cyrl" and each.confidence > POOR_BELOW]
    # A logo in capitals may show all the while, so each text counts once.
    capitals = sum(1 if text.isupper() else -1 for text in set(texts))
    settled, before = [], ""
    for reading in readings:
        if reading.script == "Cyrl" and (text := reading.text):
            if capitals and reading.confidence < POOR_BELOW and _RAGGED.search(text):
                text = text.upper() if capitals > 0 else _in_small_letters(text, before)
            reading, before = replace(reading, text=text), text
        settled.append(reading)
    return settled


def _in_small_letters(text: str, before: str) -> str:
    """Words in other letters keep their case, and so do names that were read with one capital."""
    words = re.sub(f"(?:{_CAPITAL}|{_SMALL})+", lambda word: _as_name_or_small(word[0]), text)
    goes_on = bool(_UNFINISHED.search(before))
    return _SENTENCE_START.sub(
        lambda found: found[0] if goes_on and not found.start() else found[1] + found[2].upper(), words
    )


def _as_name_or_small(word: str) -> str:
    return word if len(word) > 1 and word.istitle() else word.lower()
