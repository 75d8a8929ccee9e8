"""overtext subtitles"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.export.subtitle_files import SubtitleFormat
from overtext.jobs.cores import limit_library_threads
from overtext.options import Options
from overtext.results import Role


def subtitles(
    videos: Annotated[
        list[Path],
        typer.Argument(metavar="VIDEO", help="Videos, .sup, .idx or .mks files, folders or saved scans."),
    ],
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
        list[str] | None,
        typer.Option(
            metavar="CODE",
            help="Of bilingual subtitles, keep this language, as in en."
            " Repeat it, or give all, for one file for each language.",
        ),
    ] = None,
    stream: arguments.StreamOption = None,
    forced: Annotated[bool, typer.Option("--forced", help="Of a stream, keep only the forced cues.")] = False,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Join word-by-word subtitles into readable cues.")
    ] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Write no tags for italics or position, as YouTube needs.")
    ] = False,
    lang: arguments.LangOption = None,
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
    """Turn burned-in subtitles, or a disc's or broadcast's subtitle streams, into a subtitle file."""
    limit_library_threads()
    from overtext.cli.subtitle_run import SubtitleRun
    from overtext.export.wishes import Wishes
    from overtext.reading.languages import language

    if lang:
        language(lang)
    wishes = Wishes([Role.SUBTITLE, *(role or ())], keep or (), forced, sentences)
    options = Options(
        method=method,
        as_published=as_published,
        model=model,
        lang=lang,
        tesseract=tesseract,
        scene=bool(set(role or ()) - {Role.SUBTITLE}),
        **arguments.narrowing(start, end, region),
    )
    run = SubtitleRun(videos, wishes, stream, output, format, plain=plain, force=force)
    run.each(run.deliver, options, jobs, cluster)
