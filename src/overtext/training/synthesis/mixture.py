"""How much of each script and language the heads see."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from random import Random

from overtext.media import Pixels
from overtext.reading.alphabets import FIRST_NETWORK, NETWORK_OF, SCENERY, STOCK_SCRIPTS, UNREAD_SCRIPTS, WIDE
from overtext.training.synthesis.captions import draw_caption
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.lines import Drawn, as_filmed, draw_scenery, show, usual_ems
from overtext.training.synthesis.notation import make_code
from overtext.training.synthesis.screens import draw_screen_line
from overtext.training.synthesis.texts import is_writable, listed_word, make_line, make_sentence
from overtext.training.synthesis.typesetting import set_line
from overtext.training.synthesis.words import pick_language

SHARES = {
    **{"Latn": 50, WIDE: 7, "Beng": 7, "Geor": 2, "Armn": 3, SCENERY: 3},
    **{"Arab": 18, "Hang": 9, "Thai": 7, "Deva": 6, "Cyrl": 3.5, "Grek": 1.3, "Hebr": 1.7, "Taml": 2},
    **{"Telu": 8, "Gujr": 4, "Guru": 3, "Knda": 6, "Mlym": 8},
    **dict.fromkeys(UNREAD_SCRIPTS, 0.5),
}
"""A script gets more the harder it is, and the more it is used."""
ONLY_TOLD, LEAST_TOLD = 0.15, 1.2
"""The first network only tells the others' scripts. Each gets this part of its share, or this much."""
LENGTHS = {WIDE: 10, "Hang": 13, "Taml": 18, "Telu": 18, "Knda": 18, "Mlym": 18}
USUAL_LENGTH = 24
"""Characters, at most, before the last word. Longer lines cost more and teach no more."""
WORD_SHARE, SENTENCE_SHARE = 0.14, 0.25
"""Of the lines: single words, and plain sentences of common words."""
CODE_SHARE, SCREEN_SHARE = 0.04, 0.2
"""Of the Latin lines: code over a picture, and any line on a screen."""
SHELVES = {Shelf.TRAINING: 0.92, Shelf.DISPLAY: 0.08}
FILMED_SHARE, CAPTION_SHARE = 0.1, 0.03
"""Of the Latin, Chinese and Japanese lines, and of all."""


def shares_of(network: str) -> dict[str, float]:
    """Of the lines that a network learns from."""
    return {
        script: share
        if NETWORK_OF.get(script, FIRST_NETWORK) == network
        else max(LEAST_TOLD, ONLY_TOLD * share)
        for script, share in SHARES.items()
        if network in (FIRST_NETWORK, NETWORK_OF.get(script))
    }


def lines(backgrounds: list[Pixels], rng: Random, shares: dict[str, float] = SHARES) -> Iterator[Drawn]:
    """Without end."""
    recent: deque[Pixels] = deque(maxlen=20)
    while True:
        [script] = rng.choices(list(shares), list(shares.values()))
        if script == SCENERY:
            yield draw_scenery(backgrounds, rng)
        elif rng.random() < CAPTION_SHARE:
            yield from filter(None, [draw_caption(backgrounds, [Shelf.TRAINING, Shelf.DISPLAY], rng)])
        elif script == "Latn" and rng.random() < SCREEN_SHARE:
            yield from filter(None, [draw_screen_line(rng)])
        else:
            text, shelf = _text_and_shelf(script, rng)
            if line := is_writable(text, script) and set_line(text, script, rng, shelf):
                drawn = show(line, text, script, backgrounds, rng, usual_ems(script), recent)
                yield (
                    as_filmed(drawn, rng)
                    if script in STOCK_SCRIPTS and rng.random() < FILMED_SHARE
                    else drawn
                )
                recent.append(line.coverage)


def _text_and_shelf(script: str, rng: Random) -> tuple[str, Shelf]:
    language, longest = pick_language(script, rng), LENGTHS.get(script, USUAL_LENGTH)
    if script == "Latn" and rng.random() < CODE_SHARE:
        code = make_code(partial(listed_word, "en", rng), longest, rng)
        return code, rng.choice([Shelf.CODE, Shelf.CODE, Shelf.TRAINING])
    length = 1 if rng.random() < WORD_SHARE else rng.randint(longest // 4, longest)
    text = (make_sentence if rng.random() < SENTENCE_SHARE else make_line)(language, length, rng)
    return text, rng.choices(list(SHELVES), list(SHELVES.values()))[0]
