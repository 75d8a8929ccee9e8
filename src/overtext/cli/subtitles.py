"""overtext subtitles"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli import subtitle_notices as notices
from overtext.cli.destinations import STDOUT
from overtext.cli.messages import say
from overtext.errors import MissingError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.jobs.cores import limit_library_threads
from overtext.options import Options
from overtext.results import Role, Scan


def subtitles(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO", help="Videos, folders or saved scans.")],
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, a folder for several, or - for stdout. [default: beside the video]",
        ),
    ] = None,
    format: Annotated[
        SubtitleFormat | None, typer.Option(help="[default: by the suffix of -o, or srt]")
    ] = None,
    role: Annotated[
        list[Role] | None,
        typer.Option(
            "--role", metavar="ROLE", help="Add caption, watermark, ticker or scene text. May be repeated."
        ),
    ] = None,
    keep: Annotated[
        str | None, typer.Option(metavar="CODE", help="Of bilingual subtitles, keep this language, as in en.")
    ] = None,
    lang: arguments.LangOption = None,
    models: arguments.ModelsOption = None,
    tesseract: arguments.TesseractOption = False,
    start: arguments.StartOption = None,
    end: arguments.EndOption = None,
    region: arguments.RegionOption = None,
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    jobs: arguments.JobsOption = None,
    cluster: arguments.ClusterOption = None,
    force: arguments.ForceOption = False,
) -> None:
    """Turn burned-in subtitles into a subtitle file."""
    limit_library_threads()
    from overtext import api
    from overtext.cli.video_run import VideoRun
    from overtext.export.saving import choose_format, save
    from overtext.reading.languages import language

    for code in filter(None, (lang, keep)):
        language(code)
    part = arguments.narrowing(start, end, region)
    scene = bool(set(role or ()) - {Role.SUBTITLE})
    options = Options(method, as_published, model, True, lang, models, *part, tesseract, scene)
    run = VideoRun(videos, force=force)
    if output == STDOUT and len(run.sources) > 1:
        raise UsageError("-o - takes one video")
    file = None if output == STDOUT else run.single_file(output)
    chosen = choose_format(SubtitleFormat, file, format) if file else format or SubtitleFormat.SRT
    outputs = {} if output == STDOUT else run.outputs(output, f".{chosen}")

    def deliver(source: Path, scan: Scan) -> None:
        result = api.subtitles(scan, roles=[Role.SUBTITLE, *(role or ())], keep=keep)
        if not result.cues and result.unreadable:
            raise MissingError(notices.needs_language(source, result))
        if not result.cues:
            wanted = f"subtitles in {keep}" if keep else "subtitles"
            kept = f"; the earlier {outputs[source]} remains" if outputs and outputs[source].exists() else ""
            say(f"{source}: no {wanted} found, so nothing was written{kept}")
        elif outputs:
            save(result, outputs[source], format=chosen, force=force)
            say(f"{source}: {notices.summary(result)}, saved as {outputs[source]}")
        else:
            print(render(result, chosen), end="", flush=True)
            say(f"{source}: {notices.summary(result)}")
        notices.report(source, result)
        run.partial |= notices.is_unfinished(result)

    run.each(deliver, options, jobs, cluster)
