"""NAL units, the parts of which the packets of H.264 and HEVC are made, and the bits within them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

import av

from overtext.media.timeline import VideoPacket

START_CODE = re.compile(b"\0\0\1")
"""Precedes each unit in the byte stream of Annex B. MP4, Matroska and FLV state its length instead."""


@dataclass(frozen=True)
class Framing:
    """How units follow each other."""

    prefix: int
    """Bytes that state the length of each. Zero where start codes part them."""

    def starts(self, data: "memoryview | VideoPacket") -> Iterator[memoryview]:
        """The data from the beginning of each unit, and perhaps past its end, which can be slow to find."""
        view = memoryview(cast(bytes, data))
        if not self.prefix:
            yield from (view[code.end() :] for code in START_CODE.finditer(view))
            return
        at = self.prefix
        while at < len(view):
            length = int.from_bytes(view[at - self.prefix : at])
            yield view[at : at + length]
            at += length + self.prefix

    def split(self, data: "memoryview | VideoPacket") -> list[bytes]:
        return list(map(bytes, self.starts(data))) if self.prefix else START_CODE.split(bytes(data))[1:]

    def packet(self, units: Iterable[bytes]) -> VideoPacket:
        return new_packet(b"".join(self._lead(unit) + unit for unit in units))

    def _lead(self, unit: bytes) -> bytes:
        return len(unit).to_bytes(self.prefix) if self.prefix else START_CODE.pattern


def new_packet(data: bytes) -> VideoPacket:
    """A copy. A packet that is made from the bytes themselves lacks the padding that decoders read into."""
    packet = av.Packet(len(data))
    packet.update(data)
    return cast(VideoPacket, packet)


def listed(record: memoryview, at: int, count: int) -> tuple[list[memoryview], int]:
    """So many parameter sets in the record that MP4, Matroska and FLV keep them in, and where they end."""
    sets = []
    for _ in range(count):
        start, at = at + 2, at + 2 + int.from_bytes(record[at : at + 2])
        sets.append(record[start:at])
    return sets, at


class Bits:
    """Reads the body of a unit. Raises IndexError at its end."""

    def __init__(self, body: bytes | memoryview) -> None:
        data = bytes(body).replace(b"\0\0\3", b"\0\0")  # The 3 keeps data from looking like a start code.
        self._whole = self._rest = int.from_bytes(data)
        self._length = self._count = 8 * len(data)

    def __bytes__(self) -> bytes:
        """The whole body, which ends with its last set bit and is filled up to a byte."""
        digits = f"{self._whole:0{self._length}b}".rstrip("0")
        data = (int(digits, 2) << -len(digits) % 8).to_bytes((len(digits) + 7) // 8)
        return re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", data)

    def take(self, count: int) -> int:
        self._count -= count
        if self._count < 0:
            raise IndexError
        taken, self._rest = divmod(self._rest, 1 << self._count)
        return taken

    def number(self) -> int:
        """An Exp-Golomb code: its leading zeros tell its length."""
        zeros = self._count - self._rest.bit_length()
        return self.take(2 * zeros + 1) - 1

    def skip_numbers(self, count: int) -> None:
        for _ in range(count):
            self.number()

    def clear_number(self) -> None:
        """Put zero, whose code is one set bit, in place of the next number."""
        before, count = self._whole >> self._count, self._count
        self.number()
        self._whole = (2 * before + 1) << self._count | self._rest
        self._length -= count - self._count - 1
