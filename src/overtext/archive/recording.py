"""Putting a scan in the index, in one transaction, with the corrections of the scan before it."""

import logging

from overtext.archive.carrying import carry_over, is_another_video, resized
from overtext.archive.database import transaction
from overtext.archive.entries import Entry, Presence, Reading
from overtext.archive.identity import Origin
from overtext.archive.store import Store, StoredFile
from overtext.export.cues import make_subtitles
from overtext.results import Picture, Role, Scan, Track

log = logging.getLogger(__name__)


def record(store: Store, origin: Origin, result: Scan | Picture) -> int:
    """Store what was found in a file, and return the file's id."""
    scan = _as_scan(result) if isinstance(result, Picture) else result
    readings = _readings(scan)
    with transaction(store.connection, write=True):
        earlier = store.file_at(origin.path)
        if earlier and earlier.corrected_count:
            entries = _with_corrections(store, earlier, origin, scan, readings)
        else:
            entries = [Entry(reading) for reading in readings]
        return store.save(origin, scan, entries, picture=isinstance(result, Picture))


def _as_scan(picture: Picture) -> Scan:
    """A picture is kept as a video of no length."""
    tracks = tuple(
        Track(0.0, 0.0, line.box, Role.CAPTION, line.confidence, line.text, line.quad, line.unreadable)
        for line in picture.lines
    )
    return Scan(picture.source, picture.width, picture.height, 0.0, tracks, picture.engine)


def _readings(scan: Scan) -> list[Reading]:
    """Subtitles as whole cues, so that a phrase can run across their rows; other lines one by one."""
    cues = [
        Reading(cue.start, cue.end, cue.box, Role.SUBTITLE, cue.confidence, cue.text, cue.top)
        for cue in make_subtitles(scan).cues
    ]
    others = [
        Reading(one.start, one.end, one.box, one.role, one.confidence, one.text or None, path=one.path)
        for one in scan.tracks
        if one.role != Role.SUBTITLE or not one.text
    ]
    return sorted(cues + others, key=lambda reading: (reading.start, reading.box.top))


def _with_corrections(
    store: Store, earlier: StoredFile, origin: Origin, scan: Scan, readings: list[Reading]
) -> list[Entry]:
    same_footage = origin.sha256 is not None and origin.sha256 == earlier.sha256
    across, down = scan.width / earlier.width, scan.height / earlier.height
    before = [resized(entry, across, down) for entry in store.entries(earlier.id)]
    carried = carry_over(before, readings, scan.duration, same_footage=same_footage)
    if not same_footage and is_another_video(before, readings, carried):
        log.warning("%s: is another video now; the earlier one's corrections are set aside", origin.path)
        store.retire(earlier)
        return [Entry(reading) for reading in readings]
    if cut := sum(entry.presence == Presence.CUT for entry in carried):
        log.warning("%s: no longer has %d of the corrected lines; they are kept as dropped", origin.path, cut)
    return carried
