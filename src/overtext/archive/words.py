"""Text cut into the words that are searched: without case, accents or punctuation.

Stored indexes hold these words, so a change here needs a new schema version that works them out again.
"""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

# Scripts with no spaces between words, and Korean, which attaches its particles: each character is a word.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # kana and Han
    "\u1100-\u11ff\uac00-\ud7af]"  # Hangul
)
# Accents, the optional vowel signs of Hebrew and Arabic, Arabic's stretching stroke, variation selectors.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
_LOOK_ALIKES = str.maketrans("01i58", "ollsb")
_ASCII_WORD = re.compile("[a-z0-9]+")


class Word(NamedTuple):
    """A folded word, and the characters of the text that it came from."""

    folded: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    if text.isascii():
        return [Word(match[0], *match.span()) for match in _ASCII_WORD.finditer(text.lower())]
    words: list[Word] = []
    for place, character in enumerate(text):
        for folded in _fold(character):
            last = words[-1] if words and words[-1].end >= place else None
            if last and _continues(last.folded, folded):
                words[-1] = Word(unicodedata.normalize("NFC", last.folded + folded), last.start, place + 1)
            elif folded.isalnum():
                words.append(Word(folded, place, place + 1))
        if not _fold(character) and words and words[-1].end == place:
            words[-1] = words[-1]._replace(end=place + 1)
    return words


def is_spelled(word: str) -> bool:
    """It is made of letters or digits, and is not one character of an unspaced script."""
    return not _UNSPACED.match(word)


def shape_of(word: str) -> str:
    """One spelling for all that look alike on a screen: "he11o" and "hello", "modern" and "modem"."""
    return word.translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


@cache
def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category.startswith("S"):
        return " "  # "™" would unfold into letters and stick to its word
    bare = _IGNORED.sub(
        "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    )
    if bare.isdecimal():
        return str(int(bare))
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


def _continues(word: str, character: str) -> bool:
    if unicodedata.category(character).startswith("M"):
        return True
    if is_spelled(word):
        return character.isalnum() and is_spelled(character)
    # Hangul typed as separate letters joins into its syllable.
    return len(unicodedata.normalize("NFC", word + character)) == len(word)
