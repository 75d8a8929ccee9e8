"""What differs on Windows, as far as any system can show it. tools/try-windows runs the real build."""

import io
import json
import re
import sys
from pathlib import PureWindowsPath

import pytest

from overtext import Box, Role, Scan, Track, save
from overtext.cli import command, main
from overtext.cli.destinations import mirrored

LINE = Track(1.0, 2.0, Box(10, 20, 300, 44), Role.CAPTION, 0.95, "Harbour")


@pytest.fixture
def scans(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "SHELL_EXPANDS", False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("film1", "film[1]", "film[1]b", "~film"):
        save(Scan(name, 640, 360, 9.0, (LINE,)), f"{name}.json")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("film?.json", ["film1"]),
        ("film[1].json", ["film[1]"]),
        ("film[1]*.json", ["film[1]", "film[1]b"]),
        ("~/film1.json", ["film1"]),
        ("~film.json", ["~film"]),
        ("none*.json", []),
    ],
)
def test_patterns_in_paths_are_expanded(scans, overtext, typed, meant):
    result = overtext("scan", typed, "--format", "jsonl")
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == meant
    assert result.returncode == (0 if meant else 3)


def test_a_query_is_no_pattern(scans, overtext, monkeypatch):
    asked = []
    monkeypatch.setattr(command, "_matches", asked.append)
    overtext("search", "film*", "--db", "none.db")
    assert asked == []


def test_csv_rows_end_once_on_a_stdout_that_translates(scans, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), newline="\r\n"))
    monkeypatch.setattr(sys, "argv", ["overtext", "scan", "film1.json", "--format", "csv"])
    monkeypatch.setattr("logging.Logger.addHandler", lambda *nothing: None)
    with pytest.raises(SystemExit):
        main()
    assert re.findall(rb"[\r\n]+", written.getvalue()) == [b"\r\n"] * 2


@pytest.mark.parametrize(
    "folders",
    [
        {r"C:\films\a": "a", r"c:\Films\b\c": r"b\c"},
        {r"C:\films": r"C\films", r"D:\films": r"D\films", r"\\nas\tv\films": r"nas\tv\films"},
    ],
)
def test_outputs_of_several_drives_lie_apart(folders):
    assert [*map(str, mirrored([*map(PureWindowsPath, folders)]).values())] == [*folders.values()]
