"""Subtitles are found wherever and however they are set, and spelled as shown."""

from dataclasses import replace

import pytest
from clips import BLACK, YELLOW, Style, Text, make_clip
from expected import assert_cues
from PIL import ImageFilter

import overtext


def in_turn(*lines, style=None, seconds=1.0):
    return [
        Text(line, round(0.2 + n * seconds, 2), round(0.2 + (n + 1) * seconds, 2), style or Style())
        for n, line in enumerate(lines)
    ]


def test_cues_of_one_character(scanned):
    texts = in_turn("好", "你们一共有几个人", "一", "谁", seconds=0.6)
    assert_cues(scanned(*texts, seconds=3), texts)


def test_a_clip_with_a_single_cue(scanned):
    texts = [Text("Only this is said.", 0, 2)]
    assert_cues(scanned(*texts, seconds=2), texts)


@pytest.mark.parametrize(
    ("style", "clip"),
    [
        (Style(x=0.06, align="l"), {}),
        (Style(size=13, outline=1), {"motion": 0}),
        (Style(size=20, outline=1), {"motion": 0, "size": (1920, 1080), "rate": 5}),
        (Style(colour=BLACK, outline=0, box=(240, 240, 230)), {}),
        (Style(colour=YELLOW), {}),
        (Style(y=0.55, size=24), {"size": (360, 640)}),
        (Style(size=44, y=0.7), {"size": (720, 80)}),
    ],
    ids=["left", "small", "small in full HD", "dark on light", "yellow", "portrait", "a strip"],
)
def test_no_style_needs_an_option(scanned, style, clip):
    texts = in_turn("Where is the harbour?", "Just past the church.", style=style)
    assert_cues(scanned(*texts, seconds=2.4, **clip), texts)


def test_spelling_is_kept_as_shown(scanned):
    lines = [
        "I'll call if it is all still ill.",
        "- Who was it?",
        "If only I had known...",
        "别急 我马上来",
        "真的吗？太好了！",
    ]
    texts = in_turn(*lines, seconds=0.8)
    assert_cues(scanned(*texts, seconds=4.4), texts)


def test_two_rows_are_one_cue_in_order(scanned):
    texts = in_turn("We walked along the shore\nuntil the sun went down.", "- Are you cold?\n- A little.")
    assert_cues(scanned(*texts, seconds=2.4), texts)


def test_a_row_that_stays_while_the_other_changes(scanned):
    texts = in_turn("Listen to me.\nThe road is closed.", "Listen to me.\nTake the ferry.")
    assert_cues(scanned(*texts, seconds=2.4), texts)


def test_top_and_bottom_subtitles_together(scanned):
    top, bottom = Text("The train is now leaving.", 0.4, 2.0, Style(y=0.14)), Text("Wait for me!", 0.8, 2.4)
    scan = scanned(top, bottom, seconds=2.6)
    assert_cues(scan, [top, bottom])
    assert [cue.top for cue in overtext.subtitles(scan).cues] == [True, False]


def test_vertical_japanese(scanned):
    lines = ["今日は天気がいい", "海へ行きましょう", "また明日会おう"]
    columns = [
        Text(character, text.start, text.end, Style(size=24, x=0.92, y=0.15 + row * 25 / 360))
        for text in in_turn(*lines)
        for row, character in enumerate(text.text)
    ]
    assert_cues(scanned(*columns, seconds=3.4), in_turn(*lines))


def test_chinese_over_english_gives_both_or_either(scanned):
    texts = in_turn("今天天气很好\nIt is a fine day.", "我们出去走走吧\nLet us take a walk.")
    scan = scanned(*texts, seconds=2.4)
    assert_cues(scan, texts)
    for row, language in enumerate(["zh", "en"]):
        kept = overtext.subtitles(scan, keep=language).cues
        assert [cue.text for cue in kept] == [text.text.split("\n")[row] for text in texts]


def test_an_unknown_script_is_reported_and_not_written(scanned):
    texts = in_turn(
        "ዛሬ አየሩ ጥሩ ነው", "አብረን እንሂድ", "ስንት ሰዓት ነው", style=Style(font="NotoSansEthiopic-Regular.ttf")
    )
    subtitles = overtext.subtitles(scanned(*texts, seconds=3.4))
    assert subtitles.cues == ()
    assert [span.start for span in subtitles.unreadable] == pytest.approx([text.start for text in texts])


def test_a_blurred_cue_is_flagged(scanned):
    def blur(frame, time):
        if 1.2 <= time < 2.2:
            frame.paste(frame.filter(ImageFilter.GaussianBlur(1.6)))

    texts = in_turn(
        "This one is sharp.",
        "Minimum illumination will fail.",
        "And so is this.",
        "So is the last.",
        style=Style(size=22),
    )
    cues = overtext.subtitles(scanned(*texts, seconds=4.4, paint=blur)).cues
    assert [cue.doubtful for cue in cues] == [False, True, False, False]


def test_a_video_without_text_has_no_tracks(scanned):
    assert scanned(seconds=3, cuts=[1, 2]).tracks == ()


@pytest.mark.parametrize("method", ["adaboost", "svm"])
def test_the_papers_detectors_locate_in_video(tmp_path, method):
    texts = in_turn("Edges come first.", "Costly checks come last.")
    clip = make_clip(tmp_path / "clip.mp4", texts, seconds=2.4)
    assert_cues(overtext.scan(clip, method=method, jobs=1), texts)


def test_without_reading_lines_keep_their_times_and_boxes(tmp_path):
    texts = in_turn("The first of two lines.", "And here the second.")
    tracks = overtext.scan(make_clip(tmp_path / "clip.mp4", texts, seconds=2.4), read=False, jobs=1).tracks
    assert [(track.text, track.start, track.end) for track in tracks] == [(None, 0.2, 1.2), (None, 1.2, 2.2)]
    assert all(track.box.iou(text.boxes()[0]) > 0.8 for track, text in zip(tracks, texts, strict=True))


@pytest.mark.parametrize("keyword", [0, 1])
def test_a_red_word_at_either_end_stays_in_its_row(scanned, keyword):
    def darken(frame, time):
        frame.paste(BLACK, (0, 280, 640, 360))

    styles = [Style(x=0.495, align="r"), Style(x=0.505, align="l")]
    styles[keyword] = replace(styles[keyword], colour=(255, 0, 0))
    words = [Text(text, 1.2, 2.4, style) for text, style in zip(("Hold on", "tightly."), styles, strict=True)]
    scan = scanned(*in_turn("Where is the harbour?"), *words, seconds=2.6, behind=darken)
    assert [cue.text for cue in overtext.subtitles(scan).cues] == [
        "Where is the harbour?",
        "Hold on tightly.",
    ]


@pytest.mark.parametrize("colour", [(0, 220, 0), (0, 230, 255), (255, 255, 255)])
def test_the_colour_is_that_within_the_outline_on_a_bright_picture(scanned, colour):
    def brighten(frame, time):
        frame.paste((228, 226, 220), (0, 0, 640, 360))

    scan = scanned(
        *in_turn("Where is the harbour?", style=Style(colour=colour)), seconds=1.4, behind=brighten
    )
    [line] = scan.tracks
    assert list(bytes.fromhex(line.colour[1:])) == pytest.approx(colour, abs=70)
