"""The segments of DVB subtitles (ETSI EN 300 743), for what PyAV does not tell: sizes and palettes."""

from collections.abc import Iterator
from fractions import Fraction

import av
import cv2
import numpy as np
from av.subtitles.subtitle import SubtitleSet

from overtext.media import Pixels
from overtext.media.subtitles import Size

SYNC_BYTE, HEADER_BYTES = 0x0F, 6
REGION, COLOUR_TABLE, DISPLAY_DEFINITION = 0x11, 0x12, 0x14
USUAL_SCREEN = 720, 576
"""That of a stream which defines none."""
ENTRY_BYTES = 6
"""An entry of a colour table: index, flags, Y, Cr, Cb and transparency."""
BLACK_LEVEL, LUMA_RANGE, CHROMA_RANGE = 16, 219, 224


def screen_size(packet: bytes) -> Size:
    for kind, body in _segments(packet):
        if kind == DISPLAY_DEFINITION:
            return int.from_bytes(body[1:3]) + 1, int.from_bytes(body[3:5]) + 1
    return USUAL_SCREEN


def is_whole(packet: bytes) -> bool:
    """Whether its segments fill it, up to the marker that may end it."""
    return len(packet.rstrip(b"\xff")) <= sum(HEADER_BYTES + len(body) for _, body in _segments(packet))


class Palettes:
    """PyAV keeps the palette of a decoded picture to itself, but FFmpeg's DVB encoder writes it out."""

    def __init__(self) -> None:
        self._encoder = av.CodecContext.create("dvbsub", "w")
        self._encoder.time_base = Fraction(1, 1000)

    def of(self, decoded: SubtitleSet) -> list[Pixels]:
        """For each rectangle, 256 rows of blue, green, red and opacity."""
        palettes = []
        for kind, body in _segments(bytes(self._encoder.encode_subtitle(decoded))):
            if kind == REGION:  # The tables come first, and what follows can overflow its length field.
                break
            if kind == COLOUR_TABLE:
                palettes.append(_palette(np.frombuffer(body[2:], np.uint8).reshape(-1, ENTRY_BYTES)))
        return palettes


def _palette(entries: Pixels) -> Pixels:
    stretch = 255 / np.array([LUMA_RANGE, CHROMA_RANGE, CHROMA_RANGE])
    full_range = (entries[:, 2:5] - np.array([BLACK_LEVEL, 128, 128])) * stretch + (0, 128, 128)
    colours = cv2.cvtColor(full_range.round().clip(0, 255).astype(np.uint8)[None], cv2.COLOR_YCrCb2BGR)[0]
    palette = np.zeros((256, 4), np.uint8)
    palette[entries[:, 0]] = np.column_stack([colours, 255 - entries[:, 5]])
    return palette


def _segments(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + HEADER_BYTES <= len(data) and data[at] == SYNC_BYTE:
        end = at + HEADER_BYTES + int.from_bytes(data[at + 4 : at + HEADER_BYTES])
        yield data[at + 1], data[at + HEADER_BYTES : end]
        at = end
