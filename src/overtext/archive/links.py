"""Finding the links in a folder. The index knows a file by its true path, and its user by the link."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def links_below(top: Path) -> Iterator[tuple[Path, Path]]:
    """Each link in a folder or in those that it leads to, and the true path of its target."""
    waiting, seen = [top], set()
    while waiting:
        folder = waiting.pop()
        if (true_path := os.path.realpath(folder)) in seen:
            continue
        seen.add(true_path)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                path = folder / entry.name
                target = Path(os.path.realpath(path)) if entry.is_symlink() else None
                if target and Path(true_path).is_relative_to(target):
                    continue  # A link back up is a loop, and no part of the folder.
                if target:
                    yield path, target
                if os.path.isdir(path):  # noqa: PTH112
                    waiting.append(path)
