"""overtext search"""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from overtext.cli.index import DbOption
from overtext.cli.messages import clock, harmless, say
from overtext.errors import UsageError
from overtext.export.json_text import to_json
from overtext.files import printable
from overtext.results import Role

if TYPE_CHECKING:
    from overtext.archive.search.hits import Hit

# A subtitle often begins with a dash, so a query may too. That rules out short options, even -h.
ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
LONG_OPTION = re.compile(r"--[a-z][a-z-]*(=.*)?")
ROW_BREAK = " / "


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def search(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[QUERY]",
            help='Any text. "a phrase" in quotes; a prefix with *. With none, lists a --role or a --file.',
        ),
    ] = None,
    db: DbOption = None,
    format: Annotated[Format, typer.Option(help="jsonl is one JSON object for each hit.")] = Format.TABLE,
    role: Annotated[list[Role] | None, typer.Option(help="Only lines of this role. May be repeated.")] = None,
    file: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Only this file or folder; or a part of a name, or a pattern."),
    ] = None,
    fuzzy: Annotated[bool, typer.Option("--fuzzy", help="Forgive misread letters and lost spaces.")] = False,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="The most hits to show; 0 for all.")] = 100,
) -> None:
    """Find text in the index: which file, and when."""
    from overtext.archive.search.hits import search as find

    if words == ["-h"]:
        print(context.get_help())
        return
    if words and len(words) > 1 and (unknown := next(filter(LONG_OPTION.fullmatch, words), None)):
        raise UsageError(f"there is no option {unknown}; to search for it, put the whole query in quotes")
    query = " ".join(words) if words else None
    hits = find(query, db=db, roles=role or (), file=file, fuzzy=fuzzy, limit=limit + 1 if limit else None)
    shown = hits[: limit or None]
    if format == Format.JSONL:
        for hit in shown:
            print(to_json(asdict(hit) | {"source": printable(hit.source)}))
    else:
        _print_table(shown)
    if not hits:
        say("no line matches" + ("" if fuzzy or not words else "; --fuzzy forgives misreadings"))
    elif len(hits) > len(shown):
        say(f"these are the {'best' if words else 'first'} {limit} hits; --limit 0 shows all")


def _print_table(hits: Sequence["Hit"]) -> None:
    """One row for each hit, also when it is long, for grep and for copying its path."""
    from rich.cells import cell_len

    names = [harmless(_short(hit.source) + (f", {hit.stream.label}" if hit.stream else "")) for hit in hits]
    times = ["-" if hit.start is None else clock(hit.start) for hit in hits]
    name_width, time_width = max(map(cell_len, names), default=0), max(map(len, times), default=0)
    for name, time, hit in zip(names, times, hits, strict=True):
        padding = " " * (name_width - cell_len(name))
        print(
            f"{_styled(name, 'magenta')}{padding}  {_styled(time.rjust(time_width), 'green')}  {_line(hit)}"
        )


def _short(source: str) -> str:
    path = Path(source)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else source


def _line(hit: "Hit") -> str:
    pieces = [harmless(piece.replace("\n", ROW_BREAK)) for piece in hit.pieces]
    return "".join(_styled(piece, "bold red") if place % 2 else piece for place, piece in enumerate(pieces))


def _styled(text: str, style: str) -> str:
    from rich.style import Style

    return Style.parse(style).render(text) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text
