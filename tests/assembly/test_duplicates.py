"""A second tracklet of a line is dropped, and a real neighbour is not."""

import pytest

from overtext.assembly.duplicates import without_duplicates
from overtext.geometry import Box
from overtext.reading import Reading
from overtext.strokes import Ink
from overtext.tracklets import Tracklet


def line(text, box, confidence=1.0):
    return Tracklet(1.0, 3.0, box, Reading(text, confidence, clarity=confidence), Ink(235, 220))


ROW = line("Wait for the last ferry,", Box(300, 500, 800, 540))


def test_a_recoloured_half_is_dropped_whichever_comes_first():
    echo = line("Wait for", Box(300, 500, 470, 540))
    assert without_duplicates([ROW, echo]) == without_duplicates([echo, ROW]) == [ROW]


@pytest.mark.parametrize(
    "neighbour",
    [
        line("Wait", Box(500, 462, 600, 502), 0.6),
        line("ferry", Box(400, 450, 540, 507)),
        line("ferry", Box(400, 400, 540, 457), 0.6),
    ],
    ids=["doubtful row", "clear heading", "doubtful sign apart"],
)
def test_a_neighbour_may_repeat_a_word(neighbour):
    assert without_duplicates([ROW, neighbour]) == [ROW, neighbour]
