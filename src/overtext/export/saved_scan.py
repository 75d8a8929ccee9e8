"""A scan as Overtext's own JSON, which every later release opens."""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from overtext.errors import InputError
from overtext.export.colours import COLOUR
from overtext.files import check_readable
from overtext.results import Scan, Track

FORMAT = 1
LARGEST_NUMBER = 10**9
"""As seconds or as pixels, far past any video."""
OPTIONAL_FIELDS = (
    "quad",
    "unreadable",
    "path",
    "script",
    "italic",
    "colour",
    "block",
    "role",
    "role_confidence",
    "own_cue",
    "language",
    "forced",
    "slanted",
)
"""A track leaves these out where it has no use for them."""
LIMITS = "stretch", "region", "roles", "stream"
"""A scan of all of a video's picture leaves these out."""
SCRIPT, LANGUAGE = re.compile("[A-Z][a-z]{3}"), re.compile("[a-z]{2,3}")


def scan_document(scan: Scan) -> dict[str, Any]:
    document = {"format": FORMAT, **msgspec.to_builtins(scan), "summary": msgspec.to_builtins(scan.summary)}
    document["tracks"] = [
        {name: value for name, value in track.items() if value or name not in OPTIONAL_FIELDS}
        for track in document.pop("tracks")
    ]
    return {name: value for name, value in document.items() if value is not None or name not in LIMITS}


def is_saved_scan(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonl")


def load_scan(path: Path | str) -> Scan:
    """Open a file that `overtext scan -o FILE.json` wrote."""
    path = Path(path)
    check_readable(path)
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        several = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        cause = "it holds several documents, and only a file of one scan can be opened" if several else error
        raise InputError(f"{path}: not a saved scan: {cause}") from error
    format = document.get("format") if isinstance(document, dict) else None
    if type(format) is not int or format < 1:
        raise InputError(f'{path}: not a saved scan: it has no "format" number')
    if format > FORMAT:
        raise InputError(f"{path}: saved by a newer Overtext (format {format}); upgrade to open it")
    try:
        scan = msgspec.convert(document, Scan)
        check_scan(scan)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: not a valid saved scan: {error}") from error
    return scan


def check_scan(scan: Scan) -> None:
    """Raise a ValueError for what the types alone let through. Each comparison also fails on NaN."""
    msgspec.json.encode(scan)  # Half of a surrogate pair is valid JSON, but no text.
    if not (0 < scan.width < LARGEST_NUMBER and 0 < scan.height < LARGEST_NUMBER):
        raise ValueError("its width or height is impossible")
    if not all(_in_order(*span) for span in [(0, scan.duration), *scan.lost, scan.stretch or (0, 0)]):
        raise ValueError("its duration, its stretch or a lost range is impossible")
    if not all(_in_order(miss.start, miss.end) for miss in scan.near_misses):
        raise ValueError("a near miss has impossible times")
    if scan.stream and not (0 < scan.stream.number < LARGEST_NUMBER and _is_language(scan.stream.language)):
        raise ValueError("its stream has an impossible number or language")
    for number, track in enumerate(scan.tracks):
        if fault := _fault(track):
            raise ValueError(f"{fault} - at `$.tracks[{number}]`")


def _fault(track: Track) -> str | None:
    if not _in_order(track.start, track.end):
        return "impossible times"
    if not (0 <= track.confidence <= 1 and 0 <= (track.role_confidence or 0) <= 1):
        return "confidence is not between 0 and 1"
    if track.colour is not None and not COLOUR.fullmatch(track.colour):
        return "colour is not #RRGGBB"
    if track.script is not None and not SCRIPT.fullmatch(track.script):
        return "script is no ISO 15924 code"
    if not _is_language(track.language):
        return "language is no ISO 639 code"
    if track.block is not None and track.block < 1:
        return "block is less than 1"
    for box in (track.box, *(point.box for point in track.path)):
        if box.right < box.left or box.bottom < box.top or max(map(abs, box)) >= LARGEST_NUMBER:
            return "impossible box"
    if not all(_in_order(early.time, late.time) for early, late in pairwise(track.path)):
        return "path is out of order"
    return None


def _is_language(code: str | None) -> bool:
    """It goes into the names of files."""
    return code is None or bool(LANGUAGE.fullmatch(code))


def _in_order(start: float, end: float) -> bool:
    return 0 <= start <= end < LARGEST_NUMBER
