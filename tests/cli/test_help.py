"""What a newcomer meets first: the help, a forgotten command, and the summary line."""

import re
import shlex

import pytest
from typer.main import get_command

from overtext.cli import app
from overtext.cli.messages import read_by
from overtext.export.wishes import Wishes
from overtext.streams.choice import as_choice

COMMANDS = get_command(app).commands


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_each_help_has_examples_that_the_command_accepts(name, overtext):
    shown = overtext(*filter(None, [name, "--help"])).stdout.partition("Examples:")[2]
    examples = [shlex.split(row, comments=True) for row in shown.strip().splitlines()]
    assert examples
    for program, command, *arguments in examples:
        assert (program, command) == ("overtext", name or command)
        COMMANDS[command].make_context(command, arguments)


@pytest.mark.parametrize("name", ["scan", "subtitles", "detect", "index", "evaluate"])
def test_the_options_of_the_papers_stand_apart(name, overtext):
    usual, _, apart = overtext(name, "--help").stdout.partition("the papers' methods:")
    assert re.findall(r"^  (--[a-z-]+)", apart, re.MULTILINE) == ["--method", "--as-published", "--model"]
    assert "--method" not in usual and "--help" in usual


@pytest.mark.parametrize(
    ("word", "suggested"),
    [
        ("my film.mp4", ["subtitles", "scan"]),
        ("photo.JPG", ["detect"]),
        ("film.sup", ["subtitles"]),
        ("films", ["subtitles", "scan"]),
        ("scna", []),
        ("x" * 300, []),
    ],
)
def test_a_file_with_no_command_gets_a_suggestion(word, suggested, overtext, tmp_path, monkeypatch):
    (tmp_path / "films").mkdir()
    monkeypatch.chdir(tmp_path)
    done = overtext(word)
    assert (done.returncode, done.stdout) == (2, "")
    commands = [shlex.split(each) for each in re.findall(r"`(.*?)`", done.stderr)]
    assert commands == [["overtext", command, word] for command in suggested]


@pytest.mark.parametrize("typed", ["fr", "fra", "fre", "French"])
def test_keep_and_stream_take_any_name_of_a_language(typed):
    assert Wishes([], [typed]).keep == ["fr"]
    assert as_choice(typed) == "fr"


def test_a_summary_names_only_an_unusual_reader():
    assert read_by(None) == read_by("Overtext heads") == ""
    assert read_by("Tesseract ben; other scripts by Overtext heads") == ", read by Tesseract ben"
