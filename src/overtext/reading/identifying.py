"""Telling which languages a set of lines is in, and how well each of those explains each line's spelling."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

from overtext.media import Pixels
from overtext.reading.alphabets import HEADS, WIDE, to_symbols
from overtext.reading.languages import JAPANESE, LANGUAGES, language, script_of, written_in
from overtext.reading.ngrams import Ngrams
from overtext.reading.recogniser import MODELS

TRUST = 0.5
"""Of what the n-grams claim. They take each letter for fresh evidence, and know no names."""
EXPECTED, ENGLISH = 1.0, 0.5
"""Nats for each line, in favour of a language that was named, and of the one that turns up everywhere."""
CLEAR_WIN, LEAST_WINS, LEAST_GAIN = 2.0, 0.15, 5.0
"""A script has a further language if that wins this share of its lines by so many nats, and this sum."""
STRAY_WIN, STRAY_WORDS = 14.0, 4
"""Or if it wins one line by so many nats, and that has too many words to be a name."""
BORROWED_LETTER, OTHER_SCRIPT = 0.7, 60.0
"""Nats: for each letter of a line of Latin letters, such as "OK", in a language of another script; and for
any other line that is not in a language's script."""
KANA, KANJI = 8.0, 0.8
"""Nats: against Chinese for each kana, and against Japanese for each character of a line that has none."""
BATCH = 256
"""Lines whose n-grams are looked up at once."""
_COMMONEST = {JAPANESE: "ja", "Beng": "bn"}
"""By script, where that is not the first of its languages."""
_CODES = {"sh": "hr"}
"""For the tables that several languages share."""


def spelling_evidence(texts: Sequence[str], expected: Collection[str] = ()) -> tuple[list[str], Pixels]:
    """The languages that the lines are in; and for each line, the log likelihood of each of them."""
    by_script: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        if script := _script_of_text(text):
            by_script.setdefault(script, []).append(place)
    lettered = [place for places in by_script.values() for place in places]
    columns: dict[str, Pixels] = {}
    for script, places in by_script.items():
        elsewhere = np.zeros(len(texts))
        elsewhere[lettered] = -OTHER_SCRIPT
        for place in by_script.get("Latn", ()):
            elsewhere[place] = -BORROWED_LETTER * sum(map(str.isalpha, texts[place]))
        for code, own in _present([texts[place] for place in places], script, expected).items():
            columns[code] = elsewhere.copy()
            columns[code][places] = own
    return list(columns), np.array(list(columns.values())).reshape(len(columns), len(texts)).T


def can_tell_apart(code: str) -> bool:
    """Whether a language is told from the others of its script."""
    wanted = language(code)
    is_alone = sum(each.script == wanted.script for each in LANGUAGES.values()) == 1
    return is_alone or wanted.script == WIDE or wanted.model in _ngrams().by_language([" "], wanted.script)


def _present(texts: list[str], script: str, expected: Collection[str]) -> dict[str, Pixels]:
    """Languages are added for as long as they explain what the others do not."""
    named = [each for code in expected if (each := LANGUAGES.get(code)) and each.script == script]
    if untold := [each.code for each in named if not can_tell_apart(each.code)]:
        return {untold[0]: np.zeros(len(texts))}
    scores = _scores(texts, script)
    for each in named[::-1]:
        scores[each.code] = scores.pop(_CODES.get(each.model, each.model), np.zeros(len(texts))) + EXPECTED
    if not scores:
        return {_example(script): np.zeros(len(texts))}
    is_sentence = np.array([len(text.split()) >= STRAY_WORDS and not text.istitle() for text in texts])
    # By its clear wins, since the best compromise between two languages may be a third.
    best = np.max(list(scores.values()), axis=0)
    found = [max(scores, key=lambda code: np.maximum(scores[code] - best, -CLEAR_WIN).sum())]
    while True:
        best = np.max([scores[code] for code in found], axis=0)
        gains = {code: own - best for code, own in scores.items() if _earns_a_place(own - best, is_sentence)}
        if not gains:
            return {code: scores[code] - best for code in found}
        found.append(max(gains, key=lambda code: gains[code].clip(0).sum()))


def _earns_a_place(gains: Pixels, is_sentence: Pixels) -> bool:
    wins = gains[gains > CLEAR_WIN]
    is_common = len(wins) >= LEAST_WINS * len(gains) and wins.sum() >= LEAST_GAIN
    return bool(is_common or (gains[is_sentence] > STRAY_WIN).any())


def _scores(texts: list[str], script: str) -> dict[str, Pixels]:
    if script == WIDE:  # Its n-grams see every Chinese character as the same.
        kana, han = (
            np.array([sum(script_of(c) == each for c in text) for text in texts]) for each in (JAPANESE, WIDE)
        )
        return {"zh": -KANA * kana, "ja": -KANJI * han * (kana == 0)}
    if script not in HEADS:
        return {}
    symbols = [to_symbols(text, script) for text in texts]
    batches = [_ngrams().by_language(symbols[at : at + BATCH], script) for at in range(0, len(texts), BATCH)]
    return {
        _CODES.get(model, model): ENGLISH * (model == "en")
        - TRUST * np.concatenate([b[model] for b in batches])
        for model in batches[0]
    }


def _script_of_text(text: str) -> str | None:
    """Chinese and Japanese count as one, since Japanese has lines with no kana."""
    scripts = sorted({script for character in set(text) if (script := script_of(character))})
    own = next((each for each in scripts if len(scripts) == 1 or written_in(text, _example(each))), None)
    return WIDE if own == JAPANESE else own


@cache
def _example(script: str) -> str:
    return _COMMONEST.get(script) or next(code for code, each in LANGUAGES.items() if each.script == script)


@cache
def _ngrams() -> Ngrams:
    return Ngrams(MODELS)
