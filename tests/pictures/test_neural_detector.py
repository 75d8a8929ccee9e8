"""Finding lines with the network: tight boxes, one to a line, at any angle."""

import math
import os
import subprocess
import sys

import pytest
from clips import BLACK, CJK_FONT, WHITE, YELLOW, Style, Text, background
from stills import bgr, one_line, paste_turned

from overtext import Options
from overtext.detection import neural
from overtext.jobs.pictures import scan_pixels

SIZE = (400, 260)


def lines_of(image, **options):
    return scan_pixels(bgr(image), "", Options(**options)).lines


def test_each_line_gets_one_box_that_is_tight_on_its_ink():
    texts = [
        Text("- Is it far...", 0, 1, Style(y=0.15)),
        Text("这条路不对　我们回去吧", 0, 1, Style(y=0.35, colour=YELLOW)),
        Text("Dark on a light plate", 0, 1, Style(20, BLACK, 0, WHITE, y=0.55)),
        Text("Two rows, close\ntogether again.", 0, 1, Style(22, y=0.9)),
    ]
    image = background(SIZE, seed=1)
    for text in texts:
        text.draw(image, 0)
    wanted = [box for text in texts for box in text.boxes(SIZE)]
    found = [line.box for line in lines_of(image, read=False)]
    assert len(found) == len(wanted)
    for box, ink in zip(found, wanted, strict=True):
        assert max(abs(a - b) for a, b in zip(box, ink, strict=True)) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_scenery_has_no_lines(seed):
    assert lines_of(background((320, 180), seed)) == ()


@pytest.mark.parametrize("degrees", [8, -30, 60, 90, -90, 180])
def test_a_turned_line_is_read_and_its_quad_starts_at_its_first_letter(degrees):
    image = background((260, 260), seed=2)
    paste_turned(image, "Harbour lights", (130, 130), degrees)
    [line] = lines_of(image)
    assert line.text == "Harbour lights"
    (left, top), (right, bottom) = line.quad[:2]
    heading = math.degrees(math.atan2(top - bottom, right - left))
    assert abs((heading - degrees + 180) % 360 - 180) < 3
    assert math.dist(*line.quad[1:3]) < 32


def test_columns_are_read_downward_and_from_the_right():
    image = background((260, 240), seed=2)
    for text, x in (("床前明月光", 200), ("疑是地上霜", 140)):
        paste_turned(image, "\n".join(text), (x, 120), 0, CJK_FONT)
    lines = lines_of(image)
    assert [line.text for line in lines] == ["床前明月光", "疑是地上霜"]
    assert all(line.quad for line in lines)


def test_a_line_across_two_tiles_stays_whole(monkeypatch):
    monkeypatch.setattr(neural, "TILE", 256)
    image, ink = one_line("A line that is longer than a tile", ground=90)
    [line] = neural.NeuralDetector().detect(bgr(image), scale=1.0)
    assert line.box.iou(ink) > 0.85


def test_a_very_large_word_gets_one_tight_box():
    image, ink = one_line("BIG", Style(300, BLACK, 0), ground=255)
    [line] = neural.NeuralDetector().detect(bgr(image), scale=0.2)
    assert line.box.iou(ink) > 0.9


def test_a_first_run_opens_no_socket_and_leaves_no_device_id(tmp_path):
    one_line("Quite private")[0].save(tmp_path / "a.png")
    (home := tmp_path / "home").mkdir()
    program = """
import sys, overtext
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        sys.exit(event)
sys.addaudithook(refuse)
print(overtext.detect(sys.argv[1]).lines[0].text)
"""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    command = [sys.executable, "-c", program, tmp_path / "a.png"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("Quite private\n", "")
    assert not list(home.iterdir())
