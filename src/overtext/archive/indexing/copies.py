"""Passing corrections from one entry of the index to another that holds the same video."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from overtext.archive.corrections.combination import add_corrections
from overtext.archive.corrections.matching import resized
from overtext.archive.corrections.transfer import carry_over, is_another_video
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import in_order, machine_entries
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.identity import stamp_of
from overtext.files import true_path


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
            in_its_place = map(store.file_at, (orphan.path, true_path(orphan.path)))
            heirs = {file.id: file for file in (*twins, *in_its_place) if file}
            adopted = [
                inherit(store, heir, orphan)
                for heir in heirs.values()
                if heir.id != orphan.id and heir.path in current and _is_in_place(heir)
            ]
            if any(adopted) and (orphan.missing or true_path(orphan.path) != orphan.path):
                store.remove(orphan.id)


def inherit(store: Store, heir: StoredFile, giver: StoredFile) -> bool:
    """Add the corrections of `giver` to those of `heir`. False, and no change, if it is another video."""
    with transaction(store.connection, write=True):
        same_footage = heir.sha256 is not None and heir.sha256 == giver.sha256
        readings = [entry.reading for entry in in_order(machine_entries(store.lines(heir.id).all()))]
        across, down = heir.width / giver.width, heir.height / giver.height
        before = [resized(replace(entry, number=None), across, down) for entry in store.lines(giver.id).all()]
        carried = carry_over(before, readings, heir.duration, same_footage=same_footage)
        if not same_footage and is_another_video(before, readings, carried):
            return False
        # A move keeps a file's stamp, which tells whose file it is that remains.
        add_corrections(store, heir.id, carried, own_first=heir.stamp != giver.stamp)
    return True


def _is_in_place(file: StoredFile) -> bool:
    return not file.replaced and stamp_of(file.path) == file.stamp
