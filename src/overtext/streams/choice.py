"""Which of a file's subtitle streams a user means, and what their outputs are called."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from overtext.errors import InputError, UsageError
from overtext.reading.languages import SHORT_CODES, find_language
from overtext.results import StreamKind, SubtitleStream

ALL, NONE = "all", "none"
NO_LANGUAGE = frozenset({"und", "mis", "mul", "zxx", "unk"})


def short_code(tag: str | None) -> str | None:
    """None for what names no language. The code goes into file names, so it is only ever letters."""
    found = re.match(r"([a-z]{2,3})(?:$|[-_,])", (tag or "").lower())
    return SHORT_CODES.get(found[1], found[1]) if found and found[1] not in NO_LANGUAGE else None


def as_choice(wanted: int | str) -> str:
    """Refuse what could be no stream of any file, before any is opened."""
    text = str(wanted).strip().lower()
    if text in (ALL, NONE) or re.fullmatch(r"[1-9]\d{0,3}", text):
        return text
    if known := find_language(text):
        return known.code
    if code := short_code(text):  # A text stream may be in a language that the reader does not know.
        return code
    raise UsageError(f"--stream takes a number from 1, a language such as en, {ALL} or {NONE}; not {wanted}")


def matching(streams: Sequence[SubtitleStream], choice: str) -> list[SubtitleStream]:
    """Those that can be read, of the ones that `as_choice` named."""
    return [
        stream
        for stream in streams
        if stream.kind != StreamKind.OTHER and choice in (ALL, str(stream.number), stream.language)
    ]


def chosen(path: Path, streams: Sequence[SubtitleStream], choice: str) -> list[SubtitleStream]:
    """The same, but at least one."""
    if found := matching(streams, choice):
        return found
    if not streams:
        raise InputError(f"{path}: has no subtitle streams")
    wanted = "stream that Overtext reads" if choice == ALL else f"stream {choice} that Overtext reads"
    raise InputError(f"{path}: has no {wanted}; it has {', '.join(stream.label for stream in streams)}")


def foremost(streams: Sequence[SubtitleStream], *, forced: bool = False) -> SubtitleStream:
    """The one to take of several: whole, unless `forced`; then the file's default; then the first."""
    return min(
        streams,
        key=lambda each: (each.forced != forced, not each.default, each.hearing_impaired, each.number),
    )


def default_stream(
    streams: Sequence[SubtitleStream], *, languages: Collection[str] = (), forced: bool = False
) -> SubtitleStream | None:
    """The one to read if none is named: in one of `languages` if there is one, and pictures before text."""
    readable = matching(streams, ALL)
    best = [stream for stream in readable if stream.language in languages] or readable
    best = [stream for stream in best if stream.forced == forced] or best
    best = [stream for stream in best if stream.has_pictures] or best
    return foremost(best, forced=forced) if best else None


def tags_of(stream: SubtitleStream, streams: Sequence[SubtitleStream], *, forced: bool = False) -> list[str]:
    """What goes between a film's name and the suffix, as players expect: en, forced.

    Of streams that would get the same name, all but the foremost begin with their number.
    """

    def plain(each: SubtitleStream) -> list[str]:
        return list(
            filter(None, (each.language, "sdh" * each.hearing_impaired, "forced" * (each.forced or forced)))
        )

    namesakes = [other for other in matching(streams, ALL) if plain(other) == plain(stream)]
    is_first = stream == foremost(namesakes, forced=forced) and (stream.language or len(streams) == 1)
    return plain(stream) if is_first else [str(stream.number), *plain(stream)]
