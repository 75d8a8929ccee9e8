"""`coverage` gives every clip its row, and continues where it was stopped."""

import codecs
import csv
import io
import json
import os
import shutil
from concurrent.futures import Future
from itertools import count, islice
from pathlib import Path

import pytest
from clips import BLACK, Style, Text, make_clip

import overtext as library
from overtext import ClipCoverage, OvertextError
from overtext.media.spread import Spread
from overtext.screening import batch
from overtext.screening.clip import ClipTask
from overtext.screening.lists import listed_paths

SIZE = 320, 180
CUE = Text("Mind the gap, please.", 0, 1, Style(size=18))


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    board = Style(size=16, colour=BLACK, outline=0, box=(170, 165, 150), x=0.6, y=0.45)
    for name, texts in (
        ("clean", []),
        ("cue", [CUE]),
        ("sign", [Text("Bakery", 0, 2, board, velocity=(-30, 0))]),
    ):
        make_clip(folder / f"{name}.mp4", texts, seconds=2, size=SIZE, rate=12, motion=30)
    (folder / "torn.mp4").write_text("not a video")
    return folder


@pytest.fixture
def measured(monkeypatch, tmp_path):
    """The names of the files that were measured, by a stand-in that needs no files."""
    names = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        ClipTask, "run", lambda task, _: names.append(task.source) or ClipCoverage(task.source, 0, 0, 0)
    )
    return names


def test_clean_filmed_and_failed_clips_get_their_rows_too(clips):
    clean, cue, sign, torn = library.coverage(clips, jobs=1)
    assert [(row.overlay < 0.5, row.time, row.area, row.error) for row in (clean, sign)] == [
        (True, 0, 0, None)
    ] * 2
    assert (cue.overlay > 0.9, cue.time) == (True, 0.5)
    assert cue.area == pytest.approx(CUE.boxes(SIZE)[0].area / (SIZE[0] * SIZE[1]), rel=0.25)
    assert torn == ClipCoverage(str(clips / "torn.mp4"), error="is not a video, or its beginning is damaged")


def test_the_command_prints_a_table_csv_or_json_lines(clips, overtext):
    files = clips / "cue.mp4", clips / "torn.mp4"
    table, sheet, lines = (
        overtext("coverage", *files, "--format", name) for name in ("table", "csv", "jsonl")
    )
    assert (table.returncode, table.stdout.splitlines()[1].split()[1]) == (5, "0.50")
    assert [(row["time"], row["error"][:6]) for row in csv.DictReader(io.StringIO(sheet.stdout))] == [
        ("0.5", ""),
        ("", "is not"),
    ]
    assert [json.loads(line)["time"] for line in lines.stdout.splitlines()] == [0.5, None]
    assert overtext("coverage", files[1]).returncode == 3


def test_workers_give_the_same_rows_in_the_same_order(clips):
    files = [clips / "cue.mp4", clips / "torn.mp4"]
    assert list(library.coverage(files, jobs=2)) == list(library.coverage(files, jobs=1))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".avi"])
@pytest.mark.parametrize(("gap", "key_frames"), [(10, 6), (250, 1)])
def test_only_key_frames_are_decoded_where_there_are_enough(suffix, gap, key_frames, tmp_path):
    path = make_clip(
        tmp_path / f"a{suffix}", seconds=8, size=(64, 48), rate=10, motion=4, options={"g": str(gap)}
    )
    frames = list((spread := Spread(path)).frames())
    times = [frame.time for frame in frames]
    assert (len(set(times)), sum(frame._picture.key_frame for frame in frames)) == (6, key_frames)
    assert (times[0] < 1, times[-1] > 6.5, spread.damaged) == (True, True, False)
    assert sum(frame.duration for frame in frames) == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_file_that_is_cut_off_says_so_beside_its_figures(suffix, tmp_path):
    index_first = {"movflags": "faststart"} if suffix == ".mp4" else None
    path = make_clip(
        tmp_path / f"a{suffix}", seconds=8, size=(96, 64), rate=10, container_options=index_first
    )
    os.truncate(path, path.stat().st_size // 2)
    [row] = library.coverage(path)
    assert (row.time, "cut off" in row.error) == (0, True)


def test_a_picture_that_is_refreshed_bit_by_bit_is_no_damage(tmp_path):
    options = {"x264-params": "intra-refresh=1:keyint=10"}
    [row] = library.coverage(
        make_clip(tmp_path / "a.mkv", seconds=7.2, size=(160, 64), rate=10, options=options)
    )
    assert (row.time, row.error) == (0, None)


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_run_continues_from_any_byte_at_which_it_was_killed(name, measured):
    names = ["a.mp4", "=b\n.mp4", os.fsdecode(b"\xff.mp4"), os.fsdecode(b"\xfe.mp4"), "第1集.mp4"]
    list(library.coverage(names, output=name, jobs=1))
    whole = Path(name).read_bytes()
    for length in range(0, len(whole), 2):
        Path(name).write_bytes(whole[:length])
        measured.clear()
        list(library.coverage(names, output=name, jobs=1))
        done = max(0, whole[:length].count(b"\n") - name.endswith("csv"))
        assert (Path(name).read_bytes(), len(measured)) == (whole, len(names) - done)


def test_rows_are_saved_as_they_come_and_names_are_taken_only_as_needed(measured):
    endless = (f"{number}.mp4" for number in count())
    run = library.coverage(endless, output="rows.jsonl", jobs=1)
    assert len(list(islice(run, 9))) == len(Path("rows.jsonl").read_text().splitlines()) == len(measured)


def test_a_file_gets_one_row_however_it_is_named(measured, overtext):
    overtext("coverage", "a.mp4", "./a.mp4", "-o", "rows.csv", "-j", 1)
    result = overtext("coverage", Path("a.mp4").absolute(), "=b.mp4", "-o", "rows.csv", "-j", 1)
    assert (measured, "1 more done before" in result.stderr) == (["a.mp4", "=b.mp4"], True)
    assert Path("rows.csv").read_text("utf-8").splitlines()[2].startswith('"\'=b.mp4",')


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "name,age\nAda,36\n"), ("a.jsonl", '{"source": "a"}\n'), ("a.jsonl", "notes")],
)
def test_another_file_is_never_appended_to_or_emptied_unasked(name, content, measured, overtext):
    Path(name).write_text(content)
    assert (overtext("coverage", "a.mp4", "-o", name).returncode, Path(name).read_text()) == (2, content)
    assert overtext("coverage", "a.mp4", "-o", name, "--force").returncode == 0
    assert content not in Path(name).read_text()


@pytest.mark.parametrize(
    "content",
    [
        "a b.mp4\né.mp4".encode(),
        codecs.BOM_UTF8 + "a b.mp4\r\n\r\né.mp4\r\n".encode(),
        '"a b.mp4"\r\né.mp4\r\n'.encode("utf-16"),
    ],
)
def test_lists_as_people_save_them(content):
    assert list(listed_paths(io.BufferedReader(io.BytesIO(content)), "")) == [Path("a b.mp4"), Path("é.mp4")]


def test_a_list_comes_from_a_file_or_stdin_and_a_video_is_none(clips, measured, overtext, monkeypatch):
    Path("list.txt").write_text("a.mp4\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"b.mp4\n"))))
    assert (overtext("coverage", "-", "--files-from", "list.txt", "-j", 1).returncode, measured) == (
        0,
        ["b.mp4", "a.mp4"],
    )
    result = overtext("coverage", "--files-from", shutil.copy(clips / "cue.mp4", "."))
    assert (result.returncode, "line 1 is no path" in result.stderr) == (3, True)


def test_a_clip_that_kills_its_workers_gets_a_row_and_a_cluster_gets_whole_paths(monkeypatch):
    class Cluster(batch.InProcess):
        def __init__(self, address):
            pass

        def submit(self, task, advance):
            (future := Future()).set_exception(
                OvertextError(f"{task.subject}: gave up on {task.path.anchor}")
            )
            return future

    monkeypatch.setattr(batch, "Cluster", Cluster)
    [row] = library.coverage("a.mp4", cluster="anywhere")
    assert row == ClipCoverage("a.mp4", error=f"gave up on {Path.cwd().anchor}")
