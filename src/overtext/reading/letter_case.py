"""Putting a Cyrillic row that was read in a jumble of capitals and small letters into one case.

Most small Cyrillic letters are capitals at a smaller size. If a row has no tall letter, nothing shows its
size, and the reader guesses letter by letter.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from overtext.reading import Reading
from overtext.text import POOR_BELOW

FEWEST_LETTERS, CAPITAL_SHARE = 6, 0.5
"""Of a jumble. With fewer letters or capitals, it may well be a unit, or a sentence with an acronym."""
FIRM_LEAD = 3
"""Lines by which one case must outnumber the other. A logo and a sign settle nothing."""
TALL, TELLING = "бф", "аеё"
"""Small letters: that show a row's size, and whose capitals have another shape."""
_WORD = re.compile("[\u0400-\u04ff]+")


def in_one_case(readings: Sequence[Reading]) -> list[Reading]:
    """Take the readings of one video or picture in order of showing."""
    sure = {each.text or "" for each in readings if each.script == "Cyrl" and each.confidence > POOR_BELOW}
    lead = sum(1 if text.isupper() else -1 for text in sure)
    settled, goes_on = [], False
    for reading in readings:
        if reading.script == "Cyrl" and (text := reading.text):
            if reading.confidence < POOR_BELOW and _is_jumbled(text):
                capitals = _telling_capitals(text) or lead * (abs(lead) >= FIRM_LEAD)
                if capitals > 0:
                    text = _WORD.sub(lambda word: word[0].upper(), text)
                elif capitals < 0:
                    text = _in_small_letters(text, goes_on=goes_on)
                reading = replace(reading, text=text)
            # A logo or a person's name leaves no sentence open.
            goes_on = text[-1] == "," or (text[-1].isalpha() and text.split()[-1].islower())
        settled.append(reading)
    return settled


def _is_jumbled(text: str) -> bool:
    letters = "".join(words := _WORD.findall(text))
    return (
        len(letters) >= FEWEST_LETTERS
        and sum(map(str.isupper, letters)) >= CAPITAL_SHARE * len(letters)
        and not any(letter in TALL for letter in letters)
        and not all(word.isupper() or word.islower() or word.istitle() for word in words)
    )


def _telling_capitals(text: str) -> int:
    """How many more there are of them than of their small letters. Any word may begin with one."""
    inner = "".join(word[word[0].isupper() :] for word in _WORD.findall(text))
    return sum(inner.count(letter.upper()) - inner.count(letter) for letter in TELLING)


def _in_small_letters(text: str, *, goes_on: bool) -> str:
    """A sentence keeps the first letter that it was read with."""

    def recased(word: re.Match[str]) -> str:
        before = text[: word.start()]
        opens = re.search(r"[.?!] \W*$", before) if re.search(r"\w", before) else not goes_on
        return word[0][0] + word[0][1:].lower() if opens else word[0].lower()

    return _WORD.sub(recased, text)
