"""Taking a saved scan into the index, in place of scanning its video again."""

import logging
import os
from pathlib import Path, PureWindowsPath

from overtext.archive.corrections.combination import add_corrections
from overtext.archive.corrections.saved_corrections import SavedCorrections, load_corrections
from overtext.archive.corrections.transfer import carry_over, is_another_video
from overtext.archive.store.entries import Entry, machine_entries
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.readings import readings_of
from overtext.errors import InputError
from overtext.export.saved_scan import is_saved_scan, load_scan
from overtext.files import true_path
from overtext.jobs.streams import name_of
from overtext.media.layout import read_layout
from overtext.results import Scan
from overtext.streams.catalogue import catalogue

LENGTH_SLACK = 1.0
"""Seconds, and as many hundredths of the length. A scan measures a video, and its header only states it."""

log = logging.getLogger(__name__)


def read_saved_scan(store: Store, saved: Path) -> tuple[Path, Scan, SavedCorrections | None]:
    """The true path under which a saved scan is indexed, the machine's scan, and any corrections to it."""
    scan = load_scan(saved)
    if scan.engine is None and scan.tracks and not any(track.text for track in scan.tracks):
        raise InputError(f"{saved}: was scanned with --no-read, so there is no text to index")
    if scan.stretch or scan.region or scan.roles is not None:
        raise InputError(f"{saved}: is a scan of only a part of {scan.source}; the index holds whole videos")
    corrections = load_corrections(saved, scan)
    scan = corrections.scan if corrections else scan
    return _path_for(store, saved, scan), scan, corrections


def import_corrections(store: Store, file_id: int, corrections: SavedCorrections) -> bool:
    """Add them to the file that has their scan. Where both have corrected a line, they win."""
    readings = readings_of(corrections.scan)
    corrected = {entry.reading.identity for entry in machine_entries(corrections.lines)}
    others = [Entry(reading) for reading in readings if reading.identity not in corrected]
    entries = [*corrections.lines, *others]
    if corrected - {reading.identity for reading in readings}:
        # Another release has gathered the same tracks into other cues.
        entries = carry_over(entries, readings, corrections.scan.duration, same_footage=True)
    return add_corrections(store, file_id, entries, own_first=False)


def _path_for(store: Store, saved: Path, scan: Scan) -> Path:
    """That of its video, which need not be there; or its own, if the video has no name to itself."""
    name = PureWindowsPath(scan.source).name  # It may come from another system.
    if not name or "\0" in scan.source:
        raise InputError(f"{saved}: does not name its video")
    if scan.source == name_of(b""):
        return true_path(saved)
    if is_saved_scan(Path(name)):  # It was exported from such an entry.
        return true_path(saved.parent / scan.source)
    places = [saved.parent / scan.source, Path(scan.source), saved.parent / name]
    present = [path for path in places if os.path.isfile(path)]  # noqa: PTH113
    video = next((path for path in present if _fits(path, scan)), None)
    if present and video is None:
        raise InputError(f"{saved}: is not a scan of {present[0]}, whose size or length is another")
    if video:
        return true_path(video)
    log.warning("%s: its video %s is not here; the lines are indexed all the same", saved, scan.source)
    other = store.of_stream(scan.stream.number if scan.stream else 0).file_at(true_path(places[0]))
    if other and _is_other_video(store, other, scan):
        log.warning("%s: another video has that name in the index, so these lines go under the scan's", saved)
        return true_path(saved)
    return true_path(places[0])


def _is_other_video(store: Store, file: StoredFile, scan: Scan) -> bool:
    """Scans that were made in different folders may all name "video.mp4"."""
    if store.scan(file).tracks == scan.tracks:
        return False
    before, readings = store.lines(file.id).all(), readings_of(scan)
    return is_another_video(before, readings, carry_over(before, readings, scan.duration, same_footage=False))


def _fits(video: Path, scan: Scan) -> bool:
    if scan.stream:
        numbered = ((stream.number, stream.kind) for stream in catalogue(video).streams)
        return (scan.stream.number, scan.stream.kind) in numbered
    info = read_layout(video).info
    as_long = abs(info.duration - scan.duration) <= LENGTH_SLACK * (1 + scan.duration / 100)
    return (info.width, info.height) == (scan.width, scan.height) and (as_long or bool(scan.lost))
