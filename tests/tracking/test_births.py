"""Which parts of a found line get a track, when another track has the rest of it."""

import pytest
from arrays import look

from overtext.geometry import Box
from overtext.results import Line
from overtext.tracking.assignment import Assignment
from overtext.tracking.births import spawn
from overtext.tracking.pages import Page

WHOLE = Line(Box(300, 600, 900, 650), 0.9)


@pytest.mark.parametrize(("taken_from", "born"), [(700, [(300, 698)]), (420, [])])
def test_a_faint_part_counts_if_it_is_most_of_a_sure_line(taken_from, born):
    taken = Line(WHOLE.box._replace(left=taken_from), 0.9)
    spawn(result := Assignment(), [WHOLE], [], [taken], (look([], 0), look([], 0.25)), Page(wanted=False))
    assert [(track.box.left, track.box.right) for track in result.born] == born
