"""Finding lines in the index."""

import json
import logging
import os
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice, pairwise
from pathlib import Path

from overtext.archive.database import locate, transaction
from overtext.archive.fuzzy import fuzzy_tier
from overtext.archive.query import Condition, Matcher, parse, plain_tiers
from overtext.archive.store import Store, open_store
from overtext.archive.terms import FILE_OF_KEY, NUMBER_OF_KEY, ROLE_CODES, ROLE_OF_KEY
from overtext.errors import UsageError
from overtext.geometry import Box
from overtext.results import Role, as_roles

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hit:
    """A line that matches, with any correction applied. In a picture, `start` and `end` are None."""

    source: str
    start: float | None
    end: float | None
    text: str
    highlights: tuple[tuple[int, int], ...]
    """The ranges of characters in `text` that matched; each end is exclusive."""
    role: Role
    box: Box
    confidence: float
    corrected: bool
    file_id: int
    line_number: int

    @property
    def pieces(self) -> list[str]:
        """The text, cut so that the odd pieces are the matches."""
        cuts = [0, *(edge for span in self.highlights for edge in span), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts)]


def search(
    query: str,
    *,
    db: str | os.PathLike[str] | None = None,
    roles: Collection[Role | str] = (),
    file: str | os.PathLike[str] | None = None,
    fuzzy: bool = False,
    limit: int | None = 100,
) -> tuple[Hit, ...]:
    """The best `limit` lines of the index that match `query`; with None, all of them.

    `file` is a file, a folder, a part of a name or a pattern such as `*.mkv`. `fuzzy` forgives misreadings.
    """
    wanted = as_roles(roles)
    if limit is not None and limit < 1:
        raise UsageError("the limit must be 1 or more")
    with open_store(locate(db)) as store:
        files = None if file is None else files_matching(store, file)
        if files == []:
            log.warning("%s: no file in the index matches this", file)
        return find(store, query, roles=wanted, files=files, fuzzy=fuzzy, limit=limit)


def find(
    store: Store,
    query: str,
    *,
    roles: Collection[Role] = (),
    files: Collection[int] | None = None,
    fuzzy: bool = False,
    limit: int | None = None,
) -> tuple[Hit, ...]:
    """The matching lines: better kinds of match first, and within each kind the shortest lines."""
    with transaction(store.connection, write=False):
        return tuple(islice(_hits(store, query, roles, files, fuzzy), limit))


def files_matching(store: Store, wanted: str | os.PathLike[str]) -> list[int]:
    """The indexed files at or under a path; failing that, those whose path holds this text or pattern."""
    text = _plain(wanted)
    if "\0" not in text and (found := store.names_under(Path(wanted))):
        return list(found)
    paths = [(file, _plain(path)) for file, path in store.paths()]
    return [file for file, path in paths if text in path or fnmatchcase(path, f"*{os.sep}{text}")]


def _plain(path: str | bytes | os.PathLike[str]) -> str:
    # macOS stores an accent apart from its letter, and keyboards type them as one.
    return unicodedata.normalize("NFC", os.fsdecode(path).casefold())


def _tiers(store: Store, query: str, fuzzy: bool) -> Iterator[list[Condition]]:
    terms = parse(query)
    yield from plain_tiers(terms)
    if fuzzy and terms:
        yield fuzzy_tier(store.connection, terms)


def _hits(
    store: Store, query: str, roles: Collection[Role], files: Collection[int] | None, fuzzy: bool
) -> Iterator[Hit]:
    sql = f"SELECT {FILE_OF_KEY}, {NUMBER_OF_KEY}, {ROLE_OF_KEY}, words FROM terms WHERE terms MATCH :lookup"
    if roles:
        sql += f" AND (1 << {ROLE_OF_KEY}) & :roles"
    if files is not None:
        sql += f" AND {FILE_OF_KEY} IN (SELECT value FROM json_each(:files))"
    filters = {
        "roles": sum({1 << ROLE_CODES[role] for role in roles}),
        "files": json.dumps(list(files or ())),
    }
    seen: set[tuple[int, int | None]] = set()
    for conditions in _tiers(store, query, fuzzy):
        matcher = Matcher(conditions)
        rows = store.connection.execute(f"{sql} ORDER BY rowid", {"lookup": matcher.lookup, **filters})
        for file, number, role, words in rows:
            # All the watermarks of a video count as one line.
            line = (file, None if role == ROLE_CODES[Role.WATERMARK] else number)
            if line not in seen and matcher.accepts(words):
                seen.add(line)
                yield _hit(store, file, number, matcher)


def _hit(store: Store, file_id: int, number: int, matcher: Matcher) -> Hit:
    file, entry = store.file(file_id), store.entry(file_id, number)
    line = entry.shown
    assert line.text is not None
    return Hit(
        source=str(file.path),
        start=None if file.picture else line.start,
        end=None if file.picture else line.end,
        text=line.text,
        highlights=matcher.highlights(line.text),
        role=line.role,
        box=line.box,
        confidence=line.confidence,
        corrected=entry.correction is not None,
        file_id=file_id,
        line_number=number,
    )
