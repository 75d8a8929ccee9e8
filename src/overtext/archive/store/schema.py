"""The tables of an index.

Every later release must open what this one wrote. The tables, the JSON in them (`entries`, `steps`), the
words (`words`) and their keys (`terms`) are all part of the format: changing any takes a new VERSION and a
function in `migrations`.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"OvTx")
VERSION = 4

FILES = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL,                     -- absolute, as the system's bytes, which need not be UTF-8
    replaced INTEGER NOT NULL DEFAULT 0,    -- its path holds another file, but it has corrections
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    sha256 TEXT,                            -- null if the file changed while it was scanned
    options TEXT NOT NULL,                  -- JSON: the options that were chosen
    scanned_by TEXT NOT NULL,               -- Overtext's version
    scanned_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    revision INTEGER NOT NULL DEFAULT 1,    -- counts the times that its lines were replaced
    picture INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    duration REAL NOT NULL,
    partial INTEGER NOT NULL,               -- some of its time could not be decoded
    line_count INTEGER NOT NULL DEFAULT 0,
    doubtful_count INTEGER NOT NULL DEFAULT 0,
    corrected_count INTEGER NOT NULL DEFAULT 0,
    next_number INTEGER NOT NULL DEFAULT 0  -- no line of the file has had this number, or a higher one
);
CREATE UNIQUE INDEX files_by_path ON files (path) WHERE NOT replaced;
CREATE INDEX files_by_content ON files (size, sha256);

CREATE TABLE scans (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    scan TEXT NOT NULL                      -- JSON: a saved scan, never touched by corrections
);
"""

# Each subtitle stream of a file has a row of its own in `files`, with the same path as its picture's.
STREAMS = """
ALTER TABLE files ADD COLUMN stream INTEGER NOT NULL DEFAULT 0;  -- its number, or 0 for the picture
ALTER TABLE files ADD COLUMN about_stream TEXT;                  -- JSON: its kind, language and so on
ALTER TABLE files ADD COLUMN contents TEXT;                      -- JSON: all streams of the file, if known
DROP INDEX files_by_path;
CREATE UNIQUE INDEX files_by_path ON files (path, stream) WHERE NOT replaced;
"""

# `terms`, `vocabulary`, `aliases`, `passage`, `search_key` and the counts can be worked out from the rest.
LINES = """
CREATE TABLE about (
    id TEXT NOT NULL                        -- random: tells this index from another at the same path
);
INSERT INTO about VALUES (hex(randomblob(16)));

CREATE TABLE links (                        -- other paths under which a file was indexed
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    path BLOB NOT NULL,
    PRIMARY KEY (file, path)
) WITHOUT ROWID;

CREATE TABLE lines (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    reading TEXT NOT NULL,                  -- JSON: a cue, or a track that is in no cue
    presence TEXT NOT NULL,                 -- see entries.Presence
    correction TEXT,                        -- JSON: the fields that the user changed
    anchor TEXT,                            -- JSON: the reading that was corrected
    passage INTEGER,                        -- shared by rows that are searched as one text
    search_key INTEGER,                     -- the row in `terms` that it begins, if any
    PRIMARY KEY (file, number)
) WITHOUT ROWID;
CREATE INDEX lines_by_passage ON lines (file, passage) WHERE passage IS NOT NULL;

CREATE VIRTUAL TABLE terms USING fts5 (words, tokenize = 'ascii', prefix = '1 2 3', columnsize = 0);

CREATE TABLE vocabulary (                   -- every spelled word, for --fuzzy
    length INTEGER NOT NULL,
    shape TEXT NOT NULL,
    word TEXT NOT NULL,
    uses INTEGER NOT NULL,
    PRIMARY KEY (length, shape, word)
) WITHOUT ROWID;

CREATE TABLE aliases (                      -- how compounds and words with umlauts may be typed
    typed TEXT NOT NULL,
    stored TEXT NOT NULL,
    uses INTEGER NOT NULL,
    PRIMARY KEY (typed, stored)
) WITHOUT ROWID;
"""

HISTORY = """
CREATE TABLE snapshots (                    -- a file's lines as they were before a rescan
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    sha256 TEXT,
    lines TEXT NOT NULL                     -- JSON: entries
);
CREATE INDEX snapshots_by_file ON snapshots (file);

CREATE TABLE steps (                        -- what the user did, in order
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    place INTEGER NOT NULL,
    id TEXT NOT NULL,
    actions TEXT NOT NULL,                  -- JSON: see corrections.actions
    before TEXT NOT NULL,                   -- JSON: the entries that it changed or removed
    after TEXT NOT NULL,                    -- JSON: the entries that it changed or made
    undone INTEGER NOT NULL,
    snapshot INTEGER,                       -- the lines that it was made on, or null for the present ones
    PRIMARY KEY (file, place),
    UNIQUE (file, id)
);
CREATE INDEX steps_by_state ON steps (file, undone, place);
"""


def run(connection: sqlite3.Connection, script: str) -> None:
    """Within the open transaction, which `executescript` would commit."""
    for statement in script.split(";"):
        connection.execute(statement)


def version_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]
