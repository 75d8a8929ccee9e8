import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from stills import PRINTED, one_line

from overtext import Box, Line, detect
from overtext.jobs import pictures
from overtext.reading import Reading, Rival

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
    assert done.stderr.endswith(": 1 line\n")


def test_json_has_the_documented_fields(overtext, picture):
    document = json.loads(overtext("detect", picture, "--format", "json").stdout)
    assert list(document) == ["source", "width", "height", "engine", "lines"]
    assert [list(line)[:3] for line in document["lines"]] == [["box", "confidence", "text"]]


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


def test_workers_give_what_one_process_gives(overtext, picture, monkeypatch):
    (picture.parent / "b.jpg").write_text("not a picture")
    image = Image.open(picture)
    image.save(picture.parent / "c.gif", save_all=True, append_images=[image.rotate(180)])
    alone = overtext("detect", picture.parent, "--format", "jsonl", "-j", 1)
    monkeypatch.setattr(pictures, "scan_pixels", None)
    spread = overtext("detect", picture.parent, "--format", "jsonl", "-j", 2)
    assert (spread.returncode, spread.stdout, alone.stdout.count(TEXT)) == (5, alone.stdout, 2)
    assert sorted(spread.stderr.splitlines()) == sorted(alone.stderr.splitlines())
    assert "only the first" in spread.stderr


def test_a_line_that_fits_two_scripts_follows_the_others(picture, monkeypatch):
    rivals = Rival("Latn", "cop", 0.99, 0.6), Rival("Cyrl", "сор", 0.99, 0.4)
    readings = iter([Reading("улица", 0.99, script="Cyrl"), Reading("cop", 0.6, rivals=rivals)])
    lines = [Line(Box(0, top, 90, top + 10), 0.9) for top in (0, 40)]
    reader = SimpleNamespace(engine="a stand-in", read=lambda *line: replace(next(readings), clarity=1.0))
    monkeypatch.setattr(pictures, "_engines", lambda *_: (SimpleNamespace(detect=lambda _: lines), reader))
    assert [(line.text, line.script) for line in detect(picture).lines] == [
        ("улица", "Cyrl"),
        ("сор", "Cyrl"),
    ]
