"""The reference pages say what the product does."""

import re
import shutil
from pathlib import Path

import msgspec

import overtext as library

ROOT = Path(__file__).parent.parent
REFERENCE, FORMATS = ((ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("reference", "formats"))


def examples(page: str, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_every_command_option_and_function_is_listed(overtext):
    commands = re.findall(r"^  ([a-z]+)  ", overtext("--help").stdout, re.MULTILINE)
    helps = "".join(overtext(command, "--help").stdout for command in ("scan", "subtitles", "detect"))
    functions = [name for name in library.__all__ if name.islower()]
    names = {*commands, *re.findall(r"--[a-z-]+", helps), *functions} - {"--help"}
    assert {"forget", "--keep", "save"} <= names
    assert [name for name in names if f"`{name}" not in REFERENCE] == []


def test_the_python_example_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    [example] = examples(REFERENCE, "python")
    exec(example)
    assert "The first boat leaves before sunrise." in (tmp_path / "harbour.vtt").read_text("utf-8")


def test_the_json_examples_are_valid(tmp_path):
    scan, picture = examples(FORMATS, "json")
    (tmp_path / "a.json").write_text(scan)
    assert library.load_scan(tmp_path / "a.json").tracks[0].text == "Hello"
    assert msgspec.json.decode(picture, type=library.Picture).lines[0].text == "Hello"
