"""The index file: where it lives, and opening it without harming any other file."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec
import platformdirs

from overtext.archive.store import schema
from overtext.errors import InputError, MissingError, OutputError
from overtext.files import command_line

OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
LOCK_WAIT_SECONDS = 60
"""A writer holds the lock while it stores one file, which takes well under a second."""
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_PRIMARY_CODE = 0xFF

log = logging.getLogger(__name__)


def locate(db: str | os.PathLike[str] | None) -> Path:
    """The named index, else that of OVERTEXT_DB, else the one in the user's data folder."""
    named = db or os.environ.get("OVERTEXT_DB")
    return Path(named).expanduser() if named else _data_folder() / "index.db"


def index_command(db: Path, what: Path | str = "FOLDER") -> str:
    """What to run, from any folder, so that this index takes in a path, or what a placeholder stands for."""
    is_usual = db.resolve() == (_data_folder() / "index.db").resolve() and not os.environ.get("OVERTEXT_DB")
    return command_line("overtext", "index", str(what), *(() if is_usual else ("--db", str(db.absolute()))))


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Open an index. Anything else at `path` is refused before a byte of it changes."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise MissingError(
            f"the index needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}; use a newer build of Python"
        )
    try:
        is_new = not path.exists() or (path.is_file() and path.stat().st_size == 0)
        if is_new and not create:
            raise InputError(f"{path}: there is no index here yet; make one with `{index_command(path)}`")
        if is_new:
            _create(path)
        else:
            _check_application(path)
        with closing(_open_existing(path)) as connection:
            _check_version(connection, path)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA temp_store = MEMORY")
            if create:
                _use_log(connection)
            with _up_to_date(connection, path, writing=create) as current:
                yield current
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        failure = OutputError if create else InputError
        raise failure(f"{path}: the index cannot be used: {error}") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: the index is damaged: {error}") from error
    except PermissionError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


@contextmanager
def transaction(connection: sqlite3.Connection, *, write: bool) -> Iterator[None]:
    """One consistent view of the index; when writing, all of the changes or none."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with connection:
        yield


def _data_folder() -> Path:
    return platformdirs.user_data_path("overtext", appauthor=False)


def uri_of(path: PurePath) -> str:
    """SQLite takes no host, so the server of a network share goes into the path."""
    text = path.as_posix()
    return f"file://{'' if text.startswith('/') else '/'}{quote(os.fsencode(text), safe='/:')}"


def _open(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{uri_of(path.absolute())}?{mode}"
    return sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)


def _open_existing(path: Path) -> sqlite3.Connection:
    if _is_frozen(path):
        return _open(path, "immutable=1")
    connection = _open(path, "mode=rw")
    try:
        connection.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN and not _has_log(path):
            return _open(path, "immutable=1")  # The disk has no room even for an empty file.
        if error.sqlite_errorcode not in _NO_ROOM:
            raise
        # With the file to itself, SQLite keeps in memory what it would share through a side file.
        connection = _open(path, "mode=rw")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _create(path: Path) -> None:
    try:
        # The index tells what private videos say, so the user's own is kept from other users.
        path.parent.mkdir(0o700 if path.parent == _data_folder() else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{path}: its folder cannot be made: {error.strerror}") from error
    with closing(_open(path, "mode=rwc")) as connection, transaction(connection, write=True):
        if not schema.version_of(connection):  # Another run may have been quicker.
            header = (
                f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {schema.VERSION};"
            )
            schema.run(connection, header + schema.FILES + schema.STREAMS + schema.LINES + schema.HISTORY)


@contextmanager
def _up_to_date(connection: sqlite3.Connection, path: Path, *, writing: bool) -> Iterator[sqlite3.Connection]:
    """An old index is upgraded in place. One that cannot be written is read from a copy in memory."""
    if schema.version_of(connection) == schema.VERSION:
        yield connection
        return
    from overtext.archive.store.migrations import upgrade

    log.warning("%s: upgrading the index to version %d", path, schema.VERSION)
    try:
        with transaction(connection, write=True):
            upgrade(connection)
    except sqlite3.OperationalError as error:
        if writing or error.sqlite_errorcode & _PRIMARY_CODE not in _UNWRITABLE:
            raise
    else:
        yield connection
        return
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        connection.backup(copy)
        with transaction(copy, write=True):
            upgrade(copy)
        copy.execute("PRAGMA query_only = ON")
        yield copy


def _use_log(connection: sqlite3.Connection) -> None:
    """With a write-ahead log, searches go on while files are being stored."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # Two runs have made the index at once. SQLite turns one away, and the other's switch serves both.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise


def _is_frozen(path: Path) -> bool:
    """On a read-only drive SQLite cannot make its side files, so it must be told to do without."""
    return not os.access(path.resolve().parent, os.W_OK) and not _has_log(path)


def _has_log(path: Path) -> bool:
    return Path(f"{path.resolve()}-wal").exists()


def _check_application(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: not an Overtext index; --db names a file")
    # An ordinary connection would fold another program's log into its file on closing.
    with closing(_open(path, "immutable=1")) as connection:
        try:
            # Reads the header even while a writer is making the file longer.
            connection.execute("PRAGMA writable_schema = ON")
            (application,) = connection.execute("PRAGMA application_id").fetchone()
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: not an Overtext index: {error}") from error
    if application != schema.APPLICATION_ID:
        raise InputError(f"{path}: not an Overtext index, but another program's SQLite database")


def _check_version(connection: sqlite3.Connection, path: Path) -> None:
    if (version := schema.version_of(connection)) > schema.VERSION:
        raise InputError(
            f"{path}: this index has version {version}, newer than the version {schema.VERSION} "
            "that this Overtext knows; upgrade Overtext"
        )
