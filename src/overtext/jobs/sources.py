"""From the files and folders that a user names to the files to work on."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path


def expand(paths: Iterable[Path], suffixes: Collection[str]) -> list[Path]:
    """Each named file, and the files below each named folder that have one of the lower-case `suffixes`.

    A file is listed once. What is missing or cannot be listed is kept, so that opening it names the cause.
    """
    found: dict[str, Path] = {}
    for path in paths:
        for file in _walk(path, suffixes) if os.path.isdir(path) else [path]:  # noqa: PTH112
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(top: Path, suffixes: Collection[str]) -> Iterator[Path]:
    # Hidden names are the litter of other programs, such as "._film.mp4", or unfinished outputs.
    failures: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() in suffixes)
    yield from (Path(failure.filename) for failure in failures)
