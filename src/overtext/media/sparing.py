"""Leaving out the pictures that no other is built on, unless text may come or go with them.

In H.264 and HEVC they are about half of the pictures, and a third of the work. Each is stored after both of
its neighbours, so those can be compared first.

Which pictures are spare depends on the stream alone: see `is_spare`. Which of them go undecoded also depends
on the container and the threads, and changes only the time taken.
"""

from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass

import av
import numpy as np

from overtext.media import Pixels
from overtext.media.bitstream import READERS, Header, headers_of
from overtext.media.frame import PLANAR_8_BIT, PLANAR_10_BIT, sampled_luma
from overtext.media.timeline import GAP_FRAMES, REORDER_FRAMES, Timeline, VideoPacket

WIDEST_GAP = 0.09
"""Seconds between the neighbours of a spare picture. The rest are still a dozen a second."""
FURTHEST_BACK = 12.0
"""Seconds after a key frame. To fetch a picture that was left out, all those since must be decoded again."""
SAMPLED_PIXELS = 640 * 360
"""The area at which neighbours are compared, on every second row."""
CELL = 16, 8
"""Columns and rows of the samples: about a glyph and a half."""
SHARP_LEVELS = 16
"""Luma. Half the change from one picture to the other differs by this across the edge of a stroke."""
LEAST_EDGES = 26
"""255ths of a cell that text fills with such edges, on top of what motion just did there or next door.

Fewer would have a pan decoded in full. More would have too many pictures fetched, each at the cost of sixty.
"""
LEAST_EDGES_ELSEWHERE = 70
"""The same, outside the rows in which the caller has found text. Bold text there is still caught."""

Rows = Sequence[tuple[float, float]]
"""The top and the bottom of each band, as shares of a picture's height."""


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


def is_spare(before: float, after: float, *, before_key_frame: bool) -> bool:
    """Of a picture that nothing is built on, and that shows just before one that is referenced.

    Its neighbours show at `before` and `after`. Decoding may begin at a key frame, so none has a spare.
    """
    # Matroska and FLV keep only milliseconds.
    return round(after - before, 3) <= WIDEST_GAP and not before_key_frame


class Skippable:
    """The stamps of the spare pictures that the packets give away, and that could be fetched later."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._recent: list[tuple[int, bool]] = []
        self._key = 0
        self.stamps: set[int] = set()

    def note(self, packet: VideoPacket, header: Header | None) -> None:
        if self._timeline.by_order or packet.pts is None:
            return
        self._key = packet.pts if packet.is_keyframe else self._key
        entry, tick = (packet.pts, header is None or header.referenced), self._timeline.tick
        place = bisect(self._recent, entry)
        if not (entry[1] or packet.is_discard) and 0 < place < len(self._recent):
            (before, _), (after, referenced) = self._recent[place - 1 : place + 1]
            # A wider gap after it than before it is for pictures that are still to come.
            is_last = referenced and after - packet.pts < GAP_FRAMES * (packet.pts - before)
            spare = is_last and is_spare(before * tick, after * tick, before_key_frame=after == self._key)
            if spare and 0 < (packet.pts - self._key) * tick <= FURTHEST_BACK:
                self.stamps.add(packet.pts)
        insort(self._recent, entry)
        del self._recent[:-REORDER_FRAMES]


class SparingCodec:
    """Takes each picture from the codec as soon as it is decoded, and puts them in order itself."""

    def __init__(self, stream: av.VideoStream, skippable: Skippable, depth: int) -> None:
        """`depth` is how many pictures the codec held back before it was told not to."""
        self._codec, self._skippable = stream.codec_context, skippable
        self._headers, self._depth = headers_of(stream), depth
        self._held: list[Picture] = []
        self._last: Picture | None = None
        self._first: int | None = None
        self._changes = Changes()
        self.wary_until = -1
        """No picture before this stamp is left out."""
        self.text_rows: Rows = ()

    @staticmethod
    def suits(stream: av.VideoStream, timeline: Timeline) -> bool:
        codec = stream.codec_context
        reordered = codec.name in READERS and codec.has_b_frames and not timeline.by_order
        return reordered and codec.pix_fmt in PLANAR_8_BIT | PLANAR_10_BIT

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
            pictures = [*self._headers.decode_at_once(packet)]
        # Those that open a group may be built on the group before, which was not decoded.
        is_whole, stamps = packet.pts >= self._first, [picture.pts for picture in pictures]
        if (is_whole or stamps) and stamps != [packet.pts] * (not packet.is_discard):
            raise DisorderError
        if pictures and is_whole:
            insort(self._held, pictures[0], key=_stamp)
        return self._given(len(self._held) - max(self._depth, self._codec.reorder_depth))

    def _given(self, count: int) -> list[Picture]:
        given = [self._held.pop(0) for _ in range(count)]
        for picture in given:
            if self._last and _stamp(picture) <= _stamp(self._last):
                raise DisorderError
            self._last = picture
        return given

    def _may_leave_out(self, stamp: int) -> bool:
        if stamp not in self._skippable.stamps or stamp < self.wary_until:
            return False
        known = [self._last, *self._held, None]
        place = bisect(self._held, stamp, key=_stamp)
        before, after = known[place : place + 2]
        if not (isinstance(before, av.VideoFrame) and isinstance(after, av.VideoFrame)):
            return False
        return not self._changes.may_be_text(before, after, self.text_rows)


class Changes:
    """Text comes and goes as a crowd of sharp edges, all at once. Motion makes such edges all the time."""

    def __init__(self) -> None:
        self._recent: list[Pixels] = []
        self._sampled: tuple[av.VideoFrame, Pixels] | None = None

    def may_be_text(self, before: av.VideoFrame, after: av.VideoFrame, text_rows: Rows) -> bool:
        import cv2

        earlier, later = self._sample(before), self._sample(after)
        if earlier.shape != later.shape:
            return True
        # With its sign, or a stroke that comes on grey would not differ from its outline.
        edges = _edges(cv2.addWeighted(later, 0.5, earlier, -0.5, 128))
        recent = [each for each in self._recent if each.shape == edges.shape]
        self._recent = [*recent[-1:], cv2.dilate(edges, np.ones((3, 3), np.uint8))]
        if not recent:
            return True
        # Motion goes on, while the last change alone may have been the end of the cue before.
        sudden = cv2.subtract(edges, np.minimum.reduce(recent)).max(axis=1)
        rows = (
            sudden[int(top * len(sudden)) : int(bottom * len(sudden)) + 1]
            for top, bottom in text_rows or [(0, 1)]
        )
        return bool(sudden.max() > LEAST_EDGES_ELSEWHERE or any(each.max() > LEAST_EDGES for each in rows))

    def _sample(self, picture: av.VideoFrame) -> Pixels:
        if not self._sampled or self._sampled[0] is not picture:
            scale = min(1, (SAMPLED_PIXELS / picture.width / picture.height) ** 0.5)
            across = CELL[0] * max(1, round(scale * picture.width / CELL[0]))
            down = CELL[1] * max(1, round(scale * picture.height / 2 / CELL[1]))
            self._sampled = picture, sampled_luma(picture, (across, down))
        return self._sampled[1]


def _edges(sample: Pixels) -> Pixels:
    """For each cell, in 255ths of its pixels."""
    import cv2

    sharp = cv2.threshold(cv2.absdiff(sample, np.roll(sample, 1)), SHARP_LEVELS, 255, cv2.THRESH_BINARY)[1]
    return cv2.resize(sharp, None, fx=1 / CELL[0], fy=1 / CELL[1], interpolation=cv2.INTER_AREA)


def _stamp(picture: Picture) -> int:
    return picture.pts or 0
