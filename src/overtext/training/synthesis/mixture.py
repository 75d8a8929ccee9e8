"""How much of each script and language the heads see."""

from collections.abc import Iterator
from random import Random

from overtext.media import Pixels
from overtext.reading.alphabets import SCENERY, UNREAD_SCRIPTS, WIDE, WRITABLE, to_symbols
from overtext.training.synthesis.lines import Drawn, draw_line, draw_scenery
from overtext.training.synthesis.texts import make_line
from overtext.training.synthesis.words import LANGUAGES

SHARES = {
    **{"Latn": 25, "Arab": 14, "Hang": 11, "Thai": 11, "Deva": 8, "Cyrl": 8, WIDE: 6},
    **{"Grek": 4, "Hebr": 4, "Taml": 3, "Telu": 4, SCENERY: 3},
    **dict.fromkeys(UNREAD_SCRIPTS, 0.3),
}
"""A script gets more the harder it is, and the more it is used."""
FAVOURED = {
    "en": 7,
    "vi": 9,
    "tr": 2,
    "cs": 2,
    "pl": 2,
    "es": 2,
    "fr": 2,
    "ru": 8,
    "uk": 4,
    "ar": 5,
    "fa": 3,
    "hi": 5,
}
"""Times as often as the other languages of its script."""
LENGTHS = {WIDE: 10, "Hang": 12, "Taml": 18, "Telu": 18}
USUAL_LENGTH = 22
"""Characters, at most, before the last word. Longer lines cost more and teach no more."""


def lines(backgrounds: list[Pixels], rng: Random) -> Iterator[Drawn]:
    """Without end."""
    while True:
        [script] = rng.choices(list(SHARES), list(SHARES.values()))
        if script == SCENERY:
            yield draw_scenery(backgrounds, rng)
            continue
        language, longest = pick_language(script, rng), LENGTHS.get(script, USUAL_LENGTH)
        text = make_line(language, 1 if rng.random() < 0.12 else rng.randint(longest // 4, longest), rng)
        if drawn := is_writable(text, script) and draw_line(text, language, script, backgrounds, rng):
            yield drawn


def pick_language(script: str, rng: Random) -> str:
    languages = LANGUAGES[script].split()
    return rng.choices(languages, [FAVOURED.get(language, 1) for language in languages])[0]


def is_writable(text: str, script: str) -> bool:
    """Whether the script's head has every symbol, and the line a letter that only this script has."""
    if script != "Latn" and not any(letter.isalpha() and not letter.isascii() for letter in text):
        return False
    return script not in WRITABLE or WRITABLE[script].issuperset(to_symbols(text, script))
