"""Reading only real files, and writing outputs whole or not at all."""

import os
import secrets
import shlex
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from overtext.errors import InputError, OutputError, OutputExistsError, UsageError

AnyPath = str | os.PathLike[str]


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """One path or several. An empty one, as from an unset variable, would mean the whole working folder."""
    named = [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)
    for path in named:
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"paths must be files and folders by name, not {type(path).__name__}")
        if path == "":
            raise UsageError("a path is empty; the working folder is called .")
    return list(map(Path, named))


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
    with suppress(FileNotFoundError, NotADirectoryError):
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or device"
            raise UsageError(f"{path}: is {kind}; name a file to write")
    if os.path.lexists(path) and not force:
        raise OutputExistsError(f"{path}: already exists; --force overwrites it")
    target = true_path(path)
    folder = next((parent for parent in target.parents if parent.exists()), None)
    if folder is None:
        raise OutputError(f"{path}: cannot be written: there is no drive or share {target.anchor}")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OutputError(f"{path}: cannot be written: {folder} is not a writable folder")


@contextmanager
def atomic_output(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` if the block succeeds.

    A link stays a link to the new content, and a file that is replaced keeps its owner and permissions.
    """
    check_writable(path, force=force)
    target = true_path(path)
    partial = target.with_name(f".overtext-{secrets.token_hex(6)}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        # The work may have taken hours, in which another program could have taken the name.
        check_writable(path, force=force)
        if target.exists():
            _copy_access(target, partial)
        partial.replace(target)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def true_path(path: AnyPath) -> Path:
    """Without links. Unlike `Path.resolve`, it does not fail on one that loops."""
    return Path(os.path.realpath(path))


def _copy_access(old: Path, new: Path) -> None:
    """Let no more people read `new` than could read `old`, and the same ones where that is allowed."""
    if sys.platform == "win32":
        return  # Access there comes from the folder.
    wanted, written = old.stat(), new.stat()
    for owner in (-1, wanted.st_gid), (wanted.st_uid, -1):
        with suppress(OSError):
            os.chown(new, *owner)
    with suppress(OSError):  # Some disks have no permissions.
        shutil.copystat(old, new)  # which carries access lists too
        os.utime(new, ns=(written.st_atime_ns, written.st_mtime_ns))
        if new.stat().st_gid != wanted.st_gid:
            new.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)


def write_text(path: Path, text: str, *, force: bool) -> None:
    """Save `text` atomically, as UTF-8 with its line ends untouched."""
    with atomic_output(path, force=force) as partial:
        partial.write_bytes(text.encode())


def printable(path: Path | str) -> str:
    """A file's name as valid Unicode, which the bytes of a name on disk need not be."""
    return os.fsencode(path).decode(errors="replace")


def command_line(*words: str) -> str:
    """A command for a message, quoted so that it can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
