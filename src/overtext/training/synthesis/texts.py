"""Made-up lines with the words, marks and habits of each language's subtitles, banners and signs."""

import re
import string
import unicodedata
from functools import cache
from itertools import accumulate
from random import Random

from overtext.reading.alphabets import OWN_SYMBOLS, WIDE
from overtext.training.synthesis.words import SCRIPT_OF, is_elided, vocabulary

FLATTENING = 0.75
"""Power of a word's frequency. Under 1, so that rare words and their letters are seen too."""
UNSPACED = frozenset({"zh", "ja", "th"})
CASED = frozenset({"Latn", "Cyrl", "Grek", "Armn"})
RARE_LETTERS = {
    "Latn": "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįıķĺļľłńņňŋőœŕřśşšţťūůűųŵŷźżžșțəßfjqwxz",
    "Hang": "".join(map(chr, range(0xAC00, 0xD7A4, 3))),
    **{
        script: "".join(filter(str.isalpha, OWN_SYMBOLS[script]))
        for script in ("Cyrl", "Grek", "Arab", "Hebr", "Thai", WIDE)
    },
}
"""Put into words at random, so that every letter is seen, and spelling is left to the priors."""
_STOPS = {
    "Arab": [".", ".", "؟", "؟", "!", "...", "،", "۔"],
    "Deva": ["।", "।", "।", "?", "!", "...", ",", "."],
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
    "th": "๐๑๒๓๔๕๖๗๘๙",
}


def make_line(language: str, length: int, rng: Random, *, misspelt: bool = True) -> str:
    """About `length` characters, in logical order. If `misspelt`, some words get `RARE_LETTERS`."""
    script, text = SCRIPT_OF[language], ""
    if language == "en" and rng.random() < 0.12:
        return " ".join(_token(rng) for _ in range(1 + length // 12))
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


def upper(text: str, language: str) -> str:
    return (text.replace("i", "İ") if language in ("tr", "az") else text).upper()


@cache
def _odds(language: str, power: float = FLATTENING) -> list[float]:
    return list(accumulate(frequency**power for frequency in vocabulary(language).frequencies))


def _listed(language: str, rng: Random) -> str:
    return rng.choices(vocabulary(language).words, cum_weights=_odds(language))[0]


def _word(language: str, misspelt: bool, rng: Random) -> str:
    script, word, lot = SCRIPT_OF[language], _listed(language, rng), rng.random()
    if lot < 0.025:
        digits = _NATIVE_DIGITS.get(language) if rng.random() < 0.5 else None
        return _number(rng).translate(str.maketrans(string.digits, digits or string.digits))
    if lot < 0.04:
        return rng.choice([str.upper, str.capitalize, str.lower])(_listed("en", rng))
    if lot < 0.05 and script == "Latn":
        return word[: rng.randint(1, 4)] + _listed(language, rng).capitalize()
    if lot < 0.055 and script != WIDE:
        return word + rng.choice(OWN_SYMBOLS[script][-3:] if script in ("Cyrl", "Hang") else "°®©%*")
    if lot < 0.13 and script in RARE_LETTERS and language != "en":
        if not misspelt:
            return word
        at = rng.choice([index for index, letter in enumerate(word) if letter.isalpha()])
        return word[:at] + rng.choice(RARE_LETTERS[script]) + word[at + 1 :]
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
    if language == "th":
        return " " * (lot < 0.15)
    if is_elided(word, language):
        return rng.choice("''’")
    if lot < 0.08:
        return "، " if script == "Arab" else ", "
    if lot < 0.15:
        return rng.choice(
            [". ", ". ", "? ", "! ", "... ", ": ", "-", "-", "-", "'", "'", "’", " - ", " — ", " – "]
        )
    if lot < 0.16:
        return rng.choice(["/", " / ", " & ", " | ", " · ", " • ", "; ", " + ", "—"])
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
    if lot < 0.115:
        return rng.choice(["…" if script == WIDE else "...", "...", "• ", ">> ", "#", "@", "¡", "¿"]) + text
    return text


def _number(rng: Random) -> str:
    whole, part = rng.randrange(10 ** rng.randint(1, 3)), rng.randrange(60)
    forms = (
        "{0} {0} {0} {0}% {2}:{1:02} {0}.{1} {0},{1:03} 20{1:02} 19{1:02} ${0} {0}€ £{0} {0}-{2} {2}/{1} {0}°"
    )
    return rng.choice(forms.split()).format(whole, part, whole % 24)


def _token(rng: Random) -> str:
    """What is no word: a clock, an address, an acronym or a scrap of code."""
    first, second = _listed("en", rng), _listed("en", rng)
    letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 4)))
    return rng.choice(
        [
            *(
                _number(rng),
                _number(rng),
                letters,
                letters + str(rng.randrange(100)),
                ".".join(letters) + ".",
            ),
            ":".join(f"{rng.randrange(60):02}" for _ in range(rng.randint(2, 3))),
            *(
                f"www.{first}.com",
                f"@{first}_{second}",
                f"{first}.{second}()",
                f"{rng.randrange(99)}×{rng.randrange(9)}",
            ),
            rng.choice(["", first]) + rng.choice(string.punctuation) + rng.choice([second, _number(rng)]),
            "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(1, 6))),
        ]
    )


def make_code(rng: Random) -> str:
    """A line of a program or a terminal."""
    forms = [
        *("{a} = {b}({c}, {n})", "def {a}_{b}(self, {c}):", "if {a} <= {n}:", "return {a}[{n}] + {b}", "}}"),
        *(
            "for {a} in {b}.{c}():",
            "$ {a} --{b} ./{c}",
            '{a}("{b} {c}");',
            "# {a} {b} {c}",
            "{a}: {{{b}: {n}}},",
        ),
        *("self.__{a}__ != {n}", "<{a} {b}='{n}'>", "{n}  {a}/{b}.py", "{a} -> {b} && {c}", "{a} *= {n};"),
    ]
    return rng.choice(forms).format(**{name: _listed("en", rng) for name in "abc"}, n=rng.randrange(200))
