"""What the headers of H.264 say of a packet's picture. FFmpeg reads the same, but does not pass it on.

The names and clauses in comments are those of ITU-T H.264.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, cast

import av

SLICE, IDR_SLICE, SEQUENCE_SET, PICTURE_SET, END_OF_SEQUENCE = 1, 5, 7, 8, 10
"""Types of NAL unit (table 7-1)."""
HIGH_PROFILES = frozenset({44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244})
"""Those whose sequence parameter set states a chroma format, and may hold scaling lists."""
SLICE_HEADER_BYTES, SET_BYTES = 16, 1024
"""Enough for the fields that are read here."""
START_CODE = re.compile(b"\0\0\1")
"""Precedes each NAL unit in the byte stream of Annex B. MP4, Matroska and FLV state its length instead."""


class Header(NamedTuple):
    referenced: bool
    """Other pictures may be built on this one."""
    idr: bool
    """Nothing before it is needed from here on. Other key frames only begin a recovery."""
    number: int
    """frame_num. It goes up by one after each referenced picture, and wraps at `numbers`."""
    numbers: int
    field: int | None
    """0 for a top field, 1 for a bottom field, None for a frame."""

    def follows(self, last: "Header") -> bool:
        """Whether no referenced picture is missing between the two (clause 7.4.3)."""
        return self.idr or (self.number - last.number) % self.numbers == last.referenced

    def completes(self, last: "Header") -> bool:
        """Whether the two are the fields of one frame."""
        return {self.field, last.field} == {0, 1} and self.number == last.number and not self.idr


class _Sequence(NamedTuple):
    """What it takes to read a slice's header."""

    separate_planes: bool
    number_bits: int
    has_fields: bool


class Headers:
    """Reads the packets of one stream, in order. Those of another codec have no header."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._is_h264 = stream.codec_context.name == "h264"
        extra = memoryview(stream.codec_context.extradata or b"")
        self._prefix = extra[4] % 4 + 1 if len(extra) > 4 and extra[0] == 1 else 0
        """Bytes that state the length of each NAL unit. Zero where start codes part them."""
        self._sequences: dict[int, _Sequence] = {}
        self._sequence_ids: dict[int, int] = {}
        """For each picture parameter set."""
        self._first_slice(_listed_sets(extra) if self._prefix else self._units(extra))

    def read(self, packet: "av.Packet[av.VideoStream]") -> Header | None:
        """Of the packet's first slice. None if there is none, or it is damaged."""
        return self._first_slice(self._units(memoryview(cast(bytes, packet))))

    def end_of_sequence(self) -> "av.Packet[av.VideoStream]":
        """A packet that makes FFmpeg give up a picture that it holds back."""
        lead = (1).to_bytes(self._prefix) if self._prefix else START_CODE.pattern
        return new_packet(lead + bytes([END_OF_SEQUENCE]))

    def _units(self, data: memoryview) -> Iterator[memoryview]:
        """From the beginning of each NAL unit to the end of the data."""
        if not self._prefix:
            yield from (data[code.end() :] for code in START_CODE.finditer(data))
            return
        at = self._prefix
        while at < len(data):
            yield data[at:]
            at += int.from_bytes(data[at - self._prefix : at]) + self._prefix

    def _first_slice(self, units: Iterator[memoryview]) -> Header | None:
        """Notes the parameter sets that come before it."""
        if not self._is_h264:
            return None
        with suppress(LookupError):
            for unit in units:
                kind = unit[0] % 32
                if kind in (SLICE, IDR_SLICE):
                    return self._slice(unit)
                if kind == SEQUENCE_SET:
                    self._sequences.update([_sequence(_Bits(unit[1:SET_BYTES]))])
                elif kind == PICTURE_SET:
                    bits = _Bits(unit[1:SLICE_HEADER_BYTES])
                    self._sequence_ids.update([(bits.number(), bits.number())])
        return None

    def _slice(self, unit: memoryview) -> Header:
        """Clause 7.3.3."""
        bits = _Bits(unit[1:SLICE_HEADER_BYTES])
        bits.skip_numbers(2)  # The first macroblock, and the slice's type.
        sequence = self._sequences[self._sequence_ids[bits.number()]]
        bits.take(2 * sequence.separate_planes)
        number = bits.take(sequence.number_bits)
        field = bits.take(1) if sequence.has_fields and bits.take(1) else None
        return Header(unit[0] >= 32, unit[0] % 32 == IDR_SLICE, number, 2**sequence.number_bits, field)


def new_packet(data: bytes) -> "av.Packet[av.VideoStream]":
    """A copy. A packet that is made from the bytes themselves lacks the padding that decoders read into."""
    packet = av.Packet(len(data))
    packet.update(data)
    return cast("av.Packet[av.VideoStream]", packet)


def _listed_sets(record: memoryview) -> Iterator[memoryview]:
    """The parameter sets in the `avcC` record of MP4, Matroska and FLV: two lists, each after its count."""
    at = 5
    for limit in 32, 256:
        count, at = record[at] % limit, at + 1
        for _ in range(count):
            yield record[at + 2 :]
            at += 2 + int.from_bytes(record[at : at + 2])


class _Bits:
    """Reads the body of a NAL unit. Raises IndexError at its end."""

    def __init__(self, body: memoryview) -> None:
        data = bytes(body).replace(b"\0\0\3", b"\0\0")  # The 3 keeps data from looking like a start code.
        self._rest, self._count = int.from_bytes(data), 8 * len(data)

    def take(self, count: int) -> int:
        self._count -= count
        if self._count < 0:
            raise IndexError
        taken, self._rest = divmod(self._rest, 1 << self._count)
        return taken

    def number(self) -> int:
        """An Exp-Golomb code (clause 9.1): its leading zeros tell its length."""
        zeros = self._count - self._rest.bit_length()
        return self.take(2 * zeros + 1) - 1

    def skip_numbers(self, count: int) -> None:
        for _ in range(count):
            self.number()


def _sequence(bits: _Bits) -> tuple[int, _Sequence]:
    """A sequence parameter set, with its id (clause 7.3.2.1.1)."""
    profile, _level, set_id = bits.take(8), bits.take(16), bits.number()
    separate_planes = False
    if profile in HIGH_PROFILES:
        full_chroma = bits.number() == 3
        separate_planes = full_chroma and bool(bits.take(1))
        bits.skip_numbers(2)  # Bit depths.
        bits.take(1)
        for index in range((12 if full_chroma else 8) * bits.take(1)):
            _skip_scaling_list(bits, (16 if index < 6 else 64) * bits.take(1))
    number_bits, order_type = bits.number() + 4, bits.number()
    if order_type == 0:
        bits.number()
    elif order_type == 1:
        bits.take(1)
        bits.skip_numbers(2)
        bits.skip_numbers(bits.number())
    bits.number()  # The count of reference frames, and then whether their numbers may have gaps.
    bits.take(1)
    bits.skip_numbers(2)  # The size.
    return set_id, _Sequence(separate_planes, number_bits, has_fields=not bits.take(1))


def _skip_scaling_list(bits: _Bits, length: int) -> None:
    """Each entry is a signed step from the last, and a zero ends the list early."""
    scale = 8
    for _ in range(length):
        code = bits.number()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if not scale:
            return
