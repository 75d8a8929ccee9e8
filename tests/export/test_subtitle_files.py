"""Subtitle files, read back by pysubs2 and by FFmpeg."""

import html
import math
import re
from fractions import Fraction

import numpy as np
import pysubs2
import pytest
from clips import WIDE_FONT, load_font
from hypothesis import given
from hypothesis import strategies as st
from system import ffmpeg

from overtext import Box, Cue, Subtitles, UsageError, save
from overtext.export.subtitle_files import WIDE_BRACES, WORD_JOINER, SubtitleFormat, render

TIMED = ["srt", "vtt", "ass"]
BOTTOM, TOP = Box(400, 630, 880, 668), Box(500, 36, 780, 70)
AWKWARD = [
    "<b>bold</b> & <font color=red>",
    r"{\an8}{note}",
    r"C:\Notes\new \N \h",
    "00:00:01,000 --> 00:00:02,000",
    "=1+1, &amp; &lt;",
    "7\n1:02:03.5 --> 1:02:04.5",
    "- 你好，世界。\n- ¿Qué? a < b > c",
    "NOTE this\nWEBVTT",
    "ends in a backslash\\\nand goes on",
]
markup = st.sampled_from([*"<>{}\\&;/-:,.=#Nnh 01\n\r\x00\u2028字", "-->", "<i>", "&lt;", "00:00:01,000"])
texts = st.lists(markup | st.characters(categories=["L", "N", "P", "S"]), max_size=12).map("".join)


def subtitles(*cues: Cue) -> Subtitles:
    return Subtitles("a.mp4", 1280, 720, cues)


def in_turn(texts: list[str]) -> Subtitles:
    return subtitles(*(Cue(n, n + 0.5, text, BOTTOM, 1.0) for n, text in enumerate(texts)))


def read_back(result: Subtitles, format: str) -> list[pysubs2.SSAEvent]:
    return list(pysubs2.SSAFile.from_string(render(result, SubtitleFormat(format)), format))


def visible(text: str) -> str:
    return re.sub(f"[{WORD_JOINER}\u202b\u202c]", "", text).translate(WIDE_BRACES)


def test_srt_is_plain_for_plain_text():
    result = subtitles(Cue(1.04, 3.2, "Hello,\nworld.", BOTTOM, 1), Cue(3661.5, 3662, "Up", TOP, 1, top=True))
    assert render(result, SubtitleFormat.SRT) == (
        "1\n00:00:01,040 --> 00:00:03,200\nHello,\nworld.\n\n2\n01:01:01,500 --> 01:01:02,000\n{\\an8}Up\n\n"
    )
    assert render(result, SubtitleFormat.TXT) == "Hello,\nworld.\n\nUp\n\n"
    assert "01:01:02.000 line:5%\nUp" in render(result, SubtitleFormat.VTT)


def test_ass_places_cues_by_their_styles_and_only_a_stray_one_by_itself():
    places = {"Down": BOTTOM, "Longer": BOTTOM.grow(200, 0), "Aside": BOTTOM.shift(-300, -200), "Up": TOP}
    result = subtitles(*(Cue(0, 1, text, box, 1, top=box == TOP) for text, box in places.items()))
    file = pysubs2.SSAFile.from_string(render(result, SubtitleFormat.ASS))
    assert (file.info["PlayResX"], file.info["PlayResY"]) == ("1280", "720")
    assert [event.text for event in file] == ["Down", "Longer", r"{\pos(340,468)}Aside", "Up"]
    assert [event.style for event in file] == ["Default", "Default", "Default", "Top"]
    assert [(style.alignment, style.marginv) for style in file.styles.values()] == [(2, 52), (8, 36)]


def test_ass_keeps_cues_flush_left_by_a_margin():
    cues = (Cue(0, 1, "a", Box(100, 630, right, 668), 1) for right in (300, 600, 900))
    file = pysubs2.SSAFile.from_string(render(subtitles(*cues), SubtitleFormat.ASS))
    assert {event.text for event in file} == {"a"}
    assert (file.styles["Default"].alignment, file.styles["Default"].marginl) == (1, 100)


def test_ass_shows_each_row_in_its_colour(tmp_path):
    cue = Cue(0, 1, "HELLO\nHOLA", Box(400, 540, 880, 668), 1, italic=True, colours=("#FFFFFF", "#FFE628"))
    save(subtitles(cue), path := tmp_path / "a.ass")
    assert path.read_text().endswith("{\\i1}HELLO\\N{\\rYellow\\i1}HOLA\n")
    for row, blue in zip(np.split(played(path), [600]), (255, 40), strict=True):
        assert np.median(row[row[..., 0] > 240][:, 2]) == pytest.approx(blue, abs=30)


@pytest.mark.parametrize("format", [SubtitleFormat.SRT, SubtitleFormat.VTT])
def test_plain_files_have_no_tags(format):
    cues = (
        Cue(0, 1, "Up", TOP, 1, top=True, italic=True),
        Cue(1, 2, "a <b\nc d", BOTTOM, 1, slanted=((2, 6),)),
    )
    assert "b</i>\n<i>c</i> d" in render(subtitles(*cues), format)
    assert not re.search(r"</?i>|an8|line:", render(subtitles(*cues), format, plain=True))


@pytest.mark.parametrize("format", TIMED)
def test_ffmpeg_finds_no_command_in_awkward_text(tmp_path, format):
    save(in_turn(AWKWARD), path := tmp_path / f"a.{format}")
    # FFmpeg turns each format into ASS, where a tag that it obeyed would show as a command.
    events = pysubs2.SSAFile.from_string(ffmpeg("-i", path, "-f", "ass", "-").decode())
    assert [event.start for event in events] == [1000 * n for n in range(len(AWKWARD))]
    for event, text in zip(events, AWKWARD, strict=True):
        body = event.text
        assert not re.search(r"(?<!\\)[{}]|\\[nh]", body)
        body = re.sub(r"\\([{}])", r"\1", body)
        assert visible(body.replace("\\N", "\n")) == visible(text)


@pytest.mark.parametrize("format", TIMED)
@given(st.lists(texts.map("a{}z".format), min_size=1, max_size=3))
def test_any_text_comes_back_as_text(format, written):
    events = read_back(in_turn(written), format)
    assert len(events) == len(written)
    for event, text in zip(events, written, strict=True):
        # pysubs2 leaves WebVTT's entities as they are, and would take its braces for ASS.
        shown = html.unescape(event.text.replace("\\N", "\n")) if format == "vtt" else event.plaintext
        assert visible(shown).split() == visible(text.replace("\0", " ")).split()


@pytest.mark.parametrize("format", TIMED)
@given(
    st.sampled_from([Fraction(24000, 1001), 25, Fraction(30000, 1001), 50, Fraction(60000, 1001)]),
    st.integers(0, 800_000),
    st.integers(1, 300),
)
def test_a_cue_shows_on_exactly_its_frames(format, rate, first, count):
    start, end = (round(float(frame / Fraction(rate)), 6) for frame in (first, first + count))
    [event] = read_back(subtitles(Cue(start, end, "a", BOTTOM, 1)), format)
    first_shown, first_without = (math.ceil(Fraction(ms, 1000) * rate) for ms in (event.start, event.end))
    assert (first_shown, first_without) == (first, first + count)


def test_the_suffix_chooses_the_format_and_nothing_is_overwritten(tmp_path):
    result = in_turn(["One"])
    save(result, path := tmp_path / "a.VTT")
    with pytest.raises(UsageError, match="--force"):
        save(result, path, format="srt")
    assert path.read_text().startswith("WEBVTT")
    save(result, path, format="srt", force=True)
    assert path.read_text().startswith("1\n")
    with pytest.raises(UsageError, match="srt, vtt, ass, txt"):
        save(result, tmp_path / "a.docx")
    assert list(tmp_path.iterdir()) == [path]


def played(path) -> np.ndarray:
    """The RGB picture that libass shows on black at the start."""
    load_font(WIDE_FONT, 10)
    shown = f"subtitles={path}:force_style='FontName=DejaVu Sans',format=rgb24"
    picture = ffmpeg("-f", "lavfi", "-i", "color=s=1280x720:d=0.04", "-vf", shown, "-f", "rawvideo", "-")
    return np.frombuffer(picture, np.uint8).reshape(720, 1280, 3)


def end_marks(row: np.ndarray) -> tuple[str, str]:
    """What the leftmost and the rightmost mark of a row's ink are, by their shapes."""
    columns = np.flatnonzero(row.any(0))
    marks = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)

    def kind(mark):
        height = row[:, mark].any(1).sum()
        return "letter" if height > 0.3 * row.any(1).sum() else "dash" if len(mark) > 2 * height else "stop"

    return kind(marks[0]), kind(marks[-1])


@pytest.mark.parametrize("format", TIMED)
@pytest.mark.parametrize("italic", [False, True])
@pytest.mark.parametrize("text", ["- שלום לכם .", "- وصل القطار .", "- TV שלום לכם ."])
def test_libass_puts_the_stop_and_the_dash_of_each_row_at_their_own_ends(tmp_path, format, italic, text):
    cue = Cue(0, 1, f"{text}\n- HELLO .", Box(400, 540, 880, 668), 1, italic=italic)
    save(subtitles(cue), path := tmp_path / f"a.{format}")
    ink = played(path)[..., 1] > 128
    lines = np.flatnonzero(ink.any(1))
    between = lines[np.diff(lines).argmax()] + 1
    assert (end_marks(ink[:between]), end_marks(ink[between:])) == (("stop", "dash"), ("dash", "stop"))


@pytest.mark.parametrize(("script", "marked"), [("Hebr", True), ("Latn", False), (None, False)])
def test_a_row_of_mostly_latin_letters_follows_its_script(script, marked):
    cue = Cue(0, 1, "זה Windows Vista.", BOTTOM, 1, script=script)
    assert ("\u202b" in render(subtitles(cue), SubtitleFormat.SRT)) == marked


@pytest.mark.parametrize("format", TIMED)
def test_only_an_italic_cue_is_marked_so(tmp_path, format):
    cues = Cue(0, 1, "Far\naway", TOP, 1, top=True, italic=True), Cue(1, 2, "Here", BOTTOM, 1)
    save(subtitles(*cues), path := tmp_path / f"a.{format}")
    events = pysubs2.SSAFile.from_string(ffmpeg("-i", path, "-f", "ass", "-").decode())
    runs = [pysubs2.formats.substation.parse_tags(event.text) for event in events]
    slants = [(text, style.italic) for run in runs for text, style in run if text]
    assert slants == [("Far\\Naway", True), ("Here", False)]


@pytest.mark.parametrize("colour", ["#FFE628", "#28C8FF"])
def test_ass_shows_each_cue_in_its_colour(tmp_path, colour):
    save(subtitles(Cue(0, 1, "HELLO", BOTTOM, 1, colour=colour)), path := tmp_path / "a.ass")
    pixels = played(path).reshape(-1, 3).astype(int)
    ink = np.median(pixels[pixels.max(1) > 230], axis=0)
    assert ink == pytest.approx(list(bytes.fromhex(colour[1:])), abs=30)


def test_dark_letters_get_a_light_outline_and_white_ones_share_a_style():
    cues = (Cue(0, 1, "a", BOTTOM, 1, colour=colour) for colour in ("#101010", "#FAF8FC", "}\\b1"))
    file = pysubs2.SSAFile.from_string(render(subtitles(*cues), SubtitleFormat.ASS))
    assert [(event.style, event.text) for event in file] == [
        ("Black", "a"),
        ("Default", "a"),
        ("Default", "a"),
    ]
    assert [style.outlinecolor.r for style in file.styles.values()] == [0, 255]


def test_a_row_too_long_for_the_picture_wraps(tmp_path):
    save(subtitles(Cue(0, 1, "and so on " * 12, BOTTOM, 1)), path := tmp_path / "a.ass")
    ink = played(path)[..., 1] > 128
    assert ink.any() and not ink[:, :20].any() and not ink[:, -20:].any()
