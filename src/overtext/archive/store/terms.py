"""Keeping the full-text table and the vocabulary in step with a file's lines.

A row's key holds, from its highest bits down, the text's length in words, its file, its line's number and
its role. FTS5 gives matches in the order of their keys, so the lines that the query fills best come
first and can be filtered, however many match, with no need to score or fetch the rest.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

from overtext.archive.store.entries import Entry, Presence
from overtext.archive.store.vocabulary import Vocabulary
from overtext.archive.store.words import split_words, stored_form
from overtext.results import Role

ROLE_CODES = {Role.SUBTITLE: 0, Role.CAPTION: 1, Role.TICKER: 2, Role.SCENE: 3, Role.WATERMARK: 4}
_NUMBER_SHIFT, _FILE_SHIFT, _LENGTH_SHIFT = 3, 27, 56
_LONGEST = 127
ROLE_OF_KEY = f"(rowid & {(1 << _NUMBER_SHIFT) - 1})"
NUMBER_OF_KEY = f"((rowid & {(1 << _FILE_SHIFT) - 1}) >> {_NUMBER_SHIFT})"
FILE_OF_KEY = f"((rowid & {(1 << _LENGTH_SHIFT) - 1}) >> {_FILE_SHIFT})"

Row = tuple[int, str, int]
"""A key, its words, and the number of the line that they begin with."""


def passage_of(entry: Entry) -> int | None:
    """The numbers are those of the latest scan, so they say nothing of a line from another."""
    return entry.reading.passage if entry.presence == Presence.FOUND else None


def passages(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """The searchable lines, with the rows that are one text together and in reading order."""
    rows: dict[tuple[int, Role], list[Entry]] = {}
    for entry in entries:
        if entry.dropped or not entry.shown.text:
            continue
        if (passage := passage_of(entry)) is None:
            yield [entry]
        else:
            rows.setdefault((passage, entry.shown.role), []).append(entry)
    yield from (sorted(group, key=lambda entry: entry.reading.row) for group in rows.values())


def rows_for(file: int, entries: Iterable[Entry]) -> set[Row]:
    found = set()
    for passage in passages(entries):
        number, role = passage[0].number, ROLE_CODES[passage[0].shown.role]
        assert number is not None
        if words := split_words("\n".join(entry.shown.text or "" for entry in passage)):
            length = min(len(words), _LONGEST)
            key = length << _LENGTH_SHIFT | file << _FILE_SHIFT | number << _NUMBER_SHIFT | role
            found.add((key, stored_form(words), number))
    return found


def update_terms(connection: sqlite3.Connection, file: int, present: set[Row], wanted: set[Row]) -> None:
    # FTS5 starts a new segment whenever a key is lower than the one before.
    gone, new = sorted(present - wanted), sorted(wanted - present)
    connection.executemany("DELETE FROM terms WHERE rowid = ?", [row[:1] for row in gone])
    connection.executemany("INSERT INTO terms (rowid, words) VALUES (?, ?)", [row[:2] for row in new])
    connection.executemany(
        "UPDATE lines SET search_key = ? WHERE file = ? AND number = ?",
        [(None, file, number) for _, _, number in gone] + [(key, file, number) for key, _, number in wanted],
    )
    uses = Counter(word for _, words, _ in new for word in words.split())
    uses.subtract(word for _, words, _ in gone for word in words.split())
    Vocabulary(connection).count(uses)


def purge_terms(connection: sqlite3.Connection) -> None:
    """FTS5 only marks removed words as gone, until it is told to merge its segments."""
    connection.execute("INSERT INTO terms (terms) VALUES ('optimize')")
