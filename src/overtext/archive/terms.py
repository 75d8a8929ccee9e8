"""Keeping the full-text table and the vocabulary in step with a file's lines.

A row's key holds, from its highest bits down, the line's length in words, its file, its number and
its role. FTS5 gives matches in the order of their keys, so the lines that the query fills best come
first and can be filtered, however many match, with no need to score or fetch the rest.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

from overtext.archive.entries import Entry
from overtext.archive.words import is_spelled, shape_of, split_words
from overtext.results import Role

ROLE_CODES = {Role.SUBTITLE: 0, Role.CAPTION: 1, Role.TICKER: 2, Role.SCENE: 3, Role.WATERMARK: 4}
_NUMBER_SHIFT, _FILE_SHIFT, _LENGTH_SHIFT = 3, 27, 56
_LONGEST = 127
ROLE_OF_KEY = f"(rowid & {(1 << _NUMBER_SHIFT) - 1})"
NUMBER_OF_KEY = f"((rowid & {(1 << _FILE_SHIFT) - 1}) >> {_NUMBER_SHIFT})"
FILE_OF_KEY = f"((rowid & {(1 << _LENGTH_SHIFT) - 1}) >> {_FILE_SHIFT})"


def update_terms(connection: sqlite3.Connection, file: int, entries: Sequence[Entry]) -> None:
    """Make exactly these entries, numbered by their place, the searchable lines of the file."""
    wanted = _searchable(file, entries)
    present = {
        (number, key, words)
        for number, key, words in connection.execute(
            """SELECT number, search_key, words FROM lines JOIN terms ON terms.rowid = search_key
               WHERE file = ?""",
            (file,),
        )
    }
    # FTS5 starts a new segment whenever a key is lower than the one before.
    gone, new = (sorted(rows, key=lambda row: row[1]) for rows in (present - wanted, wanted - present))
    connection.executemany("DELETE FROM terms WHERE rowid = ?", [(key,) for _, key, _ in gone])
    connection.executemany("INSERT INTO terms (rowid, words) VALUES (?, ?)", [row[1:] for row in new])
    connection.executemany(
        "UPDATE lines SET search_key = ? WHERE file = ? AND number = ?",
        [(None, file, number) for number, _, _ in gone] + [(key, file, number) for number, key, _ in new],
    )
    uses = _count_words(words for _, _, words in new)
    uses.subtract(_count_words(words for _, _, words in gone))
    _update_vocabulary(connection, uses)


def purge_terms(connection: sqlite3.Connection) -> None:
    """FTS5 only marks removed words as gone, until it is told to merge its segments."""
    connection.execute("INSERT INTO terms (terms) VALUES ('optimize')")


def _searchable(file: int, entries: Sequence[Entry]) -> set[tuple[int, int, str]]:
    rows = set()
    watermarks = set()
    for number, entry in enumerate(entries):
        line = entry.shown
        words = [] if entry.dropped or not line.text else [word.folded for word in split_words(line.text)]
        joined = " ".join(words)
        if not words or (line.role == Role.WATERMARK and joined in watermarks):
            continue
        if line.role == Role.WATERMARK:
            watermarks.add(joined)
        length = min(len(words), _LONGEST)
        key = length << _LENGTH_SHIFT | file << _FILE_SHIFT | number << _NUMBER_SHIFT | ROLE_CODES[line.role]
        rows.add((number, key, joined))
    return rows


def _count_words(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in line.split())


def _update_vocabulary(connection: sqlite3.Connection, uses: Counter[str]) -> None:
    rows = sorted(
        (len(shape := shape_of(word)), shape, word, change)
        for word, change in uses.items()
        if change and is_spelled(word)
    )
    connection.executemany(
        "INSERT INTO vocabulary VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET uses = uses + excluded.uses",
        rows,
    )
    connection.executemany(
        "DELETE FROM vocabulary WHERE length = ? AND shape = ? AND word = ? AND uses <= 0",
        [row[:3] for row in rows if row[3] < 0],
    )
