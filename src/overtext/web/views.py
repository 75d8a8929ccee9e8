"""Files, lines and hits as the page wants them."""

from typing import Any

from overtext.archive.search.hits import Hit
from overtext.archive.store.entries import Entry, set_fields
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.identity import stamp_of
from overtext.files import printable
from overtext.results import DOUBTFUL_BELOW

View = dict[str, Any]


def file_view(file: StoredFile) -> View:
    stamp = None if file.replaced else stamp_of(file.path)
    return {
        "id": file.id,
        "name": printable(file.path.name),
        "folder": printable(file.path.parent),
        "revision": file.revision,
        "picture": file.picture,
        "width": file.width,
        "height": file.height,
        "duration": file.duration,
        "partial": file.partial,
        "missing": stamp is None,
        "replaced": file.replaced,
        "changed": stamp not in (None, file.stamp),
        "lineCount": file.line_count,
        "doubtfulCount": file.doubtful_count,
        "correctedCount": file.corrected_count,
    }


def line_view(entry: Entry) -> View:
    """The page lays the correction over the reading itself, so that it shows a change before it is saved."""
    return {
        "number": entry.number,
        "machine": set_fields(entry.reading),
        "unsure": entry.reading.text is None or entry.reading.confidence < DOUBTFUL_BELOW,
        "correction": set_fields(entry.correction),
        "presence": entry.presence,
    }


def hit_view(store: Store, hit: Hit) -> View:
    entry = store.lines(hit.file_id).get(hit.line_number)
    return {
        "file": file_view(store.file(hit.file_id)),
        "number": hit.line_number,
        "start": hit.start,
        "moment": hit.moment,
        "box": entry.reading.box_at(hit.moment) if entry and entry.reading.path and hit.moment else hit.box,
        "role": hit.role,
        "corrected": hit.corrected,
        "pieces": hit.pieces,  # not ranges, as JavaScript counts characters differently
    }
