"""From the files and folders that a user names to the files to work on."""

import logging
import os
import stat
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from overtext.media.subtitles import beside

SYSTEM_FOLDERS = frozenset(
    {"$recycle.bin", "recycler", "system volume information", "#recycle", "@eadir", "lost+found", "__macosx"}
)
"""Bins, thumbnails and the like, which a drive or a file server shows under these names on any system."""
KINDS_LISTED = 5
HIDDEN, LOOP = "hidden", "linked back"

log = logging.getLogger(__name__)


def expand(paths: Iterable[Path], suffixes: Collection[str], *, quiet: bool = False) -> list[Path]:
    """Each named file, and the files below each named folder that have one of the lower-case `suffixes`.

    A file is listed once. What is missing or cannot be listed is kept, so that opening it names the cause.
    What a folder holds besides is counted in a warning, unless `quiet`.
    """
    found: dict[str, Path] = {}
    for path in paths:
        for file in files_in(path, suffixes, quiet=quiet):
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def files_in(path: Path, suffixes: Collection[str], *, quiet: bool = False) -> Iterator[Path]:
    """As `expand` for one path, but one file at a time, so that millions take no memory."""
    walk = _Walk(suffixes)
    yield from walk.files(path) if os.path.isdir(path) else [path]  # noqa: PTH112
    if walk.passed_over and not quiet:
        log.warning("%s: passed over %s", path, _listed(walk.passed_over))


class _Walk:
    def __init__(self, suffixes: Collection[str]) -> None:
        self._suffixes = suffixes
        self._entered: set[Path] = set()
        self._links: deque[Path] = deque()
        self.passed_over: Counter[str] = Counter()

    def files(self, top: Path) -> Iterator[Path]:
        """Linked folders come last, so that one which has a name of its own here goes by that."""
        yield from self._below(top)
        while self._links:
            link = self._links.popleft()
            target = link.resolve()
            if top.resolve().is_relative_to(target) or link.parent.resolve().is_relative_to(target):
                self.passed_over[LOOP] += 1
            else:
                yield from self._below(link)

    def _below(self, top: Path) -> Iterator[Path]:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            if (real := folder.resolve()) in self._entered:
                continue
            self._entered.add(real)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError:
                yield folder
                continue
            inner: list[Path] = []
            for entry in entries:
                path = folder / entry.name
                if _is_hidden(entry):
                    self.passed_over[HIDDEN] += 1
                elif os.path.isdir(entry):  # noqa: PTH112
                    (inner if path.resolve() == real / entry.name else self._links).append(path)
                elif path.suffix.lower() in self._suffixes:
                    yield path
                elif not (
                    ".idx" in self._suffixes and path.suffix.lower() == ".sub" and beside(path, ".idx")
                ):
                    self.passed_over[path.suffix.lower() or "with no suffix"] += 1
            waiting += reversed(inner)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """The litter of other programs, such as "._film.mp4", or an unfinished output."""
    if entry.name.startswith(".") or entry.name.lower() in SYSTEM_FOLDERS:
        return True
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) if os.name == "nt" else 0
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _listed(kinds: Counter[str]) -> str:
    commonest = kinds.most_common(KINDS_LISTED)
    rest = kinds.total() - sum(count for _, count in commonest)
    return ", ".join(f"{count} {kind}" for kind, count in commonest) + (f" and {rest} more" if rest else "")
