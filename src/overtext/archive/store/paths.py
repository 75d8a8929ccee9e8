"""From the paths and patterns that a user types to entries of the index.

The index knows a file by its true path. Its user may know it by a link, or by a folder that holds one.
"""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from overtext.archive.store.files import NotIndexedError, Store, StoredFile
from overtext.archive.store.words import without_accents
from overtext.errors import UsageError
from overtext.files import AnyPath, true_path
from overtext.results import Role
from overtext.streams.choice import ALL, NONE, as_choice, default_stream, foremost, matching

_SEPARATOR = os.sep.encode()


def files_under(store: Store, paths: Iterable[Path]) -> list[tuple[Path, StoredFile]]:
    """Each entry at or below these paths once, with its name from there, whether or not it still exists.

    A path with none is refused, as it is probably mistyped.
    """
    known = sorted((stored, file) for file, stored in store.paths())
    names: dict[int, Path] = {}
    for path in paths:
        found = [named for top in (path, *_links_below(path)) for named in _named_from(top, known)]
        if not found:
            raise NotIndexedError(f"{path}: not in the index")
        names = dict(reversed(found)) | names
    return [(names[file_id], store.file(file_id)) for file_id in sorted(names)]


def entry_at(
    store: Store, path: AnyPath, stream: int | str | None = None, *, any_text: bool = False
) -> StoredFile:
    """That of the named stream. With none named, that of the picture, unless only a stream has subtitles.

    With `any_text`, the picture's is taken whatever it holds.
    """
    parts = {file.stream: file for file in store.parts_at(true_path(path))}
    choice, streams = None if stream is None else as_choice(stream), list(filter(None, parts))
    if choice == ALL:
        raise UsageError("--stream: name one stream here, by its number or its language")
    if choice not in (None, NONE):
        if not (found := matching(streams, choice or "")):
            held = ", ".join(each.label for each in streams) or "no stream of it"
            raise NotIndexedError(f"{path}: stream {choice} is not in the index, which holds {held}")
        return parts[foremost(found)]
    picture = parts.get(None)
    if choice is None and streams and not (picture and (any_text or has_subtitles(store, picture))):
        return parts[default_stream(streams)]
    if picture is None:
        raise NotIndexedError(f"{path}: not in the index")
    return picture


def has_subtitles(store: Store, file: StoredFile) -> bool:
    return any(
        entry.shown.role == Role.SUBTITLE and not entry.dropped for entry in store.lines(file.id).all()
    )


def files_named(store: Store, path: Path) -> list[int]:
    """Those that were indexed at or below a path. It is quick, as no folder is read."""
    known = sorted((stored, file) for file, stored in store.paths())
    return sorted({file for file, _ in _named_from(path, known)}) if "\0" not in str(path) else []


def files_matching(store: Store, wanted: str) -> list[int]:
    """Those whose path holds this text, whatever its case and accents. Only * and ? are wildcards."""
    text = without_accents(wanted)
    pattern = f"*{text.replace('[', '[[]')}" if "*" in text or "?" in text else None
    paths = ((file, without_accents(os.fsdecode(path))) for file, path in store.paths())
    return sorted({file for file, path in paths if text in path or (pattern and fnmatchcase(path, pattern))})


def _named_from(top: Path, known: list[tuple[bytes, int]]) -> Iterator[tuple[int, Path]]:
    exact = os.fsencode(os.path.realpath(top))
    folder = exact.rstrip(_SEPARATOR) + _SEPARATOR
    for place in range(bisect_left(known, (exact, 0)), len(known)):
        stored, file = known[place]
        if not stored.startswith(exact):
            break
        if stored == exact or stored.startswith(folder):
            yield file, top / os.fsdecode(stored[len(folder) :])


def _links_below(top: Path) -> Iterator[Path]:
    """In a folder and in those that it leads to. The index itself lacks links made since its last run."""
    waiting, seen = [top], set()
    while waiting:
        folder = waiting.pop()
        if (true_folder := true_path(folder)) in seen:
            continue
        seen.add(true_folder)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                path = folder / entry.name
                # A link back up is a loop, and no part of the folder.
                leads_up = entry.is_symlink() and true_folder.is_relative_to(os.path.realpath(path))
                if entry.name.startswith(".") or leads_up:
                    continue
                if entry.is_symlink():
                    yield path
                if os.path.isdir(path):  # noqa: PTH112
                    waiting.append(path)
