import json

import numpy as np
import pytest
from PIL import Image
from stills import PRINTED, one_line

TEXT = "[bold]Gate 7"


@pytest.fixture
def picture(tmp_path):
    (tmp_path / "in").mkdir()
    one_line(TEXT, PRINTED, 255)[0].save(tmp_path / "in" / "a.png")
    return tmp_path / "in" / "a.png"


def test_the_table_shows_text_as_text(overtext, picture):
    done = overtext("detect", picture)
    assert done.returncode == 0
    assert done.stdout.startswith(f"{picture}\n")
    assert TEXT in done.stdout
    assert "1 line, read by RapidOCR" in done.stderr


def test_json_has_the_documented_fields(overtext, picture):
    document = json.loads(overtext("detect", picture, "--format", "json").stdout)
    assert list(document) == ["source", "width", "height", "engine", "lines"]
    assert [list(line) for line in document["lines"]] == [["box", "confidence", "text"]]


def test_no_read_gives_boxes_alone(overtext, picture):
    document = json.loads(overtext("detect", picture, "--format", "jsonl", "--no-read").stdout)
    assert (document["engine"], document["lines"][0]["text"]) == (None, None)


def test_a_folder_with_a_bad_file_is_done_in_part(overtext, picture):
    (picture.parent / "0.jpg").write_text("not a picture")
    (picture.parent / "notes.txt").write_text("passed over")
    done = overtext("detect", picture.parent, "--format", "json")
    assert done.returncode == 5
    assert [document["source"] for document in json.loads(done.stdout)] == [str(picture)]
    assert "0.jpg: not a picture" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"x", "not a picture")]
)
def test_a_bad_file_gets_one_line(overtext, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.png").write_bytes(content)
    done = overtext("detect", tmp_path / "a.png")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)
    assert cause in done.stderr


def test_outputs_are_overwritten_only_by_force(overtext, picture, tmp_path):
    output = tmp_path / "lines.jsonl"
    output.write_text("mine")
    assert overtext("detect", picture, "-o", output).returncode == 2
    assert output.read_text() == "mine"
    assert overtext("detect", picture, "-o", output, "--force").returncode == 0
    assert json.loads(output.read_text("utf-8"))["lines"][0]["text"] == TEXT


def test_draw_frames_the_line_and_never_replaces_its_source(overtext, picture, tmp_path):
    assert overtext("detect", picture, "--draw", picture, "--force").returncode == 2
    assert overtext("detect", picture, "--draw", tmp_path / "a.txt").returncode == 2
    assert overtext("detect", picture.parent, "--draw", tmp_path / "out").returncode == 0
    red, green, _ = np.asarray(Image.open(tmp_path / "out" / "a.boxes.png"), int).T
    columns, rows = np.nonzero(green - red > 100)
    ink = one_line(TEXT, PRINTED, 255)[1]
    assert np.allclose([columns.min(), rows.min(), columns.max(), rows.max()], ink, atol=5)
