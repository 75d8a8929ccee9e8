"""The index file: where it lives, its schema, and opening it without harming any other file.

Every later release must open what this one wrote. The tables, the JSON in them (`entries`), the words
(`words`) and their keys (`terms`) are all part of the format: changing any takes a new SCHEMA_VERSION
and an upgrade of older files.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

import platformdirs

from overtext.errors import InputError, MissingError, OutputError

APPLICATION_ID = int.from_bytes(b"OvTx")
SCHEMA_VERSION = 1
OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
LOCK_WAIT_SECONDS = 60
"""A writer holds the lock while it stores one file, which takes well under a second."""
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)

# `terms`, `vocabulary`, `search_key` and the counts can be worked out again from the rest.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};

CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL,                     -- absolute, as the system's bytes, which need not be UTF-8
    replaced INTEGER NOT NULL DEFAULT 0,    -- its path holds another file; kept for its corrections
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    sha256 TEXT,                            -- null if the file changed while it was scanned
    options TEXT NOT NULL,                  -- JSON: the options that were chosen
    scanned_by TEXT NOT NULL,               -- Overtext's version
    scanned_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    revision INTEGER NOT NULL DEFAULT 1,    -- counts scans; line numbers hold for one revision
    picture INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    duration REAL NOT NULL,
    partial INTEGER NOT NULL,               -- some of its time could not be decoded
    line_count INTEGER NOT NULL DEFAULT 0,
    doubtful_count INTEGER NOT NULL DEFAULT 0,
    corrected_count INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX IF NOT EXISTS files_by_path ON files (path) WHERE NOT replaced;
CREATE INDEX IF NOT EXISTS files_by_content ON files (size, sha256);

CREATE TABLE IF NOT EXISTS scans (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    scan TEXT NOT NULL                      -- JSON: a saved scan, never touched by corrections
);

CREATE TABLE IF NOT EXISTS corrections (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,                -- the line it applies to in this revision
    anchor TEXT NOT NULL,                   -- JSON: the machine's line that was corrected
    correction TEXT NOT NULL,               -- JSON: what the user changed
    PRIMARY KEY (file, number)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS lines (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    reading TEXT NOT NULL,                  -- JSON: a cue, or a track that is in no cue
    presence TEXT NOT NULL,                 -- found, missed or cut: see entries.Presence
    search_key INTEGER,                     -- its row in `terms`, if it is searchable
    PRIMARY KEY (file, number)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (
    words, tokenize = 'ascii', prefix = '1 2 3', columnsize = 0
);

CREATE TABLE IF NOT EXISTS vocabulary (     -- every spelled word, for --fuzzy
    length INTEGER NOT NULL,
    shape TEXT NOT NULL,
    word TEXT NOT NULL,
    uses INTEGER NOT NULL,
    PRIMARY KEY (length, shape, word)
) WITHOUT ROWID;
"""


def locate(db: str | os.PathLike[str] | None) -> Path:
    """The named index, else that of OVERTEXT_DB, else the one in the user's data folder."""
    named = db or os.environ.get("OVERTEXT_DB")
    return Path(named).expanduser() if named else _data_folder() / "index.db"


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
            raise InputError(f"{path}: there is no index here yet; make one with `overtext index`")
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
            yield connection
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        failure = OutputError if create else InputError
        raise failure(f"{path}: the index cannot be used: {error}") from error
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
    with closing(_open(path, "mode=rwc")) as connection:
        connection.executescript(f"BEGIN IMMEDIATE; {SCHEMA} COMMIT;")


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
    if application != APPLICATION_ID:
        raise InputError(f"{path}: not an Overtext index, but another program's SQLite database")


def _check_version(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{path}: this index has version {version}, newer than the version {SCHEMA_VERSION} "
            "that this Overtext knows; upgrade Overtext"
        )
