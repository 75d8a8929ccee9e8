"""Telling whether a file, and the way it was scanned, are still what the index holds."""

import hashlib
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from overtext.errors import InputError
from overtext.options import Options
from overtext.reading.languages import language

Choices = dict[str, str]
"""The options of a scan that were not at their defaults, by name."""


class Stamp(NamedTuple):
    """What changes when a file is written, and is quick to ask for."""

    size: int
    modified_ns: int


class Provenance(NamedTuple):
    """The file that a scan was made from."""

    path: Path
    stamp: Stamp
    sha256: str | None
    options: Choices


def stamp_of(path: Path) -> Stamp | None:
    """None when no file can be reached there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns) if path.is_file() else None


def digest_of(path: Path) -> str:
    """Of the whole content: that costs little beside a scan, and samples would miss an edit in place."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def choices_of(options: Options) -> Choices:
    """Only what was chosen, so that an option added by a later release leaves old entries current."""
    defaults = asdict(Options())
    chosen = {name: str(value) for name, value in asdict(options).items() if value != defaults[name]}
    if options.model:
        chosen["model"] = digest_of(options.model)
    return _with_short_code(chosen)


def was_scanned_with(chosen: Choices, before: Choices) -> bool:
    """Whether an entry's scan had all of these choices."""
    return chosen.items() <= _with_short_code(before).items()


def _with_short_code(choices: Choices) -> Choices:
    """All the ways to type a language are one choice. Earlier releases stored it as it was typed."""
    return choices | {"lang": language(choices["lang"]).code} if choices.get("lang") else choices


def with_language(options: Options, before: Choices) -> Options:
    """A file keeps the language that it was once given: a run over its folder must not unread it."""
    if options.lang or "lang" not in before:
        return options
    return replace(options, lang=before["lang"], tesseract="tesseract" in before)
