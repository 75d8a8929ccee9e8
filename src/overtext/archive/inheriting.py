"""Passing corrections from one entry of the index to another that holds the same video."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from overtext.archive.carrying import carry_over, is_another_video, resized
from overtext.archive.database import transaction
from overtext.archive.entries import Correction, Entry, Presence
from overtext.archive.identity import stamp_of
from overtext.archive.store import Store, StoredFile


def adopt_orphans(store: Store, current: Collection[Path]) -> None:
    """Give the corrections of files that are gone or overwritten to the `current` files that succeed them.

    Those are the copies of such a file, and the same video in its place. An entry whose corrections have
    found a home is removed, unless its path still waits for a scan.
    """
    for orphan in store.corrected_files():
        if _is_in_place(orphan):
            continue
        with transaction(store.connection, write=True):
            twins = store.files_holding(orphan.stamp.size, orphan.sha256 or "")
            heirs = {file.id: file for file in (*twins, store.file_at(orphan.path)) if file}
            adopted = [
                inherit(store, heir, orphan)
                for heir in heirs.values()
                if heir.id != orphan.id and heir.path in current and _is_in_place(heir)
            ]
            if any(adopted) and orphan.missing:
                store.remove(orphan.id)


def inherit(store: Store, heir: StoredFile, giver: StoredFile) -> bool:
    """Add the corrections of `giver` to those of `heir`. False, and no change, if it is another video."""
    with transaction(store.connection, write=True):
        same_footage = heir.sha256 is not None and heir.sha256 == giver.sha256
        own = store.entries(heir.id)
        readings = [entry.reading for entry in own if entry.presence == Presence.FOUND]
        across, down = heir.width / giver.width, heir.height / giver.height
        before = [resized(entry, across, down) for entry in store.entries(giver.id)]
        carried = carry_over(before, readings, heir.duration, same_footage=same_footage)
        if not same_footage and is_another_video(before, readings, carried):
            return False
        # A move keeps a file's stamp, which tells whose file it is that remains.
        combined = _combined(carried, own) if heir.stamp == giver.stamp else _combined(own, carried)
        if combined != own:
            store.set_entries(heir.id, combined)
    return True


def _is_in_place(file: StoredFile) -> bool:
    return not file.replaced and stamp_of(file.path) == file.stamp


def _combined(preferred: Sequence[Entry], other: Sequence[Entry]) -> list[Entry]:
    """Two sets of corrections to the same readings. Where they disagree, the other's is kept as dropped."""
    lines = {entry.reading: entry for entry in preferred}
    overruled = []
    for entry in other:
        rival = lines.get(entry.reading)
        if entry.correction and not (rival and rival.correction):
            lines[entry.reading] = entry
        elif entry.correction and rival and rival.correction != entry.correction:
            change = Correction(entry.shown.text, entry.correction.times, entry.correction.role, dropped=True)
            overruled.append(replace(entry, reading=entry.shown, correction=change, presence=Presence.MISSED))
    return sorted(
        [*lines.values(), *overruled], key=lambda entry: (entry.reading.start, entry.reading.box.top)
    )
