"""overtext export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli import subtitle_notices as notices
from overtext.cli.destinations import STDOUT, destinations, names_folder
from overtext.cli.index import DbOption
from overtext.cli.messages import complain, counted, say
from overtext.errors import PARTIAL_EXIT_CODE, InputError, MissingError, UsageError
from overtext.export.scan_formats import BYTE_ORDER_MARK, ScanFormat
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import check_writable, true_path, write_text
from overtext.results import Role, Scan, Subtitles


class Format(StrEnum):
    SRT = "srt"
    VTT = "vtt"
    ASS = "ass"
    TXT = "txt"
    CSV = "csv"
    JSON = "json"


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
    format: Annotated[Format | None, typer.Option(help="[default: by the suffix of -o, or srt]")] = None,
    role: Annotated[
        list[Role] | None,
        typer.Option(
            "--role",
            metavar="ROLE",
            help="Add this text to subtitles; in CSV and JSON, write only it. May be repeated.",
        ),
    ] = None,
    stream: Annotated[
        str | None,
        typer.Option("--stream", metavar="WHICH", help="Write this subtitle stream: a number or a language."),
    ] = None,
    force: arguments.ForceOption = False,
) -> None:
    """Write subtitles, CSV or JSON from the index, with your corrections."""
    from overtext.archive.corrections.export import (
        has_changed,
        indexed_scan,
        indexed_subtitles,
        indexed_videos,
    )
    from overtext.archive.store.database import index_command, locate
    from overtext.archive.store.files import NotIndexedError

    try:
        videos = indexed_videos(paths, db=db)
    except NotIndexedError as error:
        command = index_command(locate(db), paths[0] if len(paths) == 1 else "PATH")
        raise NotIndexedError(f"{error}; if it is new or has moved, run `{command}`") from error
    if not videos:
        raise InputError(f"{', '.join(map(str, paths))}: the index holds no video there")
    chosen, outputs = _outputs(list(videos), paths, output, format)
    for name, path in outputs.items():
        if true_path(path) in (videos[name], true_path(locate(db))):
            raise UsageError(f"{path}: is also an input; choose another name")
        check_writable(path, force=force)
    unread, partial = 0, False
    for name, video in videos.items():
        result: Scan | Subtitles
        if chosen in (Format.CSV, Format.JSON):
            result, text = indexed_scan(
                video, ScanFormat(chosen), db=db, roles=role or tuple(Role), stream=stream
            )
            _deliver_scan(name, result, text, outputs.get(name), ScanFormat(chosen), force)
        else:
            result = indexed_subtitles(video, db=db, roles=[Role.SUBTITLE, *(role or ())], stream=stream)
            partial |= notices.is_unfinished(result)
            if not result.cues and result.unreadable:
                complain(MissingError(notices.needs_language(name, result)))
                unread += 1
            else:
                _deliver_subtitles(name, result, outputs.get(name), SubtitleFormat(chosen), force)
        notices.report_damage(name, result)
        if changed := has_changed(video, db=db):
            command = index_command(locate(db), name)
            say(f"{name}: has changed since it was scanned, so these lines may not fit it; run `{command}`")
        partial |= changed or bool(result.lost)
    if partial:
        raise typer.Exit(MissingError.exit_code if unread == len(videos) else PARTIAL_EXIT_CODE)


def _outputs(
    videos: list[Path], named: list[Path], output: str | None, format: Format | None
) -> tuple[Format, dict[Path, Path]]:
    from overtext.media.video import VIDEO_SUFFIXES

    chosen, outputs = format or Format.SRT, {}
    if output and output != STDOUT and not names_folder(output, named):
        suffix = Path(output).suffix.lower().removeprefix(".")
        if not format and suffix not in list(Format):
            raise UsageError(f"{output}: the suffix names no format; --format takes {', '.join(Format)}")
        chosen, outputs = format or Format(suffix), {videos[0]: Path(output)}
    elif output != STDOUT:
        outputs = destinations(videos, named, Path(output) if output else None, f".{chosen}", VIDEO_SUFFIXES)
    if len(videos) > max(1, len(outputs)):
        raise UsageError("several videos need a folder for their results; end its name with /")
    return chosen, outputs


def _deliver_scan(
    video: Path, scan: Scan, text: str, path: Path | None, format: ScanFormat, force: bool
) -> None:
    if path:
        write_text(path, (BYTE_ORDER_MARK if format == ScanFormat.CSV else "") + text, force=force)
        say(f"{video}: {counted(len(scan.tracks), 'line')}, saved as {path}")
    else:
        print(text, end="", flush=True)


def _deliver_subtitles(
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
