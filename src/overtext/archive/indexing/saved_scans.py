"""Taking a saved scan into the index, in place of scanning its video again."""

import logging
import os
from pathlib import Path, PureWindowsPath

from overtext.errors import InputError
from overtext.export.saved_scan import load_scan
from overtext.files import true_path
from overtext.media.layout import read_layout
from overtext.results import Scan

LENGTH_SLACK = 1.0
"""Seconds, and as many hundredths of the length. A scan measures a video, and its header only states it."""

log = logging.getLogger(__name__)


def scan_with_video(saved: Path) -> tuple[Path, Scan]:
    """A saved scan, and the true path of its video, which need not be there."""
    scan = load_scan(saved)
    if scan.engine is None and scan.tracks and not any(track.text for track in scan.tracks):
        raise InputError(f"{saved}: was scanned with --no-read, so there is no text to index")
    if scan.stretch or scan.region or scan.roles is not None:
        raise InputError(f"{saved}: is a scan of only a part of {scan.source}; the index holds whole videos")
    name = PureWindowsPath(scan.source).name  # It may come from another system.
    if not name or "\0" in scan.source:
        raise InputError(f"{saved}: does not name its video")
    places = [saved.parent / scan.source, Path(scan.source), saved.parent / name]
    present = [path for path in places if os.path.isfile(path)]  # noqa: PTH113
    video = next((path for path in present if _fits(path, scan)), None)
    if present and video is None:
        raise InputError(f"{saved}: is not a scan of {present[0]}, whose size or length is another")
    if video is None:
        log.warning("%s: its video %s is not here; the lines are indexed all the same", saved, scan.source)
    return true_path(video or places[0]), scan


def _fits(video: Path, scan: Scan) -> bool:
    info = read_layout(video).info
    as_long = abs(info.duration - scan.duration) <= LENGTH_SLACK * (1 + scan.duration / 100)
    return (info.width, info.height) == (scan.width, scan.height) and (as_long or bool(scan.lost))
