"""A line's style and gaps, and the cells that are parted at them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from overtext import Box
from overtext.assembly.cells import with_cells_apart
from overtext.assembly.monospace import respaced
from overtext.reading import Reading
from overtext.strokes import Ink
from overtext.style import gaps_in, with_style
from overtext.tracklets import Tracklet

FONT = ImageFont.load_default(28)


def drawn(text, top=0, *, ground=128, noise=0, outline=0, bolder=0):
    """As the reader gives it, with one space for any gap."""
    noisy = np.random.default_rng(1).normal(ground, noise, (80, 500)).clip(0, 255).astype(np.uint8)
    picture, mask = Image.fromarray(noisy), Image.new("L", (500, 80))
    ImageDraw.Draw(picture).text((30, 20), text, 0, FONT, stroke_width=outline + bolder)
    for each in picture, mask:
        ImageDraw.Draw(each).text((30, 20), text, 255, FONT, stroke_width=bolder)
    inked, box = np.asarray(mask) > 128, Box(*mask.getbbox())
    ink = with_style(Ink(255, 127), np.asarray(picture), inked, box)
    return Tracklet(
        0, 5, box.shift(0, top), Reading(" ".join(text.split()), 1), ink, gaps=gaps_in(inked, box)
    )


def test_weight_outline_and_ground_are_told_apart():
    looks = {}, {"bolder": 1}, {"outline": 3}, {"noise": 25}
    plain, bold, outlined, filmed = (drawn("Low water", **look).ink for look in looks)
    assert bold.weight > 1.3 * plain.weight and outlined.weight == plain.weight
    assert outlined.rim > 60 > 10 > abs(plain.rim)
    assert plain.plainness > 0.9 > 0.3 > filmed.plainness


ROWS = ["Old mill     4 m deep", "North quay      shut", "The ferry ramp is new", "•    West lock is open"]


def test_rows_of_a_page_are_parted_at_their_wide_gaps_but_not_from_their_bullets():
    cells = with_cells_apart([drawn(text, 40 * n) for n, text in enumerate(ROWS)])
    assert [cell.text for cell in cells] == [
        "Old mill",
        "4 m deep",
        "North quay",
        "shut",
        ROWS[2],
        "• West lock is open",
    ]
    assert cells[1].box.left == pytest.approx(30 + FONT.getlength("Old mill     "), abs=3)


def test_a_bullet_that_was_not_read_is_known_by_its_ink():
    rows = [
        drawn(text, 40 * n) for n, text in enumerate([*ROWS[:3], ".   Mooring is free", "1   is no bullet"])
    ]
    rows[3] = replace(rows[3], reading=Reading("Mooring is free", 1))
    texts = [cell.text for cell in with_cells_apart(rows)]
    assert "• Mooring is free" in texts and sum("•" in text for text in texts) == 1


def test_a_cue_keeps_its_wide_spaces():
    over_film = [drawn(text, 40 * n, noise=25) for n, text in enumerate(ROWS)]
    in_turn = [replace(drawn(text), start=5 * n, end=5 * n + 5) for n, text in enumerate(ROWS)]
    assert with_cells_apart(over_film) == over_film and with_cells_apart(in_turn) == in_turn


def test_code_gets_its_spaces_from_its_empty_columns_unless_that_shifts_its_words():
    def spaced_as(shown, read):
        gaps = [
            ((at - 0.2) / len(shown), (at + 1) / len(shown)) for at, each in enumerate(shown) if each == " "
        ]
        return respaced(read, 12 * len(shown) - 2, gaps, 12)

    assert spaced_as("Date:   Tue (May)", "Date:Tue ( May)") == "Date:   Tue (May)"
    assert spaced_as("Date:   Tue", "Date: Tu") is None
    assert spaced_as("ab cde fg hij", "abc de fgh ij") is None
