"""overtext export"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli import subtitle_notices as notices
from overtext.cli.destinations import STDOUT, destinations, names_folder
from overtext.cli.index import DbOption
from overtext.cli.messages import complain, say
from overtext.errors import PARTIAL_EXIT_CODE, InputError, MissingError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import check_writable
from overtext.results import Subtitles


def export(
    paths: Annotated[list[Path], typer.Argument(metavar="VIDEO", help="Indexed videos or folders.")],
    db: DbOption = None,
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
    force: arguments.ForceOption = False,
) -> None:
    """Write subtitles from the index, with your corrections."""
    from overtext.archive.database import locate
    from overtext.archive.exporting import indexed_subtitles, indexed_videos
    from overtext.export.saving import choose_format
    from overtext.media.video import VIDEO_SUFFIXES

    videos = indexed_videos(paths, db=db)
    if not videos:
        raise InputError(f"{', '.join(map(str, paths))}: the index holds no video there")
    chosen, outputs = format or SubtitleFormat.SRT, {}
    if output and output != STDOUT and not names_folder(output, paths):
        chosen, outputs = choose_format(SubtitleFormat, Path(output), format), {videos[0]: Path(output)}
    elif output != STDOUT:
        outputs = destinations(videos, paths, Path(output) if output else None, f".{chosen}", VIDEO_SUFFIXES)
    if len(videos) > max(1, len(outputs)):
        raise UsageError("several videos need a folder for their subtitles; end its name with /")
    for video, path in outputs.items():
        if path.resolve() in (video.resolve(), locate(db).resolve()):
            raise UsageError(f"{path}: is also an input; choose another name")
        check_writable(path, force=force)
    unread, partial = 0, False
    for video in videos:
        subtitles = indexed_subtitles(video, db=db)
        if not subtitles.cues and subtitles.unreadable:
            complain(MissingError(notices.needs_language(video, subtitles)))
            unread += 1
        else:
            _deliver(video, subtitles, outputs.get(video), chosen, force)
        notices.report_damage(video, subtitles)
        partial |= bool(subtitles.lost) or notices.is_unfinished(subtitles)
    if partial:
        raise typer.Exit(MissingError.exit_code if unread == len(videos) else PARTIAL_EXIT_CODE)


def _deliver(
    video: Path, subtitles: Subtitles, path: Path | None, format: SubtitleFormat, force: bool
) -> None:
    from overtext.export.saving import save

    if not subtitles.cues:
        kept = f"; the earlier {path} remains" if path and path.exists() else ""
        say(f"{video}: no subtitles found, so nothing was written{kept}")
    elif path:
        save(subtitles, path, format=format, force=force)
        say(f"{video}: {notices.summary(subtitles)}, saved as {path}")
    else:
        print(render(subtitles, format), end="", flush=True)
        say(f"{video}: {notices.summary(subtitles)}")
    notices.report(video, subtitles)
