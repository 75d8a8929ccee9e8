"""A scan as Markdown, read back by markdown-it."""

from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from overtext import Box, InputError, Role, Scan, Span, Track, UsageError, Waypoint, save
from overtext.assembly.typography import reach_in_ems, width_in_ems
from overtext.export.notes import markdown_notes
from overtext.media.video import Video

PARSER = MarkdownIt().enable(["table", "strikethrough"])


def line(text, left, baseline, start=0, end=10, *, size=24, pitch=None, role=Role.CAPTION, confidence=0.99):
    """With a `pitch`, it is monospaced."""
    up, down = reach_in_ems(text)
    width = (len(text) - 0.2) * pitch if pitch else width_in_ems(text) * size
    box = Box(left, round(baseline - up * size), round(left + width), round(baseline + down * size))
    return Track(start, end, box, role, confidence, text)


def title(text, start=0, end=10):
    return line(text, 80, 70, start, end, size=40)


def notes(*tracks, source="talk.mp4", **fields):
    return markdown_notes(Scan(source, 1280, 720, 4000.0, tracks, **fields))


def body(*tracks):
    return notes(*tracks).removeprefix("# talk.mp4\n\n").strip().split("\n\n")


def test_a_slide_that_builds_up_is_given_once_under_its_title():
    assert body(
        title("Tides", 0, 30),
        line("• The moon pulls on the sea, and so in a smaller way does the", 80, 160, 5, 30),
        line("Sun", 102, 190, 5, 30),
        line("• Most at new moon", 120, 235, 10, 30),
        line("A bullet that was not read", 180, 280, 10, 30, confidence=0.6),
        line("• Two highs a day", 80, 325, 20, 30.1),
        *(line(f"12:0{second}", 1150, 40, second, second + 1) for second in range(9)),
        title("Questions?", 30, 40),
        title("Questions?", 3661, 3700),
    ) == [
        "## 0:00 Tides",
        "- The moon pulls on the sea, and so in a smaller way does the\n  Sun\n"
        "  - Most at new moon\n    - A bullet that was not read *(?)*\n- Two highs a day",
        "## 0:30 Questions? (again at 1:01:01)",
    ]


def test_a_poorly_read_scrap_neither_times_a_slide_nor_makes_it_new():
    scrap = line("7 &b", 900, 600, 18, 30, confidence=0.1)
    text = notes(title("Tides", 0, 10), title("Winds", 10, 20), title("Tides", 20, 30), scrap)
    assert "## 0:00 Tides (again at 0:20)" in text and text.count("Tides") == 1


def test_slides_that_share_a_title_each_have_it_and_a_footer_is_given_once():
    answers = [line(figure, 80, 200, 3 * n, 3 * n + 3) for n, figure in enumerate(["42", "57", "8"])]
    assert body(title("Answer", 0, 9), line("Physics for sailors", 80, 700, 0, 9), *answers) == [
        *("## 0:00 Answer", "42", "Physics for sailors"),
        *("## 0:03 Answer", "57", "## 0:06 Answer", "8"),
    ]


def test_slides_that_fade_into_each_other_stay_apart():
    first, second = line("Flood runs north", 80, 200, 0, 5.3), line("Ebb runs south", 80, 400, 4.9, 10)
    assert body(title("Flood", 0, 5.2), first, title("Ebb", 5, 10), second) == [
        *("## 0:00 Flood", first.text, "## 0:04 Ebb", second.text)
    ]


def test_columns_are_read_in_turn_and_numbers_are_kept():
    sides = {
        80: ["1) Check the gauge twice", "2) Log the depth at noon"],
        700: ["• Wear boots", "• Bring rope"],
    }
    points = [line(text, left, 200 + 50 * n) for left, side in sides.items() for n, text in enumerate(side)]
    assert body(title("Rounds"), *points)[1:] == [
        "1. Check the gauge twice\n2. Log the depth at noon\n- Wear boots\n- Bring rope"
    ]


def test_a_table_keeps_its_rows_and_columns():
    rows = [["Station", "High", "State"], ["Dover", "11:05", "a|b"], ["Old mill", "", "shut"]]
    cells = [
        line(text, 100 + 110 * x, 200 + 45 * y)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
        if text
    ]
    as_one_line = line("West lock 12:40", 100, 335)
    assert body(
        title("Tides"), *cells, as_one_line, line("open", 320, 335), line("From the almanac", 100, 470)
    )[1:] == [
        "| Station | High | State |\n| --- | --- | --- |\n| Dover | 11:05 | a\\|b |\n"
        "| Old mill |  | shut |\n| West lock | 12:40 | open |",
        "From the almanac",
    ]


CODE = """\
import tides


def will_fill(lock, limit):
    while lock.level < limit:
        lock.open()   # ```

        if lock.is_still():
            return MAX_WAIT
    }
    illicit = lift(limit)
    window = Mammoth(lock)
    illicit = lift(limit)
    print(window, "full")
    return WARM_WATER""".splitlines()


def screen(rows, first, start, end, *, numbered=False, count=8):
    """Each run of words is a track, as are the line numbers."""
    for place, row in enumerate(rows[first : first + count]):
        baseline, column = 80 + 27 * place, 0
        if numbered:
            number = str(first + place + 1)
            yield line(number, 60 - 12 * len(number), baseline, start, end, size=20, pitch=12)
        for piece in filter(None, map(str.strip, row.split("  "))):
            column = row.index(piece, column)
            yield line(piece, 100 + 12 * column, baseline, start, end, size=20, pitch=12)


def fences(text):
    return [token.content.splitlines() for token in PARSER.parse(text) if token.type == "fence"]


@pytest.mark.parametrize("numbered", [False, True])
def test_code_that_scrolls_in_jumps_gives_each_line_once_with_its_indentation(numbered):
    tops = 0, 4, 7, 2
    shown = [
        track
        for n, top in enumerate(tops)
        for track in screen(CODE, top, 3 * n, 3 * n + 3, numbered=numbered)
    ]
    bar, status = (
        line("Editor of locks", 500, 25, 0, 12, size=14),
        line("All saved", 900, 300, 0, 12, size=14),
    )
    text = notes(bar, status, *shown)
    assert fences(text) == [CODE]
    assert text.index(bar.text) < text.index("```") and text.count(status.text) == text.count("## ") == 1


def test_menus_and_a_side_panel_hold_still_while_code_scrolls():
    menus = [
        line(word, 100 + 70 * n, 25, 0, 6, size=13)
        for n, word in enumerate(["File", "Edit", "View", "Run", "Help"])
    ]
    panel = [line(f"Chart {n} of the coast", 900, 80 + 25 * n, 0, 6, size=14) for n in range(8)]
    text = notes(*menus, *panel, *screen(CODE, 0, 0, 3, count=10), *screen(CODE, 5, 3, 6, count=10))
    assert fences(text) == [CODE]
    assert [text.count(each.text) for each in menus + panel] == [1] * 13


def test_a_line_that_has_scrolled_under_a_title_bar_is_kept():
    bar = line("Editor of locks", 160, 80 - 2 * 27, 0, 9, size=14)
    shown = [track for n, top in enumerate([0, 2, 2]) for track in screen(CODE, top, 3 * n, 3 * n + 3)]
    assert fences(notes(bar, *shown))[0][:6] == CODE[:6]


def test_a_paragraph_goes_on_after_a_row_that_ends_a_sentence():
    rows = [
        "The lock is drained each autumn, when few boats pass and the river is low.",
        "Its gates are then scraped and tarred.",
        "The weir needs less care than the lock does, since nothing in it moves at",
        "all.",
    ]
    shown = [line(text, 80, top) for text, top in zip(rows, (160, 190, 245, 275), strict=True)]
    assert body(title("Upkeep"), *shown)[1:] == ["\n".join(rows[:2]), "\n".join(rows[2:])]


def test_code_that_never_rests_is_put_together_too():
    def rolling(track):
        start, end = max(0, (track.box.top - 270) / 27), (track.box.top - 30) / 27
        path = tuple(Waypoint(time, track.box.shift(0, round(-27 * time))) for time in (start, end))
        return replace(track, start=start, end=end, path=path, box=path[0].box)

    assert fences(notes(*map(rolling, screen(CODE, 0, 0, 1, count=99)))) == [CODE]


def test_an_edit_gives_the_last_state_and_names_what_it_overwrote():
    inserted = [*CODE[:5], "        warn_all(lock)", *CODE[5:]]
    edited = [row.replace("MAX_WAIT", "None") for row in inserted]
    states = [screen(rows, 0, 4 * n, 4 * n + 4, count=99) for n, rows in enumerate([CODE, inserted, edited])]
    text = notes(*(track for state in states for track in state))
    assert fences(text) == [edited]
    assert text.endswith("return MAX\\_WAIT\n")


def test_a_bracket_whose_box_strays_does_not_indent_the_rest():
    *tracks, last = screen([*CODE, "}"], 0, 0, 5, count=99)
    assert fences(notes(*tracks, replace(last, box=last.box.shift(-11, 0)))) == [[*CODE, "}"]]


def test_doubtful_lines_of_code_are_named_after_it():
    tracks = [
        replace(one, confidence=0.5) if "open" in one.text else one for one in screen(CODE, 0, 0, 5, count=99)
    ]
    assert notes(*tracks).endswith("````\n\n*Doubtful lines: 6.*\n")


def test_other_text_is_listed_by_role_and_damage_is_named():
    story, said = [("Ferry delayed", Role.TICKER), ("Yes", Role.SUBTITLE)]
    tracks = [line(text, 0, 600, at, at + 2, role=role) for at in (1, 70) for text, role in (story, said)]
    assert notes(*tracks, lost=(Span(5, 9),)).split("\n\n")[1:] == [
        *("Damaged at 0:05-0:09.", "## Ticker", "- 0:01 Ferry delayed"),
        *("## Subtitles", "- 0:01 Yes\n- 1:10 Yes\n"),
    ]


def test_the_suffix_chooses_it(tmp_path):
    save(Scan("a.mp4", 640, 360, 9.0, ()), tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text() == "# a.mp4\n\nNo text was read.\n"


def test_each_slide_can_link_to_its_picture(film, tmp_path, overtext):
    with Video(film) as video:
        size, seconds = (video.info.width, video.info.height), video.info.duration
    scan = Scan(str(film), *size, seconds, (title("Ebb", 0, 3), title("Flood", 3, 6)))
    save(scan, saved := tmp_path / "scan.json")
    path = tmp_path / "a (b).md"
    assert overtext("scan", saved, "--slides", "-o", path).returncode == 0
    inlines = (child for token in PARSER.parse(path.read_text("utf-8")) for child in token.children or ())
    pictures = [tmp_path / unquote(child.attrs["src"]) for child in inlines if child.type == "image"]
    assert [Image.open(picture).size for picture in pictures] == [size, size]
    assert pictures[0].read_bytes() != pictures[1].read_bytes()

    path.unlink()
    assert "already exists" in overtext("scan", saved, "--slides", "-o", path).stderr and not path.exists()
    assert overtext("scan", saved, "--slides", "--format", "md").returncode == 2
    with pytest.raises(InputError, match="not the video"):
        save(replace(scan, duration=99), tmp_path / "other.md", slides=True)
    with pytest.raises(UsageError, match=r"\.md"):
        save(scan, tmp_path / "other.json", slides=True)


PIECES = [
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


@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from(list(Role)),
    st.sampled_from([70, 600]),
)
def test_any_text_stays_text(text, role, baseline):
    text = f"ab{text}"
    tokens = PARSER.parse(notes(line(text, 0, baseline, role=role), source=text))
    name, *_, shown = (token.children for token in tokens if token.type == "inline")
    for inline in name, shown:
        assert {child.type for child in inline} <= {"text", "softbreak"}
        words = "".join(child.content or " " for child in inline).removeprefix("0:00 ").split()
        assert words == text.replace("\x1b", " ").split()


@st.composite
def odd_tracks(draw):
    left, top, start = (draw(st.integers(0, 6)) for _ in range(3))
    box = Box(0, 0, draw(st.sampled_from([0, 9, 58, 106, 400])), draw(st.sampled_from([0, 16, 16, 200])))
    box, end = box.shift(60 * left, 25 * top), start + draw(st.sampled_from([0, 0.2, 1, 7]))
    path = (Waypoint(start, box), Waypoint(end, box.shift(0, -50))) * (end > start and draw(st.booleans()))
    texts = [
        None,
        "",
        " ",
        "•",
        "• a",
        "7",
        "12 x",
        "illicit i",
        "WWW mmm W",
        "lilil",
        "潮",
        "ים",
        "\u0301" * 5,
        "a\nb",
    ]
    return Track(
        start,
        end,
        box,
        Role.CAPTION,
        draw(st.sampled_from([0.3, 1])),
        draw(st.sampled_from(texts)),
        path=path,
    )


@given(st.lists(odd_tracks(), max_size=25))
def test_any_saved_scan_makes_notes(tracks):
    assert notes(*tracks).startswith("# talk.mp4\n\n")
