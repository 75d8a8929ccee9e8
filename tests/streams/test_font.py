"""Learning a font, with a reader whose answers and slips are given."""

import numpy as np
import pytest
from clips import WIDE_FONT, load_font
from PIL import Image, ImageDraw

from overtext.reading import Reading
from overtext.streams.font import Font
from overtext.streams.glyphs import glyphs_of
from overtext.streams.layout import find_rows, letter_height

TAUGHT = [
    "the red tent",
    "he met her there",
    "meet the herd",
    "red meat there",
    "a dream team",
    "tea at the dam",
]


def ink(*rows, size=30, pitch=40):
    image = Image.new("L", (500, 60 + pitch * len(rows)))
    font = load_font(WIDE_FONT, size)
    for place, row in enumerate(rows, 1):
        left = 10
        for character in row.replace("é", "e\u0301").replace(
            "á", "a\u0301"
        ):  # On whole pixels, as discs have them.
            if character == "\u0301":
                ImageDraw.Draw(image).line(
                    (left - 11, pitch * place - 21, left - 7, pitch * place - 25), 255, 2
                )
            else:
                ImageDraw.Draw(image).text((left, pitch * place), character, 255, font, "ls")
                left += round(font.getlength(character)) + 1
    return np.asarray(image)


def glyphs(text):
    return glyphs_of(ink(text))


def taught(*more, confidence=0.98):
    """`more` has each further row with what the reader makes of it."""
    font, rows = Font(), [*zip(TAUGHT, TAUGHT, strict=True), *more]
    return font, font.learn([(glyphs(shown), Reading(read, confidence)) for shown, read in rows])


def test_a_row_of_known_glyphs_needs_no_reading():
    spelling = taught()[0].spell(glyphs("read the meter"))
    assert (spelling.text, spelling.needs) == ("read the meter", frozenset()) and spelling.confidence > 0.9


def test_an_unknown_glyph_needs_a_reading():
    assert taught()[0].spell(glyphs("the zed")).needs


@pytest.mark.parametrize("slip", ["the rcd team", "thered team", "the red te am", "the réd team"])
def test_the_other_rows_mend_a_slip(slip):
    font, samples = taught(("the red team", slip))
    assert font.spell(samples[-1].glyphs, samples[-1]).text == "the red team"


def test_a_mark_is_known_from_other_letters_only_in_thai():
    """The glyphs are Latin here too: the font knows only what it is told they say."""
    rows = ["thé red", "mét her", "dém at"]
    assert taught(*zip(rows, rows, strict=True))[0].spell(glyphs("the dám")).needs
    thai = str.maketrans(dict(zip("therdnmaéá", [*"กขคงจชซด", "คี", "ดี"], strict=True)))
    font = Font()
    font.learn([(glyphs(row), Reading(row.translate(thai), 0.98)) for row in TAUGHT + rows])
    assert font.spell(glyphs("the dám")).text == "the dám".translate(thai)


def test_a_stroke_that_may_be_an_i_or_an_l_is_trusted_only_within_a_word():
    font, _ = taught(*((text, text) for text in ("a metal dam", "the real deal", "melt the meal")))
    assert not font.spell(glyphs("the halter")).needs and font.spell(glyphs("l met her")).needs


def test_one_stroke_for_both_is_told_by_its_word():
    rows = ["a metal dam", "the real deal", "let me melt"]
    font, _ = taught(*zip(rows, rows, strict=True), ("lt dared", "It dared"), ("lt met her", "It met her"))
    spelling = font.spell(glyphs("lt let the meal melt"))
    assert (spelling.text, spelling.needs) == ("It let the meal melt", frozenset())


def test_marks_stay_with_their_own_row_where_rows_are_tight():
    upper, lower = "gypsy çaç", "ẤN Ở ÜẾ"
    both = ink(upper, lower, pitch=38)
    rows = sorted(find_rows(both, letter_height([both])), key=lambda row: row.box.top)
    assert [int((row.levels > 127).sum()) for row in rows] == [(ink(t) > 127).sum() for t in (upper, lower)]
