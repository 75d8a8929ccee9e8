"""Changing single fields of lines, each checked against what the user saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

from overtext.archive.store.database import transaction
from overtext.archive.store.entries import Correction, Entry, Presence, Reading, values_of
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.lines import Lines
from overtext.errors import InputError, UsageError
from overtext.export.cues import TOP_SHARE

OVERRUN_SECONDS = 1.0
"""How far a corrected line may outlast its video, whose length the page shows in whole seconds."""

LineNumber = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class ConflictError(InputError):
    """What the user saw has changed since."""


@dataclass(frozen=True)
class Edit:
    number: LineNumber | None
    """None adds a line."""
    changes: dict[str, Any]
    """Fields of a `Correction`. None gives a field back to the machine."""
    seen: dict[str, Any] = field(default_factory=dict)
    """The values that the user saw: of each changed field, and of any other that the change rests on."""
    like: LineNumber | None = None
    """The line whose colour a new one takes."""


def apply_edits(store: Store, file_id: int, edits: Sequence[Edit], *, revision: int) -> list[Entry]:
    """Make all of the edits or none, and return their lines. Sending the same edits again does no harm."""
    with transaction(store.connection, write=True):
        file, lines = store.file(file_id), store.lines(file_id)
        return [
            lines.put(
                _added(file, lines, edit, revision)
                if edit.number is None
                else _changed(file, lines.get(edit.number), edit)
            )
            for edit in edits
        ]


def _changed(file: StoredFile, entry: Entry | None, edit: Edit) -> Entry:
    if entry is None:
        raise ConflictError("the file has been scanned again, and no longer has this line")
    if unseen := edit.changes.keys() - edit.seen.keys():
        raise UsageError(f"the edit does not say what it replaces in {', '.join(sorted(unseen))}")
    changed = replace(entry.corrected(), correction=_with_changes(entry.correction, edit.changes))
    now = values_of(entry.correction) | values_of(entry.shown) | {"dropped": entry.dropped}
    stale = [
        name
        for name, seen in edit.seen.items()
        if msgspec.json.decode(msgspec.json.encode(now.get(name))) != seen
    ]
    if stale and changed.correction != entry.correction:
        raise ConflictError("this line has been changed elsewhere")
    _check_fit(file, changed, entry.shown)
    return changed


def _added(file: StoredFile, lines: Lines, edit: Edit, revision: int) -> Entry:
    if revision != file.revision:
        raise ConflictError("the file has been scanned again")
    change = _with_changes(Correction(), edit.changes)
    if change.start is None or change.end is None or not (change.text and change.box and change.role):
        raise UsageError("a new line needs its text, start, end, box and role")
    top = change.box.centre[1] < TOP_SHARE * file.height
    model = None if edit.like is None else lines.get(edit.like)
    colour = model.reading.colour if model else None
    reading = Reading(change.start, change.end, change.box, change.role, 1.0, colour=colour, top=top)
    latest = lines.get(lines.next_number() - 1)
    number = latest.number if latest and latest.correction == change else None
    entry = Entry(reading, change, reading, Presence.ADDED, number)
    _check_fit(file, entry, None)
    return entry


def _with_changes(correction: Correction, changes: dict[str, Any]) -> Correction:
    if unknown := changes.keys() - values_of(correction).keys():
        raise UsageError(f"a line has no {', '.join(sorted(unknown))}")
    try:
        return msgspec.convert(values_of(correction) | changes, Correction)
    except msgspec.ValidationError as error:
        raise UsageError(f"not a correction: {error}") from error


def _check_fit(file: StoredFile, entry: Entry, before: Reading | None) -> None:
    line = entry.shown
    if (before is None or (line.start, line.end) != (before.start, before.end)) and not file.picture:
        if line.start >= line.end:
            raise UsageError("the line must end after it starts")
        if line.end > max(file.duration + OVERRUN_SECONDS, entry.reading.end, before.end if before else 0):
            raise UsageError("the line would end after the video does")
    box = entry.correction.box
    if box and not (box.clip(file.width, file.height).area and max(map(abs, box)) < 2**31):
        raise UsageError("the box lies outside the picture")
