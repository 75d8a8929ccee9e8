"""overtext index"""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from overtext.cli import arguments
from overtext.cli.messages import complain, counted, say, time_ranges
from overtext.cli.progress import Bars
from overtext.errors import PARTIAL_EXIT_CODE
from overtext.options import Options

if TYPE_CHECKING:
    from overtext.archive.indexing.indexer import Indexed

DbOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The index. [default: $OVERTEXT_DB, or in your data folder]"),
]


def index(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Videos, pictures, folders or saved scans.")
    ],
    db: DbOption = None,
    rescan: Annotated[
        bool, typer.Option("--rescan", help="Scan unchanged files too. Corrections are kept.")
    ] = False,
    stream: Annotated[
        str | None,
        typer.Option(
            "--stream",
            metavar="WHICH",
            help="Add only these subtitle streams: a number, a language, all or none.",
        ),
    ] = None,
    lang: arguments.LangOption = None,
    tesseract: arguments.TesseractOption = False,
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
) -> None:
    """Add videos, pictures and subtitle streams to the searchable index."""
    options = Options(method=method, as_published=as_published, model=model, lang=lang, tesseract=tesseract)
    given = context.get_parameter_source("method")
    named = given is not None and given.name != "DEFAULT"
    done = run_index(
        paths, db, options, rescan=rescan, stream=stream, method_named=named, jobs=jobs, cluster=cluster
    )
    errors = [file.error for file in done if file.error]
    if len(errors) == len(done):
        raise typer.Exit(errors[0].exit_code)
    if errors or any(file.lost for file in done):
        raise typer.Exit(PARTIAL_EXIT_CODE)


def run_index(paths: list[Path], db: Path | None, options: Options, **choices: Any) -> list["Indexed"]:
    """With progress, and a word on each file. `choices` go to `index_files`."""
    from overtext.archive.indexing.indexer import Status, find_sources, index_files
    from overtext.archive.store.database import locate

    sources, db = find_sources(paths), locate(db)
    bars = Bars(len(sources))
    done: list[Indexed] = []
    begun: set[Path] = set()
    with bars, closing(index_files(db, sources, options, progress=bars.update, **choices)) as run:
        for file in run:
            _report(file)
            bars.finish(file.path, again=file.path in begun)
            begun.add(file.path)
            done.append(file)
    counts = Counter(file.status for file in done)
    say(f"{db}: " + ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]))
    return done


def _report(file: "Indexed") -> None:
    from overtext.archive.indexing.indexer import Status

    name = f"{file.path}, {file.stream.label}" if file.stream else file.path
    if file.error:
        complain(file.error)
    elif file.status in (Status.SCANNED, Status.IMPORTED):
        found = counted(file.lines, "line") if file.lines else "no text found"
        say(f"{name}: {found}" + (f", {file.doubtful} to check" if file.doubtful else ""))
    elif file.status != Status.UNCHANGED:
        say(f"{name}: {file.status} here, so it needs no scan")
    if file.conflicts:
        say(f"{name}: {counted(file.conflicts, 'conflict')} with your corrections, listed for review")
    if file.unreadable:
        say(f"{name}: {counted(file.unreadable, 'line')} in another script; index it again with --lang")
    if file.lost:
        say(f"{name}: damaged or cut off; text may be lost at {time_ranges(file.lost)}")
