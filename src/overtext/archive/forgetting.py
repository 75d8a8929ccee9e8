"""Removing entries, which happens only on request."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from overtext.archive.database import transaction
from overtext.archive.store import NotIndexedError, Store


@dataclass(frozen=True)
class Forgotten:
    removed: tuple[str, ...]
    kept: tuple[str, ...]
    """Files left in the index because they have corrections."""


def forget(store: Store, paths: Sequence[Path], *, only_missing: bool, force: bool) -> Forgotten:
    """Remove the entries at or under these paths. The files themselves are never touched."""
    chosen: set[int] = set()
    for path in paths:
        if not (found := store.ids_under(path)):
            raise NotIndexedError(f"{path}: not in the index")
        chosen.update(found)
    removed, kept = [], []
    for file_id in sorted(chosen):
        with transaction(store.connection, write=True):
            file = store.file(file_id)
            if only_missing and not file.missing:
                continue
            if file.corrected_count and not force:
                kept.append(str(file.path))
            else:
                store.remove(file_id)
                removed.append(str(file.path))
    return Forgotten(tuple(removed), tuple(kept))
