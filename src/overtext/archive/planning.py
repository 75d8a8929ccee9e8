"""Working out which files need a scan. Moves and copies are settled on the way, with none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from overtext.archive.database import transaction
from overtext.archive.identity import Origin, Stamp, digest_of, stamp_of
from overtext.archive.store import Store, StoredFile
from overtext.errors import OvertextError
from overtext.files import check_readable


@dataclass
class Plan:
    to_scan: dict[Path, Stamp] = field(default_factory=dict)
    unchanged: list[Path] = field(default_factory=list)
    moved: list[Path] = field(default_factory=list)
    copied: list[Path] = field(default_factory=list)
    failed: dict[Path, OvertextError] = field(default_factory=dict)


def make_plan(store: Store, paths: Sequence[Path], options: str, *, rescan: bool) -> Plan:
    plan = Plan()
    digest = cache(digest_of)
    stamps: dict[Path, Stamp] = {}
    known: set[Path] = set()
    places: dict[int, tuple[Path, Stamp]] = {}
    copies: dict[Path, int] = {}

    def is_in_place(file: StoredFile) -> bool:
        stamp = None if file.replaced else stamp_of(file.path)
        if stamp is None or stamp.size != file.stamp.size:
            return False
        return stamp == file.stamp or digest(file.path) == file.sha256

    for path in paths:
        try:
            stamp = stamps[path] = _stamp(path)
            own = store.file_at(path)
            if own and is_in_place(own):
                known.add(path)
                if stamp != own.stamp:
                    places[own.id] = path, stamp
                continue
            twins = [file for file in store.files_of_size(stamp.size) if file.sha256 == digest(path)]
            twins.sort(key=lambda file: (file.path.name != path.name, -file.corrected_count))
            if gone := [file for file in twins if file.id not in places and not is_in_place(file)]:
                places[gone[0].id] = path, stamp
                plan.moved.append(path)
                known.add(path)
            elif twins:
                copies[path] = twins[0].id
        except OvertextError as error:
            plan.failed[path] = error
            stamps.pop(path, None)

    if places:
        store.relocate(places)
    for path, twin in copies.items():
        # A file that took the place of a corrected one is scanned, so that the corrections are carried over.
        if not ((own := store.file_at(path)) and own.corrected_count):
            _copy(store, twin, path, stamps[path])
            plan.copied.append(path)
            known.add(path)

    arrived = {*plan.moved, *plan.copied}
    for path, stamp in stamps.items():
        own = store.file_at(path)
        if rescan or path not in known or own is None or own.options != options:
            plan.to_scan[path] = stamp
        elif path not in arrived:
            plan.unchanged.append(path)
    plan.copied = [path for path in plan.copied if path not in plan.to_scan]
    return plan


def _stamp(path: Path) -> Stamp:
    check_readable(path)
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns)


def _copy(store: Store, twin_id: int, path: Path, stamp: Stamp) -> None:
    """The copy gets an entry of its own, which starts with the original's lines and corrections."""
    with transaction(store.connection, write=True):
        twin = store.file(twin_id)
        origin = Origin(path, stamp, twin.sha256, twin.options)
        store.save(
            origin, store.scan(twin), store.entries(twin_id), picture=twin.picture, partial=twin.partial
        )
