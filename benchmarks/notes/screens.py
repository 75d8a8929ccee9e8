"""Seeded editors and terminals as HTML, which scroll through a text that their notes should give back."""

import inspect
import random
import textwrap
from dataclasses import dataclass
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer, RegexLexer
from pygments.lexers import JavascriptLexer, PythonLexer, TextLexer
from pygments.scanner import Scanner
from pygments.style import StyleMeta

import overtext

FONTS = "DejaVu Sans Mono", "Liberation Mono", "Noto Sans Mono"
PYTHON = Lexer, RegexLexer, HtmlFormatter, StyleMeta, Scanner
"""Not Python's own library, from which the reader learnt."""
LINES, WIDEST = 44, 92
BAR = 36
"""Pixels of the window's title bar, which holds still."""


@dataclass
class Screen:
    html: str
    offsets: list[int]
    """For each frame, the pixels by which the text has scrolled."""
    lines: list[str]


def screen(seed: int, height: int, rate: int) -> Screen:
    rng = random.Random(seed)
    source, lexer = [(_python, PythonLexer), (_terminal, TextLexer), (_script, JavascriptLexer)][seed % 3]
    lines, size = source(rng), rng.randint(17, 21)
    pitch = round(size * rng.uniform(1.25, 1.5))
    theme, ground, ink = rng.choice([("monokai", "#272822", "#f8f8f2"), ("default", "#fff", "#111")])
    code = highlight("\n".join(lines), lexer(), HtmlFormatter(nowrap=True, noclasses=True, style=theme))
    numbers = "\n".join(map(str, range(1, len(lines) + 1))) * (lexer is not TextLexer and rng.random() < 0.7)
    html = f"""<style>
        body {{ margin: 0; background: {ground}; color: {ink}; overflow: hidden }}
        header {{ height: {BAR}px; background: #555; color: #fff; font: 16px/{BAR}px "Liberation Sans";
                  text-align: center }}
        main {{ display: flex; height: {height - BAR}px; overflow: hidden }}
        pre {{ margin: 0 0 0 24px; height: 4000px; font: {size}px/{pitch}px "{rng.choice(FONTS)}" }}
    </style><header>Harbour tools</header>
    <main><pre style="color: #888; text-align: right">{numbers}</pre><pre>{code}</pre></main>"""
    way, offsets = (len(lines) + 1) * pitch - (height - BAR), [0] * rate
    smooth = rng.random() < 0.5
    while offsets[-1] < way:
        step, here = rng.randint(5, 12) * pitch, offsets[-1]
        offsets += [here + step * part // 4 for part in (1, 2, 3)] * smooth + [here + step] * rate
    return Screen(html, offsets, lines)


def _excerpt(rng: random.Random, text: str) -> list[str]:
    """It begins at the margin, so that its indentation can be told."""
    lines = [line.rstrip() for line in text.splitlines() if len(line) <= WIDEST and line.isascii()]
    first = rng.choice([place for place, line in enumerate(lines[:-LINES]) if line.strip()])
    return textwrap.dedent("\n".join(lines[first : first + LINES])).strip("\n").splitlines()


def _python(rng: random.Random) -> list[str]:
    return _excerpt(rng, inspect.getsource(rng.choice(PYTHON)))


def _script(rng: random.Random) -> list[str]:
    files = sorted(
        path for path in Path(overtext.__file__).parent.rglob("*.js") if path.stat().st_size > 4000
    )
    return _excerpt(rng, rng.choice(files).read_text("utf-8"))


def _terminal(rng: random.Random) -> list[str]:
    names = "tides.csv", "README.md", "gauge_7.log", "plot.py", "notes.txt", "Makefile", "depths.json"
    lines: list[str] = []
    while len(lines) < LINES - 6:
        files = rng.sample(names, rng.randint(2, 4))
        sizes = [rng.randrange(10 ** rng.randint(2, 5)) for _ in files]
        listing = [
            f"-rw-r--r-- 1 ada staff {size:6} May {rng.randint(1, 28):2} 09:{rng.randint(10, 59)} {name}"
            for size, name in zip(sizes, files, strict=True)
        ]
        lines += rng.choice(
            [
                [f"$ ls -l run{len(lines)}/", *listing],
                [
                    f"$ wc -l run{len(lines)}/*",
                    *(f"{n:7} {name}" for n, name in zip(sizes, files, strict=True)),
                ],
                [
                    f"$ git show HEAD~{len(lines)}",
                    f"Date:   Tue May {len(lines) % 28 + 1}",
                    "",
                    f"    Add {files[0]}",
                    "",
                ],
            ]
        )
    return [*lines, "$ exit"]
