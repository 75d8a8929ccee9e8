"""From a scan to the lines of the index, and back to the types of a result."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, TypeVar

from overtext.archive.store.entries import StoredLine
from overtext.assembly.blocks import find_blocks
from overtext.export.cues import make_subtitles
from overtext.results import Cue, Picture, Role, Scan, Track

Kind = TypeVar("Kind", StoredLine, Track, Cue)


def recast(line: Any, kind: type[Kind], **more: Any) -> Kind:
    """The fields that `kind` has in common with `line`, so that one added to both needs no code here."""
    shared = {field.name: getattr(line, field.name) for field in fields(kind) if hasattr(line, field.name)}
    return kind(**shared | more)


def as_scan(picture: Picture) -> Scan:
    """A picture is kept as a video of no length."""
    tracks = (
        recast(line, Track, start=0.0, end=0.0, role=line.role or Role.CAPTION) for line in picture.lines
    )
    return Scan(picture.source, picture.width, picture.height, 0.0, tuple(tracks), picture.engine)


def readings_of(scan: Scan) -> list[StoredLine]:
    """Subtitles as whole cues, other lines one by one, and the near misses."""
    subtitles = make_subtitles(scan, roles=[Role.SUBTITLE] if scan.duration else [])
    cues = [recast(cue, StoredLine, role=Role.SUBTITLE) for cue in subtitles.cues]
    rows = [one for one in scan.tracks if not (one.role == Role.SUBTITLE and one.text and scan.duration)]
    misses = {(miss.start, miss.box): miss for miss in subtitles.near_misses}
    others = []
    for number, block in enumerate(_blocks(rows)):
        for place, track in enumerate(block):
            near_miss = bool(misses.pop((track.start, track.box), None)) and track.role != Role.SUBTITLE
            passage = number if len(block) > 1 else None
            others.append(
                recast(
                    track,
                    StoredLine,
                    text=track.text or None,
                    near_miss=near_miss,
                    passage=passage,
                    row=place,
                )
            )
    suggested = [
        recast(miss, StoredLine, role=Role.SUBTITLE, confidence=0.0, near_miss=True)
        for miss in misses.values()
    ]
    return sorted(cues + others + suggested, key=lambda reading: (reading.start, reading.box.top))


def _blocks(tracks: Sequence[Track]) -> Iterator[list[Track]]:
    numbered: dict[int, list[Track]] = {}
    for track in tracks:
        if track.block is not None:
            numbered.setdefault(track.block, []).append(track)
    yield from numbered.values()
    yield from find_blocks([track for track in tracks if track.block is None])  # A scan need not name them.
