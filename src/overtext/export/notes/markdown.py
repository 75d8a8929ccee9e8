"""The parts of a page as Markdown, in which text from the picture stays text."""

import re
from collections.abc import Iterable, Iterator

from overtext.assembly.wrapping import BULLET, NUMBER
from overtext.export.notes.listings import Listing
from overtext.export.notes.outline import Paragraph, Part
from overtext.export.notes.placed import Placed
from overtext.export.notes.tables import Table

MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]")
NUMBERING = re.compile(r"^(\d+)([.)](?:\s|$))")
"""What CommonMark or GitHub would obey."""
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
DOUBT = " *(?)*"
"""No text from a picture is in italics, so none can pass for this."""


def escaped(text: str, *, doubtful: bool = False) -> str:
    """One line."""
    plain = " ".join(CONTROLS.sub(" ", text).split())
    return NUMBERING.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", plain)) + DOUBT * doubtful


def heading_text(title: Paragraph) -> str:
    text = " ".join(title.texts)
    return escaped(text[mark.end() :] if (mark := BULLET.match(text)) else text, doubtful=title.is_doubtful)


def rendered(parts: Iterable[Part]) -> Iterator[str]:
    """Blocks of Markdown. The points of a list make one."""
    points: list[str] = []
    indents: list[int] = []
    for part in parts:
        if isinstance(part, Paragraph) and part.level:
            marker, texts = _without_mark(part.texts)
            # A nested list may only begin with 1, unless a blank line comes before it.
            opening = "\n" * (bool(points) and marker not in ("- ", "1. ") and part.level > len(indents))
            indents = [*indents[: part.level - 1], len(marker)]
            text = _rows(texts, part.is_doubtful).replace("\n", "\n" + " " * sum(indents))
            points.append(opening + " " * sum(indents[:-1]) + marker + text)
            continue
        if points:
            yield "\n".join(points)
        points, indents = [], []
        if isinstance(part, Paragraph):
            yield _rows(part.texts, part.is_doubtful)
        elif isinstance(part, Table):
            yield _table(part)
        else:
            yield _listing(part)
    if points:
        yield "\n".join(points)


def _without_mark(texts: list[str]) -> tuple[str, list[str]]:
    number = NUMBER.match(texts[0])
    mark = number or BULLET.match(texts[0])
    return f"{int(number[1])}. " if number else "- ", [texts[0][mark.end() if mark else 0 :], *texts[1:]]


def _rows(texts: Iterable[str], doubtful: bool) -> str:
    rows = (escaped(row) for text in texts for row in text.splitlines())
    return "\n".join(filter(None, rows)) + DOUBT * doubtful


def _table(table: Table) -> str:
    def cell(lines: list[Placed]) -> str:
        return escaped(
            " ".join(line.text for line in lines), doubtful=any(line.is_doubtful for line in lines)
        )

    head, *body = ([cell(lines) for lines in row] for row in table.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _listing(listing: Listing) -> str:
    code = "\n".join(CONTROLS.sub(" ", row) for row in listing.rows)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    doubts = f"\n\n*Doubtful lines: {', '.join(map(str, listing.doubtful))}.*" * bool(listing.doubtful)
    return f"{fence}\n{code}\n{fence}{doubts}"
