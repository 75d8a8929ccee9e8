"""Bringing an index of an earlier version up to date. The caller holds one transaction around it."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from overtext.archive.store import schema
from overtext.archive.store.entries import (
    Correction,
    Entry,
    Presence,
    StoredLine,
    in_order,
    joined_ties,
    machine_entries,
    tied_groups,
)
from overtext.archive.store.lines import Lines
from overtext.archive.store.readings import readings_of
from overtext.archive.store.steps import Steps, inherited_step
from overtext.results import Scan

MERGED_WITHIN_SECONDS = 10.0
"""A dropped line with the same words that starts later than this after a merged one is only a repeat."""


def upgrade(connection: sqlite3.Connection) -> None:
    if schema.version_of(connection) == 1:
        _from_version_1(connection)
    if schema.version_of(connection) <= 2:
        _from_version_2(connection)
    if schema.version_of(connection) <= 3:
        schema.run(connection, schema.STREAMS)
    connection.execute(f"PRAGMA user_version = {schema.VERSION}")


def _from_version_2(connection: sqlite3.Connection) -> None:
    """It had no history. Each corrected line, or each split or merge, becomes a step that can be undone."""
    schema.run(connection, schema.HISTORY)
    # It kept the row of an added or missed line whose correction was taken back.
    connection.execute("DELETE FROM lines WHERE presence != 'found' AND correction IS NULL")
    for (file,) in connection.execute("SELECT id FROM files WHERE corrected_count > 0").fetchall():
        lines = Lines(connection, file)
        corrected = in_order(entry for entry in lines.all() if entry.correction)
        for group in tied_groups(lines.swap(corrected, _with_ties(corrected))):
            Steps(connection, file).append(inherited_step(machine_entries(group), group))


def _with_ties(corrected: list[Entry]) -> list[Entry]:
    """Version 2 did not record splits and merges, so they are recognised by the fields that they set."""
    entries = list(corrected)
    boxed = [place for place, entry in enumerate(corrected) if entry.correction.box]
    for place in boxed:
        for other_place, other in enumerate(corrected):
            is_merge = _was_merged(other, corrected[place])
            if place == other_place or not (is_merge or _was_split_off(corrected[place], other)):
                continue
            for one in place, other_place:
                entries[one] = entries[one].corrected(ties=joined_ties([entries[one]], f"v2-{other.number}"))
            if is_merge:
                hidden = entries[other_place].corrected(merged=True)
                if hidden.presence == Presence.ADDED and not _was_split_from_any(other, corrected):
                    hidden = replace(hidden, reading=replace(hidden.reading, text=other.correction.text))
                entries[other_place] = hidden
    return entries


def _was_merged(dropped: Entry, host: Entry) -> bool:
    """The host has its words and its place. The host's end may have been shortened since."""
    if not dropped.correction.dropped or dropped.correction.conflict:
        return False
    line, whole = dropped.shown, host.shown
    if host.presence == Presence.ADDED and (whole.end, whole.box) == (host.reading.end, host.reading.box):
        return False  # Every added line has a box. This one was added over the dropped line.
    has_words = (
        bool(line.text)
        and (line.text or "") in (whole.text or "")
        and line.start < whole.end + MERGED_WITHIN_SECONDS
    )
    return (
        line.role == whole.role
        and line.box.share_inside(whole.box) == 1
        and host.reading.start <= line.start
        and (line.end <= whole.end or has_words)
    )


def _was_split_off(added: Entry, first: Entry) -> bool:
    """It was added in the other's box, within the other's time, when that one's text and end were set."""
    rest, whole, change = added.reading, first.anchor or first.reading, first.correction
    return (
        added.presence == Presence.ADDED
        and change.text is not None
        and change.end is not None
        and rest.box in (whole.box, change.box)
        and (
            whole.start < rest.start < whole.end
            or (rest.start == change.end and change.box not in (None, whole.box))
        )
    )


def _was_split_from_any(added: Entry, others: list[Entry]) -> bool:
    return any(_was_split_off(added, other) for other in others)


def _from_version_1(connection: sqlite3.Connection) -> None:
    """It kept corrections in a table of their own, with both times as one field, and had other words."""
    schema.run(
        connection,
        """ALTER TABLE files ADD COLUMN next_number INTEGER NOT NULL DEFAULT 0;
           ALTER TABLE lines RENAME TO old_lines; DROP TABLE terms; DROP TABLE vocabulary;""",
    )
    schema.run(connection, schema.LINES)
    for (file,) in connection.execute("SELECT id FROM files").fetchall():
        Lines(connection, file).replace_all(list(_entries_of_version_1(connection, file)))
    schema.run(connection, "DROP TABLE old_lines; DROP TABLE corrections")


def _entries_of_version_1(connection: sqlite3.Connection, file: int) -> Iterator[Entry]:
    (scan,) = connection.execute("SELECT scan FROM scans WHERE file = ?", (file,)).fetchone()
    # Its lines lack their passage and some fields of their track, which the scan still has.
    fuller = {reading.identity: reading for reading in readings_of(msgspec.json.decode(scan, type=Scan))}
    for number, stored, presence, correction, anchor in connection.execute(
        """SELECT number, reading, presence, correction, anchor
           FROM old_lines LEFT JOIN corrections USING (file, number) WHERE file = ?""",
        (file,),
    ):
        reading = msgspec.json.decode(stored, type=StoredLine)
        change = json.loads(correction or "{}")
        change["start"], change["end"] = change.pop("times", None) or (None, None)
        change["dropped"] = change.get("dropped") or None
        yield Entry(
            fuller.get(reading.identity, reading),
            msgspec.convert(change, Correction),
            anchor and msgspec.json.decode(anchor, type=StoredLine),
            Presence(presence),
            number,
        )
