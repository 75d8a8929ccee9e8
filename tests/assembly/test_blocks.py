"""Which rows are read as one piece, and in what order."""

import pytest

from overtext import Block, Box, Role, Track
from overtext.assembly.blocks import find_blocks, furigana
from overtext.rectify import corners_of


def row(text, left, top, size=20, start=0, end=4):
    ems = sum(0.5 if character < "\u2e80" else 1 for character in text)
    return Track(start, end, Box(left, top, left + round(ems * size), top + size), Role.CAPTION, 1, text)


def column(text, left):
    box = Box(left, 40, left + 30, 40 + 30 * len(text))
    return Track(0, 4, box, Role.CAPTION, 1, text, corners_of(box))


def texts(*rows):
    return [Block(tuple(block)).text for block in find_blocks(rows)]


def test_a_name_and_its_title_are_one_banner_apart_from_the_clock():
    rows = row("Harbour master", 60, 640, 18), row("18:30", 1100, 640), row("ADA MOORE", 60, 600, 32)
    assert texts(*rows) == ["ADA MOORE\nHarbour master", "18:30"]


def test_rows_that_do_not_come_and_go_together_stay_apart():
    assert texts(row("LIVE", 60, 570, end=60), row("Fog at dawn", 60, 600, start=20, end=26)) == [
        "LIVE",
        "Fog at dawn",
    ]


def test_each_bullet_of_a_slide_is_a_block_with_its_wrapped_rows():
    points = [
        "The moon pulls on the sea, and so",
        "does the sun",
        "Two highs come each day",
        "• neaps are small",
    ]
    rows = [row(text, 100, 160 + 28 * n) for n, text in enumerate(points)]
    assert texts(row("Tides", 100, 100, 40), *rows) == ["Tides", "\n".join(points[:2]), *points[2:]]


def test_a_point_wraps_under_a_hanging_indent_and_before_a_capital():
    rows = [
        row("1) We asked what the pilots of the harbour want to", 40, 100),
        row("know about the bar", 100, 130),
        row("2) We gave the soundings and the tidal tables to", 40, 160),
        row("Trinity House", 68, 190),
        row("3) We left", 40, 220),
    ]
    assert [text.count("\n") for text in texts(*rows)] == [1, 1, 0]


def test_the_longest_point_of_a_list_without_bullets_does_not_swallow_the_next():
    points = ["Check the gauge", "Write down the depth at every one of the six stations", "Go home", "Sleep"]
    assert texts(*(row(text, 40, 100 + 30 * n) for n, text in enumerate(points))) == points


def test_two_columns_under_one_heading_are_not_interleaved():
    left, right = (
        [row("ebb tide", 100, 130), row("runs out", 100, 155)],
        [row("flood tide", 300, 130), row("runs in", 300, 155)],
    )
    assert texts(row("Which way the water is running now", 100, 100), *left, *right)[1:] == [
        "ebb tide\nruns out",
        "flood tide\nruns in",
    ]


@pytest.mark.parametrize(("one", "other", "joined"), [("Sea", "wall", "Sea wall"), ("ים", "חומת", "חומת ים")])
def test_pieces_of_a_row_follow_their_script(one, other, joined):
    assert texts(row(one, 100, 100), row(other, 160, 100)) == [joined]


def test_columns_are_read_from_the_right():
    assert texts(column("山田太郎", 100), column("港の責任者", 140)) == ["港の責任者\n山田太郎"]


def test_the_spaced_characters_of_a_vertical_name_are_one_block():
    assert texts(*(row(each, 100, 40 + 55 * n, 30) for n, each in enumerate("王小明"))) == ["王小明"]


def test_furigana_are_told_from_a_small_translation():
    base, ruby, english = (
        row("港で会おう", 100, 100, 40),
        row("みなと", 92, 80, 18),
        row("Meet me at the port", 100, 146, 18),
    )
    assert furigana([base, ruby, english]) == {ruby}
    assert texts(base, ruby, english) == ["みなと", "港で会おう\nMeet me at the port"]


def test_the_lines_of_a_picture_have_no_length_in_time():
    rows = row("Open until", 100, 100, end=0), row("seven", 100, 125, end=0), row("Exit", 500, 400, end=0)
    assert texts(*rows) == ["Open until\nseven", "Exit"]
