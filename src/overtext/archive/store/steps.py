"""The stored history of one file: each thing that the user did, and the lines before and after it.

A rescan replaces the lines, so the steps before it no longer fit them. Those steps keep a snapshot of the
lines that they were made on. The caller holds the transaction.
"""

import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from overtext.archive.store.entries import Entry, entry_document

INHERITED = {"kind": "inherit"}
"""The action of a step that brought corrections from a copy, an exported scan or an older index."""
_COLUMNS = "id, actions, before, after, undone, snapshot"


@dataclass(frozen=True)
class Step:
    id: str
    actions: list[dict[str, Any]]
    """What the user did: see `corrections.actions`."""
    before: list[Entry]
    """The lines that it changed or removed."""
    after: list[Entry]
    """The lines that it changed or made."""
    undone: bool = False
    snapshot: int | None = None
    """None while `before` and `after` refer to the file's present lines."""

    @property
    def made(self) -> int | None:
        """The number of the line that it added or split off."""
        old = {entry.number for entry in self.before}
        return next((entry.number for entry in self.after if entry.number not in old), None)


@dataclass(frozen=True)
class Snapshot:
    """All the lines of a file, and the scan that they belong to."""

    revision: int
    width: int
    height: int
    sha256: str | None
    entries: list[Entry]


def inherited_step(before: list[Entry], after: list[Entry]) -> Step:
    return Step(secrets.token_hex(8), [INHERITED], before, after)


class Steps:
    def __init__(self, connection: sqlite3.Connection, file: int) -> None:
        self._connection, self._file = connection, file

    def get(self, step_id: str) -> Step | None:
        return self._first("id = ?", step_id)

    def last_done(self) -> Step | None:
        return self._first("undone = FALSE ORDER BY place DESC")

    def first_undone(self) -> Step | None:
        return self._first("undone = TRUE ORDER BY place")

    def outline(self) -> list[tuple[str, dict[str, Any], int, bool]]:
        """For each step in order: its id, its first action, how many it has, and whether it is undone."""
        rows = self._connection.execute(
            """SELECT id, json_extract(actions, '$[0]'), json_array_length(actions), undone
               FROM steps WHERE file = ? ORDER BY place""",
            (self._file,),
        )
        return [
            (name, msgspec.json.decode(first), count, bool(undone)) for name, first, count, undone in rows
        ]

    def append(self, step: Step) -> None:
        """Steps that were undone can no longer be redone after this."""
        if self._run("DELETE FROM steps WHERE file = ? AND undone = TRUE").rowcount:
            self._run(
                """DELETE FROM snapshots WHERE file = ?1
                   AND id NOT IN (SELECT snapshot FROM steps WHERE file = ?1 AND snapshot IS NOT NULL)"""
            )
        place = "coalesce((SELECT max(place) FROM steps WHERE file = ?1), 0) + 1"
        self._run(
            f"INSERT INTO steps (file, place, {_COLUMNS}) VALUES (?1, {place}, ?2, ?3, ?4, ?5, FALSE, NULL)",
            *(step.id, msgspec.json.encode(step.actions).decode(), _json(step.before), _json(step.after)),
        )

    def set_undone(self, step: Step, undone: bool) -> None:
        self._run("UPDATE steps SET undone = ?2 WHERE file = ?1 AND id = ?3", undone, step.id)

    def clear(self) -> None:
        for table in "steps", "snapshots":
            self._run(f"DELETE FROM {table} WHERE file = ?")

    def detach(self, entries: Sequence[Entry]) -> None:
        """Call this with the file's present lines before they are replaced."""
        if self._run("SELECT 1 FROM steps WHERE file = ? AND snapshot IS NULL").fetchone():
            ((snapshot,),) = self._run(
                """INSERT INTO snapshots (file, revision, width, height, sha256, lines)
                   SELECT id, revision, width, height, sha256, ?2 FROM files WHERE id = ?1 RETURNING id""",
                _json(entries),
            )
            self._run("UPDATE steps SET snapshot = ?2 WHERE file = ?1 AND snapshot IS NULL", snapshot)

    def snapshot(self, snapshot: int) -> Snapshot:
        revision, width, height, sha256, lines = self._run(
            "SELECT revision, width, height, sha256, lines FROM snapshots WHERE file = ? AND id = ?", snapshot
        ).fetchone()
        return Snapshot(revision, width, height, sha256, _entries(lines))

    def update_snapshot(self, snapshot: int, entries: Sequence[Entry]) -> None:
        self._run("UPDATE snapshots SET lines = ?2 WHERE file = ?1 AND id = ?3", _json(entries), snapshot)

    def _first(self, clause: str, *values: object) -> Step | None:
        row = self._run(
            f"SELECT {_COLUMNS} FROM steps WHERE file = ? AND {clause} LIMIT 1", *values
        ).fetchone()
        if row is None:
            return None
        name, actions, before, after, undone, snapshot = row
        return Step(
            name, msgspec.json.decode(actions), _entries(before), _entries(after), bool(undone), snapshot
        )

    def _run(self, sql: str, *values: object) -> sqlite3.Cursor:
        """The file is the statement's first parameter."""
        return self._connection.execute(sql, (self._file, *values))


def _json(entries: Sequence[Entry]) -> str:
    return msgspec.json.encode(list(map(entry_document, entries))).decode()


def _entries(text: str) -> list[Entry]:
    return msgspec.json.decode(text, type=list[Entry])
