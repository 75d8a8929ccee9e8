"""What the headers of H.264 say of a packet's picture. FFmpeg reads the same, but does not pass it on.

The names and clauses in comments are those of ITU-T H.264.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, cast

import av

SLICE, IDR_SLICE, END_OF_SEQUENCE = 1, 5, 10
"""Types of NAL unit (table 7-1)."""
START_CODE = re.compile(b"\0\0\1")
"""Precedes each NAL unit in the byte stream of Annex B. MP4, Matroska and FLV state its length instead."""


class Header(NamedTuple):
    referenced: bool
    """Other pictures may be built on this one."""


class Headers:
    """Reads the packets of one stream. Those of another codec have no header."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._is_h264 = stream.codec_context.name == "h264"
        extra = stream.codec_context.extradata or b""
        self._prefix = extra[4] % 4 + 1 if extra[:1] == b"\1" and len(extra) > 4 else 0
        """Bytes that state the length of each NAL unit. Zero where start codes part them."""

    def read(self, packet: "av.Packet[av.VideoStream]") -> Header | None:
        """Of the packet's first slice. None if there is none, or it is damaged."""
        if self._is_h264:
            with suppress(IndexError):
                for unit in self._units(memoryview(cast(bytes, packet))):
                    if unit[0] % 32 in (SLICE, IDR_SLICE):
                        return Header(referenced=unit[0] >= 32)
        return None

    def end_of_sequence(self) -> bytes:
        """A packet that makes FFmpeg give up a picture that it holds back."""
        return ((1).to_bytes(self._prefix) if self._prefix else START_CODE.pattern) + bytes([END_OF_SEQUENCE])

    def _units(self, data: memoryview) -> Iterator[memoryview]:
        """From the beginning of each NAL unit to the end of the data."""
        if not self._prefix:
            yield from (data[code.end() :] for code in START_CODE.finditer(data))
            return
        at = self._prefix
        while at < len(data):
            yield data[at:]
            at += int.from_bytes(data[at - self._prefix : at]) + self._prefix
