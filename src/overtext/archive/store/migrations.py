"""Bringing an index of an earlier version up to date. The caller holds one transaction around it."""

import json
import sqlite3
from collections.abc import Iterator

import msgspec

from overtext.archive.store import schema
from overtext.archive.store.entries import Correction, Entry, Presence, Reading
from overtext.archive.store.lines import Lines
from overtext.archive.store.readings import readings_of
from overtext.results import Scan


def upgrade(connection: sqlite3.Connection) -> None:
    if schema.version_of(connection) == 1:
        _from_version_1(connection)
    connection.execute(f"PRAGMA user_version = {schema.VERSION}")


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
        reading = msgspec.json.decode(stored, type=Reading)
        change = json.loads(correction or "{}")
        change["start"], change["end"] = change.pop("times", None) or (None, None)
        change["dropped"] = change.get("dropped") or None
        yield Entry(
            fuller.get(reading.identity, reading),
            msgspec.convert(change, Correction),
            anchor and msgspec.json.decode(anchor, type=Reading),
            Presence(presence),
            number,
        )
