import numpy as np
import pytest
from clips import write_clip
from PIL import Image

from overtext import Box, Options, Role, Scan, Track, Waypoint
from overtext.export.drawn_video import draw_video
from overtext.media.video import Video

TIMES = [0.0, 0.04, 0.2, 0.5, 0.54, 1.0, 1.04]
BOX = Box(40, 50, 120, 70)


def drawn(tmp_path, track, name="drawn.mp4", options=Options()):  # noqa: B008
    """The time of each frame, and the columns in which it is green."""
    grey = Image.new("RGB", (161, 97), (90, 90, 90))
    frames = ((time, grey) for time in TIMES)
    source = write_clip(tmp_path / "a.mkv", frames, variable=True, pix_fmt="yuv444p")
    draw_video(source, Scan("a.mkv", 161, 97, 1.08, (track,)), tmp_path / name, options)
    with Video(tmp_path / name) as video:
        rows = {frame.time: frame.colour()[BOX.top : BOX.bottom].astype(int) for frame in video.frames()}
    return {time: np.flatnonzero((row[..., 1] - row[..., 0]).mean(0) > 30) for time, row in rows.items()}


@pytest.mark.parametrize("name", ["drawn.mp4", "drawn.webm"])
def test_a_box_shows_on_its_own_frames_at_their_own_times(tmp_path, name):
    green = drawn(tmp_path, Track(0.2, 1.0, BOX, Role.SUBTITLE, 1.0, "a"), name)
    assert list(green) == TIMES
    assert [time for time, columns in green.items() if columns.size] == [0.2, 0.5, 0.54]
    assert green[0.5][[0, -1]] == pytest.approx([BOX.left - 3, BOX.right + 3], abs=2)


def test_a_moving_line_is_followed_through_the_scanned_stretch(tmp_path):
    path = (Waypoint(0.0, BOX), Waypoint(1.0, BOX.shift(30, 0)))
    track = Track(0.0, 1.08, BOX, Role.SUBTITLE, 1.0, "a", path=path)
    green = drawn(tmp_path, track, options=Options(start=0.5, end=1.02))
    assert list(green) == [0.0, 0.04, 0.5]
    assert green[0.5][0] - green[0.0][0] == pytest.approx(15, abs=1)
