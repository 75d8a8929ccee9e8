"""Subtitles and scans from the index, with the user's corrections."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path

from overtext.archive.corrections.saved_corrections import SavedCorrections, json_with_corrections
from overtext.archive.store.database import locate, transaction
from overtext.archive.store.entries import Entry, Presence, StoredLine
from overtext.archive.store.files import Store, StoredFile, open_store
from overtext.archive.store.identity import digest_of, stamp_of
from overtext.archive.store.paths import entry_at, files_under
from overtext.archive.store.readings import recast
from overtext.export.cues import count_languages, make_subtitles
from overtext.export.scan_formats import ScanFormat, render_scan
from overtext.files import AnyPath
from overtext.results import Cue, NearMiss, Role, Scan, Span, Subtitles, Track, as_roles


def indexed_subtitles(
    video: AnyPath,
    *,
    db: AnyPath | None = None,
    roles: Collection[Role | str] = (Role.SUBTITLE,),
    stream: int | str | None = None,
) -> Subtitles:
    """The subtitles that the index holds for a video, corrections included. The video is not opened."""
    with _entry_of(video, db, stream, any_text=as_roles(roles) != [Role.SUBTITLE]) as (store, file):
        return subtitles_of(store, file, as_roles(roles))


def indexed_scan(
    video: AnyPath,
    format: ScanFormat,
    *,
    db: AnyPath | None = None,
    roles: Collection[Role] = tuple(Role),
    stream: int | str | None = None,
    header: bool = True,
) -> tuple[Scan, str]:
    """The lines that the index holds for a file, corrections included, and their text in this format.

    A picture is a scan of no length. `header=False` gives text to follow that of an earlier file.
    """
    with _entry_of(video, db, stream) as (store, file):
        scan = scan_of(store, file, roles)
        if format != ScanFormat.JSON or scan.roles is not None or not file.corrected_count:
            return scan, render_scan(scan, format, header=header)
        lines = [entry for entry in store.lines(file.id).all() if entry.correction]
        return scan, json_with_corrections(scan, SavedCorrections(store.scan(file), lines, file.sha256))


def indexed_files(paths: Iterable[Path], *, db: Path | None = None, pictures: bool) -> dict[Path, Path]:
    """The true path of each video at or under these paths, and of each picture if asked, by its name."""
    with open_store(locate(db)) as store:
        files = [
            (name, file)
            for name, file in files_under(store, paths)
            if not file.replaced and (pictures or not file.picture)
        ]
    # A link may lead elsewhere by now.
    return {
        name: file.path
        for name, file in sorted(files, key=lambda one: one[0])
        if not name.exists() or name.resolve() == file.path
    }


def has_changed(video: Path, *, db: Path | None = None) -> bool:
    """Whether the file now holds something other than what was scanned. A mere touch is no change."""
    with _entry_of(video, db) as (_, file):
        touched = stamp_of(file.path) not in (None, file.stamp)
    return touched and file.sha256 is not None and digest_of(file.path) != file.sha256


def subtitles_of(store: Store, file: StoredFile, roles: Collection[Role] = (Role.SUBTITLE,)) -> Subtitles:
    scan, entries = store.scan(file), store.lines(file.id).all()
    kept = [entry for entry in entries if not entry.dropped]
    wanted = [entry for entry in kept if entry.shown.role in roles]
    cues: list[Cue] = []
    loose_rows: list[StoredLine] = []
    for entry in (entry for entry in wanted if entry.shown.text):
        if _is_cue(entry):
            cues.append(recast(entry.shown, Cue))
        elif _stands_alone(entry):
            cues += [replace(cue, italic=entry.shown.italic) for cue in _gather(scan, [entry.shown])]
        else:
            loose_rows.append(entry.shown)
    cues += _gather(scan, loose_rows)
    return replace(
        make_subtitles(replace(scan, tracks=())),
        cues=tuple(sorted(cues, key=lambda cue: (cue.start, cue.box.top))),
        languages=count_languages(track.language for track in scan.tracks if track.role in roles),
        left_out=dict(Counter(entry.shown.role for entry in kept if entry.shown.role not in roles)),
        unreadable=tuple(
            sorted({Span(one.shown.start, one.shown.end) for one in wanted if one.shown.unreadable})
        ),
        near_misses=tuple(
            _near_misses(
                one
                for one in entries
                if Role.SUBTITLE in roles and (one.dropped or one.shown.role not in roles)
            )
        ),
    )


def scan_of(store: Store, file: StoredFile, roles: Collection[Role] = tuple(Role)) -> Scan:
    """Lines that were not corrected are the scan's own tracks. A corrected cue gives a track for each row."""
    scan = store.scan(file)
    if file.corrected_count:
        entries = store.lines(file.id).all()
        tracks = sorted(_tracks(scan, entries), key=lambda track: track.start)
        scan = replace(scan, tracks=tuple(tracks), near_misses=tuple(_near_misses(entries)))
    kept = None if set(roles) == set(Role) else tuple(role for role in Role if role in roles)
    return replace(scan, tracks=tuple(track for track in scan.tracks if track.role in roles), roles=kept)


@contextmanager
def _entry_of(
    video: AnyPath, db: AnyPath | None, stream: int | str | None = None, *, any_text: bool = True
) -> Iterator[tuple[Store, StoredFile]]:
    with open_store(locate(db)) as store, transaction(store.connection, write=False):
        yield store, entry_at(store, video, stream, any_text=any_text)


def _is_cue(entry: Entry) -> bool:
    """Its rows have been gathered already."""
    gathered = entry.reading.role == Role.SUBTITLE and entry.reading.text and not entry.suggested
    return bool(gathered) or entry.presence == Presence.ADDED


def _stands_alone(entry: Entry) -> bool:
    """Gathering it with other rows would change the times or the slant that were set."""
    return (entry.correction.start, entry.correction.end, entry.correction.italic) != (None, None, None)


def _gather(scan: Scan, rows: list[StoredLine]) -> tuple[Cue, ...]:
    tracks = tuple(recast(row, Track) for row in rows)
    return make_subtitles(replace(scan, tracks=tracks), roles=tuple(Role)).cues


def _near_misses(entries: Iterable[Entry]) -> Iterator[NearMiss]:
    for entry in sorted(entries, key=lambda entry: entry.reading.start):
        if entry.reading.near_miss and entry.doubtful:
            yield NearMiss(entry.reading.start, entry.reading.end, entry.reading.text, entry.reading.box)


def _tracks(scan: Scan, entries: list[Entry]) -> Iterator[Track]:
    by_start: dict[int, list[Track]] = {}
    for track in scan.tracks:
        if track.role == Role.SUBTITLE and track.text:
            by_start.setdefault(int(track.start), []).append(track)
    blocks = count(max((track.block or 0 for track in scan.tracks), default=0) + 1)
    for entry in (entry for entry in entries if not entry.dropped):
        own_cue = _is_cue(entry) or (entry.shown.role == Role.SUBTITLE and _stands_alone(entry))
        if entry.shown.text and (own_cue or "\n" in entry.shown.text):
            own = [] if entry.correction else _own_tracks(entry.shown, by_start)
            yield from own or _rows(replace(entry.shown, own_cue=own_cue), next(blocks))
        else:
            yield recast(entry.shown, Track)


def _own_tracks(cue: StoredLine, by_start: dict[int, list[Track]]) -> list[Track]:
    """The tracks that make up this cue and no other; none if any of its rows shows for longer."""
    nearby = (
        track for second in range(int(cue.start), int(cue.end) + 1) for track in by_start.get(second, ())
    )
    own = [
        track
        for track in nearby
        if cue.start <= track.start and track.end <= cue.end and cue.box.encloses(track.box)
    ]
    words = sorted(word for track in own for word in (track.text or "").split())
    return own if words == sorted((cue.text or "").split()) else []


def _rows(cue: StoredLine, block: int) -> Iterator[Track]:
    rows = (cue.text or "").split("\n")
    edges = [cue.box.top + round(cue.box.height * place / len(rows)) for place in range(len(rows) + 1)]
    for row, (top, bottom) in zip(rows, pairwise(edges), strict=True):
        box = cue.box._replace(top=top, bottom=bottom)
        yield recast(cue, Track, text=row, box=box, block=block, slanted=cue.slanted * (len(rows) == 1))
