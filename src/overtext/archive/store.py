"""Reading and writing the index's files, lines and corrections. Each change is one transaction."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from overtext.archive.database import connect, transaction
from overtext.archive.entries import Correction, Entry, Presence, Reading
from overtext.archive.identity import Choices, Origin, Stamp, stamp_of
from overtext.archive.links import links_below
from overtext.archive.terms import update_terms
from overtext.errors import InputError, UsageError
from overtext.export.saved_scan import scan_document
from overtext.files import printable
from overtext.results import Scan

OVERRUN_SECONDS = 1.0
"""How far a corrected line may outlast its video, whose length the page shows in whole seconds."""

_FILES = """
SELECT id, path, size, modified_ns, sha256, options, replaced, picture, partial,
       revision, width, height, duration, line_count, doubtful_count, corrected_count FROM files"""
_ENTRIES = """
SELECT reading, correction, anchor, presence FROM lines LEFT JOIN corrections USING (file, number)
WHERE file = ?"""
_SEPARATOR = os.sep.encode()
_FREE_PATH = "UPDATE files SET replaced = TRUE WHERE id = ?"
_read_reading = msgspec.json.Decoder(Reading).decode
_read_correction = msgspec.json.Decoder(Correction).decode


class NotIndexedError(InputError):
    """The index has no such file or line."""


class RescannedError(InputError):
    """A correction names a line of an earlier scan."""


@dataclass(frozen=True)
class StoredFile:
    id: int
    path: Path
    stamp: Stamp
    sha256: str | None
    options: Choices
    replaced: bool
    picture: bool
    partial: bool
    revision: int
    width: int
    height: int
    duration: float
    line_count: int
    doubtful_count: int
    corrected_count: int

    @property
    def missing(self) -> bool:
        return self.replaced or stamp_of(self.path) is None


@contextmanager
def open_store(db: Path, *, create: bool = False) -> Iterator["Store"]:
    with connect(db, create=create) as connection:
        try:
            yield Store(connection)
        except msgspec.DecodeError as error:
            raise InputError(f"{db}: the index is damaged: {error}") from error


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def file(self, file_id: int) -> StoredFile:
        if found := self._files("id = ?", file_id):
            return found[0]
        raise NotIndexedError("that file is not in the index")

    def file_at(self, path: Path) -> StoredFile | None:
        return next(iter(self._files("path = ? AND NOT replaced", os.fsencode(path))), None)

    def has_size(self, size: int) -> bool:
        return self.connection.execute("SELECT 1 FROM files WHERE size = ?", (size,)).fetchone() is not None

    def files_holding(self, size: int, sha256: str) -> list[StoredFile]:
        return self._files("size = ? AND sha256 = ?", size, sha256)

    def files(self) -> list[StoredFile]:
        return self._files("TRUE")

    def paths(self) -> list[tuple[int, bytes]]:
        return self.connection.execute("SELECT id, path FROM files").fetchall()

    def corrected_files(self) -> list[StoredFile]:
        return self._files("corrected_count > 0")

    def names_under(self, path: Path) -> dict[int, Path]:
        """The entries of a file or a folder, whether or not it still exists, and their names from `path`."""
        names: dict[int, Path] = {}
        for name, target in [(path, Path(os.path.realpath(path))), *links_below(path)]:
            exact = os.fsencode(target)
            folder = exact.rstrip(_SEPARATOR) + _SEPARATOR
            for file, stored in self.paths():
                if stored == exact or stored.startswith(folder):
                    names.setdefault(file, name / os.fsdecode(stored[len(folder) :]))
        return names

    def files_under(self, paths: Iterable[Path]) -> list[tuple[Path, StoredFile]]:
        """Each entry once, with its name. A path with none is refused, as it is probably mistyped."""
        names: dict[int, Path] = {}
        for path in paths:
            if not (found := self.names_under(path)):
                raise NotIndexedError(f"{path}: not in the index")
            names = found | names
        return [(names[file_id], self.file(file_id)) for file_id in sorted(names)]

    def scan(self, file: StoredFile) -> Scan:
        (stored,) = self.connection.execute("SELECT scan FROM scans WHERE file = ?", (file.id,)).fetchone()
        return replace(msgspec.json.decode(stored, type=Scan), source=printable(file.path))

    def entries(self, file_id: int) -> list[Entry]:
        """A file's lines. A line's number is its place in this list."""
        return [_entry(*row) for row in self.connection.execute(f"{_ENTRIES} ORDER BY number", (file_id,))]

    def entry(self, file_id: int, number: int) -> Entry:
        row = self.connection.execute(f"{_ENTRIES} AND number = ?", (file_id, number)).fetchone()
        if row is None:
            raise NotIndexedError("that line is not in the index")
        return _entry(*row)

    def save(self, origin: Origin, scan: Scan, entries: Sequence[Entry], *, picture: bool = False) -> int:
        """Store a scan in place of the one at its path. The entries must carry that one's corrections."""
        facts = (
            *(os.fsencode(origin.path), *origin.stamp, origin.sha256, _json(origin.options)),
            *(version("overtext"), picture, scan.width, scan.height, scan.duration, bool(scan.lost)),
        )
        columns = (
            "path, size, modified_ns, sha256, options, scanned_by, picture, width, height, duration, partial"
        )
        values = ", ".join(f"?{place}" for place in range(1, len(facts) + 1))
        with transaction(self.connection, write=True):
            ((file_id,),) = self.connection.execute(
                f"""INSERT INTO files ({columns}) VALUES ({values}) ON CONFLICT DO UPDATE
                    SET ({columns}) = ({values}), revision = revision + 1, scanned_at = CURRENT_TIMESTAMP
                    RETURNING id""",
                facts,
            )
            self.connection.execute(
                "REPLACE INTO scans VALUES (?, ?)", (file_id, _json(scan_document(replace(scan, source=""))))
            )
            self._write_entries(file_id, entries)
        return file_id

    def set_entries(self, file_id: int, entries: Sequence[Entry]) -> None:
        with transaction(self.connection, write=True):
            self.connection.execute("UPDATE files SET revision = revision + 1 WHERE id = ?", (file_id,))
            self._write_entries(file_id, entries)

    def _write_entries(self, file_id: int, entries: Sequence[Entry]) -> None:
        with transaction(self.connection, write=True):
            update_terms(self.connection, file_id, [])
            self.connection.execute("DELETE FROM corrections WHERE file = ?", (file_id,))
            self.connection.execute("DELETE FROM lines WHERE file = ?", (file_id,))
            self.connection.executemany(
                "INSERT INTO lines (file, number, reading, presence) VALUES (?, ?, ?, ?)",
                [(file_id, number, _json(one.reading), one.presence) for number, one in enumerate(entries)],
            )
            for number, entry in enumerate(entries):
                if entry.correction:
                    self._save_correction(file_id, number, entry)
            self._refresh(file_id, entries)

    def correct(self, file_id: int, number: int, correction: Correction | None, *, revision: int) -> Entry:
        """Set a line's correction, or with None go back to the machine's reading."""
        with transaction(self.connection, write=True):
            file = self.file(file_id)
            if file.revision != revision:
                raise RescannedError("the file has been scanned again since its lines were loaded")
            entry = self.entry(file_id, number)
            times = correction.times if correction else None
            if times and times.end > max(file.duration + OVERRUN_SECONDS, entry.shown.end):
                raise UsageError("the line would end after the video does")
            if correction is None or correction == Correction():
                self.connection.execute(
                    "DELETE FROM corrections WHERE file = ? AND number = ?", (file_id, number)
                )
            else:
                self._save_correction(file_id, number, replace(entry, correction=correction))
                if entry.presence == Presence.CUT:
                    # The user has seen the edited video, and wants the line all the same.
                    sql = "UPDATE lines SET presence = ? WHERE file = ? AND number = ?"
                    self.connection.execute(sql, (Presence.MISSED, file_id, number))
            entries = self.entries(file_id)
            self._refresh(file_id, entries)
        return entries[number]

    def relocate(self, places: Mapping[int, tuple[Path, Stamp]]) -> None:
        """Give entries new paths, all at once so that files may have swapped names."""
        with transaction(self.connection, write=True):
            hidden = [file_id for file_id in places if self.file(file_id).replaced]
            self.connection.executemany(_FREE_PATH, [(file_id,) for file_id in places])
            for file_id, (path, stamp) in places.items():
                if overwritten := self.file_at(path):
                    self.retire(overwritten)
                self.connection.execute(
                    "UPDATE files SET path = ?, size = ?, modified_ns = ?, replaced = FALSE WHERE id = ?",
                    (os.fsencode(path), *stamp, file_id),
                )
            for file_id in hidden:
                self._refresh(file_id, self.entries(file_id))

    def retire(self, file: StoredFile) -> None:
        """Make way for another file at the same path.

        An entry with corrections stays, and is recognised if its content turns up elsewhere.
        Until then it is not searched, since its hits would lead to the wrong video.
        """
        with transaction(self.connection, write=True):
            if file.corrected_count:
                self.connection.execute(_FREE_PATH, (file.id,))
                update_terms(self.connection, file.id, [])
            else:
                self.remove(file.id)

    def remove(self, file_id: int) -> None:
        with transaction(self.connection, write=True):
            update_terms(self.connection, file_id, [])
            self.connection.execute("DELETE FROM files WHERE id = ?", (file_id,))

    def _files(self, condition: str, *values: object) -> list[StoredFile]:
        return [_file(*row) for row in self.connection.execute(f"{_FILES} WHERE {condition}", values)]

    def _save_correction(self, file_id: int, number: int, entry: Entry) -> None:
        self.connection.execute(
            "REPLACE INTO corrections VALUES (?, ?, ?, ?)",
            (file_id, number, _json(entry.anchor or entry.reading), _json(entry.correction)),
        )

    def _refresh(self, file_id: int, entries: Sequence[Entry]) -> None:
        update_terms(self.connection, file_id, [] if self.file(file_id).replaced else entries)
        self.connection.execute(
            "UPDATE files SET line_count = ?, doubtful_count = ?, corrected_count = ? WHERE id = ?",
            (
                sum(not entry.dropped for entry in entries),
                sum(entry.doubtful for entry in entries),
                sum(entry.correction is not None for entry in entries),
                file_id,
            ),
        )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _file(
    file_id: int, path: bytes, size: int, modified_ns: int, sha256: str | None, options: str, *rest: Any
) -> StoredFile:
    replaced, picture, partial = map(bool, rest[:3])
    stamp, choices = Stamp(size, modified_ns), msgspec.json.decode(options, type=Choices)
    return StoredFile(
        file_id, Path(os.fsdecode(path)), stamp, sha256, choices, replaced, picture, partial, *rest[3:]
    )


def _entry(reading: str, correction: str | None, anchor: str, presence: str) -> Entry:
    if correction is None:
        return Entry(_read_reading(reading), presence=Presence(presence))
    return Entry(
        _read_reading(reading), _read_correction(correction), _read_reading(anchor), Presence(presence)
    )
