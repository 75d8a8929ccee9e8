"""The headers of HEVC. The names and clauses in comments are those of ITU-T H.265."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import av

from overtext.media.bitstream.headers import Header, Headers
from overtext.media.bitstream.units import Bits, Framing, listed
from overtext.media.timeline import VideoPacket

SLICES, RANDOM_ACCESS, NOT_REFERENCED, SEQUENCE_SET = range(32), range(16, 24), range(0, 10, 2), 33
"""Types of NAL unit (table 7-1). Pictures of the third kind may still serve a higher temporal layer."""
PROFILE_BITS, LEVEL_BITS = 88, 8
LISTS_AT = 23
"""Bytes of the `hvcC` record before its lists of parameter sets."""


class HevcHeaders(Headers):
    def __init__(self, codec: av.VideoCodecContext) -> None:
        super().__init__(codec)
        self._layers = 0
        self._unsent: list[bytes] = []
        """The container's parameter sets, until the codec is given ours in their place."""
        self._open(memoryview(codec.extradata or b""))

    def read(self, packet: VideoPacket) -> Header | None:
        self._open_anew(packet)
        return self._first_slice(self._framing.starts(packet))

    def decode_at_once(self, packet: VideoPacket) -> list[av.VideoFrame]:
        """The codec is told that the pictures come in order. Nothing else in its work depends on that."""
        if not packet.is_keyframe:
            return self._codec.decode(packet)
        self._open_anew(packet)
        units, self._unsent = [*self._unsent, *self._framing.split(packet)], []
        key = self._framing.packet(map(_in_order, units))
        key.pts, key.dts, key.duration, key.is_keyframe = packet.pts, packet.dts, packet.duration, True
        pictures = self._codec.decode(key)
        # The mark of a run-up that an MP4 file hides cannot be copied to a new packet.
        return [] if packet.is_discard else pictures

    def _sequence_sets(self, key_frame: VideoPacket) -> list[bytes]:
        return [unit for unit in self._framing.split(key_frame) if unit[1:] and _kind(unit) == SEQUENCE_SET]

    def _open(self, extra: memoryview) -> None:
        is_record = len(extra) >= LISTS_AT and extra[0] == 1
        self._framing = Framing(extra[LISTS_AT - 2] % 4 + 1 if is_record else 0)
        self._unsent = list(map(bytes, _listed_sets(extra))) if is_record else self._framing.split(extra)
        self._first_slice(map(memoryview, self._unsent))

    def _open_anew(self, packet: VideoPacket) -> None:
        """Where clips were joined, a packet brings the sets of the next."""
        if packet.has_sidedata("new_extradata"):
            self._open(memoryview(packet.get_sidedata("new_extradata")))

    def _first_slice(self, units: Iterable[memoryview]) -> Header | None:
        """Notes how many temporal layers there are, if that comes before it."""
        with suppress(IndexError):
            for unit in units:
                if (kind := _kind(unit)) in SLICES:
                    is_leaf = kind in NOT_REFERENCED and unit[1] % 8 == self._layers
                    return Header(referenced=not is_leaf, refreshes=kind in RANDOM_ACCESS)
                if kind == SEQUENCE_SET:
                    self._layers = unit[2] // 2 % 8 + 1
        return None


def _kind(unit: bytes | memoryview) -> int | None:
    """None for a unit of another view or of an alpha plane."""
    return None if unit[0] % 2 or unit[1] >= 8 else unit[0] // 2


def _listed_sets(record: memoryview) -> Iterator[memoryview]:
    """Each list has a type and a count."""
    at = LISTS_AT
    for _ in range(record[LISTS_AT - 1]):
        sets, at = listed(record, at + 3, int.from_bytes(record[at + 1 : at + 3]))
        yield from sets


def _in_order(unit: bytes) -> bytes:
    """In a sequence parameter set, sps_max_num_reorder_pics becomes zero (clause 7.3.2.2.1)."""
    with suppress(IndexError):
        if _kind(unit) == SEQUENCE_SET:
            bits = Bits(unit[2:])
            for _ in range(_skip_to_buffers(bits)):
                bits.number()
                bits.clear_number()
                bits.number()
            return unit[:2] + bytes(bits)
    return unit


def _skip_to_buffers(bits: Bits) -> int:
    """Returns the number of layers whose buffers are then described."""
    more_layers = bits.take(8) // 2 % 8
    bits.take(PROFILE_BITS + LEVEL_BITS)
    stated = [(bits.take(1), bits.take(1)) for _ in range(8 * bool(more_layers))]
    bits.take(sum(PROFILE_BITS * profile + LEVEL_BITS * level for profile, level in stated[:more_layers]))
    bits.number()  # The set's id, and then the chroma format.
    bits.take(bits.number() == 3)
    bits.skip_numbers(2)  # The size, and then any margins.
    bits.skip_numbers(4 * bits.take(1))
    bits.skip_numbers(3)  # Bit depths, and the length of a picture's order count.
    return 1 + more_layers * bits.take(1)
