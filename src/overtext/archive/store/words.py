"""Text cut into the words that are searched: without case, accents or punctuation.

Stored indexes hold these words, so a change here needs a new schema version that works them out again.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

JOINT = "-"
"""Stands between the parts of a compound, such as don't, U.S., 10,000 or well-known. FTS5 cuts there."""

# Scripts with no spaces between words, and Korean, which attaches its particles: each character is a word.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # kana and Han
    "\u1100-\u11ff\uac00-\ud7af]"  # Hangul
)
_IGNORED = re.compile(
    "[\u0300-\u036f\ufe00-\ufe0f\u093c"  # accents, variation selectors, Devanagari's nukta
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # the optional signs of Hebrew
    "\u0610-\u061a\u064b-\u065f\u0670\u0640]"  # and of Arabic, with its stretching stroke
)
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict(zip("ךםןףץ", "כמנפצ", strict=True))  # Hebrew's final forms
    | dict(zip("ٱةىیک", "اهييك", strict=True))  # Arabic letters that keyboards and writers swap
    | {"\u0901": "\u0902"}  # Devanagari's two signs for a nasal vowel
)
_UMLAUTS = {"ä": "ä", "ö": "ö", "ø": "ö", "ü": "ü", "å": "å"}
"""These accents are kept, since each letter is typed in two other ways."""
_UMLAUT_IN_TWO = re.compile("[aou]\u0308|a\u030a", re.IGNORECASE)
_BARE = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "å": "a", JOINT: None})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", JOINT: None})
_LOOK_ALIKES = str.maketrans("01i58", "ollsb")
_ASCII_WORD = re.compile("[a-z0-9]+")
_BETWEEN_LETTERS = re.compile("[-‐‑]\n?|[.·&'’‘ʼ`´\"״׳־\u200c]")
_THOUSANDS = re.compile("(?<![0-9]{4})(?:[,.'’ \u00a0\u2009\u202f٬]\\d{3}(?!\\d)|,\\d{2}(?=,\\d))")


class Word(NamedTuple):
    """A folded word, and the characters of the text that it came from."""

    folded: str
    start: int
    end: int
    joined: bool = False
    """It makes a compound with the word before."""


def split_words(text: str) -> list[Word]:
    if text.isascii():
        words = [Word(match[0], *match.span()) for match in _ASCII_WORD.finditer(text.lower())]
    else:
        words = _any_words(_UMLAUT_IN_TWO.sub(_as_one_letter, text))
    for place in range(1, len(words)):
        if _is_compound(text, words[place - 1], words[place]):
            words[place] = words[place]._replace(joined=True)
    return words


def stored_form(words: Iterable[Word]) -> str:
    return "".join((JOINT if word.joined else " ") + word.folded for word in words)[1:]


def typed_forms(stored: str) -> set[str]:
    """How a word or a compound is typed with plain letters and no marks: brucke and bruecke, or dont."""
    return {stored.translate(_BARE), stored.translate(_SPELLED_OUT)}


def is_spelled(word: str) -> bool:
    """It is made of letters or digits, and is not one character of an unspaced script."""
    return not _UNSPACED.match(word)


def shape_of(word: str) -> str:
    """One spelling for all that look alike on a screen: "he11o" and "hello", "modern" and "modem"."""
    return word.translate(_BARE).translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def without_accents(text: str) -> str:
    """Also without case, but with its punctuation."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("ø", "o")
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


def _as_one_letter(match: re.Match[str]) -> str:
    """Padded with an invisible character, so that places in the text stay as they are."""
    return unicodedata.normalize("NFC", match[0]) + "\N{WORD JOINER}"


def _any_words(text: str) -> list[Word]:
    words: list[Word] = []
    for place, character in enumerate(text):
        for folded in _fold(character):
            last = words[-1] if words and words[-1].end >= place else None
            if last and _continues(last.folded, folded):
                words[-1] = Word(_composed(last.folded + folded), last.start, place + 1)
            elif folded.isalnum():
                words.append(Word(folded, place, place + 1))
        if not _fold(character) and words and words[-1].end == place:
            words[-1] = words[-1]._replace(end=place + 1)
    return words


def _composed(word: str) -> str:
    # The marks over a Thai letter look the same in whichever order they are typed.
    return unicodedata.normalize("NFC", word if is_spelled(word) else word[0] + "".join(sorted(word[1:])))


def _is_compound(text: str, before: Word, word: Word) -> bool:
    if before.folded[-1].isdigit() and word.folded[0].isdigit():
        return bool(_THOUSANDS.match(text, before.end))
    marked = _BETWEEN_LETTERS.fullmatch(text, before.end, word.start)
    return bool(marked) and is_spelled(before.folded) and is_spelled(word.folded)


@cache
def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if category.startswith("S") or character in "ʼ\u200c":
        return " "  # "™" would unfold into letters and stick to its word
    if category == "Cf":
        return ""
    if character.lower() in _UMLAUTS:
        return _UMLAUTS[character.lower()]
    bare = without_accents(unicodedata.normalize("NFKD", character))
    if bare.isdecimal():
        return str(int(bare))
    return bare if is_spelled(bare) else _han_variants().get(bare, bare)


@cache
def _han_variants() -> dict[str, str]:
    table = files("overtext.archive.store").joinpath("han", "variants.txt").read_text("utf-8")
    groups = (line for line in table.splitlines() if not line.startswith("#"))
    return {form: group[0] for group in groups for form in group}


def _continues(word: str, character: str) -> bool:
    if unicodedata.category(character).startswith("M"):
        return True
    if is_spelled(word):
        return character.isalnum() and is_spelled(character)
    # Hangul typed as separate letters joins into its syllable.
    return len(unicodedata.normalize("NFC", word + character)) == len(word)
