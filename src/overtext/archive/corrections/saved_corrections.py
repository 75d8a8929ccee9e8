"""The part of an exported scan from which another index, or this one, gets the corrections back.

The scan's tracks are the corrected text, for any program to read. Its field `corrections` holds the
machine's scan and the corrected lines apart, so that they can still be reverted and outlive a rescan.
"""

import hashlib
import json
import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from overtext.archive.store.entries import Entry, entry_document
from overtext.archive.store.readings import recast
from overtext.errors import InputError, UsageError
from overtext.export.json_text import to_json
from overtext.export.saved_scan import check_scan, scan_document
from overtext.export.scan_formats import ScanFormat, render_scan
from overtext.results import Scan, Track

FIELD = "corrections"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SavedCorrections:
    scan: Scan
    """As the machine read it."""
    lines: list[Entry]
    """Only those with a correction."""
    video_sha256: str | None


def json_with_corrections(corrected: Scan, saved: SavedCorrections) -> str:
    text = render_scan(corrected, ScanFormat.JSON)
    part = {
        "tracks_sha256": _digest(json.loads(text)),
        "video_sha256": saved.video_sha256,
        "scan": scan_document(replace(saved.scan, source="")),
        "lines": [entry_document(replace(entry, number=None)) for entry in saved.lines],
    }
    return text.removesuffix("}\n") + f',\n "{FIELD}": {to_json(msgspec.to_builtins(part))}}}\n'


def load_corrections(path: Path, corrected: Scan) -> SavedCorrections | None:
    """Those in a saved scan that was loaded as `corrected`, if it has any and its tracks are as exported."""
    document = json.loads(path.read_bytes())
    if not isinstance(part := document.get(FIELD), dict):
        return None
    if part.get("tracks_sha256") != _digest(document):
        log.warning("%s: its tracks were edited after the export, so they are indexed as they stand", path)
        return None
    try:
        saved = msgspec.convert(part, SavedCorrections)
        msgspec.json.encode(saved)  # Half of a surrogate pair is valid JSON, but no text.
        scan = replace(corrected, tracks=saved.scan.tracks, near_misses=saved.scan.near_misses)
        lines = (line for one in saved.lines for line in (one.reading, one.anchor or one.reading, one.shown))
        check_scan(replace(scan, tracks=(*scan.tracks, *(recast(line, Track) for line in lines))))
    except (ValueError, msgspec.ValidationError, UsageError) as error:
        raise InputError(f"{path}: its corrections are not valid: {error}") from error
    return replace(saved, scan=scan)


def _digest(document: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(document["tracks"], sort_keys=True).encode()).hexdigest()
