"""Taking steps back, and making them again.

A step from before a rescan is taken back on its snapshot, which is then carried over to the present scan.
The result is what the rescan would have given had the step never been made.
"""

from collections.abc import Sequence
from dataclasses import replace

from overtext.archive.corrections.editing import ConflictError, Outcome
from overtext.archive.corrections.matching import resized
from overtext.archive.corrections.transfer import carry_over
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import Entry, Presence, in_order, machine_entries
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.steps import Snapshot


def set_undone(store: Store, file_id: int, step_id: str, undone: bool) -> Outcome:
    """Undo the latest step, or redo the one that was undone last. Asking twice does no harm."""
    with transaction(store.connection, write=True):
        file, lines, steps = store.file(file_id), store.lines(file_id), store.steps(file_id)
        step = steps.get(step_id)
        if step and step.undone == undone:
            return Outcome([], [])
        if step is None or step != (steps.last_done() if undone else steps.first_undone()):
            raise ConflictError("other changes have been made elsewhere since")
        steps.set_undone(step, undone)
        old, new = (step.after, step.before) if undone else (step.before, step.after)
        if step.snapshot is None:
            return Outcome.between(old, lines.swap(old, new))
        present, snapshot = lines.all(), steps.snapshot(step.snapshot)
        steps.detach(present)
        replaced = {entry.number for entry in old}
        entries = [entry for entry in snapshot.entries if entry.number not in replaced] + new
        steps.update_snapshot(step.snapshot, entries)
        if snapshot.revision != file.revision:
            entries = _on_present_scan(replace(snapshot, entries=entries), file, present)
        unchanged = set(present) & set(entries)
        old = [entry for entry in present if entry not in unchanged]
        return Outcome.between(old, lines.swap(old, [entry for entry in entries if entry not in unchanged]))


def _on_present_scan(snapshot: Snapshot, file: StoredFile, present: Sequence[Entry]) -> list[Entry]:
    """Lines that the present scan has keep their present numbers."""
    across, down = file.width / snapshot.width, file.height / snapshot.height
    carried = carry_over(
        [resized(entry, across, down) for entry in snapshot.entries],
        [entry.reading for entry in in_order(machine_entries(present))],
        file.duration,
        same_footage=file.sha256 is not None and file.sha256 == snapshot.sha256,
    )
    numbers = {entry.reading: entry.number for entry in present if entry.presence == Presence.FOUND}
    kept = [numbers.pop(one.reading, None) if one.presence == Presence.FOUND else None for one in carried]
    taken = set(kept)
    return [
        replace(entry, number=entry.number if number is None and entry.number not in taken else number)
        for entry, number in zip(carried, kept, strict=True)
    ]
