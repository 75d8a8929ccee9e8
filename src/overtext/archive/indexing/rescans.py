"""Putting a scan in the index, in one transaction, with the corrections of the scan before it."""

import logging

from overtext.archive.corrections.matching import resized
from overtext.archive.corrections.transfer import carry_over, is_another_video
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import Entry, Presence, StoredLine
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.identity import Provenance
from overtext.archive.store.readings import as_scan, readings_of
from overtext.results import Picture, Scan

log = logging.getLogger(__name__)


def record(store: Store, origin: Provenance, result: Scan | Picture) -> int:
    """Store what was found in a file, and return the file's id."""
    scan = as_scan(result) if isinstance(result, Picture) else result
    readings = readings_of(scan)
    with transaction(store.connection, write=True):
        earlier = store.file_at(origin.path)
        entries = earlier and _carried(store, earlier, origin, scan, readings)
        entries = entries or [Entry(reading) for reading in readings]
        return store.save(origin, scan, entries, picture=isinstance(result, Picture))


def _carried(
    store: Store, earlier: StoredFile, origin: Provenance, scan: Scan, readings: list[StoredLine]
) -> list[Entry] | None:
    same_footage = origin.sha256 is not None and origin.sha256 == earlier.sha256
    across, down = scan.width / earlier.width, scan.height / earlier.height
    present, steps = store.lines(earlier.id).all(), store.steps(earlier.id)
    before = [resized(entry, across, down) for entry in present]
    carried = carry_over(before, readings, scan.duration, same_footage=same_footage)
    if not same_footage and is_another_video(before, readings, carried):
        if earlier.corrected_count:
            log.warning("%s: is another video now; the earlier one's corrections are set aside", origin.path)
            store.retire(earlier)
            return None
        steps.clear()
    steps.detach(present)
    if cut := sum(entry.presence == Presence.CUT and entry.dropped for entry in carried):
        log.warning("%s: no longer has %d of the corrected lines; they are kept as dropped", origin.path, cut)
    return carried
