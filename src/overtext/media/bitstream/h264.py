"""The headers of H.264. The names and clauses in comments are those of ITU-T H.264."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import av

from overtext.media.bitstream.headers import Header, Headers
from overtext.media.bitstream.units import Bits, Framing, listed
from overtext.media.timeline import VideoPacket

SLICE, IDR_SLICE, SEQUENCE_SET, PICTURE_SET, END_OF_SEQUENCE = 1, 5, 7, 8, 10
"""Types of NAL unit (table 7-1)."""
HIGH_PROFILES = frozenset({44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244})
"""Those whose sequence parameter set states a chroma format, and may hold scaling lists."""
SLICE_HEADER_BYTES, SET_BYTES = 16, 1024
"""Enough for the fields that are read here."""


class _Sequence(NamedTuple):
    """What it takes to read a slice's header."""

    separate_planes: bool
    number_bits: int
    has_fields: bool


class H264Headers(Headers):
    def __init__(self, codec: av.VideoCodecContext) -> None:
        super().__init__(codec)
        extra = memoryview(codec.extradata or b"")
        self._framing = Framing(extra[4] % 4 + 1 if len(extra) > 4 and extra[0] == 1 else 0)
        self._sequences: dict[int, _Sequence] = {}
        self._sequence_ids: dict[int, int] = {}
        """For each picture parameter set."""
        self._first_slice(_listed_sets(extra) if self._framing.prefix else self._framing.starts(extra))
        self._release = self._framing.packet([bytes([END_OF_SEQUENCE])])

    def read(self, packet: VideoPacket) -> Header | None:
        return self._first_slice(self._framing.starts(packet))

    def decode_at_once(self, packet: VideoPacket) -> list[av.VideoFrame]:
        """The end of a sequence makes FFmpeg give up a picture that it holds back, and forget nothing."""
        return self._codec.decode(packet) or self._codec.decode(self._release)

    def _sequence_sets(self, key_frame: VideoPacket) -> list[bytes]:
        return [unit for unit in self._framing.split(key_frame) if unit and unit[0] % 32 == SEQUENCE_SET]

    def _first_slice(self, units: Iterable[memoryview]) -> Header | None:
        """Notes the parameter sets that come before it."""
        with suppress(LookupError):
            for unit in units:
                kind = unit[0] % 32
                if kind in (SLICE, IDR_SLICE):
                    return self._slice(unit)
                if kind == SEQUENCE_SET:
                    self._sequences.update([_sequence(Bits(unit[1:SET_BYTES]))])
                elif kind == PICTURE_SET:
                    bits = Bits(unit[1:SLICE_HEADER_BYTES])
                    self._sequence_ids.update([(bits.number(), bits.number())])
        return None

    def _slice(self, unit: memoryview) -> Header:
        """Clause 7.3.3."""
        bits = Bits(unit[1:SLICE_HEADER_BYTES])
        bits.skip_numbers(2)  # The first macroblock, and the slice's type.
        sequence = self._sequences[self._sequence_ids[bits.number()]]
        bits.take(2 * sequence.separate_planes)
        number = bits.take(sequence.number_bits)
        field = bits.take(1) if sequence.has_fields and bits.take(1) else None
        return Header(unit[0] >= 32, unit[0] % 32 == IDR_SLICE, number, 2**sequence.number_bits, field)


def _listed_sets(record: memoryview) -> Iterable[memoryview]:
    """The parameter sets in the `avcC` record: two lists, each after its count."""
    at = 5
    for limit in 32, 256:
        sets, at = listed(record, at + 1, record[at] % limit)
        yield from sets


def _sequence(bits: Bits) -> tuple[int, _Sequence]:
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


def _skip_scaling_list(bits: Bits, length: int) -> None:
    """Each entry is a signed step from the last, and a zero ends the list early."""
    scale = 8
    for _ in range(length):
        code = bits.number()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if not scale:
            return
