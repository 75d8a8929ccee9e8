"""Where a line ends: past the marks on a flat ground, and short of older text behind it."""

import numpy as np
import pytest
from arrays import frame, look
from clips import Style, Text, load_font
from PIL import Image, ImageDraw

from overtext.geometry import Box
from overtext.results import Line
from overtext.tracking.backdrop import own_span
from overtext.tracking.change import likeness
from overtext.tracking.portrait import Portrait
from overtext.tracking.printed import printed_ink
from overtext.tracking.views import Views

FONT = load_font(None, 24)
GROUND, WHITE, DIM_RED = (40, 128, 128), (235, 128, 128), (70, 120, 200)


def drawn(*pieces):
    """In luma and chroma. Each piece is a text, its left end, its baseline and its colour."""
    page, boxes = Image.new("RGB", (400, 60), GROUND), []
    for text, x, y, colour in pieces:
        (pen := ImageDraw.Draw(page)).text((x, y), text, colour, FONT, "ls")
        boxes.append(Box(*map(round, pen.textbbox((x, y), text, FONT, "ls"))))
    return np.array(page), boxes


def test_a_bracket_that_stands_apart_and_a_stop_in_another_colour_are_taken_in():
    colours, (first, line, last) = drawn(
        ("}", 78, 38, WHITE), ("finally", 100, 38, WHITE), (".", 172, 38, DIM_RED)
    )
    found = printed_ink(colours, line)
    assert first.left <= found.box.left < first.right and last.left < found.box.right <= last.right


def test_the_next_cell_and_the_rule_of_a_table_are_not():
    colours, (line, _) = drawn(("finally", 270, 38, WHITE), ("more words", 352, 38, WHITE))
    colours[:, 260] = WHITE
    found = printed_ink(colours, line)
    assert line.encloses(found.box) and not found.glyphs[:, 260].any()


def test_a_box_that_runs_on_over_bare_ground_is_drawn_in():
    colours, [line] = drawn(("finally", 100, 38, WHITE))
    assert printed_ink(colours, line.grow(30, 0)).box.iou(line) > 0.9


def test_a_picture_is_no_flat_ground():
    colours, [line] = drawn(("finally", 100, 38, WHITE))
    colours[..., 0] = np.maximum(colours[..., 0], np.linspace(20, 160, 400))
    assert printed_ink(colours, line) is None


def span_before(older):
    before, _ = drawn(older)
    colours, (old, cue) = drawn(older, ("a new cue stands", 30, 42, WHITE))
    inked = colours[..., 0] > 100
    return own_span(inked, colours, before[..., 0], Box(cue.left, 12, old.right, 44)), cue, old


def test_older_text_on_another_baseline_is_left_out():
    span, cue, old = span_before(("SIGNPOST", 230, 32, (160, 128, 128)))
    assert cue.right - 3 <= span.right < old.left


@pytest.mark.parametrize("word", ["here today", "FIFTY", "gypsy"])
def test_a_word_that_the_last_cue_had_too_stays(word):
    span, _, old = span_before((word, 230, 42, WHITE))
    assert span.right == old.right


def test_a_line_is_lifted_off_a_ground_that_rested_as_it_came_and_drifted_later():
    text = Text("Harbour lights", 0.2, 2, Style(outline=0))
    before, first, later = (look([text], time, pan=pan) for time, pan in ((0.16, 0), (0.2, 0), (1, 40)))
    views, found = Views(), first.canvas.from_frame(Line(text.boxes()[0], 1))
    views.add_onset(found, before, first)
    views.add(found, later)
    portrait = Portrait(views.all, first.canvas.network, onset=views.onset)
    black = frame([text], 1, behind=lambda image, _: image.paste((0, 0, 0), (0, 0, *image.size)))
    assert likeness(portrait.without_ground(), black.planes.within(portrait.area).luma) > 0.95


def test_marks_far_past_the_end_of_small_print_are_taken_in():
    def editor(image, time):
        image.paste((30, 30, 30), (0, 0, *image.size))

    code = [
        Text(text, 0, 1, Style(size=18, x=0.1, y=0.3, align="l", outline=0)) for text in ("a =", 'a = ("."),')
    ]
    seen = look(code[1:], behind=editor, size=(1280, 720))
    short, whole = (text.boxes((1280, 720))[0] for text in code)
    (views := Views()).add(Line(whole._replace(right=short.right), 1), seen)
    portrait = Portrait(views.all, seen.canvas.network)
    assert abs(portrait.area.left + portrait.line.box.right - whole.right) < 4
