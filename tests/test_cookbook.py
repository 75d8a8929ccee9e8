"""The examples of the README and the cookbook run, and print what they show."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIGURE = re.compile(r"(\d+(?::\d+)+(?:[.,]\d+)?|\d+(?:\.\d+)?)")
BOX = re.compile(r"\d+(, ?\d+){3}")
PIXELS, SHARE = 3, 0.05
"""By how much boxes, and confidences and shares, may differ between machines. Times and counts may not."""


def agrees(shown: str, printed: str) -> bool:
    """`shown` may be the last columns of a table's row."""
    words = shown.split()
    ours, theirs = (FIGURE.split(" ".join(line)) for line in (words, printed.split()[-len(words) :]))
    edges = {edge for box in BOX.finditer(shown) for edge in FIGURE.findall(box[0])}

    def is_close(figure, other):
        if ":" in figure + other:
            return figure == other
        return abs(float(figure) - float(other)) <= (SHARE if "." in figure else PIXELS * (figure in edges))

    return ours[::2] == theirs[::2] and all(map(is_close, ours[1::2], theirs[1::2]))


def check_shown(shown: str, printed: str) -> None:
    """A page may leave lines out, but those that it shows come in that order."""
    lines = iter(printed.splitlines())
    for line in shown.splitlines():
        assert line in ("", "...") or any(agrees(line, other) for other in lines), f"{line}\nin\n{printed}"


def test_figures_are_compared():
    shown = "0:01.00  caption  50,349,333,370  0.99  Gate 7"
    assert agrees(shown, "0:01.00 caption 51,349,333,368 0.97 Gate 7")
    for right, wrong in ("01.00", "01.04"), ("349", "360"), ("0.99", "0.80"), ("7", "8"), ("cap", "op"):
        assert not agrees(shown, shown.replace(right, wrong))


@pytest.mark.parametrize("name", ["README.md", "docs/cookbook.md"])
def test_the_examples_run(name, overtext, tmp_path, monkeypatch, capsys):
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
        check_shown(shown, run.stdout)
    for example, shown in re.findall(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", page, re.DOTALL):
        exec(example, {})
        check_shown(shown, capsys.readouterr().out)


def test_the_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
