"""overtext export"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli.destinations import STDOUT, destinations, names_folder
from overtext.cli.index import DbOption
from overtext.cli.messages import counted, say
from overtext.errors import InputError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import check_writable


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
    from overtext.export.saving import choose_format, save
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
        if path.resolve() in (video, locate(db).resolve()):
            raise UsageError(f"{path}: is also an input; choose another name")
        check_writable(path, force=force)
    for video in videos:
        subtitles = indexed_subtitles(video, db=db)
        if not subtitles.cues:
            say(f"{video}: has no subtitles, so nothing was written")
        elif outputs:
            save(subtitles, outputs[video], format=chosen, force=force)
            say(f"{video}: {counted(len(subtitles.cues), 'cue')}, saved as {outputs[video]}")
        else:
            print(render(subtitles, chosen), end="")
