"""Which subtitle streams a file has."""

from dataclasses import replace
from pathlib import Path

from overtext.media.subtitles import Contents, beside
from overtext.media.subtitles.demuxing import contents_of
from overtext.reading.languages import LANGUAGES
from overtext.streams.choice import short_code


def main_file(path: Path) -> Path:
    """A `.sub` is read through its `.idx`, which has its times and colours."""
    return (path.suffix.lower() == ".sub" and beside(path, ".idx")) or path


def catalogue(path: Path) -> Contents:
    """With short language codes. A file of one stream may name its language as players do: film.fr.sup."""
    has_video, stated = contents_of(path)
    streams = [replace(stream, language=short_code(stream.language)) for stream in stated]
    if len(streams) == 1 and not has_video:
        tags = path.stem.split(".")[1:][-2:]
        named = next(
            (code for tag in tags[::-1] if tag.islower() and (code := short_code(tag)) in LANGUAGES), None
        )
        [only] = streams
        streams = [replace(only, language=only.language or named, forced=only.forced or "forced" in tags)]
    return Contents(has_video, tuple(streams))
