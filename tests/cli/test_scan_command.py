"""`overtext scan`, and the command as a whole."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from film import CUES, SECONDS
from system import OVERTEXT

from overtext import Box, Role, Scan, Track, load_scan, save, scan
from overtext.cli.messages import clock
from overtext.jobs.resume import progress_folder
from overtext.media.video import Video
from overtext.options import as_seconds

SHORT = ("--end", 3, "-j", 1)
LINE = Track(61.5, 3725.0, Box(10, 20, 300, 44), Role.CAPTION, 0.95, "[bold]Hi[/] \x1b]0;title\x07 :smile:")


@pytest.fixture
def saved(tmp_path):
    save(
        Scan("a.mp4", 640, 360, 4000.0, (LINE, replace(LINE, text=None, unreadable=True))),
        tmp_path / "a.json",
    )
    return tmp_path / "a.json"


def test_json_lists_every_line_and_python_gives_the_same(overtext, film, tmp_path):
    result = overtext("scan", film, "-j", 1, "-o", output := tmp_path / "film.json")
    assert (result.returncode, result.stdout) == (0, "")
    assert "3 lines" in result.stderr and "read by" not in result.stderr
    document = json.loads(output.read_bytes())
    assert [document[key] for key in ("format", "width", "height", "duration")] == [1, 416, 234, SECONDS]
    assert [(track["start"], track["end"], track["text"]) for track in document["tracks"]] == CUES
    assert load_scan(output) == scan(str(film), jobs=1)


@pytest.mark.parametrize("region", ["60,170,360,234", "0,72.5%,100%,100%"])
def test_a_scan_can_be_narrowed_and_drawn(overtext, film, tmp_path, region):
    narrowing = ("--start", "0:03.6", "--end", 5, "--region", region, "-j", 1)
    result = overtext("scan", film, *narrowing, "--format", "json", "--draw", drawn := tmp_path / "drawn.mp4")
    [track] = json.loads(result.stdout)["tracks"]
    assert (track["start"], track["end"], track["text"]) == (3.6, 5, CUES[1][2])
    assert Box(*track["box"]).centre == pytest.approx((208, 204), abs=6)
    assert (Video(drawn).info.width, Video(drawn).info.duration) == (416, pytest.approx(1.4))


def test_the_table_shows_text_and_obeys_none_of_it(overtext, saved):
    result = overtext("scan", saved)
    _, heading, first, second = result.stdout.splitlines()
    assert heading.split() == ["Start", "End", "Role", "Box", "Conf.", "Text"]
    assert first.split()[:6] == ["1:01.50", "1:02:05.00", "caption", "10,20,300,44", "0.95", "[bold]Hi[/]"]
    assert first.endswith(":smile:") and "\x1b" not in first
    assert second.endswith("(another script)") and "--lang" in result.stderr


def test_several_scans_make_one_csv_on_stdout(overtext, saved):
    rows = overtext("scan", saved, shutil.copy(saved, saved.with_name("b.json")), "--format", "csv").stdout
    assert (rows.count("source,start"), rows.count("a.mp4")) == (1, 4)


@pytest.mark.parametrize("seconds", [0, 59.99, 61.5, 3600, 45296.78])
def test_times_are_taken_as_they_are_shown(seconds):
    assert as_seconds(clock(seconds), "--start") == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--start soon", "MM:SS"),
        ("--start 5 --end 4", "later than --start"),
        ("--start 99", "past its end"),
        ("--region 1,2,3", "LEFT,TOP,RIGHT,BOTTOM"),
        ("--region 0,0.7,1,1", "per cent"),
        ("--region 0%,70%,100%,30%", "BOTTOM past TOP"),
        ("--region 0,200,100%,50%", "outside"),
        ("--region 900,900,999,999", "outside"),
        ("--as-published --method neural", "--method adaboost"),
        ("--jobs 0", "--jobs"),
        ("-o a.docx", "--format"),
        ("-o a.json --format table", "terminal"),
        ("--draw a.png", ".mp4"),
        ("--draw film.mp4 --force", "also an input"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(overtext, film, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = overtext("scan", shutil.copy(film, "film.mp4"), *arguments.split())
    assert (result.returncode, result.stdout, os.listdir()) == (2, "", ["film.mp4"])  # noqa: PTH208
    assert cause in result.stderr


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "overtext", "scan", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "--draw" in result.stdout and "typer" in loaded
    assert loaded.isdisjoint({"numpy", "av", "cv2", "PIL", "onnxruntime", "rich", "fastapi", "distributed"})


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_stdout_on_a_full_disk_is_one_line(saved):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run([*OVERTEXT, "scan", saved, "-o", "-"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr.count(b"\n")) == (3, 1)


def test_a_terminal_gets_a_progress_bar(overtext, film, monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    result = overtext("scan", film, *SHORT, "--format", "jsonl")
    assert "film.ts" in result.stderr and "%" in result.stderr
    assert json.loads(result.stdout)["tracks"][0]["text"] == CUES[0][2]


def test_a_first_run_needs_no_network_and_the_library_is_silent(film, tmp_path):
    script = """if True:
        import os, sys
        reaching_out = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
        sys.addaudithook(lambda event, details: event in reaching_out and os._exit(9))
        import overtext
        [cue] = overtext.subtitles(sys.argv[1], end=3).cues
        assert cue.text == "Good morning."
    """
    home = {"HOME": str(tmp_path), "PATH": ""}
    result = subprocess.run([sys.executable, "-c", script, film], env=home, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


def test_help_shows_no_python_types(overtext):
    for command in re.findall(r"^  ([a-z]+)  ", overtext("--help").stdout, re.MULTILINE):
        shown = overtext(command, "--help").stdout
        assert "--help" in shown and not re.search(r"<(list|str|[pP]ath)", shown), command


def test_many_videos_make_one_jsonl_that_holds_those_which_could_be_read(overtext, film, saved, tmp_path):
    (broken := tmp_path / "broken.mp4").write_text("no video")
    copy = shutil.copy(film, tmp_path / "copy.ts")
    before, output = set(progress_folder().glob("*")), tmp_path / "all.jsonl"
    command = "scan", copy, broken, "--end", 2, "-j", 1, "--no-scene", "-o", output
    assert overtext(*command).returncode == 5
    [document] = map(json.loads, output.read_text("utf-8").splitlines())
    assert [track["text"] for track in document["tracks"]] == [CUES[0][2]]
    assert set(progress_folder().glob("*")) == before
    assert "already exists" in overtext(*command).stderr

    other = shutil.copy(saved, tmp_path / "b.json")
    assert overtext("scan", saved, other, "-o", output, "--force").returncode == 0
    assert len(output.read_text("utf-8").splitlines()) == 2
    assert "holds several" in overtext("scan", output).stderr
    assert "also an input" in overtext("scan", saved, output, "-o", output, "--force").stderr
