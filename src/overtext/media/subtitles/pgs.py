"""The framing of Blu-ray's Presentation Graphic Stream, and what FFmpeg's decoder does not tell of it.

A stream is a row of segments: a type, a length and a body. Those from a composition up to an end segment are
one display set, which says all that shows from then on.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from overtext.errors import InputError
from overtext.media.subtitles import Packet, Size

COMPOSITION, END = 0x16, 0x80
SUP_HEADER = re.compile(rb"PG(....)....[\x14-\x17\x80](..)", re.DOTALL)
"""Before each body in a `.sup`: a mark, the times of showing and of decoding, the type and the length."""
SEGMENT_HEADER = 3
"""Bytes of type and length."""
HEAD_BYTES = 2**17
"""Twice the longest segment."""
TICKS_PER_SECOND = 90_000
OBJECTS_AT, OBJECT_BYTES, CROP_BYTES = 14, 8, 8
"""Where a composition segment lists its objects, and how long an entry is."""
CROPPED, FORCED = 0x80, 0x40


def is_sup(path: Path) -> bool:
    """By its beginning; or, if that is damaged, by its name and a segment soon after."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if path.suffix.lower() != ".sup":
        return bool(SUP_HEADER.match(head))
    if head.startswith(b"SP"):
        raise InputError(f"{path}: is a .sup of a DVD, not of a Blu-ray disc; use its VOB, or .idx and .sub")
    return bool(SUP_HEADER.search(head))


def read_sup(path: Path) -> list[Packet]:
    """A packet for each segment. FFmpeg's own reader cannot find its place again after damage."""
    data, at = path.read_bytes(), 0
    packets: list[Packet] = []
    while header := SUP_HEADER.search(data, at):
        time, end = int.from_bytes(header[1]) / TICKS_PER_SECOND, header.end() + int.from_bytes(header[2])
        if data[at : header.start()].strip(b"\0"):
            packets.append(Packet(packets[-1].time if packets else 0.0, b"", damaged=True))
        # A length is false if it leads to no other segment, and past one.
        follows = end == len(data) or SUP_HEADER.match(data, end)
        if follows or (end < len(data) and not SUP_HEADER.search(data, header.end(), end + len(header[0]))):
            packets.append(Packet(round(time, 6), data[header.end() - SEGMENT_HEADER : end]))
            at = end
        else:
            packets.append(Packet(round(time, 6), b"", damaged=True))
            following = SUP_HEADER.search(data, header.end())
            at = following.start() if following else len(data)
    if data[at:].strip(b"\0"):
        packets.append(Packet(packets[-1].time if packets else 0.0, b"", damaged=True))
    return packets


def display_sets(packets: Iterable[Packet]) -> Iterator[Packet]:
    """One packet for each set, at the time of its composition. One that lacks that is damaged."""
    parts: list[Packet] = []
    for segment in _segments(packets):
        kind = segment.data[0] if segment.data else None
        if kind == COMPOSITION and parts:
            yield _joined(parts)
            parts = []
        parts.append(segment)
        if kind == END:
            if len(parts) > 1:  # A piece of a stream may begin with the end of a set.
                yield _joined(parts)
            parts = []
    if parts:
        yield _joined(parts)


def _segments(packets: Iterable[Packet]) -> Iterator[Packet]:
    """A transport stream has one in each packet, and Matroska a whole set."""
    for packet in packets:
        at = 0
        while at + SEGMENT_HEADER <= len(packet.data):
            end = at + SEGMENT_HEADER + int.from_bytes(packet.data[at + 1 : at + SEGMENT_HEADER])
            yield packet._replace(data=packet.data[at:end], damaged=packet.damaged or end > len(packet.data))
            at = end
        if packet.damaged and not packet.data:
            yield packet


def _joined(parts: list[Packet]) -> Packet:
    first, end = parts[0].data, bytes([END, 0, 0])
    is_whole = len(first) >= OBJECTS_AT and first[0] == COMPOSITION
    # Without its composition, a set has only the times at which its other segments are decoded.
    time = parts[0].time if first else max(part.time for part in parts)
    data = b"".join(part.data for part in parts).removesuffix(end) + end
    return Packet(time, data, parts[0].duration, not is_whole or any(part.damaged for part in parts))


def screen_size(display_set: bytes) -> Size:
    return struct.unpack_from(">HH", display_set, SEGMENT_HEADER)


def is_forced(display_set: bytes) -> bool:
    at = OBJECTS_AT
    for _ in range(display_set[OBJECTS_AT - 1]):
        flags = int.from_bytes(display_set[at + 3 : at + 4])
        if flags & FORCED:
            return True
        at += OBJECT_BYTES + (CROP_BYTES if flags & CROPPED else 0)
    return False
