"""The pieces of one row become one line, and its neighbours stay apart."""

from dataclasses import replace

import pytest

from overtext.assembly.pieces import with_rows_whole
from overtext.geometry import Box
from overtext.reading import Reading
from overtext.strokes import Ink
from overtext.tracklets import Tracklet


def piece(text, left, right, **changes):
    return replace(Tracklet(1, 4, Box(left, 500, right, 530), Reading(text, 0.9), Ink(235, 200)), **changes)


@pytest.mark.parametrize(
    ("pieces", "whole"),
    [
        ([piece("Mind the", 100, 220), piece("gap", 232, 280, start=1.5)], "Mind the gap"),
        ([piece("Mind the", 100, 220), piece("the gap", 175, 280)], "Mind the gap"),
        ([piece("gap", 232, 280), piece("Mind", 100, 165), piece("the", 175, 220)], "Mind the gap"),
        ([piece("小心", 100, 160), piece("台阶", 170, 230)], "小心台阶"),
        ([piece("טוב", 100, 160), piece("בוקר", 172, 250)], "בוקר טוב"),
    ],
    ids=["words", "overlapping", "three", "unspaced", "right to left"],
)
def test_pieces_are_joined(pieces, whole):
    [row] = with_rows_whole(pieces)
    assert (row.text, row.start, row.end, row.box.left) == (whole, 1, 4, 100)


def test_a_row_is_no_surer_than_all_its_pieces():
    [row] = with_rows_whole([piece("Mind the", 100, 220), piece("gap", 232, 280)])
    assert (row.reading.confidence, row.box.right) == (pytest.approx(0.81), 280)


@pytest.mark.parametrize(
    "neighbour",
    [
        piece("LIVE", 260, 330),
        piece("LIVE", 232, 300, end=9),
        piece("LIVE", 232, 300, start=3.5),
        piece("LIVE", 0, 0, box=Box(232, 515, 300, 530)),
        piece("LIVE", 232, 300, start=0.6, ink=Ink(110, 70)),
    ],
    ids=["further off", "stays longer", "comes late", "smaller", "duller, and there before"],
)
def test_a_neighbour_stays_apart(neighbour):
    lines = [piece("Mind the", 100, 220), neighbour]
    assert with_rows_whole(lines) == lines


def test_a_word_of_low_letters_belongs_to_its_row():
    [row] = with_rows_whole(
        [piece("Help yourself", 100, 220), piece("now", 0, 0, box=Box(230, 507, 270, 524))]
    )
    assert row.text == "Help yourself now"


def test_a_letter_that_ends_one_piece_and_begins_the_next_is_kept():
    [row] = with_rows_whole([piece("Mind the", 100, 220), piece("edge", 224, 285)])
    assert row.text == "Mind the edge"


def test_a_duller_word_that_comes_and_goes_with_a_row_is_a_part_of_it():
    [row] = with_rows_whole([piece("Mind the", 100, 220), piece("step", 232, 300, ink=Ink(110, 70))])
    assert row.text == "Mind the step"
