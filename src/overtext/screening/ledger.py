"""The file that rows are appended to, which also tells a later run what is done."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from overtext.errors import OutputError, UsageError
from overtext.export.scan_formats import BYTE_ORDER_MARK
from overtext.files import check_writable
from overtext.screening.rows import ClipCoverage, RowFormat

LONGEST_LINE = 2**16
"""Bytes. No row is longer, so a file with no line breaks is not read whole."""


class Tally:
    """Counts names in a temporary database, so that memory does not grow with them."""

    def __init__(self) -> None:
        self._counts = sqlite3.connect("", check_same_thread=False)
        self._counts.execute("CREATE TABLE counts (name BLOB PRIMARY KEY, count INTEGER) WITHOUT ROWID")

    def add(self, name: str, step: int = 1) -> int:
        """Returns the name's new count."""
        upsert = "INSERT INTO counts VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET count = count + ?2"
        key = name.encode(errors="surrogatepass")
        self._counts.execute(upsert, (key, step))
        return self._counts.execute("SELECT count FROM counts WHERE name = ?", (key,)).fetchone()[0]

    def close(self) -> None:
        self._counts.close()


class Ledger:
    def __init__(self, path: Path, format: RowFormat, *, force: bool) -> None:
        """Only `force` empties a file. Without it, one that holds anything but rows is refused."""
        check_writable(path, force=True)
        self._path, self._format, self._done = path, format, Tally()
        self._header = (BYTE_ORDER_MARK + format.header if format.header else "").encode()
        self._file: BinaryIO | None = None
        self._kept = 0
        """The bytes of an earlier run's whole rows."""
        self.skipped = 0
        if path.exists() and not force:
            with self._explained(), path.open("rb") as file:
                self._read(file)

    def is_done(self, source: str) -> bool:
        """Asked once for each file. Odd names may be written alike, so each row answers for only one."""
        done = self._done.add(_key(self._format.written(source)), -1) >= 0
        self.skipped += done
        return done

    def append(self, row: ClipCoverage) -> None:
        with self._explained():
            if self._file is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._file = self._path.open("ab")
                self._file.truncate(self._kept)
                self._file.write(b"" if self._kept else self._header)
            self._file.write(self._format.line(row).encode())
            self._file.flush()

    def close(self) -> None:
        self._done.close()
        if self._file:
            with suppress(OSError):  # Only a row whose failure has been told can be left to write.
                self._file.close()

    def _read(self, file: BufferedReader) -> None:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
            text, is_whole = line.decode("utf-8-sig", "replace"), line.endswith(b"\n")
            if number == 1 and self._header:
                fits = text.rstrip() == self._format.header.rstrip() or self._header.startswith(line)
            elif source := self._format.source_in(text):
                fits = True
                self._done.add(_key(source), is_whole)
            else:
                # A run that was killed may have left half a row.
                fits = not text.strip() or (
                    not is_whole and not file.peek(1) and self._format.may_begin(text)
                )
            if not fits:
                raise UsageError(
                    f"{self._path}: exists, and line {number} is not as `overtext coverage` writes"
                    f" {self._format}; --force overwrites it"
                )
            self._kept += len(line) * is_whole

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"{self._path}: cannot be written: {error.strerror or error}") from error


def _key(source: str) -> str:
    """The same for a name that is given from the working folder and from the root."""
    return os.path.abspath(source)  # noqa: PTH100
