"""Subtitles from the index, with the user's corrections."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from overtext.archive.database import locate, transaction
from overtext.archive.entries import Entry
from overtext.archive.store import NotIndexedError, Store, StoredFile, open_store
from overtext.export.cues import make_subtitles
from overtext.results import Cue, Role, Scan, Span, Subtitles, Track


def indexed_subtitles(
    video: str | os.PathLike[str], *, db: str | os.PathLike[str] | None = None
) -> Subtitles:
    """The subtitles that the index holds for a video, corrections included. The video is not opened."""
    with open_store(locate(db)) as store, transaction(store.connection, write=False):
        if file := store.file_at(Path(os.path.realpath(video))):
            return subtitles_of(store, file)
    raise NotIndexedError(f"{video}: not in the index")


def indexed_videos(paths: Iterable[Path], *, db: Path | None = None) -> list[Path]:
    with open_store(locate(db)) as store:
        return sorted(name for name, file in store.files_under(paths) if not (file.picture or file.replaced))


def subtitles_of(store: Store, file: StoredFile) -> Subtitles:
    scan = store.scan(file)
    cues: list[Cue] = []
    loose_rows: list[Entry] = []
    entries = store.entries(file.id)
    for entry in entries:
        line = entry.shown
        if entry.dropped or line.role != Role.SUBTITLE or not line.text:
            continue
        if entry.reading.role == Role.SUBTITLE and entry.reading.text:
            cues.append(Cue(line.start, line.end, line.text, line.box, line.confidence, line.top))
        elif entry.correction and entry.correction.times:
            cues += _gather(scan, [entry])  # Alone, since gathering would move the times that were set.
        else:
            loose_rows.append(entry)
    cues += _gather(scan, loose_rows)
    cues.sort(key=lambda cue: (cue.start, cue.box.top))
    lines = [entry.shown for entry in entries if not entry.dropped]
    unread = {Span(line.start, line.end) for line in lines if line.role == Role.SUBTITLE and not line.text}
    machine = make_subtitles(scan)
    return replace(
        machine,
        cues=tuple(cues),
        left_out=dict(Counter(line.role for line in lines if line.role != Role.SUBTITLE)),
        unreadable=tuple(span for span in machine.unreadable if span in unread),
    )


def _gather(scan: Scan, rows: list[Entry]) -> tuple[Cue, ...]:
    """Cues from rows that the user made subtitles of, as the machine would have gathered them."""
    lines = (row.shown for row in rows)
    tracks = tuple(Track(one.start, one.end, one.box, one.role, one.confidence, one.text) for one in lines)
    return make_subtitles(replace(scan, tracks=tracks)).cues
