"""Reading only real files, and writing outputs whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from overtext.errors import InputError, OutputError, UsageError


def check_readable(path: Path) -> None:
    """Raise an InputError that names the cause unless `path` is a file with something in it."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or device"
            raise InputError(f"{path}: is {kind}, not a file")
        path.open("rb").close()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if not status.st_size:
        raise InputError(f"{path}: the file is empty")


def check_writable(path: Path, *, force: bool) -> None:
    """Refuse an output before any work is spent on it."""
    try:
        _check_writable(path, force)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror}") from error


def _check_writable(path: Path, force: bool) -> None:
    if path.is_dir():
        raise UsageError(f"{path}: is a folder; name a file to write")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path}: is a pipe or device; name a file to write")
    if os.path.lexists(path) and not force:
        raise UsageError(f"{path}: already exists; --force overwrites it")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OutputError(f"{path}: cannot be written: {folder} is not a writable folder")


@contextmanager
def atomic_output(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` if the block succeeds."""
    check_writable(path, force=force)
    partial = path.with_name(f".overtext-{secrets.token_hex(6)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        # The work may have taken hours, in which another program could have taken the name.
        check_writable(path, force=force)
        partial.replace(path)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_text(path: Path, text: str, *, force: bool) -> None:
    """Save `text` atomically, as UTF-8 with its line ends untouched."""
    with atomic_output(path, force=force) as partial:
        partial.write_bytes(text.encode())


def printable(path: Path | str) -> str:
    """A file's name as valid Unicode, which the bytes of a name on disk need not be."""
    return os.fsencode(path).decode(errors="replace")
