"""A space in Chinese or Japanese moves the later glyphs along, and the blank beside a narrow one does not."""

from dataclasses import replace

import numpy as np
import pytest
from clips import CJK_FONT
from stills import OUTLINED, bgr, one_line

from overtext import Options
from overtext.reading.alphabets import ALPHABETS, WIDE
from overtext.reading.engines import load_reader
from overtext.reading.pitch import without_false_spaces
from overtext.reading.posteriors import Posteriors

SYMBOLS, CELL = ALPHABETS[WIDE], 8


def mended(seen, shift):
    """What is left of the symbols that a head has `seen`, if each space moves the rest by `shift` steps."""
    columns = []
    for symbol in seen:
        if symbol == " ":
            columns += [0] * shift
            columns[-2] = SYMBOLS.index(" ")
        else:
            columns += [SYMBOLS.index(symbol), *[0] * (CELL - 1)]
    return Posteriors(without_false_spaces(np.eye(len(SYMBOLS))[columns]), SYMBOLS).greedy


@pytest.mark.parametrize(("seen", "shift"), [("これはあり ますか", 0), ("「はい」 とこたえた", 2)])
def test_the_blank_within_a_cell_is_no_space(seen, shift):
    assert mended(seen, shift) == seen.replace(" ", "")


@pytest.mark.parametrize(
    ("seen", "shift"),
    [
        ("ゆっくり あるいて", 2),
        ("「はい」 とこたえた", CELL),
        ("ごめん おそいね", 0),
        ("やっぱり OK ですね", 0),
        ("り ま", 0),
    ],
    ids=["shifted", "shifted after a mark", "after a broad glyph", "beside Latin", "too short to measure"],
)
def test_other_spaces_stay(seen, shift):
    assert mended(seen, shift) == seen


def test_a_drawn_quotation_gains_no_space():
    image, box = one_line(text := "「行こう」と兄が言った。", replace(OUTLINED, font=CJK_FONT, size=28))
    assert load_reader(Options()).read([bgr(image)], box).text == text
