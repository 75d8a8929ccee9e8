"""The library takes what a program holds, and names the argument that is wrong."""

import io
import json
import pickle
import tempfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from clips import Style, Text, make_clip
from film import CUES
from PIL import Image
from stills import one_line

import overtext
from overtext import InputError, Options, UsageError
from overtext.api import VideoOptions
from overtext.jobs import pictures
from overtext.jobs.resume import progress_folder
from overtext.media.images import from_array

WORDS = "Low tide"
SIGN = one_line(WORDS, Style(size=24, colour=(255, 230, 40)), 60)[0]


def encoded(image=SIGN, **keywords) -> io.BytesIO:
    image.save(file := io.BytesIO(), "PNG", **keywords)
    return file


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return Image.open(encoded(SIGN.rotate(90, expand=True), exif=exif))


FORMS = {
    "rgb": lambda: np.asarray(SIGN),
    "a view of bgr": lambda: np.asarray(SIGN)[..., ::-1].copy()[..., ::-1],
    "rgba": lambda: np.asarray(SIGN.convert("RGBA")),
    "floats to 1": lambda: np.asarray(SIGN) / 255,
    "floats to 255": lambda: np.asarray(SIGN, np.float32),
    "integers": lambda: np.asarray(SIGN, int),
    "pillow": lambda: SIGN,
    "pillow, turned": turned_by_exif,
    "bytes": lambda: encoded().getvalue(),
    "a buffer": lambda: encoded().getbuffer(),
    "a file just written": encoded,
}


@pytest.fixture(scope="module")
def from_file(tmp_path_factory):
    SIGN.save(path := tmp_path_factory.mktemp("api") / "sign.png")
    return overtext.detect(path)


@pytest.mark.parametrize("form", FORMS)
def test_a_picture_in_memory_gives_what_its_file_gives(from_file, form):
    assert [line.text for line in from_file.lines] == [WORDS]
    assert replace(overtext.detect(FORMS[form]()), source=from_file.source) == from_file


@pytest.mark.parametrize(
    "change", [lambda grey: grey, lambda grey: grey[..., None], lambda grey: grey * 257.0]
)
def test_a_grey_array(change):
    assert [line.text for line in overtext.detect(change(np.asarray(SIGN.convert("L")))).lines] == [WORDS]


def test_an_array_that_is_centred_on_zero():
    assert from_array(np.array([[-1.0, 1.0]]), "steps")[..., 0].tolist() == [[0, 255]]


def test_a_closed_image_and_a_time_that_is_no_number_are_named(tmp_path):
    SIGN.save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        pass
    with pytest.raises(UsageError, match="closed"):
        overtext.detect(image)
    with pytest.raises(UsageError, match="time: "):
        overtext.Scan("a.mp4", 640, 360, 9.0, ()).at("0:01")


def test_an_array_is_taken_as_rgb():
    assert from_array(np.array([[[255, 10, 0]]], np.uint8), "red").tolist() == [[[0, 10, 255]]]


def test_a_loop_loads_the_models_once(from_file, monkeypatch):
    overtext.detect(SIGN)
    monkeypatch.setattr(pictures, "load_detector", None)
    assert all(overtext.detect(SIGN.resize((width, 72))).lines for width in (240, 260, 280))


def test_a_picture_is_saved_as_detect_writes_it(from_file, tmp_path):
    overtext.save(from_file, tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes())["lines"][0]["text"] == WORDS
    with pytest.raises(UsageError, match="json, jsonl"):
        overtext.save(from_file, tmp_path / "a.srt")


def test_a_video_in_memory_gives_what_its_file_gives_and_leaves_nothing(film, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    reports = []
    scan = overtext.scan(film.read_bytes(), end="0:03", progress=lambda *report: reports.append(report))
    assert scan == replace(overtext.scan(film, end=3), source="<bytes>")
    assert reports[-1] == (Path("<bytes>"), 3, 3)
    with film.open("rb") as file:
        file.read(100)
        subtitles = overtext.subtitles(file, start="3", end=np.float32(7), region=(0, "70%", "100%", "100%"))
    assert (subtitles.source, [cue.text for cue in subtitles.cues]) == (str(film), [CUES[1][2]])
    assert {*tmp_path.rglob("*")} <= {progress_folder(), *progress_folder().parents}


@pytest.mark.parametrize("verb", ["scan", "subtitles", "detect"])
@pytest.mark.parametrize("content", [b"", b"Dear reader, " * 99], ids=["empty", "text"])
def test_bytes_of_the_wrong_kind_are_named_as_bytes(verb, content):
    with pytest.raises(InputError, match=r"^<bytes>: "):
        getattr(overtext, verb)(content)


@pytest.mark.parametrize(
    ("verb", "values", "keywords", "cause"),
    [
        ("scan", ["a.mp4"], {"langauge": "ko"}, "no argument langauge; did you mean lang"),
        ("scan", ["a.mp4"], {"options": {}}, "no argument options"),
        ("scan", [], {}, "missing a required argument: 'video'"),
        ("scan", [np.zeros((9, 9))], {}, "video must be"),
        ("scan", [io.StringIO("a")], {}, 'video: .* "rb"'),
        ("scan", [b"a"], {"cluster": "tcp://127.0.0.1:1"}, "cluster: .* path"),
        ("scan", ["a.mp4"], {"jobs": "4"}, "jobs must be int or None, not '4'"),
        ("scan", ["a.mp4"], {"read": "no"}, "read must be bool"),
        ("scan", ["a.mp4"], {"start": "soon"}, "start: give seconds"),
        ("scan", ["a.mp4"], {"end": [3]}, "end must be"),
        ("scan", ["a.mp4"], {"region": (0, 0.7, 1, 1)}, "region: .* per cent"),
        ("scan", ["a.mp4"], {"region": (1, 2, 3)}, "region: "),
        ("scan", ["a.mp4"], {"method": "best"}, "method: the methods are"),
        ("scan_many", [[b"a"]], {}, "paths must be"),
        ("forget", [b"a"], {}, "paths must be .* not bytes"),
        ("forget", [""], {}, "a path is empty"),
        ("subtitles", ["a.mp4"], {"role": "caption"}, "did you mean roles"),
        ("subtitles", [None], {}, "source must be"),
        ("detect", [SIGN], {"start": 1}, "no argument start"),
        ("detect", [[SIGN]], {}, "image must be .* not list"),
        ("detect", [np.zeros((3, 40, 90))], {}, r"image: .* \(3, 40, 90\)"),
        ("detect", [np.zeros((0, 9))], {}, "image: "),
        ("detect", [np.array([["a"]])], {}, "image: .* numbers"),
        ("save", ["a.srt", "b.srt"], {}, "result must be"),
        ("search", ["a"], {"limt": 3}, "did you mean limit"),
        ("train", ["a.npz"], {"frames": 1.5}, "frames must be int"),
    ],
)
def test_a_wrong_argument_is_named(verb, values, keywords, cause):
    with pytest.raises(UsageError, match=cause):
        getattr(overtext, verb)(*values, **keywords)


def test_editors_are_told_of_every_option():
    assert VideoOptions.__annotations__.keys() == {field.name for field in fields(Options)}


@pytest.mark.parametrize("name", overtext.__all__)
def test_every_public_name_can_be_sent_to_another_process(name):
    assert pickle.loads(pickle.dumps(getattr(overtext, name))) is getattr(overtext, name)


@pytest.mark.parametrize(
    ("part", "stretch", "region"),
    [
        ({"start": 0.4, "end": 1.2}, (0.4, 1.2), None),
        ({"region": "0%,50%,100%,100%"}, None, (0, 180, 640, 360)),
        ({"end": 60, "region": "0%,0%,100%,100%"}, None, None),
    ],
)
def test_a_scan_of_a_part_says_so_and_cannot_stand_for_the_whole(tmp_path, part, stretch, region):
    video = make_clip(tmp_path / "a.mp4", [Text("Mind the step", 0, 2)], seconds=2, size=(640, 360))
    overtext.save(overtext.scan(video, jobs=1, **part), saved := tmp_path / "a.json")
    scan = overtext.load_scan(saved)
    assert (scan.stretch, scan.region) == (stretch, region)
    assert max(share.time for share in scan.summary.values()) == pytest.approx(1, abs=0.06)
    [file] = overtext.index(saved, db=tmp_path / "index.db")
    assert "only a part" in str(file.error) if stretch or region else file.status == "imported"
