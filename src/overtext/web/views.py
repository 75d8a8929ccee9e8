"""Files, lines and hits as the page wants them."""

from dataclasses import replace
from itertools import dropwhile
from typing import Any

from overtext.archive.search.hits import Hit
from overtext.archive.store.entries import Entry, set_fields
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.identity import stamp_of
from overtext.archive.store.terms import passages
from overtext.export.saved_scan import is_saved_scan
from overtext.files import printable
from overtext.results import DOUBTFUL_BELOW

View = dict[str, Any]


def file_view(file: StoredFile) -> View:
    stamp = None if file.replaced else stamp_of(file.path)
    return {
        "id": file.id,
        "name": printable(file.path.name),
        "stream": file.stream and {"label": file.stream.label, "pictures": file.stream.has_pictures},
        "folder": printable(file.path.parent),
        "revision": file.revision,
        "picture": file.picture,
        "width": file.width,
        "height": file.height,
        "duration": file.duration,
        "partial": file.partial,
        "missing": stamp is None or is_saved_scan(file.path),
        "scanOnly": is_saved_scan(file.path),
        "replaced": file.replaced,
        "changed": stamp not in (None, file.stamp),
        "lineCount": file.line_count,
        "doubtfulCount": file.doubtful_count,
        "correctedCount": file.corrected_count,
    }


def line_view(entry: Entry) -> View:
    """The page lays the correction over the reading itself, so that it shows a change before it is saved."""
    unchecked = entry.corrected(unchecked=True).shown
    return {
        "number": entry.number,
        "machine": set_fields(replace(entry.reading, pieces=())),
        "unsure": unchecked.text is None or unchecked.confidence < DOUBTFUL_BELOW,
        "correction": set_fields(entry.correction),
        "presence": entry.presence,
    }


def hit_view(store: Store, hit: Hit) -> View:
    lines = store.lines(hit.file_id)
    entry = lines.get(hit.line_number)
    assert entry is not None
    return {
        "file": file_view(store.file(hit.file_id)),
        "numbers": _rows_of(hit, lines.around(entry)),
        "start": hit.start,
        "moment": hit.moment,
        "box": entry.reading.box_at(hit.moment) if entry.reading.path and hit.moment else hit.box,
        "role": hit.role,
        "corrected": hit.corrected,
        "pieces": hit.pieces,  # not ranges, as JavaScript counts characters differently
    }


def _rows_of(hit: Hit, around: list[Entry]) -> list[int | None]:
    """A hit is a run of rows of one passage, from its own line on for as far as its text goes."""
    passage = next(rows for rows in passages(around) if any(row.number == hit.line_number for row in rows))
    numbers, text = [], hit.text
    for row in dropwhile(lambda row: row.number != hit.line_number, passage):
        if text:
            numbers.append(row.number)
            text = text.removeprefix(row.shown.text or "").removeprefix("\n")
    return numbers
