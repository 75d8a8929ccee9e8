"""overtext scan"""

import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli.destinations import STDOUT, joint_file
from overtext.cli.messages import clock, counted, harmless, lines_summary, say
from overtext.errors import UsageError
from overtext.files import check_writable, true_path, write_text
from overtext.jobs.cores import limit_library_threads
from overtext.options import Options
from overtext.results import DOUBTFUL_BELOW, Role, Scan, Track

ROLE_STYLES = {
    Role.SUBTITLE: "green",
    Role.CAPTION: "cyan",
    Role.WATERMARK: "magenta",
    Role.TICKER: "yellow",
    Role.SCENE: "blue",
}


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    GOOGLE = "google"
    MD = "md"


def scan(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO", help="Videos, folders or saved scans.")],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="A file (.json, .jsonl, .csv, .md), or a folder."
        ),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            help="md is notes of the slides, code and banners; google is Video Intelligence's JSON."
            " [default: by the suffix of -o, or table]"
        ),
    ] = None,
    draw: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Write the video with its boxes: a file, or a folder for several."),
    ] = None,
    slides: arguments.SlidesOption = False,
    start: arguments.StartOption = None,
    end: arguments.EndOption = None,
    region: arguments.RegionOption = None,
    lang: arguments.LangOption = None,
    tesseract: arguments.TesseractOption = False,
    no_read: arguments.NoReadOption = False,
    no_scene: Annotated[
        bool, typer.Option("--no-scene", help="Do not search for filmed text and small print. It is quicker.")
    ] = False,
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    trace: arguments.TraceOption = None,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
    force: arguments.ForceOption = False,
) -> None:
    """List every line of text in videos: where, when and what."""
    limit_library_threads()
    from overtext.cli.video_run import VideoRun
    from overtext.export.notes.pictures import save_illustrated
    from overtext.export.saved_scan import is_saved_scan
    from overtext.export.saving import choose_format, save
    from overtext.export.scan_formats import ScanFormat, render_scan

    options = Options(
        method=method,
        as_published=as_published,
        model=model,
        read=not no_read,
        lang=lang,
        tesseract=tesseract,
        scene=not no_scene,
        trace=trace,
        **arguments.narrowing(start, end, region),
    )
    run = VideoRun(videos, force=force)
    if output == STDOUT:
        output, format = None, format or Format.JSON
    if output and format == Format.TABLE:
        raise UsageError("a table is for the terminal; leave out -o, or choose another --format")
    joint = joint_file(output, videos, [each.suffix for each in ScanFormat if each.holds_several])
    file = joint or run.single_file(output)
    chosen = ScanFormat.JSON if format in (None, Format.TABLE) else ScanFormat(str(format))
    chosen = choose_format(ScanFormat, file, format) if file else chosen
    if joint:
        if not chosen.holds_several:
            raise UsageError(f"{joint}: a file of {chosen} holds one video; name a folder, ending with /")
        if true_path(joint) in map(true_path, run.sources):
            raise UsageError(f"{joint}: is also an input; choose another name")
        check_writable(joint, force=force)
    outputs = run.outputs(output, chosen.suffix) if output and not joint else {}
    if slides and not (outputs and chosen == ScanFormat.MD):
        raise UsageError(arguments.SLIDES_NEED)
    drawings = run.outputs(draw, ".boxes.mp4") if draw else {}
    if drawings:
        from overtext.export.drawn_video import check_drawable, draw_video

        for source, drawing in drawings.items():
            check_drawable(drawing)
            if is_saved_scan(source):
                raise UsageError(f"{source}: --draw needs the video itself")
    printed, gathered = 0, dict[Path, Scan]()

    def deliver(source: Path, result: Scan) -> None:
        nonlocal printed
        summary = lines_summary(result.tracks, result.engine)
        # The long write goes first: if it is stopped, no output stands in the way of the same command.
        if drawings:
            draw_video(source, result, drawings[source], options, force=force, progress=run.bars.update)
            say(f"{source}: drawn as {drawings[source]}")
        if joint:
            gathered[source] = result
            say(f"{source}: {summary}")
        elif outputs:
            if slides:
                video = Path(result.source) if is_saved_scan(source) else source
                save_illustrated(result, video, outputs[source], force=force)
            else:
                save(result, outputs[source], format=chosen, force=force)
            say(f"{source}: {summary}, saved as {outputs[source]}{', with a picture of each slide' * slides}")
        elif format in (None, Format.TABLE):
            _print_table(result)
            say(f"{source}: {summary}")
        else:
            print(render_scan(result, chosen, header=not printed), end="", flush=True)
            printed += 1

    def save_jointly(path: Path) -> None:
        scans = [gathered[source] for source in run.sources if source in gathered]
        texts = (render_scan(each, chosen, header=not place) for place, each in enumerate(scans))
        write_text(path, chosen.opening + "".join(texts), force=force)
        say(f"{counted(len(scans), 'scan')}, saved as {path}")

    run.each(deliver, options, jobs, cluster, finish=partial(save_jointly, joint) if joint else None)


def _print_table(result: Scan) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not result.tracks:
        return
    table = Table(title=Text(harmless(result.source)), title_justify="left", box=None, pad_edge=False)
    for heading in ("Start", "End", "Role", "Box", "Conf."):
        table.add_column(heading, justify="left" if heading in ("Role", "Box") else "right", no_wrap=True)
    table.add_column("Text", overflow="fold")
    for track in result.tracks:
        table.add_row(
            clock(track.start),
            clock(track.end),
            Text(track.role, ROLE_STYLES[track.role]),
            Text(",".join(map(str, track.box)), "dim"),
            Text(f"{track.confidence:.2f}", "red" if track.confidence < DOUBTFUL_BELOW else ""),
            Text(_shown_text(track)),
        )
    # In a pipe each line stays on one row, for grep.
    console = Console(width=None if sys.stdout.isatty() else 10**6)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(row.rstrip() for row in capture.get().splitlines()), flush=True)


def _shown_text(track: Track) -> str:
    return "(another script)" if track.unreadable else harmless(track.text or "")
