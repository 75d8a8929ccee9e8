"""The stored lines of one file, with its counts and search terms. The caller holds the transaction."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import msgspec

from overtext.archive.store.entries import Correction, Entry, Presence, StoredLine, set_fields
from overtext.archive.store.terms import Row, passage_of, rows_for, update_terms

_read_reading = msgspec.json.Decoder(StoredLine).decode
_read_correction = msgspec.json.Decoder(Correction).decode
_BY_PASSAGE = "INDEXED BY lines_by_passage WHERE file = ? AND passage = ?"
_BY_NUMBER = "WHERE file = ? AND number = ?"


class Lines:
    def __init__(self, connection: sqlite3.Connection, file: int) -> None:
        self._connection, self._file = connection, file

    def all(self) -> list[Entry]:
        return self._entries("WHERE file = ? ORDER BY number")

    def get(self, number: int) -> Entry | None:
        return next(iter(self._entries(_BY_NUMBER, number)), None)

    def around(self, entry: Entry) -> list[Entry]:
        """The lines of its passage, itself among them."""
        passage = passage_of(entry)
        return [entry] if passage is None else self._entries(_BY_PASSAGE, passage)

    def tied(self) -> list[Entry]:
        """The lines that took part in a split or a merge."""
        return self._entries("WHERE file = ? AND json_extract(correction, '$.ties') IS NOT NULL")

    def count_conflicts(self) -> int:
        sql = "SELECT count(json_extract(correction, '$.conflict')) FROM lines WHERE file = ?"
        return self._connection.execute(sql, (self._file,)).fetchone()[0]

    def replace_all(self, entries: Sequence[Entry]) -> None:
        """Those without a number get a new one."""
        entries = self._numbered(entries)
        present = self._terms("WHERE file = ?")
        self._connection.execute("DELETE FROM lines WHERE file = ?", (self._file,))
        self._insert(entries)
        update_terms(self._connection, self._file, present, self._wanted(entries))
        self._connection.execute(
            "UPDATE files SET line_count = ?, doubtful_count = ?, corrected_count = ? WHERE id = ?",
            (*_counts(entries), self._file),
        )

    def swap(self, old: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
        """Put `new` in place of the stored lines `old`, at a cost that does not grow with the file.

        Returns the new lines as they are stored, with their numbers.
        """
        new = self._numbered(new)
        passages = {passage for entry in (*old, *new) if (passage := passage_of(entry)) is not None}
        present = {row for passage in passages for row in self._terms(_BY_PASSAGE, passage)}
        for entry in old:
            assert entry.number is not None
            present |= self._terms(_BY_NUMBER, entry.number)
            self._connection.execute(f"DELETE FROM lines {_BY_NUMBER}", (self._file, entry.number))
        self._insert(new)
        searched = [entry for entry in new if passage_of(entry) is None]
        searched += [entry for passage in passages for entry in self._entries(_BY_PASSAGE, passage)]
        update_terms(self._connection, self._file, present, self._wanted(searched))
        self._connection.execute(
            """UPDATE files SET line_count = line_count + ?, doubtful_count = doubtful_count + ?,
               corrected_count = corrected_count + ? WHERE id = ?""",
            (*(now - was for now, was in zip(_counts(new), _counts(old), strict=True)), self._file),
        )
        return new

    def refresh_terms(self) -> None:
        """After the file was replaced by another, or has turned up again."""
        update_terms(self._connection, self._file, self._terms("WHERE file = ?"), self._wanted(self.all()))

    def _numbered(self, entries: Sequence[Entry]) -> list[Entry]:
        sql = "SELECT next_number FROM files WHERE id = ?"
        (unused,) = self._connection.execute(sql, (self._file,)).fetchone()
        numbers = count(max([unused, *(entry.number + 1 for entry in entries if entry.number is not None)]))
        numbered = [replace(one, number=next(numbers)) if one.number is None else one for one in entries]
        self._connection.execute("UPDATE files SET next_number = ? WHERE id = ?", (next(numbers), self._file))
        return numbered

    def _entries(self, clause: str, *values: int) -> list[Entry]:
        sql = f"SELECT reading, correction, anchor, presence, number FROM lines {clause}"
        return [_entry(*row) for row in self._connection.execute(sql, (self._file, *values))]

    def _terms(self, clause: str, *values: int) -> set[Row]:
        words = "SELECT words FROM terms WHERE rowid = search_key"
        sql = f"SELECT search_key, ({words}), number FROM lines {clause} AND search_key IS NOT NULL"
        return set(self._connection.execute(sql, (self._file, *values)))

    def _wanted(self, entries: Sequence[Entry]) -> set[Row]:
        """A replaced file is not searched, since its hits would lead to the wrong video."""
        (replaced,) = self._connection.execute(
            "SELECT replaced FROM files WHERE id = ?", (self._file,)
        ).fetchone()
        return set() if replaced else rows_for(self._file, entries)

    def _insert(self, entries: Sequence[Entry]) -> None:
        self._connection.executemany(
            "INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            [
                (
                    *(self._file, entry.number, _json(entry.reading), entry.presence),
                    _json(entry.correction) if entry.correction else None,
                    _json(entry.anchor or entry.reading) if entry.correction else None,
                    passage_of(entry),
                )
                for entry in entries
            ],
        )


def _counts(entries: Sequence[Entry]) -> tuple[int, int, int]:
    return (
        sum(not entry.dropped for entry in entries),
        sum(entry.doubtful for entry in entries),
        sum(bool(entry.correction) for entry in entries),
    )


def _json(value: StoredLine | Correction) -> str:
    return msgspec.json.encode(set_fields(value)).decode()


def _entry(reading: str, correction: str | None, anchor: str, presence: str, number: int) -> Entry:
    if correction is None:
        return Entry(_read_reading(reading), presence=Presence(presence), number=number)
    return Entry(
        _read_reading(reading),
        _read_correction(correction),
        _read_reading(anchor),
        Presence(presence),
        number,
    )
