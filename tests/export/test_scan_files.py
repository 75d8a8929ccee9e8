"""A scan as JSON, CSV and Video Intelligence's JSON."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overtext import Box, InputError, Role, Scan, Span, Track, Waypoint, load_scan, save
from overtext.export.scan_formats import ScanFormat, render_scan

HELLO = Track(1.04, 3.2, Box(320, 630, 960, 666), Role.SUBTITLE, 0.99, "Hello")
PATH = (Waypoint(4.0, Box(1200, 0, 1400, 36)), Waypoint(6.0, Box(0, 0, 200, 36)))
TILTED = ((0, 36), (128, 0), (134, 36), (6, 72))
TRACKS = (
    HELLO,
    Track(4.0, 6.0, Box(0, 0, 1280, 36), Role.TICKER, 0.9, "新闻", path=PATH),
    Track(5.0, 6.0, Box(0, 0, 134, 72), Role.SCENE, 0.5, None, TILTED, unreadable=True),
    replace(HELLO, start=7.0, end=8.0),
)
SCAN = Scan("第1集.mp4", 1280, 720, 60.0, TRACKS, "an engine", (Span(10.0, 11.5),))
FORMAT_1 = """{"format": 1, "source": "a.mp4", "width": 1280, "height": 720, "duration": 60.0,
 "tracks": [{"start": 1.04, "end": 3.2, "box": [320, 630, 960, 666], "role": "subtitle",
             "confidence": 0.99, "text": "Hello"}]}"""


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
def test_a_saved_scan_opens_as_it_was(tmp_path, suffix):
    save(SCAN, path := tmp_path / f"a{suffix}")
    assert load_scan(path) == SCAN
    assert "新闻" in path.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_however_an_editor_saved_it(tmp_path, encoding):
    (path := tmp_path / "a.json").write_text(FORMAT_1.replace('"text"', '"note": 1, "text"'), encoding)
    assert load_scan(path) == Scan("a.mp4", 1280, 720, 60.0, (HELLO,))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("}]}", "", "not a saved scan"),
        (FORMAT_1, "[" * 100_000, "not a saved scan"),
        (FORMAT_1, "[]", '"format"'),
        ('"format": 1', '"format": 2', "newer Overtext"),
        ('"height": 720', '"height": 0', "height"),
        ("3.2", "0.5", r"times.*tracks\[0]"),
        ("3.2", "NaN", "times"),
        ("3.2", "1e400", "times"),
        ("0.99", "7", "confidence"),
        (", 666", "", "box"),
        ("960", "9" * 400, "box"),
        ('"subtitle"', '"song"', "role"),
        ('"Hello"', r'"\ud800"', "not a valid"),
    ],
    ids=range(13),
)
def test_a_malformed_scan_gets_a_message(tmp_path, old, new, cause):
    (path := tmp_path / "a.json").write_text(FORMAT_1.replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_scan(path)


def test_csv_opens_in_a_spreadsheet(tmp_path):
    save(SCAN, path := tmp_path / "a.csv")
    assert path.read_bytes().startswith(
        b"\xef\xbb\xbfsource,start,end,role,left,top,right,bottom,confidence,text"
    )
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert rows[1][:10] == [
        "第1集.mp4",
        "1.04",
        "3.2",
        "subtitle",
        "320",
        "630",
        "960",
        "666",
        "0.99",
        "Hello",
    ]
    assert [row[9] for row in rows[2:]] == ["新闻", "", "Hello"]


def test_csv_has_the_details_of_a_line():
    line = replace(HELLO, block=3, script="Latn", italic=True, colour="#FFE628", role_confidence=0.8)
    full, bare = csv.DictReader(render_scan(replace(SCAN, tracks=(line, HELLO)), ScanFormat.CSV).splitlines())
    details = {"block": "3", "script": "Latn", "italic": "1", "colour": "#FFE628", "role_confidence": "0.8"}
    assert list(full.items())[10:] == list(details.items())
    assert list(bare.values())[10:] == ["", "", "0", "", ""]


@given(st.text("=+-@＝ \t\r\n\",;'a1字"))
def test_no_cell_is_a_formula(text):
    scan = replace(SCAN, source=text, tracks=(replace(HELLO, text=text),))
    _, row = csv.reader(io.StringIO(render_scan(scan, ScanFormat.CSV), newline=""))
    for cell in (row[0], row[9]):
        assert cell in (text, f"'{text}")
        assert not cell.lstrip().startswith(tuple("=+-@＝"))


def test_video_intelligence_annotations(tmp_path):
    save(SCAN, path := tmp_path / "a.google.json")
    [result] = json.loads(path.read_bytes())["annotationResults"]
    hello, news = result["textAnnotations"]
    assert (hello["text"], len(hello["segments"])) == ("Hello", 2)
    corners = [(0.25, 0.875), (0.75, 0.875), (0.75, 0.925), (0.25, 0.925)]
    assert hello["segments"][0] == {
        "segment": {"startTimeOffset": "1.040000s", "endTimeOffset": "3.200000s"},
        "confidence": 0.99,
        "frames": [
            {
                "rotatedBoundingBox": {"vertices": [{"x": x, "y": y} for x, y in corners]},
                "timeOffset": "1.040000s",
            }
        ],
    }
    entering, leaving = (frame["rotatedBoundingBox"]["vertices"] for frame in news["segments"][0]["frames"])
    assert (entering[1]["x"], leaving[0]["x"]) == (1.0, 0.0)
