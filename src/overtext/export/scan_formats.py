"""A scan as a file for other programs."""

import csv
import io
import re
from enum import StrEnum
from typing import Any

from overtext.export.json_text import to_json
from overtext.export.saved_scan import scan_document
from overtext.geometry import Box
from overtext.results import Scan, Track

FORMULA_STARTS = tuple("=+-@＝＋－＠")
"""A spreadsheet runs a cell that begins with one of these."""
TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
CSV_COLUMNS = ("source", "start", "end", "role", "left", "top", "right", "bottom", "confidence", "text")
CSV_DETAILS = ("block", "script", "italic", "colour", "role_confidence")
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a CSV file in a local code page."""


class ScanFormat(StrEnum):
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    GOOGLE = "google"
    MD = "md"

    @property
    def suffix(self) -> str:
        return ".google.json" if self == ScanFormat.GOOGLE else f".{self}"

    @property
    def holds_several(self) -> bool:
        """Whether one file can take many scans, one after another."""
        return self in (ScanFormat.JSONL, ScanFormat.CSV, ScanFormat.MD)

    @property
    def opening(self) -> str:
        """What a file begins with, and stdout does not."""
        return BYTE_ORDER_MARK if self == ScanFormat.CSV else ""


def render_scan(scan: Scan, format: ScanFormat, *, header: bool = True) -> str:
    """`header=False` gives text to follow that of an earlier scan."""
    match format:
        case ScanFormat.JSON:
            return _track_per_line(scan_document(scan))
        case ScanFormat.JSONL:
            return to_json(scan_document(scan)) + "\n"
        case ScanFormat.CSV:
            return _csv(scan, header)
        case ScanFormat.GOOGLE:
            return to_json(_google(scan)) + "\n"
        case ScanFormat.MD:
            from overtext.export.notes import markdown_notes  # which loads OpenCV, and --help must not

            return ("" if header else "\n") + markdown_notes(scan)


def _track_per_line(document: dict[str, Any]) -> str:
    tracks = ",".join(f"\n  {to_json(track)}" for track in document.pop("tracks"))
    return f'{to_json(document).removesuffix("}")},\n "tracks": [{tracks}\n]}}\n'


def _csv(scan: Scan, header: bool) -> str:
    table = io.StringIO()
    # Quoting all text keeps a cell whole in spreadsheets that split on semicolons.
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    if header:
        table.write(",".join(CSV_COLUMNS + CSV_DETAILS) + "\r\n")
    source = as_cell(scan.source)
    for track in scan.tracks:
        confidence, text = round(track.confidence, 4), as_cell(track.text or "")
        script, colour = as_cell(track.script or ""), as_cell(track.colour or "")
        details = track.block, script, int(track.italic), colour, track.role_confidence
        times = (track.start, track.end) if scan.duration else ("", "")
        writer.writerow([source, *times, track.role, *track.box, confidence, text, *details])
    return table.getvalue()


def as_cell(text: str) -> str:
    text = TERMINAL_CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def _google(scan: Scan) -> dict[str, Any]:
    """The text annotations of Google Video Intelligence: one for each text, with every time it shows."""
    segments: dict[str, list[dict[str, Any]]] = {}
    for track in scan.tracks:
        if track.text:
            segments.setdefault(track.text, []).append(_google_segment(track, scan))
    result = {
        "inputUri": scan.source,
        "segment": _google_span(0, scan.duration),
        "textAnnotations": [{"text": text, "segments": shown} for text, shown in segments.items()],
    }
    return {"annotationResults": [result]}


def _google_segment(track: Track, scan: Scan) -> dict[str, Any]:
    def frame(time: float, box: Box) -> dict[str, Any]:
        upright = (box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)
        corners = track.quad if track.quad and not track.path else upright
        vertices = [{"x": _share(x, scan.width), "y": _share(y, scan.height)} for x, y in corners]
        return {"rotatedBoundingBox": {"vertices": vertices}, "timeOffset": _offset(time)}

    return {
        "segment": _google_span(track.start, track.end),
        "confidence": track.confidence,
        "frames": [frame(*point) for point in track.path or [(track.start, track.box)]],
    }


def _google_span(start: float, end: float) -> dict[str, str]:
    return {"startTimeOffset": _offset(start), "endTimeOffset": _offset(end)}


def _offset(seconds: float) -> str:
    return f"{seconds:.6f}s"


def _share(pixels: int, whole: int) -> float:
    return round(min(1.0, max(0.0, pixels / whole)), 6)
