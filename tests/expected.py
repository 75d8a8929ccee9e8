"""Comparing what was found in a clip with the texts that were drawn on it."""

import math

import pytest

import overtext


def assert_cues(scan, texts, *, rate=25, within=0.002):
    """The subtitles are `texts`, to the letter and the frame."""
    found = [(cue.text, cue.start, cue.end) for cue in overtext.subtitles(scan).cues]
    assert found == [
        (text.text, *(pytest.approx(first_frame(time, rate), abs=within) for time in (text.start, text.end)))
        for text in texts
    ]


def first_frame(time, rate):
    """The time of the first frame at `time` or after it."""
    return float(math.ceil(time * rate - 1e-6) / rate)


def said(scan, role):
    return [track.text for track in scan.tracks if track.role == role]
