"""The words that lines are made of, with how often each is used. docs/training.md credits them."""

import math
import re
import subprocess
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from overtext.errors import MissingError
from overtext.reading.alphabets import WRITABLE, to_symbols
from overtext.reading.languages import is_letter
from overtext.reading.languages import language as known_language

MOST_WORDS = 60_000
CATALOGUES = "gtk30", "gtk30-properties", "glib20", "iso_3166-1"
"""Debian's translations, which stand in where no list of frequencies exists."""
TESSERACT_LISTS = "te", "gu", "pa", "kn", "ml", "ka", "hy"
"""The languages that have no list of frequencies, but one of words from the web in Tesseract's data."""
TESSERACT_DATA = Path("/usr/share/tesseract-ocr/5/tessdata")
PIECES = "FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model"
"""The probabilities of pieces of words in a hundred languages, from which those of whole words follow."""
PIECE_POWER = 0.6
"""The pieces of a word go together far more often than the product of their probabilities says."""
_CHILLUS = dict(zip((f"{letter}\u0d4d\u200d" for letter in "ണനരലള"), "ൺൻർൽൾ", strict=True))
"""Malayalam's final consonants, as they were once encoded and as they are now."""
LOCALES = Path("/usr/share/locale")

LANGUAGES = {
    "Latn": "en fr de es pt it pl cs tr vi ro hu sk sh sl lt lv is da nb sv fi nl ca id et az mt sq",
    "Cyrl": "ru uk bg mk sr be kk mn tg",
    "Grek": "el",
    "Hang": "ko",
    "Arab": "ar fa ur",
    "Hebr": "he",
    "Thai": "th",
    "Deva": "hi mr ne",
    "Taml": "ta",
    "Telu": "te",
    "Hani": "zh ja",
    **{"Beng": "bn", "Gujr": "gu", "Guru": "pa", "Knda": "kn", "Mlym": "ml", "Orya": "or", "Sinh": "si"},
    **{"Tibt": "dz", "Khmr": "km", "Laoo": "lo", "Mymr": "my", "Geor": "ka", "Armn": "hy", "Ethi": "am"},
}
SCRIPT_OF = {language: script for script, languages in LANGUAGES.items() for language in languages.split()}
FAVOURED = {"en": 20, "vi": 10, "ru": 8, "uk": 4, "ar": 5, "fa": 3, "ur": 2, "hi": 5} | dict.fromkeys(
    ("tr", "cs", "pl", "es", "fr", "de"), 2
)
"""Times as often as the other languages of its script."""


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    frequencies: list[float]


@cache
def vocabulary(language: str) -> Vocabulary:
    script = SCRIPT_OF[language]
    counted = sorted(_frequencies(language).items(), key=lambda pair: -pair[1])[:MOST_WORDS]
    kept = [(_as_written(word), count) for word, count in counted if _is_word(word, script)]
    return Vocabulary([word for word, _ in kept], [count for _, count in kept])


@cache
def phrases(language: str) -> list[str]:
    """What the catalogues say in a language: real phrases, with no tie to the lists of frequencies."""
    import polib

    found: set[str] = set()
    for name in CATALOGUES:
        path = (
            LOCALES
            / {"sh": "hr", "zh": "zh_CN", "en": "de"}.get(language, language)
            / f"LC_MESSAGES/{name}.mo"
        )
        if path.exists():
            found.update(
                entry.msgid if language == "en" else entry.msgstr for entry in polib.mofile(str(path))
            )
    tidied = (" ".join(re.sub(r"\(_.\)|_", "", text).split()) for text in found if text)
    return sorted(_as_typed(text) for text in tidied if not re.search("[%\n<]", text))


def pick_language(script: str, rng: Random) -> str:
    languages = LANGUAGES[script].split()
    return rng.choices(languages, [FAVOURED.get(language, 1) for language in languages])[0]


def is_elided(word: str, language: str) -> bool:
    """Whether an apostrophe joins it to the next word. The lists hold the two apart."""
    return language in ("fr", "it", "ca") and word.lower() in ("l", "d", "c", "j", "n", "s", "qu", "m", "t")


def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    if language == "th":
        listed = Path(str(distribution("pythainlp").locate_file("pythainlp/corpus/tnc_freq.txt")))
        rows = (row.split("\t") for row in listed.read_text("utf-8").splitlines())
        return {word: float(count) for word, count in rows}
    if language in wordfreq.available_languages():
        return wordfreq.get_frequency_dict(language, "small")
    if language in TESSERACT_LISTS:
        return _estimated(_listed_by_tesseract(known_language(language).tesseract))
    if not phrases(language):
        raise MissingError(
            f"no translations into {language} are installed: tools/training-packages lists them"
        )
    return dict(
        Counter(word.strip(".,:;!?()“”«»'\"").lower() for text in phrases(language) for word in text.split())
    )


def _listed_by_tesseract(name: str) -> list[str]:
    with TemporaryDirectory() as folder:
        for command in (
            ["combine_tessdata", "-u", str(TESSERACT_DATA / f"{name}.traineddata"), "part."],
            ["dawg2wordlist", "part.lstm-unicharset", "part.lstm-word-dawg", "words"],
        ):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        listed = Path(folder, "words").read_text("utf-8")
    words = _as_typed(re.sub("\u200c", "", listed)).lower().split()
    return sorted({word for word in words if all(map(is_letter, word))})


def _as_typed(text: str) -> str:
    """In today's encoding, and without the marks that leave no ink."""
    text = re.sub("|".join(_CHILLUS), lambda old: _CHILLUS[old[0]], text)
    return unicodedata.normalize("NFC", re.sub("[\u200b\u200d]", "", text))


def _estimated(words: list[str]) -> dict[str, float]:
    from huggingface_hub import hf_hub_download
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(hf_hub_download(*PIECES))
    return {
        word: math.exp(PIECE_POWER * sum(map(model.get_score, pieces)))
        for word, pieces in zip(words, model.encode(words), strict=True)
        if model.unk_id() not in pieces
    }


def _is_word(word: str, script: str) -> bool:
    if not word or not word[0].isalpha() or any(map(str.isdigit, word)) or word.endswith("\u200c"):
        return False
    if script != "Latn" and re.search("[a-z]", word):
        return False
    return script not in WRITABLE or WRITABLE[script].issuperset(to_symbols(word, script))


def _as_written(word: str) -> str:
    """The lists fold case, and with it the final sigma."""
    return re.sub("σ$", "ς", word)
