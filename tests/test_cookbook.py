"""The examples of the README and the cookbook run, and print what they show."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIGURES = re.compile(r"[\d.,:]{3,}|\s+")
"""Boxes and confidences may differ by a little between machines."""


@pytest.mark.parametrize("name", ["README.md", "docs/cookbook.md"])
def test_the_examples_run(name, overtext, tmp_path, monkeypatch):
    for folder in ("examples", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.srt"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OVERTEXT_DB", str(tmp_path / "index.db"))
    page = (ROOT / name).read_text("utf-8")
    steps = re.findall(r"^\$ overtext (.*)\n((?:(?!\$|```).*\n)*)", page, re.MULTILINE)
    assert steps
    for command, shown in steps:
        run = overtext(*shlex.split(command))
        assert run.returncode == 0, run.stderr
        for line in shown.splitlines():
            assert FIGURES.sub("", line) in FIGURES.sub("", run.stdout), command
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example)


def test_the_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
