"""A program that has used Overtext may fork, as `multiprocessing.Pool` does, and use it in the child."""

import gc
import os
import subprocess
import sys

import psutil
import pytest
from clips import Text, make_clip
from counter import make_counter
from system import wait_until

from overtext.media.video import Video

WORDS = "Hello there"
PROGRAM = """
import os, signal, sys
import cv2, overtext
from overtext.jobs import pictures

video, picture, first = sys.argv[1:]
# Threads, however few cores this machine has.
pictures.available_cores = lambda: 3
cv2.setNumThreads(3)
calls = {
    "scan": lambda: overtext.scan(video, jobs=3).tracks,
    "detect": lambda: overtext.detect(picture).lines,
    "scan with other models": lambda: overtext.scan(video, jobs=1).tracks,
}
calls[first]()
if os.fork():
    print(os.wait()[1], calls[first]()[0].text)
else:
    signal.alarm(200)  # Only so that a child that hangs is not left behind.
    print(*(call()[0].text for call in calls.values()), sep="\\n")
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.parametrize("first", ["scan", "detect"])
def test_a_forked_child_works_and_ends_and_so_does_its_parent(tmp_path, first):
    def keep(frame, time):
        frame.save(tmp_path / "a.bmp")

    video = make_clip(tmp_path / "a.mp4", [Text(WORDS, 0.2, 1)], seconds=1, size=(320, 180), paint=keep)
    command = [sys.executable, "-c", PROGRAM, video, tmp_path / "a.bmp", first]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert output.splitlines() == [WORDS, WORDS, WORDS, f"0 {WORDS}"]


def test_a_frame_that_is_kept_keeps_no_thread_of_its_decoder(tmp_path):
    def threads():
        return {thread.id for thread in psutil.Process().threads()}

    path = make_counter(tmp_path / "a.mp4", range(30))
    before = threads()
    gc.disable()  # A child may be the one to collect the garbage.
    try:
        with Video(path, threads=3, sparing=True) as video:
            kept = next(frame for frame in video.frames() if frame.spare)
        # A thread that was joined can still be listed for a moment.
        wait_until(lambda: threads() <= before)
    finally:
        gc.enable()
    assert kept.spare.fetch().time == kept.spare.time
