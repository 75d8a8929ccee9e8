"""Files, lines and hits as the page wants them."""

from typing import Any

from overtext.archive.entries import Entry, Reading
from overtext.archive.identity import stamp_of
from overtext.archive.searching import Hit
from overtext.archive.store import Store, StoredFile
from overtext.files import printable
from overtext.geometry import Box
from overtext.results import Track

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


def line_view(number: int, entry: Entry) -> View:
    line = entry.shown
    time, box = _best_moment(entry.reading)
    return {
        "number": number,
        "start": line.start,
        "end": line.end,
        "box": line.box,
        "path": line.path,
        "role": line.role,
        "text": line.text,
        "confidence": entry.reading.confidence,
        "doubtful": entry.doubtful,
        "dropped": entry.dropped,
        "presence": entry.presence,
        "correction": entry.correction,
        "machine": {"text": entry.reading.text, "role": entry.reading.role},
        "still": {"time": time, "box": box},
    }


def hit_view(store: Store, hit: Hit) -> View:
    return {
        "file": file_view(store.file(hit.file_id)),
        "line": line_view(hit.line_number, store.entry(hit.file_id, hit.line_number)),
        "pieces": hit.pieces,  # not ranges, as JavaScript counts characters differently
    }


def _best_moment(line: Reading) -> tuple[float, Box]:
    """Half way, a line has faded in and, if it scrolls, is on the screen."""
    time = round((line.start + line.end) / 2, 3)
    return time, Track(line.start, line.end, line.box, line.role, line.confidence, path=line.path).box_at(
        time
    )
