"""How a stream is packed, and how many threads decode it, change nothing."""

import pytest
from clips import Style, Text, make_clip
from expected import assert_cues
from system import ffmpeg

import overtext

PALE = Style(size=22, colour=(225, 225, 215), outline=0)
CUES = [
    Text("The ferry waits at pier 3.", 0.28, 1.16, PALE),
    Text("The ferry waits at pier 8.", 1.16, 2.04, PALE),
    Text("Go.", 2.12, 2.6, PALE),
]


@pytest.fixture(scope="module")
def hard_clip(tmp_path_factory):
    """Thin letters over a fast pan with a cut, coarsely coded with frames that may be left out."""
    path, coding = tmp_path_factory.mktemp("hard") / "clip.mp4", {"crf": "30", "bf": "3", "preset": "medium"}
    return make_clip(path, CUES, seconds=3, seed=4, motion=300, cuts=[1.5], options=coding)


@pytest.fixture(scope="module")
def reference(hard_clip):
    return overtext.scan(hard_clip, jobs=1)


def test_the_hard_clip_is_read(reference):
    assert_cues(reference, CUES)


@pytest.mark.parametrize("suffix", [".ts", ".mkv"])
def test_another_container(hard_clip, reference, suffix):
    ffmpeg("-i", hard_clip, "-c", "copy", copy := hard_clip.with_suffix(suffix))
    assert overtext.scan(copy, jobs=1).tracks == reference.tracks


def test_more_jobs(hard_clip, reference):
    assert overtext.scan(hard_clip, jobs=2).tracks == reference.tracks
