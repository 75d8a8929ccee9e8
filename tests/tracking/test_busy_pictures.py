"""Cues stay whole, on time and by themselves, whatever shares their place."""

from dataclasses import replace

import numpy as np
import pytest
from clips import BLACK, YELLOW, Style, Text, background
from expected import assert_cues, said
from PIL import Image

import overtext


def test_a_cue_in_front_of_a_filmed_sign(scanned):
    style = Style(size=34, colour=(110, 60, 50), outline=0, box=(205, 190, 170), x=0.6, y=0.91)
    sign = Text("NETS MENDED WHILE YOU WAIT", 0, 3.4, style, velocity=(-18, 0))
    texts = [Text("他们几点下班", 0.4, 1.6), Text("大概七点左右", 1.88, 3.2)]
    assert_cues(scanned(sign, *texts, seconds=3.4), texts)


def test_a_cue_on_a_plate_over_an_older_subtitle(scanned):
    older = Text("Le dernier bateau est parti depuis longtemps.", 0.4, 1.8, Style(size=24, outline=0))
    cue = Text("It has left.", 0.4, 1.8, Style(size=26, outline=0, box=BLACK))
    assert_cues(scanned(older, cue, seconds=2), [cue])


@pytest.mark.parametrize("start", [1.4, 1.48, 1.56])
def test_a_cue_does_not_start_in_the_gap_before_it(scanned, start):
    grains = np.random.default_rng(0).random((60, 320)) > 0.85
    gravel = Image.fromarray(np.where(grains, 185, 80).astype(np.uint8)).resize(
        (640, 120), Image.Resampling.BICUBIC
    )
    texts = [Text("The path ends here.", 0, 1), Text("We walk from now on.", start, 2.4)]
    assert_cues(scanned(*texts, seconds=2.6, behind=lambda frame, time: frame.paste(gravel, (0, 240))), texts)


def test_words_that_pop_in_for_a_third_of_a_second(scanned):
    style = Style(size=46, outline=4, y=0.55)
    words = [
        Text(word, 0.32 * n + 0.2, 0.32 * n + 0.52, style)
        for n, word in enumerate(["HAUL", "THE", "NET", "UP"])
    ]
    words = [replace(word, start=round(word.start, 2), end=round(word.end, 2)) for word in words]
    frames = [
        replace(word, start=round(word.start + early, 2), end=round(late, 2), style=replace(style, size=size))
        for word in words
        for early, late, size in [
            (0, word.start + 0.04, 32),
            (0.04, word.start + 0.08, 40),
            (0.08, word.end, 46),
        ]
    ]
    assert_cues(scanned(*frames, seconds=1.8, size=(360, 640)), words, within=0.09)


def test_text_that_is_typed_across_two_rows_is_one_cue(scanned):
    rows, style = ["The gate is shut.", "Try the side door."], Style(size=22, x=0.08, y=0.8, align="l")
    whole = Text("\n".join(rows), 0.2, 2.8, style)
    letters = [(row, count) for row in (0, 1) for count in range(1, len(rows[row]) + 1)]
    steps = [
        Text(
            rows[row][:count],
            round(0.2 + 0.04 * n, 2),
            2.8 if count == len(rows[row]) else round(0.24 + 0.04 * n, 2),
            replace(style, y=0.8 + 0.085 * row),
        )
        for n, (row, count) in enumerate(letters)
    ]
    assert_cues(scanned(*steps, seconds=3), [whole], within=0.13)


@pytest.mark.parametrize("roll", [0, 0.24], ids=["in a jump", "smoothly"])
def test_roll_up_captions_give_each_line_once(scanned, roll):
    lines = ["THE WIND HAS DROPPED", "AND ALL THE FERRIES", "ARE RUNNING AGAIN", "FROM NOON TODAY."]
    style, texts = Style(size=22, x=0.1, align="l", outline=0, box=BLACK), []
    for n, line in enumerate(lines):
        came, moved = 0.2 + 1.2 * n + roll, 1.4 + 1.2 * n
        texts.append(Text(line, round(came, 2), round(moved, 2), style))
        if n < 3:
            texts.append(
                Text(line, round(moved, 2), round(moved + roll, 2), style, velocity=(0, -36 / (roll or 1)))
            )
            texts.append(Text(line, round(moved + roll, 2), round(moved + 1.2, 2), replace(style, y=0.8)))
    cues = overtext.subtitles(scanned(*texts, seconds=5.2)).cues
    assert [cue.text for cue in cues] == lines


def test_furigana_stay_out_of_the_cue(scanned):
    cue, ruby = (
        Text("港で会いましょう", 0.2, 1.8, Style(size=36)),
        Text("みなと", 0.2, 1.8, Style(size=16, outline=1, x=0.305, y=0.79)),
    )
    scan = scanned(cue, ruby, seconds=2)
    assert_cues(scan, [cue])
    assert said(scan, "caption") == [ruby.text]


def test_a_track_has_the_colour_of_its_ink(scanned):
    [track] = scanned(Text("Mind the step.", 0, 1, Style(size=34, colour=YELLOW)), seconds=1).tracks
    assert list(bytes.fromhex(track.colour[1:])) == pytest.approx(YELLOW, abs=40)


def test_a_sign_in_a_later_shot_is_one_track_that_moves_with_it(scanned):
    style = Style(size=24, colour=(70, 70, 80), outline=0, box=(150, 145, 135), x=0.7, y=0.4)
    sign = Text("CHANDLERY", 1.2, 2.4, style, velocity=(-60, 0))
    [track] = scanned(sign, seconds=3, cuts=[1.2, 2.4]).tracks
    assert (track.role, track.text, track.start, track.end) == ("scene", sign.text, 1.2, 2.4)
    assert track.box_at(2.2).iou(sign.boxes()[0].shift(-60, 0)) > 0.6


def test_the_lines_of_a_picture_have_blocks_and_roles():
    image = background((960, 540), seed=1)
    Text("COAST TV", 0, 1, Style(size=22, x=0.9, y=0.08)).draw(image, 0)
    Text("We walked along the shore\nuntil the sun went down.", 0, 1, Style(size=32)).draw(image, 0)
    lines = overtext.detect(image).lines
    assert [(line.block, line.role) for line in lines] == [(1, "watermark"), (2, "subtitle"), (2, "subtitle")]
