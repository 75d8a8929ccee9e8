"""Saving a result in the format that its file's name asks for."""

from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TypeVar

from overtext.errors import UsageError
from overtext.export.scan_formats import ScanFormat, render_scan
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import write_text
from overtext.results import Picture, Scan, Subtitles


class PictureFormat(StrEnum):
    """One picture is one line, so both give the same text."""

    JSON = "json"
    JSONL = "jsonl"


Format = TypeVar("Format", ScanFormat, SubtitleFormat, PictureFormat)


def choose_format(kind: type[Format], path: Path, format: str | None) -> Format:
    """`format` if it is given, else what the suffix says."""
    google = path.name.lower().endswith(ScanFormat.GOOGLE.suffix)
    try:
        return kind(format or (ScanFormat.GOOGLE if google else path.suffix.lower().removeprefix(".")))
    except ValueError:
        cause = f"no format is called {format}" if format else "the suffix names no format"
        raise UsageError(f"{path}: {cause}; --format takes {', '.join(kind)}") from None


def save(
    result: Scan | Subtitles | Picture,
    path: str | PathLike[str],
    *,
    format: str | None = None,
    plain: bool = False,
    force: bool = False,
    slides: bool = False,
) -> None:
    """Write a result atomically. A file that exists is replaced only with `force`.

    `plain` subtitles have no tags for italics and top cues.
    With `slides`, notes in Markdown link to a picture of each slide, from the video that the scan names.
    """
    path = Path(path)
    if slides:
        from overtext.export.notes.pictures import save_illustrated

        if not isinstance(result, Scan) or choose_format(ScanFormat, path, format) != ScanFormat.MD:
            raise UsageError("slides: pictures go with a scan that is saved as .md")
        save_illustrated(result, Path(result.source), path, force=force)
        return
    if isinstance(result, Subtitles):
        text = render(result, choose_format(SubtitleFormat, path, format), plain=plain)
    elif isinstance(result, Picture):
        from overtext.export.pictures import picture_json

        choose_format(PictureFormat, path, format)
        text = picture_json(result) + "\n"
    else:
        chosen = choose_format(ScanFormat, path, format)
        text = chosen.opening + render_scan(result, chosen)
    write_text(path, text, force=force)
