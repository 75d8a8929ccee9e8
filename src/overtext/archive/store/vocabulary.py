"""The words that the index holds, and which of them a typed word may mean."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from overtext.archive.store.words import JOINT, is_spelled, shape_of, typed_forms

LONGEST_PART_OF_COMPOUND = 4
"""Words. `US` finds U.S.-based, but a web address is not listed by all its stretches."""
LETTERS_FOR_SLIPS = (4, 9)
"""Word lengths from which one and two wrong letters are forgiven. Shorter words would match too much."""
MOST_SPELLINGS = 24
"""The nearest spellings of a word that are tried."""
PARTICLES = {
    range(0x0590, 0x0600): [*"הובלמשכ", "וה", "וב", "ול", "ומ", "וש", "מה", "שה", "שב", "של", "כש"],
    range(0x0600, 0x0700): [*"وبلفك", "ال", "وال", "بال", "كال", "فال", "لل", "ولل", "وبال"],
}
"""Hebrew and Arabic write "the", "and", "in" and the like as part of the next word."""


class Vocabulary:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._shapes = cache(self._read_shapes)

    def count(self, uses: Counter[str]) -> None:
        """Note how many more times, or fewer, each stored word or compound is used."""
        words: Counter[str] = Counter()
        aliases: Counter[tuple[str, str]] = Counter()
        for stored, change in uses.items():
            for stretch in _stretches(stored) if change and is_spelled(stored) else ():
                if JOINT not in stretch:
                    words[stretch] += change
                aliases.update({(typed, stretch): change for typed in typed_forms(stretch) - {stretch}})
        rows = [(len(shape := shape_of(word)), shape, word, change) for word, change in words.items()]
        self._add("vocabulary", ("length", "shape", "word"), rows)
        self._add("aliases", ("typed", "stored"), [(*pair, change) for pair, change in aliases.items()])

    def spellings(self, word: str) -> list[str]:
        """The stored forms that `word` stands for: don-t for dont, brücke for bruecke, and itself."""
        typed = typed_forms(word)
        sql = "SELECT stored FROM aliases WHERE typed = ?"
        return sorted(
            {word, *typed, *(row[0] for one in typed for row in self._connection.execute(sql, (one,)))}
        )

    def beginnings(self, word: str) -> list[str]:
        """The same for a word that is not finished."""
        found = {word, *typed_forms(word)}
        for typed in typed_forms(word):
            for (stored,) in self._connection.execute(
                """SELECT DISTINCT substr(stored, 1, 2 * length(?1)) FROM aliases
                   WHERE typed BETWEEN ?1 AND ?1 || char(0x10FFFF) AND substr(stored, 1, length(?1)) != ?1""",
                (typed,),
            ):
                heads = (stored[:length] for length in range(1, len(stored) + 1))
                found.add(
                    next((h for h in heads if any(t.startswith(typed) for t in typed_forms(h))), stored)
                )
        return sorted(found)

    def with_particles(self, word: str) -> list[str]:
        particles = (one for script, listed in PARTICLES.items() if ord(word[0]) in script for one in listed)
        return [particle + word for particle in particles if len(word) > 1 and self.holds(particle + word)]

    def misreadings(self, word: str) -> list[str]:
        """Other words of the index that `word` could be misread as, the nearest first."""
        shape = shape_of(word)
        slips = 0 if word.isdigit() else sum(len(word) >= letters for letters in LETTERS_FOR_SLIPS)
        near = [
            (distance, other)
            for length in range(len(shape) - slips, len(shape) + slips + 1)
            for other, distance, _ in process.extract(
                shape, self._shapes(length), scorer=OSA.distance, score_cutoff=slips, limit=None
            )
        ]
        found = [
            (distance, -uses, spelling)
            for distance, other in set(near)
            for spelling, uses in self._connection.execute(
                "SELECT word, uses FROM vocabulary WHERE length = ? AND shape = ?", (len(other), other)
            )
            if spelling != word
        ]
        return [spelling for _, _, spelling in sorted(found)[:MOST_SPELLINGS]]

    def holds(self, word: str) -> bool:
        shape = shape_of(word)
        sql = "SELECT 1 FROM vocabulary WHERE length = ? AND shape = ? AND word = ?"
        return self._connection.execute(sql, (len(shape), shape, word)).fetchone() is not None

    def _read_shapes(self, length: int) -> list[str]:
        # One long string crosses into Python ten times faster than its rows would.
        sql = "SELECT group_concat(shape, ' ') FROM vocabulary WHERE length = ?"
        return (self._connection.execute(sql, (length,)).fetchone()[0] or "").split()

    def _add(self, table: str, key: tuple[str, ...], rows: Sequence[tuple[Any, ...]]) -> None:
        """Each row is the values of `key`, then the change in its uses."""
        self._connection.executemany(
            f"""INSERT INTO {table} VALUES ({"?, " * len(key)} ?)
                ON CONFLICT DO UPDATE SET uses = uses + excluded.uses""",
            sorted(rows),
        )
        self._connection.executemany(
            f"DELETE FROM {table} WHERE {' AND '.join(f'{column} = ?' for column in key)} AND uses <= 0",
            [row[:-1] for row in rows if row[-1] <= 0],
        )


def _stretches(stored: str) -> Iterator[str]:
    """The words of a compound, its runs of several, and the whole."""
    parts = stored.split(JOINT)
    for length in {*range(1, LONGEST_PART_OF_COMPOUND + 1), len(parts)}:
        yield from (JOINT.join(parts[first : first + length]) for first in range(len(parts) - length + 1))
