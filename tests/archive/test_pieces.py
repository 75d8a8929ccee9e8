"""Converted pieces show the right frames with the right sound, whatever the file."""

import io

import av
import numpy as np
import pytest
from films import BEEP, beeping_film

from overtext.media.playable import GRID_SECONDS, convert_piece, playback_of
from overtext.media.sound import SAMPLE_RATE


def flash_and_beep(path, start, end):
    """When each begins in a piece, on the video's clock, and how long picture and sound last."""
    piece = b"".join(convert_piece(path, start, end))
    with av.open(io.BytesIO(piece)) as container:
        frames = [(frame.time, frame.to_ndarray(format="gray").mean()) for frame in container.decode(video=0)]
    with av.open(io.BytesIO(piece)) as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    flash = next(time for time, brightness in frames if brightness > 128)
    beep = np.argmax(np.abs(sound) > 0.02) / SAMPLE_RATE
    return start + flash, start + beep, frames[-1][0] + 0.04, len(sound) / SAMPLE_RATE


@pytest.mark.parametrize("name", ["hevc.mkv", "broadcast.ts", "old.avi", "late.mp4"])
def test_a_piece_keeps_picture_and_sound_in_step(tmp_path, name):
    film = beeping_film(tmp_path / name)
    start, end = 6 * GRID_SECONDS, 9 * GRID_SECONDS
    expected = BEEP.start, BEEP.start, end - start, end - start
    assert flash_and_beep(film, start, end) == pytest.approx(expected, abs=0.07)
    assert playback_of(film).direct == (name == "late.mp4")


def test_joined_recordings_keep_their_sound(tmp_path):
    film = beeping_film(tmp_path / "broadcast.ts")
    film.write_bytes(film.read_bytes() * 2)
    flash, beep, *_ = flash_and_beep(film, 16 * GRID_SECONDS, 19 * GRID_SECONDS)
    assert flash == pytest.approx(beep, abs=0.07)
