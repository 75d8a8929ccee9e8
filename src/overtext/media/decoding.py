"""Packets to pictures, with a note of those that damage has spoiled."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import av

from overtext.media.bitstream import Header, headers_of
from overtext.media.fields import paired
from overtext.media.sparing import DisorderError, Picture, Rows, Skippable, SparingCodec
from overtext.media.timeline import GAP_FRAMES, REORDER_FRAMES, Timeline, VideoPacket

Stamped = tuple[Picture, int]
REPEAT_BYTES = 16
"""A packet this small may only say that the last picture stays, for which some codecs give nothing."""


class Decoded(NamedTuple):
    picture: Picture
    time: float
    duration: float
    """As the file states it, which at a variable rate need not reach the next picture."""
    lost_from: float | None
    """When the damage began that lasts up to this picture."""
    referenced: bool = True
    """Other pictures may be built on it, or the codec does not say."""


class First(NamedTuple):
    picture: av.VideoFrame
    time: float


class Decoder:
    """After damage, pictures are built on the wrong references up to the next key frame.

    A gap in time is no damage by itself, since encoders drop frames. It takes a sign of loss close by.

    Spoiled pictures are given all the same, since their text can mostly still be read. To tell them takes
    one thread and every picture; a decoder with more `threads`, or `sparing` and not `careful`, raises
    DisorderError. With `sparing`, damage to a spare picture is no loss: it need never be decoded.
    """

    def __init__(
        self,
        stream: av.VideoStream,
        timeline: Timeline,
        threads: int,
        *,
        sparing: bool = False,
        careful: bool = False,
    ) -> None:
        self._stream, self._codec = stream, stream.codec_context
        self._codec.thread_count = threads
        self._codec.thread_type = av.codec.context.ThreadType.AUTO
        self._timeline, self._skippable = timeline, Skippable(timeline)
        self._headers = headers_of(stream)
        self._last_header: Header | None = None
        self._unreferenced: set[int | None] = set()
        """The stamps that went into the codec with pictures that nothing is built on."""
        self._lenient, self._broken_spare = sparing, False
        sparing = sparing and not careful and threads == 1 and SparingCodec.suits(stream, timeline)
        self._depth = self._codec.reorder_depth
        self._sparing = SparingCodec(stream, self._skippable, self._depth) if sparing else None
        self._hasty = sparing or threads > 1
        self._waiting: deque[int] = deque()
        self._breaks: deque[int] = deque(maxlen=4 * REORDER_FRAMES)
        """The stamps of the latest packets that came with a sign of loss."""
        self._promised: deque[int] = deque(maxlen=4 * REORDER_FRAMES)
        """The stamps of the latest packets that should each give a picture."""
        self._spoiled_until: int | None = None
        """Only a key frame from this stamp on ends the damage."""
        self._recovering_from: int | None = None
        """The stamp of the last recovery point at which decoding began afresh."""
        self._due: int | None = None
        """The stamp at which the last picture ends."""
        self._sound_until: int | None = None

    @property
    def lost_from(self) -> float | None:
        """When damage that has not yet ended began."""
        return None if self._spoiled_until is None else max(0, self._sound_until or 0) * self._timeline.tick

    def spare_none_before(self, time: float) -> None:
        if self._sparing:
            self._sparing.wary_until = round(time / self._timeline.tick)

    def expect_text_in(self, rows: Rows) -> None:
        if self._sparing:
            self._sparing.text_rows = rows

    def first(self, packets: Iterable[VideoPacket]) -> First | None:
        decoded = (
            First(each.picture, each.time)
            for each in self.pictures(packets)
            if isinstance(each.picture, av.VideoFrame)
        )
        return next(decoded, None)

    def only(self, stamp: int, packets: Iterable[VideoPacket]) -> Decoded | None:
        """The picture that shows at `stamp`, from those that it may be built on."""
        needed = (
            each for each in paired(packets, self._stream) if each.pts == stamp or self._is_referenced(each)
        )
        shown = None
        for decoded in self.pictures(needed):
            if (decoded.picture.pts or 0) >= stamp:
                return decoded if decoded.picture.pts == stamp else shown
            shown = decoded
        return shown

    def pictures(self, packets: Iterable[VideoPacket]) -> Iterator[Decoded]:
        for number, recording in enumerate(_recordings(packets, self._timeline.joins)):
            if number:
                self._begin_recording()
            yield from self._pictures(paired(recording, self._stream))

    def _begin_recording(self) -> None:
        """It is read as it would be alone, so it may begin between key frames."""
        self._codec.flush_buffers()
        self._breaks.clear()
        self._due = self._last_header = None
        if self._sparing:
            self._sparing = SparingCodec(self._stream, self._skippable, self._depth)

    def _pictures(self, packets: Iterable[VideoPacket]) -> Iterator[Decoded]:
        tick, step = self._timeline.tick, self._timeline.step
        for picture, stamp in self._in_order(self._stamped(packets)):
            length = picture.duration if picture.duration > 0 else step
            gap = self._due is not None and stamp - self._due > (GAP_FRAMES - 1) * length
            if self._broken_spare and gap and stamp - (self._due or 0) < GAP_FRAMES * length:
                gap = self._broken_spare = False
            if picture.is_corrupt and not self._is_forgiven(stamp):
                self._spoil(stamp + 1)
            elif gap and (self._broken_before(stamp) or self._withheld_before(stamp)):
                self._spoil(stamp)
            lost_from, self._due = self.lost_from, stamp + length
            if self._is_sound(picture, stamp):
                self._sound_until, self._spoiled_until = self._due, None
            referenced = picture.pts not in self._unreferenced
            self._unreferenced.discard(picture.pts)
            self._skippable.stamps.discard(stamp)
            yield Decoded(picture, stamp * tick, length * tick, lost_from, referenced)

    def _is_sound(self, picture: Picture, stamp: int) -> bool:
        """Intra-refresh has no key frames, but the codec holds pictures back until they are whole."""
        if self._spoiled_until is None:
            return True
        begun = stamp if picture.key_frame else self._recovering_from
        return begun is not None and self._spoiled_until <= begun <= stamp

    def _is_referenced(self, packet: VideoPacket) -> bool:
        header = self._headers.read(packet)
        return header is None or header.referenced

    def _in_order(self, stamped: Iterator[Stamped]) -> Iterator[Stamped]:
        """Without pictures whose stamps are damaged. One far too late would hide all those up to it."""
        timeline, leap = self._timeline, REORDER_FRAMES * self._timeline.step
        previous, current = None, next(stamped, None)
        while current is not None:
            _, stamp = current
            leaps = previous is not None and stamp > previous + leap
            following = next(stamped, None) if leaps else None
            if previous is None:
                stray = False
            elif leaps:
                stray = stamp > timeline.latest or (following is not None and following[1] < stamp - leap)
            else:
                stray = stamp < previous - leap
            if stray and previous is not None:
                self._spoil(previous + 1)
            elif previous is None or stamp > previous:
                previous = stamp
                yield current
            current = following or next(stamped, None)

    def _is_forgiven(self, stamp: int | None) -> bool:
        return self._lenient and stamp in self._skippable.stamps

    def _broken_before(self, stamp: int) -> bool:
        slack = REORDER_FRAMES * self._timeline.step
        return any((self._due or 0) - slack <= broken <= stamp + slack for broken in self._breaks)

    def _withheld_before(self, stamp: int) -> bool:
        """Whether the codec dropped pictures without a word, as in HEVC when they lack a reference."""
        due, recovery = self._due or 0, self._recovering_from
        recovers = recovery is not None and due <= recovery <= stamp
        return not recovers and any(due <= promised < stamp for promised in self._promised)

    def _spoil(self, until: int) -> None:
        if self._hasty:
            raise DisorderError
        self._spoiled_until = until if self._spoiled_until is None else max(until, self._spoiled_until)

    def _stamped(self, packets: Iterable[VideoPacket]) -> Iterator[Stamped]:
        """Every picture that the codec gives, with its stamp."""
        stamp = -self._timeline.step
        for packet in chain(packets, [None]):
            if packet is not None:
                self._note(packet)
            try:
                pictures = self._decode(packet)
            except av.FFmpegError:
                # A recording may begin between key frames, which is no damage.
                if packet is not None and not self._hasty and self._is_forgiven(packet.pts):
                    self._broken_spare = True
                elif self._due is not None:
                    self._spoil(self._due if packet is None else self._trusted(packet, self._due) + 1)
                continue
            for picture in pictures:
                given = self._next_in_order(picture) if self._timeline.by_order else picture.pts
                stamp = stamp + (picture.duration or self._timeline.step) if given is None else given
                yield picture, stamp

    def _trusted(self, packet: VideoPacket, due: int) -> int:
        """A bad packet's stamp may be bad too, and must not put off the end of the damage."""
        return min(packet.pts or packet.dts or 0, due + REORDER_FRAMES * self._timeline.step)

    def _decode(self, packet: "VideoPacket | None") -> Sequence[Picture]:
        if self._sparing:
            return self._sparing.decode(packet)
        if packet is None or not packet.is_keyframe or self._spoiled_until is None:
            return self._codec.decode(packet)
        if self._recovering_from is not None and self._recovering_from >= self._spoiled_until:
            return self._codec.decode(packet)  # To begin afresh again would never let the recovery end.
        self._note_recovery(packet)
        # Begin afresh, or an open group of pictures would carry the damage past its key frame.
        held = self._codec.decode(None)
        self._codec.flush_buffers()
        return held + self._codec.decode(packet)

    def _note(self, packet: VideoPacket) -> None:
        header = self._headers.read(packet)
        self._skippable.note(packet, header)
        last, self._last_header = self._last_header, header
        skips = last and header and not (packet.is_keyframe or header.follows(last))
        if packet.is_corrupt or (skips and self._timeline.constant_rate):
            self._breaks.append(packet.dts or packet.pts or 0)
        if self._timeline.by_order and packet.dts is not None:
            packet.pts = packet.dts
            self._waiting.append(packet.dts)
        if header and not header.referenced and packet.pts is not None:
            self._unreferenced.add(packet.pts)
        if self._timeline.constant_rate and packet.pts is not None and packet.size > REPEAT_BYTES:
            self._promised.append(packet.pts)
        if self._due is None and (packet.is_keyframe or not self._timeline.spliced):
            self._due = packet.pts
            if self._spoiled_until is None:
                self._sound_until = packet.pts
            if packet.is_keyframe:
                self._note_recovery(packet)
            else:
                self._breaks.append(packet.pts or 0)

    def _note_recovery(self, key_packet: VideoPacket) -> None:
        """Of the packet that was last noted, with which decoding begins."""
        if self._last_header and not self._last_header.refreshes:
            self._recovering_from = key_packet.pts
            self._breaks.clear()

    def _next_in_order(self, picture: Picture) -> int | None:
        """The oldest time not yet used, passing over those of packets that gave no picture."""
        waiting, held = self._waiting, self._codec.reorder_depth
        # A picture's dts is that of the packet which pushed it out of the codec.
        while picture.dts is not None and len(waiting) > held + 1 and waiting[held + 1] <= picture.dts:
            waiting.popleft()
        return waiting.popleft() if waiting else None


def _recordings(packets: Iterable[VideoPacket], joins: frozenset[int]) -> Iterator[Iterator[VideoPacket]]:
    begun = None

    def beginning(packet: VideoPacket) -> int | None:
        nonlocal begun
        begun = packet.pos if packet.pos in joins else begun
        return begun

    return (recording for _, recording in groupby(packets, beginning))
