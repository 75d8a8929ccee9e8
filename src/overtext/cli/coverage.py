"""overtext coverage"""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from overtext.cli import arguments
from overtext.cli.destinations import STDOUT
from overtext.cli.messages import counted, harmless, say
from overtext.errors import INTERRUPTED_EXIT_CODE, PARTIAL_EXIT_CODE, InputError, UsageError
from overtext.files import true_path
from overtext.jobs.cores import limit_library_threads

if TYPE_CHECKING:
    from overtext.screening.rows import ClipCoverage

STDIN = "-"
TABLE_HEADER = "Overlay  Time   Area  Source\n"


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


def coverage(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Videos and folders; or - for a list on stdin.", show_default=False
        ),
    ] = None,
    files_from: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A list of videos or folders, one on each line; - is stdin."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Append to this file (.csv, .jsonl) the clips that it lacks.",
        ),
    ] = None,
    format: Annotated[Format | None, typer.Option(help="[default: by the suffix of -o, or table]")] = None,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
    force: Annotated[bool, typer.Option("--force", "-f", help="Begin the output afresh.")] = False,
) -> None:
    """Tell quickly which clips have text laid over them, and how much."""
    limit_library_threads()
    from overtext.screening.batch import cover_files
    from overtext.screening.clip import LIKELY
    from overtext.screening.ledger import Ledger
    from overtext.screening.rows import RowFormat

    if not paths and files_from is None:
        raise UsageError("name videos or folders, or a list of them with --files-from")
    if output == STDOUT:
        output, format = None, format or Format.JSONL
    if output and format == Format.TABLE:
        raise UsageError("a table is for the terminal; leave out -o, or choose another --format")
    chosen = None if format in (None, Format.TABLE) else RowFormat(str(format))
    ledger = None
    if output:
        if true_path(output) in map(true_path, [*(paths or ()), *filter(None, [files_from])]):
            raise UsageError(f"{output}: is also an input; choose another name")
        ledger = Ledger(Path(output), chosen or RowFormat.of(Path(output)), force=force)
    named = chain(
        chain.from_iterable(_listed(STDIN) if str(path) == STDIN else [path] for path in paths or ()),
        () if files_from is None else _listed(files_from),
    )
    rows = flagged = failed = unread = 0
    try:
        with (
            closing(cover_files(named, ledger, jobs=jobs, cluster=cluster)) as run,
            _counter(bool(ledger)) as count,
        ):
            for row in run:
                if not ledger:
                    header, line = (
                        (chosen.header, chosen.line(row)) if chosen else (TABLE_HEADER, _in_table(row))
                    )
                    print(line if rows else header + line, end="", flush=True)
                rows, flagged = rows + 1, flagged + ((row.overlay or 0) >= LIKELY)
                failed, unread = failed + bool(row.error), unread + (row.overlay is None)
                count()
    except KeyboardInterrupt:
        say("overtext: interrupted" + ("; the same command continues from the saved rows" if ledger else ""))
        raise typer.Exit(INTERRUPTED_EXIT_CODE) from None
    skipped = ledger.skipped if ledger else 0
    if not rows + skipped:
        raise InputError(
            f"{', '.join(map(str, [*(paths or ()), *filter(None, [files_from])]))}: holds no videos"
        )
    parts = [f"{counted(rows, 'clip')}, {flagged} with text laid over"]
    parts += [f"{failed} with an error"] * bool(failed) + [f"{skipped} more done before"] * bool(skipped)
    say(", ".join(parts + [f"saved in {output}"] * bool(ledger)))
    if failed:
        raise typer.Exit(InputError.exit_code if unread == rows + skipped else PARTIAL_EXIT_CODE)


def _listed(name: str) -> Iterator[Path]:
    from overtext.screening.lists import listed_paths

    if name == STDIN:
        yield from listed_paths(cast(BufferedReader, sys.stdin.buffer), "stdin")
    else:
        with Path(name).open("rb") as file:
            yield from listed_paths(file, name)


def _in_table(row: "ClipCoverage") -> str:
    """Its columns have fixed widths, so that each row can be printed as it comes."""
    figures = (
        f"{'-':>7}{'-':>6}{'-':>7}"
        if row.overlay is None
        else f"{row.overlay:7.2f}{row.time:6.2f}{row.area:7.3f}"
    )
    return harmless(f"{figures}  {row.source}" + (f": {row.error}" if row.error else "")) + "\n"


@contextmanager
def _counter(wanted: bool) -> Iterator[Callable[[], None]]:
    """How many clips are done. How many are to come is not known, since they are listed only as needed."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.completed} clips"), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("", total=None)
        yield lambda: display.advance(task)
