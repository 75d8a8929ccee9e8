"""When only subtitles are wanted, what cannot be one is not read, and what may be one is."""

import pytest
from arrays import CountingReader, canvas, track_of
from clips import Text

from overtext.results import Waypoint
from overtext.tracking.joining import Run
from overtext.tracking.transcriber import Transcriber


def is_read(*, score, contrast, moved_by=0):
    track = track_of(Text("Mind the step.", 0, 2))
    track.scores, track._first_score, track.template.contrast = [score], score, contrast
    if moved_by:
        track.shifts, track.path = 2, [*track.path, Waypoint(1, track.box.shift(moved_by, 0))]
    reader = CountingReader()
    Transcriber(canvas(), reader, scene=False).take(Run([track], track, typed=False), is_still=False)
    return reader.readings > 0


@pytest.mark.parametrize(("score", "read"), [(0.85, True), (0.7, False)])
def test_a_dull_line_at_rest_is_read_if_the_network_is_fairly_sure(score, read):
    assert is_read(score=score, contrast=40) == read


@pytest.mark.parametrize(("moved_by", "read"), [(4, True), (120, False)])
def test_a_bold_line_is_read_if_it_only_trembles(moved_by, read):
    assert is_read(score=0.75, contrast=150, moved_by=moved_by) == read
