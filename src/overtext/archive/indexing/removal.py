"""Removing entries, which happens only on request."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from overtext.archive.store.database import locate, transaction
from overtext.archive.store.files import open_store
from overtext.archive.store.paths import files_under
from overtext.archive.store.terms import purge_terms
from overtext.files import AnyPath, as_paths


@dataclass(frozen=True)
class Forgotten:
    removed: tuple[Path, ...]
    kept: tuple[Path, ...]
    """Files left in the index because they have corrections."""


def forget(
    paths: AnyPath | Iterable[AnyPath],
    *,
    db: AnyPath | None = None,
    missing: bool = False,
    force: bool = False,
) -> Forgotten:
    """Remove the index's entries at or under these paths. The files themselves are never touched.

    With `missing`, only those whose file is gone. Entries with corrections go only with `force`.
    """
    named = as_paths(paths)
    with open_store(locate(db)) as store, transaction(store.connection, write=True):
        files = [file for _, file in files_under(store, named) if file.missing or not missing]
        removed = [file for file in files if force or not file.corrected_count]
        for file in removed:
            store.remove(file.id)
        if removed:
            purge_terms(store.connection)
    kept = [file for file in files if file.corrected_count and not force]
    return Forgotten(*(tuple(dict.fromkeys(file.path for file in group)) for group in (removed, kept)))
