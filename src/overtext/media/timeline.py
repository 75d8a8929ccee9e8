"""A video's packets, stamped with the time that a player shows, from any point in the file.

Stamps are in ticks of the stream's time base, counted from the start of playback.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import av
from av.container import InputContainer

from overtext.media.transport import Stretch
from overtext.results import Span

VideoPacket: TypeAlias = "av.Packet[av.VideoStream]"

GAP_FRAMES = 1.75
"""A picture this many frame lengths after the last means that one is missing, or that the rate varies."""
REORDER_FRAMES = 16
"""No codec stores a picture further than this from its place in the showing order."""
LONGEST_PAUSE = 600.0
"""Seconds. A longer leap in a stream's timestamps is a splice of two recordings, not time that passed."""
LONGEST_DROP = 1.0
"""Seconds. An encoder that cannot keep up drops less at a time, so a longer hole may be a missing piece."""
LATE_MARK_PACKETS = 2
"""FFmpeg marks a break in a transport stream on a packet up to this many before it."""
UNEXPLAINED_BYTES = 512
"""Bytes between two packets that no container's own headers account for: the demuxer skipped them."""
SCATTERED_FORMATS = frozenset({"mp4", "avi", "mpegts"})
"""Formats whose packets need not lie end to end."""
READ_ATTEMPTS = 100
"""Failed reads in a row, after which the rest of the file is given up."""
LANDMARK_SPACING = 0.5
"""Seconds. Keeps the list short for a stream in which every frame is a key frame."""


class Landmark(NamedTuple):
    """A key frame of a stream that has no index."""

    position: int
    stamp: int


@dataclass(frozen=True)
class Timeline:
    tick: float
    """Seconds."""
    step: int
    """Ticks in a frame at the nominal rate."""
    origin: int
    """The file's timestamp at the start of playback."""
    by_order: bool
    """The file does not say when each picture shows, so they take the packets' times in turn."""
    spliced: bool
    """Timestamps may restart or be missing."""
    latest: float
    """A leap past this stamp is damage, not a pause."""
    landmarks: tuple[Landmark, ...] = ()
    constant_rate: bool = False
    """Pictures are due at every step, and the container does not tell of one that is held for longer."""
    joins: frozenset[int] = frozenset()
    """The bytes at which further recordings begin, in a transport stream that was joined from several."""
    other_programmes: frozenset[int] = frozenset()
    """The indexes of the streams that run on another clock."""


class PacketReader:
    """Reads one stream's packets past any damage. The first after a sign of loss is marked corrupt."""

    def __init__(
        self,
        container: InputContainer,
        stream: av.VideoStream,
        timeline: Timeline,
        others: "Callable[[av.Packet[Any]], None] | None" = None,
    ) -> None:
        """`others` is given the packets of the other streams, as they are stored."""
        self._container, self._stream, self._timeline, self._others = container, stream, timeline, others
        self.read_to = 0
        """The byte up to which the file was read."""
        self.reached = 0.0
        """Seconds up to which any stream, sound included, had data."""
        self.joins: list[int] = []
        """Those of `Timeline.joins` that were passed."""
        self._sounding: deque[Span] = deque(maxlen=REORDER_FRAMES)
        """The latest stretches of unbroken sound, in the file's own seconds."""
        self._offset = -timeline.origin
        """Ticks from the file's timestamps to ours. It changes where they restart."""

    @property
    def shift(self) -> float:
        """Seconds from the file's timestamps to ours, at the packet that was given last."""
        return self._offset * self._timeline.tick

    @property
    def sound_until(self) -> float:
        """Seconds at which the last sound that was read ends."""
        return self._sounding[-1].end + self.shift if self._sounding else 0.0

    def packets(self, start: float = 0.0) -> Iterator[VideoPacket]:
        """From a key frame near `start`. It can land late, so the caller checks."""
        timeline = self._timeline
        target = round(start / timeline.tick)
        if not timeline.spliced:
            if start > 0:
                self._container.seek(target + timeline.origin, stream=self._stream)
            return self._shifted(self._marked(self._read()))
        index = bisect_right(timeline.landmarks, target, key=lambda landmark: landmark.stamp) - 1
        if index < 1:
            return self._joined(self._marked(self._read()), None)
        # The parser needs a run-up to find the edges and times of frames.
        run_up, landmark = timeline.landmarks[index - 1 : index + 1]
        self._container.seek(run_up.position, unsupported_byte_offset=True)
        packets = dropwhile(lambda p: not p.is_keyframe or (p.pos or 0) < landmark.position, self._read())
        return self._joined(self._marked(packets), landmark.stamp)

    def _read(self) -> Iterator[VideoPacket]:
        sequential = SCATTERED_FORMATS.isdisjoint(self._container.format.name.split(","))
        origin = self._timeline.origin * self._timeline.tick
        sounds = {stream.index for stream in self._container.streams.audio}
        unclean, failures, page, page_size = False, 0, -1, 0
        while failures < READ_ATTEMPTS:
            try:
                for packet in self._container.demux():
                    if not packet.size or packet.stream_index in self._timeline.other_programmes:
                        continue
                    failures = 0
                    if packet.pts is not None:
                        end = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                        self.reached = max(self.reached, end - origin)
                        if packet.stream_index in sounds:
                            self._hear(Span(packet.pts * float(packet.time_base), end))
                    if packet.pos is not None:
                        unclean |= sequential and 0 < self.read_to < packet.pos - UNEXPLAINED_BYTES
                        # WebM keeps a frame's transparency beside it.
                        size = packet.size + sum(side.data_size for side in packet.iter_sidedata())
                        # The packets of an Ogg page all have its position.
                        page, page_size = packet.pos, size + page_size * (packet.pos == page)
                        self.read_to = max(self.read_to, page + page_size)
                    if packet.stream_index == self._stream.index:
                        packet.is_corrupt, unclean = packet.is_corrupt or unclean, False
                        yield packet  # type: ignore[misc]
                    elif self._others:
                        self._others(packet)
                return
            except IndexError:
                # PyAV trips at the very end over a stream that only appeared in mid-file.
                return
            except av.FFmpegError:
                unclean = True
                failures += 1

    def _hear(self, sound: Span) -> None:
        last = self._sounding[-1] if self._sounding else None
        if last and last.start <= sound.start < last.end + LONGEST_DROP / 2:
            self._sounding[-1] = Span(last.start, sound.end)
        else:
            self._sounding.append(sound)

    def _marked(self, packets: Iterator[VideoPacket]) -> Iterator[VideoPacket]:
        """With the signs of loss that FFmpeg does not give."""
        if self._timeline.constant_rate:
            # The sound that plays through a hole may be stored after the pictures that end it.
            packets = self._holes_marked(_delayed(packets, REORDER_FRAMES))
        if self._container.format.name == "mpegts":
            packets = _delayed(self._checked(packets), LATE_MARK_PACKETS)
        return packets

    def _holes_marked(self, packets: Iterable[VideoPacket]) -> Iterator[VideoPacket]:
        """A long hole in a constant rate is a sign of loss, unless sound plays through it.

        Before a key frame nothing else could tell. Elsewhere in H.264, the numbers of the pictures do.
        """
        tick, numbered = self._timeline.tick, self._stream.codec_context.name == "h264"
        longest = max(LONGEST_DROP / tick, REORDER_FRAMES * self._timeline.step)
        recent: deque[int] = deque(maxlen=REORDER_FRAMES)
        slow = False
        for packet in packets:
            if packet.pts is not None:
                leap = packet.pts - max(recent, default=packet.pts)
                # Hole upon hole is a stretch at a lower rate.
                if leap > longest and not slow and (packet.is_keyframe or not numbered):
                    middle = (packet.pts - leap / 2) * tick
                    packet.is_corrupt |= not any(start < middle < end for start, end in self._sounding)
                recent.append(packet.pts)
                slow = leap > longest if leap > 0 else slow
            yield packet

    def _checked(self, packets: Iterable[VideoPacket]) -> Iterator[VideoPacket]:
        """In a transport stream, look at the bytes wherever the clock leaps."""
        last: Landmark | None = None
        recent: deque[VideoPacket] = deque(maxlen=LATE_MARK_PACKETS + 1)
        for packet in packets:
            if last and packet.pos is not None and packet.pos < last.position:
                continue  # FFmpeg gives the last packet under a stream's earlier id only at the very end.
            recent.append(packet)
            if packet.pos is not None and packet.dts is not None:
                if last and self._check(packet, last, Landmark(packet.pos, packet.dts)):
                    self.joins.append(packet.pos)
                    for each in recent:
                        each.is_corrupt = False
                last = Landmark(packet.pos, packet.dts)
            yield packet

    def _check(self, packet: VideoPacket, last: Landmark, place: Landmark) -> bool:
        """Mark the packet if cells are missing before it. Returns whether it begins another recording."""
        leap, step = place.stamp - last.stamp, self._timeline.step
        if -step <= leap <= GAP_FRAMES * step:
            return False
        path = Path(self._container.name.removeprefix("file:"))
        stretch = Stretch(path, last.position, place.position, self._stream.id)
        packet.is_corrupt |= not stretch.is_unbroken
        restarts = not 0 < leap * self._timeline.tick < LONGEST_PAUSE
        opens = packet.is_keyframe and stretch.opens_a_file
        return opens or (restarts and stretch.is_in_step and not stretch.is_unbroken)

    def _shifted(self, packets: Iterable[VideoPacket]) -> Iterator[VideoPacket]:
        for packet in packets:
            self._shift(packet, -self._timeline.origin)
            yield packet

    def _joined(self, packets: Iterable[VideoPacket], first: int | None) -> Iterator[VideoPacket]:
        """Keep the clock running through restarts, stray timestamps and packets that have none."""
        timeline = self._timeline
        longest = LONGEST_PAUSE / timeline.tick
        offset, last, due = -timeline.origin, None, first or 0
        shown_until = due
        for packet, following in pairwise(chain(packets, [None])):
            assert packet is not None
            stamp = packet.dts
            if stamp is None:
                packet.dts = due - offset
            elif last is None:
                offset = offset if first is None else first - stamp
            elif not last - timeline.step <= stamp + offset <= due + timeline.step:
                after = following.dts if following is not None else None
                resumes = after is not None and 0 <= after + offset - last <= 4 * timeline.step
                # A stamp that lies between its neighbours is no stray: it follows a short hole.
                if resumes and not last - offset < stamp < (after or 0):
                    packet.pts, packet.dts = None, due - offset
                elif not last < stamp + offset < last + longest:
                    offset = due - stamp
                    if packet.is_keyframe and packet.pts is not None and shown_until >= due:
                        # The two recordings may store their pictures more or less early.
                        offset = shown_until - packet.pts
            self._offset = offset
            self._shift(packet, offset)
            assert packet.dts is not None
            last, due = packet.dts, packet.dts + (packet.duration or timeline.step)
            if packet.pts is not None and packet.pts - last <= REORDER_FRAMES * timeline.step:
                shown_until = max(shown_until, packet.pts + due - last)
            yield packet

    def _shift(self, packet: VideoPacket, offset: int) -> None:
        if packet.pts is not None:
            packet.pts += offset
        if packet.dts is not None:
            packet.dts += offset


def _delayed(packets: Iterable[VideoPacket], count: int) -> Iterator[VideoPacket]:
    """Each only once `count` more have been read."""
    held: deque[VideoPacket] = deque()
    for packet in packets:
        held.append(packet)
        if len(held) > count:
            yield held.popleft()
    yield from held


def survey(packets: Iterable[VideoPacket], timeline: Timeline) -> tuple[tuple[Landmark, ...], float]:
    """The key frames of a whole stream, and the second at which it ends, found without decoding it."""
    landmarks: list[Landmark] = []
    # Only the last packets count, since any other could have a damaged stamp.
    ends = deque([0], maxlen=REORDER_FRAMES)
    for packet in packets:
        ends.append(max(packet.pts or 0, packet.dts or 0) + (packet.duration or timeline.step))
        if not packet.is_keyframe or packet.pos is None or packet.dts is None:
            continue
        if not landmarks or (
            packet.pos > landmarks[-1].position
            and (packet.dts - landmarks[-1].stamp) * timeline.tick >= LANDMARK_SPACING
        ):
            landmarks.append(Landmark(packet.pos, packet.dts))
    return tuple(landmarks), max(ends) * timeline.tick
