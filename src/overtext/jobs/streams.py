"""Videos and pictures that a program holds as bytes or as an open file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Protocol, runtime_checkable

from overtext.errors import InputError, OutputError, UsageError
from overtext.files import printable

PIECE_BYTES = 2**20


@runtime_checkable
class BinaryFile(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...


Stream = bytes | bytearray | memoryview | BinaryFile


def name_of(stream: object) -> str:
    """For results and messages."""
    name = getattr(stream, "name", None)
    return printable(os.fsdecode(name)) if name and isinstance(name, str | os.PathLike) else "<bytes>"


def rewound(stream: Stream, argument: str) -> BinaryFile:
    """A file at its beginning, since one that was just written is seldom rewound."""
    if isinstance(stream, bytes | bytearray | memoryview):
        return io.BytesIO(stream)
    if isinstance(stream, io.TextIOBase) or getattr(stream, "closed", False):
        raise UsageError(f'{argument}: a file object must be open, in mode "rb"')
    if hasattr(stream, "seek") and getattr(stream, "seekable", lambda: True)():
        stream.seek(0)
    return stream


@contextmanager
def on_disk(stream: Stream, argument: str) -> Iterator[Path]:
    """A private copy that lasts for the block. Workers are other processes, and each needs to seek."""
    file = rewound(stream, argument)
    with TemporaryDirectory(prefix="overtext-") as folder:
        try:
            with (path := Path(folder, "video")).open("wb") as copy:
                while piece := _read(file, name_of(stream)):
                    copy.write(piece)
        except OSError as error:
            raise OutputError(f"{name_of(stream)}: cannot be copied to {gettempdir()}: {error}") from error
        yield path


def _read(file: BinaryFile, name: str) -> bytes:
    try:
        return file.read(PIECE_BYTES)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error}") from error
