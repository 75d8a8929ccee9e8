"""What FFmpeg's decoder does not tell of a DVD's subpicture, or gets wrong.

A subpicture is its length, the place of its commands, its pixels, and then sequences of commands, each of
which has a delay and the place of the next.
"""

import re
from collections.abc import Iterable, Iterator

from overtext.media.subtitles import Packet, Size

FORCED_START, SET_OPACITY, CHANGE_COLOURS, END_OF_SEQUENCE = 0x00, 0x04, 0x07, 0xFF
ARGUMENT_BYTES = {0x00: 0, 0x01: 0, 0x02: 0, 0x03: 2, 0x04: 2, 0x05: 6, 0x06: 4}
"""By command."""
BLANK_CODES = 4
"""The pixels of a picture of one colour are coded in no more kinds of byte than this."""


def whole_pictures(packets: Iterable[Packet]) -> Iterator[Packet]:
    """Each at its most opaque. FFmpeg takes the first opacity, and so loses a picture that fades in."""
    for packet in packets:
        places = [at + 1 for at in _commands(packet.data) if packet.data[at] == SET_OPACITY]
        data = bytearray(packet.data)
        strongest = max((data[at : at + 2] for at in places), key=_opacity, default=b"")
        for at in places:
            data[at : at + 2] = strongest
        is_whole = len(data) >= max(4, int.from_bytes(data[:2]))
        yield packet._replace(data=bytes(data), damaged=packet.damaged or not is_whole)


def is_forced(picture: bytes) -> bool:
    return any(picture[at] == FORCED_START for at in _commands(picture))


def is_blank(picture: bytes) -> bool:
    """Some discs clear the screen with a picture of nothing. The decoder answers that as it does damage."""
    commands = list(_commands(picture))
    opacities = [_opacity(picture[at + 1 : at + 3]) for at in commands if picture[at] == SET_OPACITY]
    pixels = picture[4 : int.from_bytes(picture[2:4])]
    return bool(commands) and (opacities[:1] == [0] or len(set(pixels)) <= BLANK_CODES)


def screen_size(header: bytes) -> Size | None:
    found = re.search(rb"^size: *(\d{1,9})x(\d{1,9})", header, re.MULTILINE)
    return (int(found[1]), int(found[2])) if found else None


def has_palette(header: bytes) -> bool:
    """A VOB has none: it is in the disc's IFO file."""
    return b"palette:" in header


def _opacity(argument: bytes | bytearray) -> int:
    return sum(byte // 16 + byte % 16 for byte in argument)


def _commands(picture: bytes) -> Iterator[int]:
    """Where each lies."""
    earlier, sequence = 0, int.from_bytes(picture[2:4])
    while earlier < sequence < len(picture) - 4:
        at = sequence + 4
        while at < len(picture) and picture[at] != END_OF_SEQUENCE:
            if picture[at] == CHANGE_COLOURS:
                length = int.from_bytes(picture[at + 1 : at + 3])
            elif (length := ARGUMENT_BYTES.get(picture[at], len(picture))) + at >= len(picture):
                return
            yield at
            at += 1 + length
        # The last sequence names itself as the next.
        earlier, sequence = max(sequence, at - 1), int.from_bytes(picture[sequence + 2 : sequence + 4])
