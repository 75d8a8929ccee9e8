"""Frames that a program holds go in, and flat rows come out."""

import numpy as np
import pytest
from clips import Style, Text, background

import overtext
from overtext import Box, InputError, Role, Scan, Track, UsageError, Waypoint

CUE = Text("Mind the gap.", 0.4, 1.2, Style(size=20, colour=(255, 230, 40)))
QUICK = {"scene": False, "jobs": 1}


@pytest.fixture(scope="module")
def frames():
    pictures = [background((320, 180), 1, 3 * number) for number in range(16)]
    for number, picture in enumerate(pictures):
        CUE.draw(picture, number / 10)
    return np.array(pictures)


def test_an_array_of_rgb_frames_is_scanned_at_its_frame_rate(frames):
    scan = overtext.scan(frames, frame_rate=10, **QUICK)
    [track] = scan.tracks
    assert (scan.source, scan.width, scan.duration, scan.stretch) == ("<frames>", 320, 1.6, None)
    assert (track.start, track.end, track.text) == (0.4, 1.2, CUE.text)
    red, _, blue = bytes.fromhex(track.colour[1:])
    assert red > blue + 100


def test_frames_may_come_one_by_one_in_the_same_array_or_as_floats(frames):
    def refilled():
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[:] = frame
            yield buffer

    whole = overtext.scan(frames, frame_rate=10, **QUICK)
    assert overtext.scan(refilled(), frame_rate=10, **QUICK) == whole
    part = overtext.scan([frame / 255 for frame in frames], frame_rate=10, start=0.2, end=1, **QUICK)
    assert (part.duration, part.stretch, part.tracks[0].end, part.tracks[0].text) == (
        1.6,
        (0.2, 1),
        1,
        CUE.text,
    )


def test_wrong_frames_are_refused_by_their_cause(frames):
    for video, keywords, error, cause in (
        (frames, {}, UsageError, "need their frame_rate"),
        (frames, {"frame_rate": 0}, UsageError, "above 0"),
        (frames, {"frame_rate": 10, "cluster": "anywhere"}, UsageError, "not as frames"),
        (frames, {"frame_rate": 10, "start": 9}, UsageError, "past their end"),
        (frames[0], {"frame_rate": 10}, UsageError, "one picture"),
        (frames.transpose(0, 3, 1, 2), {"frame_rate": 10}, UsageError, "height x width"),
        (["a.png"], {"frame_rate": 10}, UsageError, "not str"),
        ("a.mp4", {"frame_rate": 10}, UsageError, "its own times"),
        ([], {"frame_rate": 10}, InputError, "there are none"),
        ([frames[0], frames[1, :90]], {"frame_rate": 10}, InputError, "frame 1 is 320 x 90"),
    ):
        with pytest.raises(error, match=cause):
            overtext.scan(video, **keywords, **QUICK)


def test_records_hold_only_plain_values():
    box = Box(1, 2, 30, 12)
    moving = Track(0, 2, box, Role.TICKER, 0.9, "Gales", ((1, 2),) * 4, path=(Waypoint(0, box),))
    first, second = Scan("a.mp4", 64, 48, 2, (moving, Track(1, 2, box, Role.SCENE, 0.5))).records()
    assert list(first) == list(second)
    assert {type(value) for value in [*first.values(), *second.values()]} == {
        str,
        int,
        float,
        bool,
        type(None),
    }
    assert [first[name] for name in ("source", "role", "right", "text", "moves")] == [
        "a.mp4",
        "ticker",
        30,
        "Gales",
        True,
    ]
