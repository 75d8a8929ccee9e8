"""Cues, from tracks whose places and times are given."""

import pytest

from overtext import Box, Role, Scan, Track, subtitles


def cues_of(*rows, keep=None):
    tracks = [
        Track(start, end, Box(400, 600 + 40 * row, 880, 630 + 40 * row), Role.SUBTITLE, 1.0, text)
        for text, start, end, row in rows
    ]
    scan = Scan("a.mp4", 1280, 720, 60, tuple(tracks), "a reader")
    return [(cue.text, cue.start) for cue in subtitles(scan, keep=keep).cues]


def test_an_answer_does_not_show_before_it_is_given():
    assert cues_of(("- Who did it?", 0, 4, 0), ("- The butler.", 2.5, 4, 1)) == [
        ("- Who did it?", 0),
        ("- Who did it?\n- The butler.", 2.5),
    ]


def test_a_sentence_that_is_revealed_row_by_row_is_one_cue():
    assert cues_of(("It was the butler", 0, 4, 0), ("after all.", 2, 4, 1)) == [
        ("It was the butler\nafter all.", 0)
    ]


def test_keeping_a_language_goes_by_the_order_of_rows_where_the_script_cannot_tell():
    pairs = [("是谁", "Who is it?"), ("是Christopher", "It's Christopher."), ("OK", "Okay.")]
    rows = [(text, 2 * n, 2 * n + 2, row) for n, pair in enumerate(pairs) for row, text in enumerate(pair)]
    for row, language in enumerate(["zh", "en"]):
        assert [text for text, _ in cues_of(*rows, keep=language)] == [pair[row] for pair in pairs]


def rolling_up(lines, rows):
    """Each line comes in at the bottom, and moves up a row with each that follows."""
    return [
        (text, 2 * (n + age), 2 * (n + age + 1), -age)
        for n, text in enumerate(lines)
        for age in range(min(rows, len(lines) - n))
    ]


@pytest.mark.parametrize("rows", [2, 3])
def test_roll_up_captions_give_each_line_once(rows):
    lines = ["THE WIND HAS DROPPED", "AND THE FERRY IS", "BACK IN SERVICE.", "YES.", "YES.", "MORE AT TEN."]
    assert cues_of(*rolling_up(lines, rows)) == [(text, 2 * n) for n, text in enumerate(lines)]


def test_a_line_that_is_said_again_in_the_row_above_is_no_roll_up():
    assert cues_of(("Wait!", 0, 2, 1), ("Wait!", 2, 4, 0), ("Not yet.", 2, 4, 1)) == [
        ("Wait!", 0),
        ("Wait!\nNot yet.", 2),
    ]


def test_a_long_chain_of_rows_that_overlap_in_time():
    rows = [(f"Row {n}", n, n + 2, n % 2) for n in range(5000)]
    assert len(cues_of(*rows)) == len(rows) + 1
