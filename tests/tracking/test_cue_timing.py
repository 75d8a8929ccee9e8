"""Cues start and end on the exact frame, and are neither merged nor split."""

from fractions import Fraction

import numpy as np
import pytest
from clips import WHITE, YELLOW, Style, Text, make_clip
from expected import assert_cues
from PIL import Image, ImageChops

import overtext


@pytest.mark.parametrize("rate", [Fraction(24000, 1001), Fraction(30000, 1001), 60, 8])
def test_the_last_cue_is_as_exact_as_the_first(scanned, rate):
    texts = [Text("The boat leaves at noon.", 0.3, 1.4), Text("Then we must hurry.", 3.9, 4.8)]
    assert_cues(scanned(*texts, seconds=5, rate=rate, size=(480, 360)), texts, rate=rate)


def test_variable_frame_rate(scanned):
    times = [n / 25 for n in range(25)] + [1.0, 1.52, 2.4, 2.6] + [3 + n / 50 for n in range(50)]
    texts = [Text("Slowly, now.", 0.4, 1.52), Text("Nothing moves here.", 1.52, 3.0), Text("Run!", 3.1, 3.7)]
    assert_cues(scanned(*texts, times=times, name="clip.mkv"), texts, rate=1000)


def test_cues_on_the_first_and_the_last_frame_keep_their_length(scanned):
    texts = [Text("It was already dark.", 0, 1.2), Text("And so it ended.", 2, 3)]
    assert_cues(scanned(*texts, seconds=3), texts)


def test_a_cue_of_a_third_of_a_second(scanned):
    texts = [Text("Stop!", 0.52, 0.82), Text("Who goes there?", 1.2, 2.2), Text("Me.", 2.2, 2.5)]
    assert_cues(scanned(*texts, seconds=3), texts)


@pytest.mark.parametrize("gap", [0.08, 0.4])
def test_the_same_line_twice_is_two_cues(scanned, gap):
    texts = [Text("Open the door!", 0.2, 1.2), Text("Open the door!", 1.2 + gap, 2.6)]
    assert_cues(scanned(*texts, seconds=3), texts)


@pytest.mark.parametrize(
    "lines",
    [
        ("I can't do it.", "I can do it."),
        ("Gate 107 is open.", "Gate 101 is open."),
        ("Bus 13 stops at the old mill.", "Bus 18 stops at the old mill."),
        ("You knew about the money.", "You knew about the money?"),
        ("他明天去北京", "她明天去北京"),
        ("这间屋子大小了", "这间屋子太小了"),
    ],
)
def test_a_line_that_differs_by_one_glyph_is_a_new_cue(scanned, lines):
    texts = [Text(lines[0], 0.2, 1.24), Text(lines[1], 1.24, 2.2)]
    assert_cues(scanned(*texts, seconds=2.4), texts)


def test_captions_of_one_word_at_a_time(scanned):
    words = ["SO", "TODAY", "WE", "TRIED", "THE", "CHEAPEST", "PIZZA"]
    style = Style(size=44, outline=4, y=0.62)
    texts = [Text(word, round(0.4 * n, 2), round(0.4 * n + 0.4, 2), style) for n, word in enumerate(words)]
    assert_cues(scanned(*texts, seconds=3, size=(360, 640)), texts)


def test_a_cut_behind_a_cue(scanned):
    texts = [Text("The lamp is still burning.", 0.4, 2.6)]
    assert_cues(scanned(*texts, seconds=3, cuts=[1.0, 1.2, 2.0]), texts)


@pytest.mark.parametrize("outline", [2, 0])
def test_a_white_flash_behind_a_cue(scanned, outline):
    def flash(frame, time):
        if 1.2 <= time < 1.44:
            frame.paste((255, 255, 255), (0, 0, *frame.size))

    texts = [Text("Did you see that?", 0.4, 2.6, Style(outline=outline))]
    assert_cues(scanned(*texts, seconds=3, behind=flash), texts)


@pytest.mark.parametrize("fade", [0.2, 0.8])
def test_a_fading_cue_is_one_cue(scanned, fade):
    texts = [Text("Morning came at last.", 0.2, 3.0, fade=fade), Text("We went home.", 3.0, 5.4, fade=fade)]
    assert_cues(scanned(*texts, seconds=5.6), texts, within=fade)


@pytest.mark.parametrize("style", [Style(x=0.2, align="l"), Style()], ids=["in place", "centred anew"])
@pytest.mark.parametrize("step", [0.12, 0.4])
def test_words_that_appear_one_by_one_are_one_cue(scanned, style, step):
    whole = Text("Nobody here knows the answer.", 0.4, 3.0, style)
    words = whole.text.split()
    starts = [round(whole.start + step * count, 2) for count in range(len(words))]
    stages = [
        Text(" ".join(words[: count + 1]), start, end, style)
        for count, (start, end) in enumerate(zip(starts, [*starts[1:], whole.end], strict=True))
    ]
    assert_cues(scanned(*stages, seconds=3.2), [whole])


@pytest.mark.parametrize("colours", [(WHITE, YELLOW), (WHITE, (230, 20, 20)), ((40, 90, 255), WHITE)])
def test_karaoke_colouring_is_one_cue(scanned, colours):
    plain, sung = (Text("Row the boat across the bay", 0.2, 3.2, Style(colour=colour)) for colour in colours)
    [box] = plain.boxes()

    def wipe(frame, time):
        done = frame.copy()
        sung.draw(done, time)
        frame.paste(done.crop((0, 0, max(1, round(box.left + box.width * (time - 0.6) / 2.2)), frame.height)))

    assert_cues(scanned(plain, seconds=3.4, paint=wipe), [plain])


def test_tape_noise_and_jitter_make_no_variants(scanned):
    random = np.random.default_rng(0)

    def wear(frame, time):
        shaken = np.asarray(ImageChops.offset(frame, *random.integers(-1, 2, 2).tolist()))
        noise = random.normal(0, 14, (*shaken.shape[:2], 1))
        frame.paste(Image.fromarray((shaken + noise).clip(0, 255).astype(np.uint8)))

    texts = [Text("This tape is very old.", 0.2, 2.0), Text("It has seen better days.", 2.0, 3.6)]
    assert_cues(scanned(*texts, seconds=3.8, paint=wear), texts)


def test_interlacing_makes_no_variants(scanned):
    def comb(frame, time):
        pixels = np.array(frame)
        pixels[1::2] = np.roll(pixels[1::2], 6, axis=1)
        frame.paste(Image.fromarray(pixels))

    texts = [Text("Two fields, one picture.", 0.2, 1.6), Text("One line, one cue.", 1.6, 2.8)]
    fields = {"flags": "+ildct+ilme"}
    scan = scanned(*texts, seconds=3, behind=comb, name="clip.ts", codec="mpeg2video", options=fields)
    assert_cues(scan, texts)


def test_a_narrowed_scan_keeps_the_times_of_the_whole_video(tmp_path):
    top = Text("Up here.", 1.2, 2.8, Style(y=0.15))
    texts = [Text("Too early.", 0, 0.8), Text("Just right.", 1.6, 2.4), top]
    clip = make_clip(tmp_path / "clip.mp4", texts, seconds=3)
    scan = overtext.scan(clip, start=1, end=2.8, region=(100, 200, 540, 360), jobs=1)
    assert_cues(scan, [texts[1]])
    assert scan.tracks[0].box.iou(texts[1].boxes()[0]) > 0.8
