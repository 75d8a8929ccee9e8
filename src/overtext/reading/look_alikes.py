"""Characters that share a shape, between which only the words around can choose."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from overtext.reading.alphabets import AS_ARABIC_DIGITS

TWINS = {
    "Cyrl": ("ABCEHIJKMOPSTXaceijkopsxy", "АВСЕНІЈКМОРЅТХасеіјкорѕху"),
    "Grek": ("ABEHIKMNOPTXYZov", "ΑΒΕΗΙΚΜΝΟΡΤΧΥΖον"),
}
"""Latin letters, and their doubles in another script."""
ONE_SHAPE = "Il", "i¡", "şș", "ţț", "ŞȘ", "ŢȚ", "へヘ", "べベ", "ぺペ"
PAIRS = *ONE_SHAPE, "O0", "ロ口", "カ力", "ニ二", "ー一", "タ夕"
"""The later ones differ in size or width, so a head's word on them stands."""
ARABIC, PERSIAN = "يك", "یک"
"""Within a word they are one shape, and a line keeps to one pair."""
DOTLESS = "ى"
ENDINGS = {letter: chr(0xE000 + number) for number, letter in enumerate(ARABIC + PERSIAN)}
"""Private names for these at the end of a word. There the pairs differ, and ی has the shape of `DOTLESS`."""
DOUBLE = 0.5
"""A symbol is at least this share as probable as its look-alike. What a head claims beyond is its own guess
at the spelling, which the n-grams know better."""
_ENDING_DOUBLES = {ending: {letter: 1.0} for letter, ending in ENDINGS.items()} | {
    ENDINGS["ی"]: {"ی": 1.0, DOTLESS: DOUBLE},
    DOTLESS: {"ی": DOUBLE},
}
_VOWELS, _JOINING = "\u064b-\u0652", "\u0622-\u064a\u0671-\u06d3"
_LARGE_KANA = str.maketrans("ぁぃぅぇぉっゃゅょァィゥェォッャュョ", "あいうえおつやゆよアイウエオツヤユヨ")
_PLAIN_MARKS = str.maketrans("‘’“”։", "''\"\":")
_OTHER = {pair[side]: pair[1 - side] for pair in PAIRS for side in (0, 1)}
_SHAPE = {
    **{double: latin for twins in TWINS.values() for latin, double in zip(*twins, strict=True)},
    **dict(zip(PERSIAN, ARABIC, strict=True)),
}


@cache
def doubles_of(character: str) -> dict[str, float]:
    """The others that many fonts draw just like it, each with the share of its probability that it lends."""
    if character in _ENDING_DOUBLES:
        return _ENDING_DOUBLES[character]
    shared = _SHAPE.get(character, character)
    others = {shared, *(double for double, latin in _SHAPE.items() if latin == shared)}
    others.update(*(pair for pair in ONE_SHAPE if character in tuple(pair)))
    return dict.fromkeys(sorted(others - {character}), DOUBLE)


def with_endings(symbols: str) -> str:
    """Symbols from left to right, with `ENDINGS` where a word has one of their letters last."""
    last = f"(?<![{_JOINING}{_VOWELS}])([{_VOWELS}]*)([{ARABIC}{PERSIAN}])"
    return re.sub(last, lambda found: found[1] + ENDINGS[found[2]], symbols)


@cache
def plain(character: str) -> str:
    """One name for the forms that pixels barely tell apart, such as ? and ？."""
    return unicodedata.normalize("NFKC", character).translate(_PLAIN_MARKS | AS_ARABIC_DIGITS)


def same(text: str) -> str:
    """Equal for two texts that differ only in such forms."""
    return text if text.isascii() else "".join(map(plain, text))


@cache
def any_size(character: str) -> str:
    """Our head tells small kana from large ones worse than the stock head and the n-grams do."""
    return plain(character).translate(_LARGE_KANA)


@cache
def letter_shape(character: str) -> str:
    """One name for all that share a shape, and for both cases of a letter. Marks and spaces have none."""
    shared = _SHAPE.get(any_size(character), any_size(character))
    return min(shared, _OTHER.get(shared, shared)).lower() if character.isalnum() else ""


def as_persian(text: str) -> str:
    return text.translate(str.maketrans(ARABIC + DOTLESS, PERSIAN + "ی"))


def as_arabic(text: str) -> str:
    ended = re.sub(f"ی(?![{_VOWELS}]*[{_JOINING}])", DOTLESS, text)
    return ended.translate(str.maketrans(PERSIAN, ARABIC))


def swaps(text: str, script: str) -> Iterator[str]:
    """The text with its look-alikes all from one alphabet, or of one case."""
    if script == "Arab":
        yield from (as_persian(text), as_arabic(text), text.translate(str.maketrans(PERSIAN, ARABIC)))
    if script in TWINS:
        yield re.sub(r"\w+", lambda word: _in_one_script(word[0], *TWINS[script]), text)
    if script == "Cyrl" and not text.isupper():
        # Most of its small letters are capitals at a smaller size.
        yield text[0] + text[1:].lower()


def in_other_scripts(text: str, script: str) -> dict[str, str]:
    """By script, the same shapes in its letters, if every letter of the text has a double there."""
    latin = "".join(_SHAPE.get(character, character) for character in text)
    letters = set(filter(str.isalpha, latin))
    if not letters or script not in ("Latn", *TWINS) or not "".join(letters).isascii():
        return {}
    spelt = {
        other: latin.translate(str.maketrans(*pair)) for other, pair in TWINS.items() if letters <= {*pair[0]}
    }
    return {
        other: double
        for other, double in (spelt | {"Latn": latin}).items()
        if (other, double) != (script, text)
    }


def _in_one_script(word: str, latin: str, doubles: str) -> str:
    """That of the letters which have no double."""
    telling = [letter.isascii() for letter in word if letter.isalpha() and letter not in latin + doubles]
    if not telling:
        return word
    return word.translate(str.maketrans(*((doubles, latin) if all(telling) else (latin, doubles))))
