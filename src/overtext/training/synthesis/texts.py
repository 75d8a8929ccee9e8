"""Made-up lines with the words, marks and habits of each language's subtitles, banners and signs."""

import re
import string
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import accumulate
from random import Random

from overtext.reading.alphabets import OWN_SYMBOLS, WIDE, WRITABLE, to_symbols
from overtext.training.synthesis.notation import make_acronym, make_notation, make_number
from overtext.training.synthesis.words import SCRIPT_OF, is_elided, vocabulary

FLATTENING = 0.75
"""Power of a word's frequency. Under 1, so that rare words and their letters are seen too."""
NOTATION_SHARE = 0.2
"""Of the English lines."""
CASED = frozenset({"Latn", "Cyrl", "Grek", "Armn"})
RARE_LETTERS = {
    "Latn": "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįıķĺļľłńņňŋőœŕřśşšţťūůűųŵŷźżžșțəßfjqwxz",
    "Hang": "".join(map(chr, range(0xAC00, 0xD7A4, 3))),
    **{
        script: "".join(filter(str.isalpha, OWN_SYMBOLS[script]))
        for script in ("Cyrl", "Grek", "Arab", "Hebr", "Thai", "Armn", "Geor", WIDE)
    },
}
"""Put into words at random, so that every letter is seen, and spelling is left to the priors."""
EVENED_SHARE, FEWEST_WORDS, MOST_WORDS = 0.6, 4, 100
"""In the other scripts no letter can be put anywhere. This share of their words is chosen for one of its
letters or conjuncts, which at least the fewest words must have, from the commonest of those words."""
LETTER_WEIGHT = 5
"""Against a conjunct, of which there are ten times as many."""
_CONJUNCT = re.compile("(?=(.[\u094d\u09cd\u0a4d\u0acd\u0c4d\u0ccd\u0d4d].[^\\w\\s]?))")
"""Two consonants that a virama joins, with their vowel sign."""
_STOPS = {
    "Arab": [".", ".", "؟", "؟", "!", "...", "،", "۔"],
    **{script: ["।", "।", "।", "?", "!", "...", ",", "."] for script in ("Deva", "Beng", "Guru")},
    "Khmr": ["។", " ។", " ។", " ?", " !", "?", "!", "ៗ", "...", "៖"],
    "Armn": ["։", "։", "։", "։", ".", "...", ",", "՝", "?", "!"],
    "Grek": [".", ".", ".", ";", "!", "...", ","],
    "Thai": ["", "", "", "", "?", "!", "...", " ๆ", "ๆ", "."],
    WIDE: ["。", "。", "。", "？", "？", "！", "…", "……", "?", "!", "，", "、", "...", "～", "！？", "."],
}
_USUAL_STOPS = [".", ".", ".", ".", "?", "?", "!", "!", "...", ",", ",", ":", "?!", "--", ";"]
_PLAIN_JOINTS = "", " ", ", ", "، ", "，", "、", "'"
_BRACKETS = ['""', '""', "“”", "„“", "„”", "«»", "()", "[]", "''", "‘’", "**"]
_WIDE_BRACKETS = ["「」", "「」", "『』", "“”", "“”", "（）", "《》", "【】", "()", '""']
_NATIVE_DIGITS = {
    "ar": "٠١٢٣٤٥٦٧٨٩",
    "fa": "٠١٢٣۴۵۶٧٨٩",
    "ur": "٠١٢٣۴۵۶٧٨٩",
    "hi": "०१२३४५६७८९",
    "bn": "০১২৩৪৫৬৭৮৯",
    "gu": "૦૧૨૩૪૫૬૭૮૯",
    "kn": "೦೧೨೩೪೫೬೭೮೯",
    "km": "០១២៣៤៥៦៧៨៩",
    "th": "๐๑๒๓๔๕๖๗๘๙",
}


def make_line(language: str, length: int, rng: Random, *, misspelt: bool = True) -> str:
    """About `length` characters, in logical order. If `misspelt`, some words get `RARE_LETTERS`."""
    script, text = SCRIPT_OF[language], ""
    if language == "en" and rng.random() < NOTATION_SHARE:
        return " ".join(make_notation(lambda: listed_word("en", rng), rng) for _ in range(1 + length // 14))
    capital = rng.random() < 0.8
    while len(text) < length:
        word = _word(language, misspelt, rng)
        if capital or rng.random() < 0.06:
            word = upper(word[0], language) + word[1:]
        if rng.random() < 0.02:
            word = _enclose(word, script, rng)
        joint = _joint(language, word, rng)
        capital = joint.strip() in (".", "?", "!")
        text += word + joint
    text = re.sub(r"[\s,.?!:;'’/&+|·•–—、。，：・،-]+$", "", text) or text.strip()
    return dress_phrase(text, language, rng)


def make_sentence(language: str, length: int, rng: Random) -> str:
    """As most subtitles are: common words, a comma now and then, and a stop."""
    script, text = SCRIPT_OF[language], ""
    while len(text) < length:
        word = rng.choices(vocabulary(language).words, cum_weights=_odds(language, 1.0))[0]
        joint = _joint(language, word, rng)
        text += ("I" if (word, language) == ("i", "en") else word) + (
            joint if joint in _PLAIN_JOINTS else " "
        )
    text = text.rstrip("".join(_PLAIN_JOINTS))
    text = upper(text[0], language) + text[1:] if rng.random() < 0.8 else text
    text += rng.choice([*_STOPS.get(script, _USUAL_STOPS)[:5], "", ""])
    return unicodedata.normalize("NFC", upper(text, language) if rng.random() < 0.1 else text)


def dress_phrase(text: str, language: str, rng: Random) -> str:
    """Bare words with, by chance, a stop, capitals, and a dash, notes or brackets."""
    script = SCRIPT_OF[language]
    if rng.random() < 0.7:
        text = _finish(text, language, rng)
    if script in CASED and (case := rng.random()) < 0.25:
        text = upper(text, language) if case < 0.21 else string.capwords(text)
    return unicodedata.normalize("NFC", _decorate(text, script, rng))


def is_writable(text: str, script: str) -> bool:
    """Whether the script's head has every symbol, and the line a letter that only this script has."""
    if script != "Latn" and not any(letter.isalpha() and not letter.isascii() for letter in text):
        return False
    return script not in WRITABLE or WRITABLE[script].issuperset(to_symbols(text, script))


def upper(text: str, language: str) -> str:
    return (text.replace("i", "İ") if language in ("tr", "az") else text).upper()


@cache
def _odds(language: str, power: float = FLATTENING) -> list[float]:
    return list(accumulate(frequency**power for frequency in vocabulary(language).frequencies))


def listed_word(language: str, rng: Random) -> str:
    return rng.choices(vocabulary(language).words, cum_weights=_odds(language))[0]


@cache
def _words_by_shape(language: str) -> tuple[list[list[str]], list[float]]:
    """For each letter and each conjunct, the commonest words that have it; and their summed odds."""
    found: dict[str, list[str]] = defaultdict(list)
    for word in vocabulary(language).words:
        for shape in {*word, *_CONJUNCT.findall(word)}:
            found[shape].append(word)
    shapes = [shape for shape in sorted(found) if len(found[shape]) >= FEWEST_WORDS]
    groups = [found[shape][:MOST_WORDS] for shape in shapes]
    weights = (LETTER_WEIGHT if len(shape) == 1 else 1 for shape in shapes)
    return groups, list(
        accumulate(weight * len(words) ** 0.5 for weight, words in zip(weights, groups, strict=True))
    )


def _word_of_any_shape(language: str, rng: Random) -> str:
    """By frequency alone, a rare letter is seen too seldom to be told from a common one that is like it."""
    groups, odds = _words_by_shape(language)
    return rng.choice(rng.choices(groups, cum_weights=odds)[0])


def _word(language: str, misspelt: bool, rng: Random) -> str:
    script, lot = SCRIPT_OF[language], rng.random()
    is_evened = misspelt and script not in RARE_LETTERS and rng.random() < EVENED_SHARE
    word = _word_of_any_shape(language, rng) if is_evened else listed_word(language, rng)
    if lot < 0.025:
        digits = _NATIVE_DIGITS.get(language) if rng.random() < 0.5 else None
        return make_number(rng).translate(str.maketrans(string.digits, digits or string.digits))
    if lot < 0.035:
        return rng.choice([str.upper, str.capitalize, str.lower])(listed_word("en", rng))
    if lot < 0.045:
        return rng.choice([make_acronym(rng), make_notation(lambda: listed_word("en", rng), rng)])
    if lot < 0.05 and script == "Latn":
        return word[: rng.randint(1, 4)] + listed_word(language, rng).capitalize()
    if lot < 0.055 and script != WIDE:
        return word + rng.choice(OWN_SYMBOLS[script][-3:] if script in ("Cyrl", "Hang", "Geor") else "°®©%*")
    if lot < 0.13 and script in RARE_LETTERS and language != "en":
        if not misspelt:
            return word
        at = rng.choice([index for index, letter in enumerate(word) if letter.isalpha()])
        return word[:at] + rng.choice(RARE_LETTERS[script]) + word[at + 1 :]
    if language == "hy" and lot < 0.25 and (vowels := list(re.finditer("ու|[աեէըիոօ]", word))):
        # The marks of a question, a call and stress stand over a word's last vowel.
        return word[: vowels[-1].end()] + rng.choice("՞՞՞՛՛՜") + word[vowels[-1].end() :]
    if language == "de" and lot < 0.7:
        return word.replace("ss", "ß")
    if language == "en" and lot < 0.17:
        return rng.choice(["I", "I", "I'm", "I'll", "I've", "I'd", f"{word}'s", f"{word}'ll"])
    if language == "ar" and word.endswith("ا") and lot < 0.5:
        return word[:-1] + rng.choice(["اً", "ًا"])
    if script == "Arab" and lot < 0.17:
        at = rng.randint(1, len(word))
        return (
            word[:at] + rng.choice("\u0651\u0651\u0651\u064f\u064f\u064e\u0650\u0652\u064d\u064c") + word[at:]
        )
    return word


def _joint(language: str, word: str, rng: Random) -> str:
    """What stands between this word and the next."""
    script, lot = SCRIPT_OF[language], rng.random()
    if script == WIDE:
        return rng.choice("，，、、。：・·？！") if lot < 0.09 else " " * (lot < 0.17)
    if language in ("th", "km"):
        return " " * (lot < 0.2)
    if is_elided(word, language):
        return rng.choice("''’")
    if lot < 0.08:
        return "، " if script == "Arab" else ", "
    if lot < 0.15:
        return rng.choice(
            [". ", ". ", "? ", "! ", "... ", ": ", "-", "-", "-", "'", "'", "’", " - ", " — ", " – "]
        )
    if lot < 0.16:
        return rng.choice(["/", " / ", " & ", " | ", " · ", " • ", "; ", " + ", "—", " = ", " → ", "..."])
    # The Korean list holds stems and endings apart.
    return "" if language == "ko" and lot < 0.55 else " "


def _finish(text: str, language: str, rng: Random) -> str:
    stop = rng.choice(_STOPS.get(SCRIPT_OF[language], _USUAL_STOPS))
    if language == "es" and stop in ("?", "!"):
        return {"?": "¿", "!": "¡"}[stop] + text + stop
    return text + " " * (language == "fr" and stop[0] in "?!:;") + stop


def _enclose(text: str, script: str, rng: Random) -> str:
    return text.join(rng.choice(_WIDE_BRACKETS if script == WIDE else _BRACKETS))


def _decorate(text: str, script: str, rng: Random) -> str:
    lot, note = rng.random(), rng.choice("♪♪♫")
    if lot < 0.05:
        return rng.choice(["- ", "- ", "-", "-", "– ", "— "]) + text
    if lot < 0.075:
        return rng.choice(
            [f"{note} {text} {note}", f"{note} {text}", f"{text} {note}", f"{note}{text}{note}"]
        )
    if lot < 0.1:
        return _enclose(text, script, rng)
    if lot < 0.11:
        speaker = (
            f"{listed_word('en', rng).capitalize()}{rng.choice(['', f' {rng.choice([0, 0, 1, 1, 2])}'])}"
        )
        return (
            rng.choice(["{}: ", "[{}] ", "[{}]: ", "({}) "]).format(rng.choice([speaker, speaker.upper()]))
            + text
        )
    if lot < 0.125:
        return rng.choice(["…" if script == WIDE else "...", "...", "• ", ">> ", "#", "@", "¡", "¿"]) + text
    return text
