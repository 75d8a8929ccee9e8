"""The shipped detectors, whole."""

import json
import subprocess
import sys

import numpy as np
import pytest
from frames import backdrop, labelled_folder, write

from overtext.detection.adaboost import AdaBoostDetector
from overtext.detection.svm import SvmDetector
from overtext.media.images import read_image

pytestmark = pytest.mark.parametrize("kind", [AdaBoostDetector, SvmDetector])


def assert_found(lines, boxes, least_iou=0.7):
    assert len(lines) == len(boxes), lines
    assert all(line.box.iou(box) >= least_iou for line, box in zip(lines, boxes, strict=True)), (lines, boxes)


@pytest.mark.parametrize(("width", "height"), [(352, 288), (1280, 720), (3840, 2160)])
def test_frames_of_any_size(kind, width, height):
    image = backdrop(width, height)
    boxes = [
        write(image, "Harbour news at six", width // 20, height // 12, height // 22),
        write(image, "Nobody saw the boat leave", width // 8, height * 4 // 5, height // 14),
    ]
    assert_found(kind().detect(image), boxes)


@pytest.mark.parametrize("scale", [None, 0.5, 0.75, 1.5])
def test_a_strip_of_a_frame(kind, scale):
    strip = backdrop(1280, 720)[600:700]
    box = write(strip, "Nobody saw the boat leave", 380, 25, 40)
    assert_found(kind().detect(strip, scale=scale), [box])


def test_faint_text_beside_strong_text_is_found_where_the_paper_loses_it(kind):
    image = np.full((240, 480, 3), 110, np.uint8)
    strong = [write(image, "Storm warning for the whole coast", 20, top, 26) for top in (20, 70)]
    faint = write(image, "Ferries stay in port tonight", 20, 160, 26, fill=145, outline=False)
    assert_found(kind().detect(image), [*strong, faint])
    published = kind(as_published=True).detect(image)
    assert_found(published, strong, 0.5)


def test_pictures_without_text(kind):
    noise = np.random.default_rng(0).integers(0, 256, (288, 352, 3), np.uint8)
    assert [kind().detect(image) for image in (backdrop(640, 360), noise, np.zeros_like(noise))] == [[]] * 3


@pytest.mark.parametrize("as_published", [False, True])
def test_odd_shapes_give_boxes_within_the_picture(kind, as_published):
    detector, page = kind(as_published=as_published), backdrop(700, 300)
    for top in range(-8, 300, 30):
        write(page, "Lines that run off every edge of the picture, " * 2, -9, top, 22)
    for height, width in [
        (0, 9),
        (1, 1),
        (1, 700),
        (300, 1),
        (3, 3),
        (5, 13),
        (13, 699),
        (299, 15),
        (47, 61),
    ]:
        for scale in (None, 0.3, 1.5):
            for line in detector.detect(page[:height, :width], scale=scale):
                assert line.box.area and line.box == line.box.clip(width, height)


def test_running_needs_no_training_library(kind, tmp_path):
    labelled_folder(tmp_path, 1)
    code = (
        "import sys; sys.modules.update(sklearn=None, skimage=None, scipy=None); import overtext;"
        f"print(len(overtext.detect(sys.argv[1], method='{kind.method}', read=False).lines))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "img_0.png"]).strip() == b"2"


@pytest.mark.parametrize("flags", [[], ["--as-published"]])
def test_explain_writes_a_sheet_for_each_picture(kind, flags, tmp_path, overtext):
    labelled_folder(tmp_path / "in")
    command = "detect", tmp_path / "in", "--no-read", "--method", kind.method, "--format", "jsonl", *flags
    run = overtext(*command, "--explain", tmp_path / "why")
    assert run.stdout == overtext(*command).stdout
    assert json.loads(run.stdout.splitlines()[0])["lines"]
    sheets = sorted((tmp_path / "why").iterdir())
    assert [sheet.name for sheet in sheets] == ["img_0.stages.png", "img_1.stages.png"]
    assert read_image(sheets[0]).size > 8 * 720 * 540 * 3
    assert overtext(*command, "--explain", tmp_path / "why").returncode == 2


def test_the_explanation_scores_what_was_rejected(kind):
    image, detector = backdrop(400, 300, "astronaut"), kind()
    write(image, "Ferries leave at nine", 20, 30, 22)
    *_, candidates, rejected, accepted, lines = detector.explain(image)
    assert len(candidates.boxes) == len(rejected.rejected) + len(accepted.accepted)
    assert max(x.confidence for x in rejected.rejected) <= 0.5 < min(x.confidence for x in accepted.accepted)
    assert lines.accepted == detector.detect(image)
