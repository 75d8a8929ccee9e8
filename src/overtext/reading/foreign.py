"""Noticing that a line is in a script which the recogniser does not know.

It then passes over most letters in silence, and gives look-alikes for the rest.
"""

import re
from collections import Counter

import numpy as np

from overtext.reading.languages import Script, is_wide, script_of
from overtext.reading.lattice import Glyph, spelled
from overtext.reading.shapes import Shapes

REACH, WIDE_REACH = 0.55, 0.7
"""Line heights to either side that one character accounts for."""


def unread_share(glyphs: list[Glyph], shapes: Shapes) -> float:
    """How much of the line's ink no character accounts for."""
    read = np.zeros(shapes.width, bool)
    shown = [glyph for glyph in glyphs if not glyph.character.isspace()]
    for glyph in shown:
        broad = is_wide(glyph.character) or glyph.character in "mwMW—_%@"
        reach = shapes.size * (WIDE_REACH if broad else REACH)
        middle = glyph.place * shapes.width
        read[max(0, round(middle - reach)) : round(middle + reach)] = True
    if not any(is_wide(glyph.character) for glyph in shown):
        # A skipped letter between two that were read is within their reach.
        places = np.array([glyph.place * shapes.width for glyph in shown])
        for box in (blob.box for blob in shapes.letters if blob.box.width > 0.35 * shapes.size):
            if not np.any(np.abs(places - box.centre[0]) < box.width / 2 + 0.12 * shapes.size):
                read[box.left : box.right] = False
    # Rules and dashes belong to no script.
    middle = shapes.box.grow(0, -shapes.size // 10)
    written = shapes.columns & (shapes.ink[middle.top : middle.bottom].sum(axis=0) > 0.1 * shapes.size)
    return float((written & ~read).sum() / max(1, written.sum()))


def is_beside_scenery(glyphs: list[Glyph], shapes: Shapes) -> bool:
    """Whether a whole word was read, and what is left is a logo's icon or no writing at all."""
    if sum(glyph.character.isalpha() for glyph in glyphs) < 3:
        return False
    span = (glyphs[-1].place - glyphs[0].place) * shapes.width
    is_icon = shapes.box.width - span < 2.4 * shapes.size
    return span <= 1.1 * len(glyphs) * shapes.size and (is_icon or not shapes.look_like_writing)


def is_imitation(glyphs: list[Glyph], shapes: Shapes, unread: float) -> bool:
    """Whether the shipped recogniser's text stands for Cyrillic, Greek or Vietnamese, which it half knows."""
    text = spelled(glyphs)
    letters = Counter(map(script_of, text))
    if letters[Script.GREEK] >= 3 and (unread > 0 or letters[Script.LATIN]) and re.search("[α-ω]{2}", text):
        return letters[Script.GREEK] > letters[Script.LATIN] / 2
    if re.search("[ươƯƠồẠ]", text) or (
        unread > 0.03 and re.search("đ|ô(?:ng|i)\\b", text) and not re.search("[čćšž]", text)
    ):
        return True
    return shapes.look_like_writing and _has_small_capitals(glyphs, shapes)


def _has_small_capitals(glyphs: list[Glyph], shapes: Shapes) -> bool:
    """Cyrillic в, к, м, н and т are read as capitals, though they are no taller than an e."""
    text = spelled(glyphs)
    if re.search("[dfgijlqsvwzDFGJLQSVZ]", text) or not text.isascii():
        return False
    # A capital that opens a word is usual, unless the rest of the reading is shaky too.
    shaky = min(glyph.chance for glyph in glyphs) < 0.5
    capitals = re.finditer("(?<=[a-z])[BHKMT]" + "|[BHKMT](?=[a-z])" * shaky, text)
    boxes = (shapes.under(glyphs[capital.start()].place) for capital in capitals)
    tallest = shapes.baseline - min(blob.box.top for blob in shapes.letters)
    return any(box and shapes.baseline - box.top < 0.82 * tallest for box in boxes)
