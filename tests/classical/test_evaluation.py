import json

import pytest
from frames import labelled_folder, save_labels

import overtext as library
from overtext.geometry import Box
from overtext.media.images import read_image
from overtext.training.classical.evaluation import MAGENTA, RED
from overtext.training.classical.measures import Scores, compare
from overtext.training.examples import Label

ROWS = [Box(0, top, 200, top + 20) for top in (0, 50, 100, 150)]


def test_the_measures_of_both_papers():
    halves = [Box(0, 50, 90, 70), Box(100, 50, 190, 70)]
    blocks = [ROWS[0], *halves, Box(0, 100, 150, 120), Box(300, 0, 400, 20)]
    scores = compare([Label(row) for row in ROWS], blocks).scores
    assert scores == Scores(1, lines=4, found=3, incomplete=1, true_blocks=4, false_blocks=1, matched=2)
    assert (scores.recall, scores.precision, scores.mdr) == (3 / 4, 4 / 5, 1 / 3)
    assert scores.f == pytest.approx(24 / 31)
    assert (scores.detection_rate, scores.false_alarm_rate, scores.iou_f) == (2 / 4, 1 / 3, 4 / 9)


def test_repeated_and_huge_boxes_gain_nothing():
    repeated = compare([Label(ROWS[0])], [ROWS[0]] * 3).scores
    assert (repeated.recall, repeated.iou_f) == (1, 0.5)
    assert compare([Label(ROWS[0])], [Box(0, 0, 640, 480)]).scores.f == 0


def test_ignored_text_costs_nothing_found_or_missed():
    labels = [Label(ROWS[0], ignored=True), Label(ROWS[1], ignored=True)]
    assert compare(labels, [ROWS[0].grow(3, 3)]).scores == Scores(pictures=1)


def test_evaluate_counts_and_draws_the_mistakes(tmp_path, overtext):
    boxes = labelled_folder(tmp_path / "set")
    boxes["img_1.png"][0] = Box(100, 120, 300, 140)
    save_labels(tmp_path / "set", boxes)
    command = "evaluate", tmp_path / "set", "--method", "adaboost", "--draw", tmp_path / "wrong"
    run = overtext(*command, "--format", "json")
    figures = json.loads(run.stdout)
    assert [figures[name] for name in ("lines", "recall", "precision", "iou_f")] == [4, 0.75, 0.75, 0.75]
    assert "1 missed, 0 partly found, 1 false alarm" in run.stderr
    [drawing] = (tmp_path / "wrong").iterdir()
    assert all((read_image(drawing)[:300] == colour).all(axis=2).any() for colour in (RED, MAGENTA))
    assert overtext(*command).returncode == 2
    assert "recall            0.750" in overtext(*command, "--force").stdout


def test_what_detect_writes_serves_as_labels(tmp_path, overtext):
    labelled_folder(tmp_path, 1)
    overtext("detect", tmp_path, "--no-read", "-o", tmp_path / "labels.json", "--explain", tmp_path / ".why")
    assert (tmp_path / ".why" / "img_0.stages.png").exists()
    assert library.evaluate(tmp_path).iou_f == 1


def test_a_bad_folder_gets_one_line(tmp_path, overtext):
    run = overtext("evaluate", tmp_path / "absent")
    assert (run.returncode, run.stdout, run.stderr) == (
        3,
        "",
        f"overtext: {tmp_path}/absent: no such folder\n",
    )
