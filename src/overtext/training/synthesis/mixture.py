"""How much of each script and language the heads see."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from random import Random

from overtext.media import Pixels
from overtext.reading.alphabets import SCENERY, SECOND_NETWORK, STOCK_SCRIPTS, UNREAD_SCRIPTS, WIDE
from overtext.training.synthesis.captions import draw_caption
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.lines import Drawn, as_filmed, draw_scenery, show, usual_ems
from overtext.training.synthesis.notation import make_code
from overtext.training.synthesis.texts import is_writable, listed_word, make_line, make_sentence
from overtext.training.synthesis.typesetting import set_line
from overtext.training.synthesis.words import pick_language

SHARES = {
    **{"Latn": 27, "Arab": 12, "Hang": 9, "Thai": 8, "Deva": 6, "Cyrl": 4, WIDE: 4, "Grek": 1.5, "Hebr": 2},
    **{"Taml": 2, "Telu": 8, "Beng": 12, "Geor": 3.5, "Armn": 4.5, SCENERY: 2},
    **dict.fromkeys(UNREAD_SCRIPTS, 0.4),
}
"""A script gets more the harder it is, and the more it is used."""
FIRST_SHARES = {script: share / (3 if script in SECOND_NETWORK else 1) for script, share in SHARES.items()}
SECOND_SHARES = {script: share for script, share in SHARES.items() if script in SECOND_NETWORK}
"""Of the lines of each network. The first must still tell the second's scripts."""
LENGTHS = {WIDE: 10, "Hang": 13, "Taml": 18, "Telu": 18}
USUAL_LENGTH = 24
"""Characters, at most, before the last word. Longer lines cost more and teach no more."""
WORD_SHARE, SENTENCE_SHARE = 0.14, 0.25
"""Of the lines: single words, and plain sentences of common words."""
CODE_SHARE = 0.1
"""Of the Latin lines."""
SHELVES = {Shelf.TRAINING: 0.92, Shelf.DISPLAY: 0.08}
FILMED_SHARE, CAPTION_SHARE = 0.1, 0.03
"""Of the Latin, Chinese and Japanese lines, and of all."""


def lines(backgrounds: list[Pixels], rng: Random, shares: dict[str, float] = SHARES) -> Iterator[Drawn]:
    """Without end."""
    recent: deque[Pixels] = deque(maxlen=20)
    while True:
        [script] = rng.choices(list(shares), list(shares.values()))
        if script == SCENERY:
            yield draw_scenery(backgrounds, rng)
        elif rng.random() < CAPTION_SHARE:
            yield from filter(None, [draw_caption(backgrounds, [Shelf.TRAINING, Shelf.DISPLAY], rng)])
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
