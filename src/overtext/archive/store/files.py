"""Reading and writing the index's files. Each change is one transaction."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from overtext.archive.store.database import connect, transaction
from overtext.archive.store.entries import Entry
from overtext.archive.store.identity import Choices, Provenance, Stamp, stamp_of
from overtext.archive.store.lines import Lines
from overtext.archive.store.steps import Steps
from overtext.errors import InputError
from overtext.export.saved_scan import scan_document
from overtext.files import printable
from overtext.media.subtitles import Contents
from overtext.results import Scan, SubtitleStream

_FILES = """
SELECT id, path, size, modified_ns, sha256, options, replaced, picture, partial,
       revision, width, height, duration, line_count, doubtful_count, corrected_count, about_stream
FROM files"""
_UNCHANGED = "path = ? AND size = ? AND modified_ns = ? AND NOT replaced"
_FREE_PATH = "UPDATE files SET replaced = TRUE WHERE id = ?"


class NotIndexedError(InputError):
    """The index has no such file."""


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
    stream: SubtitleStream | None = None
    """The subtitle stream whose lines it holds, unless it holds those of the picture."""

    @property
    def missing(self) -> bool:
        return self.replaced or stamp_of(self.path) is None


@contextmanager
def open_store(db: Path, *, create: bool = False) -> Iterator["Store"]:
    with connect(db, create=create) as connection:
        yield Store(connection)


class Store:
    """What it finds by path or by content, and what it saves, is of one `stream`. 0 is a file's picture."""

    def __init__(self, connection: sqlite3.Connection, stream: int = 0) -> None:
        self.connection, self._stream = connection, stream

    def of_stream(self, number: int) -> "Store":
        return Store(self.connection, number)

    def file(self, file_id: int) -> StoredFile:
        if found := self._files("id = ?", file_id):
            return found[0]
        raise NotIndexedError("that file is not in the index")

    def file_at(self, path: Path) -> StoredFile | None:
        found = self._files("path = ? AND stream = ? AND NOT replaced", os.fsencode(path), self._stream)
        return next(iter(found), None)

    def parts_at(self, path: Path) -> list[StoredFile]:
        """The entries of a file's picture and of all its streams."""
        return self._files("path = ? AND NOT replaced ORDER BY stream", os.fsencode(path))

    def contents_at(self, path: Path, stamp: Stamp) -> Contents | None:
        """The streams that a file has, if it has not changed since they were listed."""
        sql = f"SELECT contents FROM files WHERE {_UNCHANGED} AND contents IS NOT NULL"
        found = self.connection.execute(sql, (os.fsencode(path), *stamp)).fetchone()
        return found and msgspec.json.decode(found[0], type=Contents)

    def keep_contents(self, path: Path, stamp: Stamp, contents: Contents) -> None:
        sql = f"UPDATE files SET contents = ? WHERE {_UNCHANGED}"
        self.connection.execute(sql, (_json(contents), os.fsencode(path), *stamp))

    def has_size(self, size: int) -> bool:
        sql = "SELECT 1 FROM files WHERE size = ? AND stream = ?"
        return self.connection.execute(sql, (size, self._stream)).fetchone() is not None

    def files_holding(self, size: int, sha256: str) -> list[StoredFile]:
        return self._files("size = ? AND sha256 = ? AND stream = ?", size, sha256, self._stream)

    def files(self) -> list[StoredFile]:
        return self._files("TRUE")

    def paths(self) -> list[tuple[int, bytes]]:
        """Each file's true path, and any other under which it was indexed."""
        return self.connection.execute(
            "SELECT id, path FROM files UNION ALL SELECT file, path FROM links"
        ).fetchall()

    def is_empty(self) -> bool:
        return self.connection.execute("SELECT 1 FROM files").fetchone() is None

    def identity(self) -> str:
        return self.connection.execute("SELECT id FROM about").fetchone()[0]

    def corrected_files(self) -> list[StoredFile]:
        return self._files("corrected_count > 0 AND stream = ?", self._stream)

    def scan(self, file: StoredFile) -> Scan:
        (stored,) = self.connection.execute("SELECT scan FROM scans WHERE file = ?", (file.id,)).fetchone()
        return replace(msgspec.json.decode(stored, type=Scan), source=printable(file.path))

    def lines(self, file_id: int) -> Lines:
        return Lines(self.connection, file_id)

    def steps(self, file_id: int) -> Steps:
        return Steps(self.connection, file_id)

    def save(self, origin: Provenance, scan: Scan, entries: Sequence[Entry], *, picture: bool = False) -> int:
        """Store a scan in place of the one at its path. The entries must carry that one's corrections."""
        facts = (
            *(os.fsencode(origin.path), *origin.stamp, origin.sha256, _json(origin.options)),
            *(version("overtext"), picture, scan.width, scan.height, scan.duration, bool(scan.lost)),
            *(self._stream, scan.stream and _json(scan.stream), None),
        )
        columns = (
            "path, size, modified_ns, sha256, options, scanned_by, picture, width, height, duration, partial,"
            " stream, about_stream, contents"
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
            self.lines(file_id).replace_all(entries)
        return file_id

    def add_links(self, path: Path, links: Iterable[Path]) -> None:
        self.connection.executemany(
            "INSERT OR IGNORE INTO links SELECT id, ? FROM files WHERE path = ? AND NOT replaced",
            [(os.fsencode(link), os.fsencode(path)) for link in links],
        )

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
                self.lines(file_id).refresh_terms()

    def retire(self, file: StoredFile) -> None:
        """Make way for another file at the same path.

        An entry with corrections stays, and is recognised if its content turns up elsewhere.
        """
        with transaction(self.connection, write=True):
            if file.corrected_count:
                self.connection.execute(_FREE_PATH, (file.id,))
                self.lines(file.id).refresh_terms()
            else:
                self.remove(file.id)

    def remove(self, file_id: int) -> None:
        with transaction(self.connection, write=True):
            self.lines(file_id).replace_all([])
            self.connection.execute("DELETE FROM files WHERE id = ?", (file_id,))

    def _files(self, condition: str, *values: object) -> list[StoredFile]:
        return [_file(*row) for row in self.connection.execute(f"{_FILES} WHERE {condition}", values)]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _file(
    file_id: int, path: bytes, size: int, modified_ns: int, sha256: str | None, options: str, *rest: Any
) -> StoredFile:
    rest = *rest[:-1], rest[-1] and msgspec.json.decode(rest[-1], type=SubtitleStream)
    replaced, picture, partial = map(bool, rest[:3])
    stamp, choices = Stamp(size, modified_ns), msgspec.json.decode(options, type=Choices)
    return StoredFile(
        file_id, Path(os.fsdecode(path)), stamp, sha256, choices, replaced, picture, partial, *rest[3:]
    )
