"""Finding lines in the index."""

import json
import logging
import os
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from pathlib import Path

from overtext.archive.search.fuzzy import fuzzy_tier
from overtext.archive.search.moments import best_moment
from overtext.archive.search.query import Matcher, alternatives, parse, phrase, plain_tiers
from overtext.archive.store.database import index_command, locate, transaction
from overtext.archive.store.entries import Entry
from overtext.archive.store.files import Store, StoredFile, open_store
from overtext.archive.store.lines import Lines
from overtext.archive.store.paths import files_matching, files_named
from overtext.archive.store.terms import FILE_OF_KEY, NUMBER_OF_KEY, ROLE_CODES, ROLE_OF_KEY, passages
from overtext.archive.store.vocabulary import Vocabulary
from overtext.errors import UsageError
from overtext.geometry import Box, enclose
from overtext.results import Role, SubtitleStream, as_roles

Highlights = tuple[tuple[int, int], ...]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hit:
    """A line that matches, with any correction applied. In a picture, `start` and `end` are None."""

    source: str
    start: float | None
    end: float | None
    text: str
    highlights: Highlights
    """The ranges of characters in `text` that matched; each end is exclusive."""
    role: Role
    box: Box
    confidence: float
    corrected: bool
    file_id: int
    line_number: int
    moment: float | None = None
    """A time at which the matching words can be seen."""
    stream: SubtitleStream | None = None
    """The subtitle stream that has the line, unless it is in the picture."""

    @property
    def pieces(self) -> list[str]:
        """The text, cut so that the odd pieces are the matches."""
        cuts = [0, *(edge for span in self.highlights for edge in span), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts)]


def search(
    query: str | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    roles: Collection[Role | str] = (),
    file: str | os.PathLike[str] | None = None,
    fuzzy: bool = False,
    limit: int | None = 100,
) -> tuple[Hit, ...]:
    """The best `limit` lines of the index that match `query`; with None, all of them.

    `file` is a file, a folder, a part of a name or a pattern such as `*.mkv`. `fuzzy` forgives misreadings.
    With no query, the lines of `roles` and `file` are listed, by file and by time.
    """
    wanted = as_roles(roles)
    if query is None and not wanted and file is None:
        raise UsageError("give some text to search for, or a role or a file whose lines to list")
    if limit is not None and limit < 1:
        raise UsageError("the limit must be 1 or more")
    with open_store(locate(db)) as store:
        files = (
            None if file is None else files_named(store, Path(file)) or files_matching(store, os.fspath(file))
        )
        if store.is_empty():
            log.warning("the index is empty; fill it with `%s`", index_command(locate(db)))
        elif files == []:
            log.warning("%s: no file in the index matches this", file)
        if query is None:
            with transaction(store.connection, write=False):
                return tuple(islice(_listing(store, wanted, files), limit))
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


def _listing(store: Store, roles: Collection[Role], files: Collection[int] | None) -> Iterator[Hit]:
    """One hit for each block, and for each watermark only the first."""
    stored = store.files() if files is None else map(store.file, files)
    for file in sorted((file for file in stored if not file.replaced), key=lambda file: file.path):
        marks = set()
        blocks = passages(one for one in store.lines(file.id).all() if not roles or one.shown.role in roles)
        for rows in sorted(blocks, key=lambda rows: (rows[0].shown.start, rows[0].shown.box.top)):
            if rows[0].shown.role == Role.WATERMARK:
                if _text(rows) in marks:
                    continue
                marks.add(_text(rows))
            yield _hit(file, rows, ())


def _tiers(query: str, vocabulary: Vocabulary, fuzzy: bool) -> Iterator[Matcher]:
    sides = alternatives(query)
    if len(sides) > 1:
        yield Matcher([[phrase(parse(query), vocabulary)]])  # A pasted line may have the word OR in it.
    yield from map(Matcher, zip(*(plain_tiers(terms, vocabulary) for terms in sides), strict=True))
    if fuzzy:
        yield Matcher([fuzzy_tier(terms, vocabulary) for terms in sides])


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
    watermarked: set[int] = set()
    for matcher in (tier for tier in _tiers(query, Vocabulary(store.connection), fuzzy) if tier.lookup):
        rows = store.connection.execute(f"{sql} ORDER BY rowid", {"lookup": matcher.lookup, **filters})
        for file, number, role, words in rows:
            is_watermark = role == ROLE_CODES[Role.WATERMARK]
            if (is_watermark and file in watermarked) or not matcher.accepts(words):
                continue
            for entries, highlights in _matching_rows(store.lines(file), number, matcher):
                lines = {(file, entry.number) for entry in entries}
                if seen.isdisjoint(lines):
                    seen |= lines
                    yield _hit(store.file(file), entries, highlights)
                if is_watermark:
                    watermarked.add(file)  # All the watermarks of a video count as one line.
                    break


def _matching_rows(lines: Lines, number: int, matcher: Matcher) -> list[tuple[list[Entry], Highlights]]:
    """Each row of a passage that matches by itself; failing that, the run of rows that matches."""
    first = lines.get(number)
    assert first is not None
    rows = next(passage for passage in passages(lines.around(first)) if first in passage)
    if alone := [([row], found) for row in rows if (found := matcher.highlights(_text([row])))]:
        return alone
    found = matcher.highlights(_text(rows))
    starts = list(accumulate((len(_text([row])) + 1 for row in rows), initial=0))
    top, bottom = (bisect_right(starts, place) - 1 for place in (found[0][0], found[-1][1] - 1))
    return [(rows[top : bottom + 1], tuple((start - starts[top], end - starts[top]) for start, end in found))]


def _text(rows: list[Entry]) -> str:
    return "\n".join(row.shown.text or "" for row in rows)


def _hit(file: StoredFile, rows: list[Entry], highlights: Highlights) -> Hit:
    lines, text, number = [row.shown for row in rows], _text(rows), rows[0].number
    assert number is not None
    line = lines[0]
    start, end = max(one.start for one in lines), min(one.end for one in lines)
    if len(lines) > 1 and start < end:
        line = replace(line, start=start, end=end)
    share = sum(highlights[0]) / 2 / len(text) if highlights and len(lines) == 1 else 0.5
    return Hit(
        source=str(file.path),
        start=None if file.picture else line.start,
        end=None if file.picture else line.end,
        text=text,
        highlights=highlights,
        role=line.role,
        box=enclose(one.box for one in lines),
        confidence=min(one.confidence for one in lines),
        corrected=any(replace(row.correction, conflict=None) for row in rows),
        file_id=file.id,
        line_number=number,
        stream=file.stream,
        moment=None if file.picture else best_moment(line, (file.width, file.height), share),
    )
