"""overtext index"""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from overtext.cli import arguments
from overtext.cli.messages import complain, counted, say, time_ranges
from overtext.cli.progress import Bars
from overtext.errors import PARTIAL_EXIT_CODE
from overtext.options import Options

if TYPE_CHECKING:
    from overtext.archive.indexing import Indexed

DbOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The index. [default: $OVERTEXT_DB, or in your data folder]"),
]


def index(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Videos, pictures or folders.")],
    db: DbOption = None,
    rescan: Annotated[
        bool, typer.Option("--rescan", help="Scan unchanged files too. Corrections are kept.")
    ] = False,
    lang: arguments.LangOption = None,
    models: arguments.ModelsOption = None,
    tesseract: arguments.TesseractOption = False,
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
) -> None:
    """Add videos and pictures to the searchable index."""
    from overtext.archive.database import locate
    from overtext.archive.indexing import Status, find_sources, index_files

    options = Options(
        method=method, as_published=as_published, model=model, lang=lang, models=models, tesseract=tesseract
    )
    sources, db = find_sources(paths), locate(db)
    given = context.get_parameter_source("method")
    named = given is not None and given.name != "DEFAULT"
    bars = Bars(len(sources))
    run = index_files(
        db,
        sources,
        options,
        rescan=rescan,
        method_named=named,
        jobs=jobs,
        cluster=cluster,
        progress=bars.update,
    )
    done = []
    with bars, closing(run):
        for file in run:
            _report(file)
            bars.finish(file.path)
            done.append(file)
    counts = Counter(file.status for file in done)
    say(f"{db}: " + ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]))
    errors = [file.error for file in done if file.error]
    if len(errors) == len(done):
        raise typer.Exit(errors[0].exit_code)
    if errors or any(file.lost for file in done):
        raise typer.Exit(PARTIAL_EXIT_CODE)


def _report(file: "Indexed") -> None:
    from overtext.archive.indexing import Status

    if file.error:
        complain(file.error)
    elif file.status == Status.SCANNED:
        found = counted(file.lines, "line") if file.lines else "no text found"
        say(f"{file.path}: {found}" + (f", {file.doubtful} to check" if file.doubtful else ""))
    elif file.status != Status.UNCHANGED:
        say(f"{file.path}: {file.status} here, so it needs no scan")
    if file.unreadable:
        say(f"{file.path}: {counted(file.unreadable, 'line')} in another script; index it again with --lang")
    if file.lost:
        say(f"{file.path}: damaged or cut off; nothing could be read at {time_ranges(file.lost)}")
