"""overtext export"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli import subtitle_notices as notices
from overtext.cli.destinations import STDOUT, destinations, joint_file, names_folder
from overtext.cli.index import DbOption
from overtext.cli.messages import complain, counted, say
from overtext.errors import PARTIAL_EXIT_CODE, InputError, MissingError, UsageError
from overtext.export.scan_formats import ScanFormat
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import atomic_output, check_writable, true_path, write_text
from overtext.results import Role, Scan, Subtitles

CATALOGUES = [format.value for format in ScanFormat if format.holds_several]


class Format(StrEnum):
    SRT = "srt"
    VTT = "vtt"
    ASS = "ass"
    TXT = "txt"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"
    MD = "md"


def export(
    paths: Annotated[
        list[Path], typer.Argument(metavar="VIDEO", help="Indexed videos, pictures or folders.")
    ],
    db: DbOption = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, a folder, or - for stdout. One .csv, .jsonl or .md takes many files."
            " [default: beside the video]",
        ),
    ] = None,
    format: Annotated[Format | None, typer.Option(help="[default: by the suffix of -o, or srt]")] = None,
    role: Annotated[
        list[Role] | None,
        typer.Option(
            "--role",
            metavar="ROLE",
            help="subtitle, caption, watermark, ticker or scene. CSV, JSON and notes keep only these roles."
            " Subtitle files include them beside the subtitles. May be repeated.",
        ),
    ] = None,
    stream: Annotated[
        str | None,
        typer.Option("--stream", metavar="WHICH", help="Write this subtitle stream: a number or a language."),
    ] = None,
    slides: arguments.SlidesOption = False,
    force: arguments.ForceOption = False,
) -> None:
    """Write subtitles, notes, CSV or JSON from the index, with your corrections."""
    from overtext.archive.corrections.export import has_changed, indexed_scan, indexed_subtitles
    from overtext.archive.store.database import index_command, locate
    from overtext.export.notes.pictures import save_illustrated
    from overtext.media.video import VIDEO_SUFFIXES

    joint = joint_file(output, paths, [f".{name}" for name in CATALOGUES])
    file = joint or (
        Path(output) if output and output != STDOUT and not names_folder(output, paths) else None
    )
    chosen = format or (_format_of(file) if file else Format.SRT)
    is_catalogue = chosen in CATALOGUES and (file is not None or output == STDOUT)
    sources = _sources(paths, db, pictures=is_catalogue)
    if file or output == STDOUT:
        if len(sources) > 1 and not is_catalogue:
            raise UsageError("several videos need a folder for their results; end its name with /")
        outputs = dict.fromkeys(sources, file) if file else {}
    else:
        folder = Path(output) if output else None
        outputs = destinations(list(sources), paths, folder, f".{chosen}", VIDEO_SUFFIXES)
    inputs = {*sources.values(), true_path(locate(db))}
    for path in dict.fromkeys(outputs.values()):
        if true_path(path) in inputs:
            raise UsageError(f"{path}: is also an input; choose another name")
        check_writable(path, force=force)
    unread, partial = 0, False
    shared = file if is_catalogue and len(sources) > 1 else None
    if slides and (chosen != Format.MD or shared or not outputs):
        raise UsageError(arguments.SLIDES_NEED)
    with _writer(shared, chosen, force) as write:
        for place, (name, source) in enumerate(sources.items()):
            result: Scan | Subtitles
            if chosen == Format.JSON or chosen in CATALOGUES:
                kind, header = ScanFormat(chosen), not (is_catalogue and place)
                result, text = indexed_scan(
                    source, kind, db=db, roles=role or tuple(Role), header=header, stream=stream
                )
                if name in outputs and not shared:
                    if slides and result.duration:
                        save_illustrated(result, source, outputs[name], force=force)
                    else:
                        write_text(outputs[name], kind.opening + text, force=force)
                    say(f"{name}: {counted(len(result.tracks), 'line')}, saved as {outputs[name]}")
                else:
                    write(text)
            else:
                result = indexed_subtitles(source, db=db, roles=[Role.SUBTITLE, *(role or ())], stream=stream)
                partial |= notices.is_unfinished(result)
                if not result.cues and result.unreadable:
                    complain(MissingError(notices.needs_language(name, result)))
                    unread += 1
                else:
                    _deliver_subtitles(name, result, outputs.get(name), SubtitleFormat(chosen), force)
            notices.report_damage(name, result)
            if changed := has_changed(source, db=db):
                advice = f"run `{index_command(locate(db), name)}`"
                say(f"{name}: has changed since it was scanned, so these lines may not fit it; {advice}")
            partial |= changed or bool(result.lost)
    if shared:
        say(f"{counted(len(sources), 'file')}, saved as {shared}")
    if partial:
        raise typer.Exit(MissingError.exit_code if unread == len(sources) else PARTIAL_EXIT_CODE)


def _format_of(file: Path) -> Format:
    if (suffix := file.suffix.lower().removeprefix(".")) not in list(Format):
        raise UsageError(f"{file}: the suffix names no format; --format takes {', '.join(Format)}")
    return Format(suffix)


def _sources(paths: list[Path], db: Path | None, *, pictures: bool) -> dict[Path, Path]:
    from overtext.archive.corrections.export import indexed_files
    from overtext.archive.store.database import index_command, locate
    from overtext.archive.store.files import NotIndexedError

    try:
        sources = indexed_files(paths, db=db, pictures=pictures)
    except NotIndexedError as error:
        command = index_command(locate(db), paths[0] if len(paths) == 1 else "PATH")
        raise NotIndexedError(f"{error}; if it is new or has moved, run `{command}`") from error
    if not sources:
        advice = "" if pictures else "; pictures are written to one .csv, .jsonl or .md file"
        raise InputError(f"{', '.join(map(str, paths))}: the index holds no video there{advice}")
    return sources


@contextmanager
def _writer(path: Path | None, format: Format, force: bool) -> Iterator[Callable[[str], object]]:
    """Adds text to stdout, or to a file that appears once it is whole. An archive may not fit in memory."""
    if path is None:
        yield lambda text: print(text, end="", flush=True)
        return
    with atomic_output(path, force=force) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.write(ScanFormat(format).opening)
        yield file.write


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
