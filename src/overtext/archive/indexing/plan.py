"""Working out which files need a scan. Moves and copies are settled on the way, with none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from overtext.archive.corrections.combination import add_corrections
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import machine_entries
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.identity import Provenance, Stamp, digest_of, stamp_of
from overtext.errors import OvertextError
from overtext.files import check_readable


@dataclass
class Plan:
    """How the files on disk relate to the index. Those in none of the groups hold something new."""

    stamps: dict[Path, Stamp] = field(default_factory=dict)
    unchanged: set[Path] = field(default_factory=set)
    moved: set[Path] = field(default_factory=set)
    copied: set[Path] = field(default_factory=set)
    failed: dict[Path, OvertextError] = field(default_factory=dict)
    corrected: dict[Path, int] = field(default_factory=dict)
    """The entry with corrections that a path had before the run."""
    links: dict[Path, list[Path]] = field(default_factory=dict)
    """The other names under which a path was found."""


def reconcile(store: Store, paths: Sequence[Path], digest: Callable[[Path], str] = digest_of) -> Plan:
    """Point the index at every file whose content it already holds."""
    plan = Plan()
    digest = cache(digest)
    places: dict[int, tuple[Path, Stamp]] = {}
    originals: dict[Path, int] = {}

    def is_in_place(file: StoredFile) -> bool:
        stamp = None if file.replaced else stamp_of(file.path)
        if stamp is None or stamp.size != file.stamp.size:
            return False
        return stamp == file.stamp or digest(file.path) == file.sha256

    for path in paths:
        try:
            stamp = _stamp(path)
            if (own := store.file_at(path)) and own.corrected_count:
                plan.corrected[path] = own.id
            if own and is_in_place(own):
                plan.unchanged.add(path)
                if stamp != own.stamp:
                    places[own.id] = path, stamp
            elif store.has_size(stamp.size) and (twins := store.files_holding(stamp.size, digest(path))):
                twins.sort(key=lambda file: (file.path.name != path.name, -file.corrected_count))
                if gone := [file for file in twins if file.id not in places and not is_in_place(file)]:
                    places[gone[0].id] = path, stamp
                    plan.moved.add(path)
                else:
                    originals[path] = twins[0].id
            plan.stamps[path] = stamp
        except OvertextError as error:
            plan.failed[path] = error

    if places:
        store.relocate(places)
    for path, twin in originals.items():
        _copy(store, twin, path, plan.stamps[path])
    plan.copied = set(originals)
    return plan


def _stamp(path: Path) -> Stamp:
    check_readable(path)
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns)


def _copy(store: Store, twin_id: int, path: Path, stamp: Stamp) -> None:
    """Give the copy an entry of its own, which starts with the original's lines and corrections."""
    with transaction(store.connection, write=True):
        if (own := store.file_at(path)) and own.corrected_count:
            store.retire(own)
        twin = store.file(twin_id)
        origin = Provenance(path, stamp, twin.sha256, twin.options)
        entries = [replace(entry, number=None) for entry in store.lines(twin_id).all()]
        file_id = store.save(origin, store.scan(twin), machine_entries(entries), picture=twin.picture)
        store.steps(file_id).clear()
        add_corrections(store, file_id, entries, own_first=False)
