"""Leaving out the pictures of H.264 that no other is built on, unless text may come or go with them.

They are nearly half of the pictures, and a third of the work. Each is stored after both of its neighbours,
so those can be compared first.
"""

from bisect import bisect, insort
from dataclasses import dataclass
from typing import cast

import av
import numpy as np

from overtext.media import Pixels
from overtext.media.frame import PLANAR_8_BIT, luma_plane
from overtext.media.timeline import REORDER_FRAMES, Timeline, VideoPacket

WIDEST_GAP = 0.09
"""Seconds between the neighbours of a spare picture. The rest are still a dozen a second."""
FURTHEST_BACK = 12.0
"""Seconds after a key frame. To fetch a picture that was left out, all those since must be decoded again."""
SLICE_TYPES = 1, 5
END_OF_SEQUENCE = 10
"""Types of NAL unit (ITU-T H.264, table 7-1). The last makes FFmpeg give up a picture that it holds back."""
SAMPLED_PIXELS = 640 * 360
"""The area at which neighbours are compared, on every second row."""
CELL = 16, 8
"""Columns and rows of the samples: about a glyph and a half."""
SHARP_LEVELS = 32
"""Luma. The change from one picture to the other differs by this across the edge of a stroke."""
LEAST_EDGES = 20
"""255ths of a cell that text fills with such edges, on top of what motion just did there or next door.

Fewer would have a pan decoded in full. More would have too many pictures fetched, each at the cost of sixty.
"""


class DisorderError(Exception):
    """The stream is damaged, or does not give its pictures as their stamps promise."""


@dataclass(frozen=True)
class LeftOut:
    """Stands in for a picture that was not decoded."""

    pts: int
    duration: int
    dts = None
    is_corrupt = key_frame = False


Picture = av.VideoFrame | LeftOut


class Spares:
    """Tells from the packets which pictures lie alone between two close ones that others are built on."""

    def __init__(self, stream: av.VideoStream, timeline: Timeline) -> None:
        header, self._timeline = stream.codec_context.extradata or b"", timeline
        framed = stream.codec_context.name == "h264" and header[:1] == b"\1" and len(header) > 4
        self.prefix = header[4] % 4 + 1 if framed and not (timeline.by_order or timeline.spliced) else 0
        """Bytes that state the length of each NAL unit. Zero for a stream that has no spares."""
        self._recent: list[tuple[int, bool]] = []
        self._key = 0
        self.stamps: set[int] = set()

    def note(self, packet: VideoPacket) -> None:
        if not self.prefix or packet.pts is None:
            return
        self._key = packet.pts if packet.is_keyframe else self._key
        entry, tick = (packet.pts, self.is_referenced(packet)), self._timeline.tick
        place = bisect(self._recent, entry)
        if not (entry[1] or packet.is_discard) and 0 < place < len(self._recent):
            (before, sound), (after, _) = self._recent[place - 1 : place + 1]
            near_key = 0 < (packet.pts - self._key) * tick <= FURTHEST_BACK
            if sound and near_key and (after - before) * tick <= WIDEST_GAP:
                self.stamps.add(packet.pts)
        insort(self._recent, entry)
        del self._recent[:-REORDER_FRAMES]

    def is_referenced(self, packet: VideoPacket) -> bool:
        data, at = memoryview(cast(bytes, packet)), self.prefix
        while at < len(data):
            if data[at] % 32 in SLICE_TYPES:
                return data[at] >= 32
            at += int.from_bytes(data[at - self.prefix : at]) + self.prefix
        return True


class SparingCodec:
    """Takes each picture from the codec as soon as it is decoded, and puts them in order itself."""

    def __init__(self, stream: av.VideoStream, spares: Spares) -> None:
        self._codec, self._spares = stream.codec_context, spares
        self._release = (1).to_bytes(spares.prefix) + bytes([END_OF_SEQUENCE])
        self._held: list[Picture] = []
        self._last: Picture | None = None
        self._first: int | None = None
        self._changes = Changes()
        self.wary_until = -1
        """No picture before this stamp is left out."""

    @staticmethod
    def suits(stream: av.VideoStream, spares: Spares) -> bool:
        codec = stream.codec_context
        return bool(spares.prefix and codec.has_b_frames and codec.pix_fmt in PLANAR_8_BIT)

    def decode(self, packet: "VideoPacket | None") -> list[Picture]:
        if packet is None:
            return self._given(len(self._held))
        if packet.pts is None or packet.is_corrupt or not (packet.is_keyframe or self._first is not None):
            raise DisorderError
        if packet.is_keyframe and self._held and packet.pts <= _stamp(self._held[-1]):
            raise DisorderError  # Two clips were joined, and the run-up of the second overlaps the first.
        self._first = packet.pts if self._first is None else self._first
        if self._may_leave_out(packet.pts):
            pictures: list[Picture] = [LeftOut(packet.pts, packet.duration or 0)]
        else:
            pictures = [*(self._codec.decode(packet) or self._codec.decode(av.Packet(self._release)))]
        if [picture.pts for picture in pictures] != [packet.pts] * (not packet.is_discard):
            raise DisorderError
        # Those that open a group may be built on the group before, which was not decoded.
        if pictures and packet.pts >= self._first:
            insort(self._held, pictures[0], key=_stamp)
        return self._given(len(self._held) - self._codec.reorder_depth)

    def _given(self, count: int) -> list[Picture]:
        given = [self._held.pop(0) for _ in range(count)]
        for picture in given:
            if self._last and _stamp(picture) <= _stamp(self._last):
                raise DisorderError
            self._last = picture
        return given

    def _may_leave_out(self, stamp: int) -> bool:
        if stamp not in self._spares.stamps or stamp < self.wary_until:
            return False
        known = [self._last, *self._held, None]
        place = bisect(self._held, stamp, key=_stamp)
        before, after = known[place : place + 2]
        if not (isinstance(before, av.VideoFrame) and isinstance(after, av.VideoFrame)):
            return False
        return not self._changes.may_be_text(before, after)


class Changes:
    """Text comes and goes as a crowd of sharp edges, all at once. Motion makes such edges all the time."""

    def __init__(self) -> None:
        self._usual: Pixels | None = None
        self._sampled: tuple[av.VideoFrame, Pixels] | None = None

    def may_be_text(self, before: av.VideoFrame, after: av.VideoFrame) -> bool:
        import cv2

        earlier, later = self._sample(before), self._sample(after)
        if earlier.shape != later.shape:
            return True
        edges = _edges(cv2.absdiff(earlier, later))
        usual, self._usual = self._usual, cv2.dilate(edges, np.ones((3, 3), np.uint8))
        if usual is None or usual.shape != edges.shape:
            return True
        return bool(cv2.subtract(edges, usual).max() > LEAST_EDGES)

    def _sample(self, picture: av.VideoFrame) -> Pixels:
        import cv2

        if not self._sampled or self._sampled[0] is not picture:
            scale = min(1, (SAMPLED_PIXELS / picture.width / picture.height) ** 0.5)
            across = CELL[0] * max(1, round(scale * picture.width / CELL[0]))
            down = CELL[1] * max(1, round(scale * picture.height / 2 / CELL[1]))
            sample = cv2.resize(luma_plane(picture), (across, down), interpolation=cv2.INTER_NEAREST)
            self._sampled = picture, sample
        return self._sampled[1]


def _edges(sample: Pixels) -> Pixels:
    """For each cell, in 255ths of its pixels."""
    import cv2

    sharp = cv2.threshold(cv2.absdiff(sample, np.roll(sample, 1)), SHARP_LEVELS, 255, cv2.THRESH_BINARY)[1]
    return cv2.resize(sharp, None, fx=1 / CELL[0], fy=1 / CELL[1], interpolation=cv2.INTER_AREA)


def _stamp(picture: Picture) -> int:
    return picture.pts or 0
