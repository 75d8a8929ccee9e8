"""A scan as Markdown, read back by markdown-it."""

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from overtext import Box, Role, Scan, Span, Track, save
from overtext.export.record import markdown_record


def line(text, start, end, role=Role.CAPTION, block=None):
    return Track(start, end, Box(0, 0, 100, 20), role, 0.99, text, block=block)


def record(*tracks, source="talk.mp4", **fields):
    return markdown_record(Scan(source, 640, 360, 4000.0, tracks, **fields))


def test_each_slide_shows_once_with_the_points_that_it_reveals():
    assert record(
        line("Tides", 0, 30),
        line("Physics 2", 0.2, 3700),
        line("• The moon pulls", 10, 30, block=1),
        line("on the sea", 10, 30, block=1),
        line("12:01", 12, 13),
        line("• So does the sun", 20, 30.1),
        line("Currents", 30, 90),
        line("Warm ones", 30, 60),
        line("Cold ones", 60, 90),
        line("Questions?", 90, 100),
        line("Questions ?", 3661, 3700),
    ).split("\n\n") == [
        *("# talk.mp4", "## 0:00", "Tides", "Physics 2", "- The moon pulls\non the sea", "- So does the sun"),
        *("## 0:30", "Currents", "Warm ones", "## 1:00", "Currents", "Cold ones"),
        *("## 1:30 (again at 1:01:01)", "Questions?\n"),
    ]


def test_a_slide_that_differs_only_in_a_figure_is_given():
    shown = record(line("Answer", 0, 6), line("42", 0, 3), line("57", 3, 6)).split()
    assert shown[2:] == ["##", "0:00", "Answer", "42", "##", "0:03", "Answer", "57"]


def test_a_slide_returns_however_its_rows_are_grouped():
    rows = (
        line("Tides", 0, 3, block=1),
        line("Moon", 0, 3, block=1),
        line("Tides", 9, 12),
        line("Moon", 9, 12),
    )
    assert record(*rows).split("\n\n")[1:] == ["## 0:00 (again at 0:09)", "Tides\nMoon\n"]


def test_other_text_is_listed_by_role_and_damage_is_named():
    story, said = [("Ferry delayed", Role.TICKER), ("Yes", Role.SUBTITLE)]
    tracks = [line(text, start, start + 2, role) for start in (1, 70) for text, role in (story, said)]
    assert record(*tracks, lost=(Span(5, 9),)).split("\n\n")[1:] == [
        *("Damaged at 0:05-0:09.", "## Ticker", "- 0:01 Ferry delayed"),
        *("## Subtitles", "- 0:01 Yes\n- 1:10 Yes\n"),
    ]


def test_the_suffix_chooses_it(tmp_path):
    save(Scan("a.mp4", 640, 360, 9.0, ()), tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text() == "# a.mp4\n\nNo text was read.\n"


pieces = [
    *"\\`*_[]()<>&#|~!-+=.:1 \n\x1b",
    "<b>",
    "&lt;",
    "[a](b)",
    "    ",
    "\n1. ",
    "\n---",
    "\n> ",
    "\n| - |",
]


@given(st.lists(st.sampled_from(pieces), max_size=12).map("".join), st.sampled_from(list(Role)))
def test_any_text_stays_text(text, role):
    text = f"a{text}"
    tokens = (
        MarkdownIt().enable(["table", "strikethrough"]).parse(record(line(text, 0, 1, role), source=text))
    )
    title, _, body = (token.children for token in tokens if token.type == "inline")
    for inline in title, body:
        assert {child.type for child in inline} <= {"text", "softbreak"}
        shown = "".join(child.content or " " for child in inline).removeprefix("0:00 ")
        assert shown.split() == text.replace("\x1b", " ").split()
