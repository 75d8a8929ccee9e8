"""overtext detect"""

import sys
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli.destinations import STDOUT
from overtext.cli.messages import complain, harmless, lines_summary, say
from overtext.errors import PARTIAL_EXIT_CODE, OvertextError, UsageError
from overtext.files import atomic_output, write_text
from overtext.options import Options
from overtext.results import DOUBTFUL_BELOW, Picture


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"


def detect(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE", help="Pictures or folders.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="One file (.json, .jsonl) for all the results."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="json is a list if there may be several. [default: by the suffix of -o, or table]"),
    ] = None,
    draw: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Write the picture with its boxes: a file, or a folder."),
    ] = None,
    explain: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a sheet of the detector's stages for each.")
    ] = None,
    lang: arguments.LangOption = None,
    tesseract: arguments.TesseractOption = False,
    no_read: arguments.NoReadOption = False,
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    jobs: arguments.JobsOption = None,
    force: arguments.ForceOption = False,
) -> None:
    """List the lines of text in pictures: where and what."""
    from overtext.cli.picture_run import PictureRun
    from overtext.export.pictures import draw_lines, picture_json
    from overtext.jobs.pictures import explain_pixels, scan_pictures
    from overtext.media.images import read_image, write_image

    options = Options(
        method=method,
        as_published=as_published,
        model=model,
        read=not no_read,
        lang=lang,
        tesseract=tesseract,
    )
    format = _chosen(format, output)
    run = PictureRun(images, force=force)
    file = run.claim(Path(output)) if output and output != STDOUT else None
    drawings = run.pictures(draw, ".boxes.png") if draw else {}
    sheets = run.pictures(f"{explain}/", ".stages.png") if explain else {}
    documents: list[str] = []
    failures: list[OvertextError] = []
    with closing(scan_pictures(run.sources, options, jobs=jobs)) as outcomes:
        for source, picture in outcomes:
            if isinstance(picture, OvertextError):
                failures.append(picture)
                complain(picture)
                continue
            if format == Format.TABLE:
                _print_table(picture)
            elif format == Format.JSONL and not file:
                print(picture_json(picture), flush=True)
            else:
                documents.append(picture_json(picture))
            if format == Format.TABLE or file or any(line.unreadable for line in picture.lines):
                say(f"{source}: {lines_summary(picture.lines, picture.engine)}")
            if drawings:
                with atomic_output(drawings[source], force=force) as partial:
                    write_image(partial, draw_lines(read_image(source), picture))
                say(f"{source}: drawn as {drawings[source]}")
            if sheets:
                with atomic_output(sheets[source], force=force) as partial:
                    write_image(partial, explain_pixels(read_image(source), options))
                say(f"{source}: explained in {sheets[source]}")
    if documents:
        _deliver(documents, file, as_list=run.batch and format == Format.JSON, force=force)
    if failures:
        raise typer.Exit(failures[0].exit_code if len(failures) == len(run.sources) else PARTIAL_EXIT_CODE)


def _deliver(documents: list[str], file: Path | None, *, as_list: bool, force: bool) -> None:
    text = "[" + ",\n ".join(documents) + "]" if as_list else "\n".join(documents)
    if file:
        write_text(file, text + "\n", force=force)
    else:
        print(text)


def _chosen(format: Format | None, output: str | None) -> Format:
    if not output:
        return format or Format.TABLE
    named = format or (Format.JSON if output == STDOUT else Path(output).suffix.lower().removeprefix("."))
    if named not in (Format.JSON, Format.JSONL):
        raise UsageError(f"{output}: results are saved as json or jsonl; use that suffix, or --format")
    return Format(named)


def _print_table(picture: Picture) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not picture.lines:
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Box", no_wrap=True)
    table.add_column("Conf.", justify="right", no_wrap=True)
    table.add_column("Text", overflow="fold")
    for line in picture.lines:
        table.add_row(
            Text(",".join(map(str, line.box)), "dim"),
            Text(f"{line.confidence:.2f}", "red" if line.confidence < DOUBTFUL_BELOW else ""),
            Text("(another script)" if line.unreadable else harmless(line.text or "")),
        )
    # In a pipe each line stays on one row, for grep.
    console = Console(width=None if sys.stdout.isatty() else 10**6)
    with console.capture() as capture:
        console.print(table)
    print(harmless(picture.source))
    print("\n".join(row.rstrip() for row in capture.get().splitlines()), flush=True)
