"""A video's packets, stamped with the time that a player shows, from any point in the file.

Stamps are in ticks of the stream's time base, counted from the start of playback.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import av
from av.container import InputContainer

from overtext.media.transport import is_unbroken

VideoPacket: TypeAlias = "av.Packet[av.VideoStream]"

GAP_FRAMES = 1.75
"""A picture this many frame lengths after the last means that one is missing, or that the rate varies."""
REORDER_FRAMES = 16
"""No codec stores a picture further than this from its place in the showing order."""
LONGEST_PAUSE = 600.0
"""Seconds. A longer leap in a stream's timestamps is a splice of two recordings, not time that passed."""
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
    """Pictures are due at every step, so one that does not come is lost."""


class PacketReader:
    """Reads one stream's packets past any damage. The first after an unclean read is marked corrupt."""

    def __init__(self, container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> None:
        self._container, self._stream, self._timeline = container, stream, timeline
        self.read_to = 0
        """The byte up to which the file was read."""
        self.reached = 0.0
        """Seconds up to which any stream, sound included, had data."""
        self._sound_end: float | None = None
        self._offset = -timeline.origin
        """Ticks from the file's timestamps to ours. It changes where they restart."""

    @property
    def sound_until(self) -> float:
        """Seconds at which the last sound that was read ends."""
        return 0.0 if self._sound_end is None else self._sound_end + self._offset * self._timeline.tick

    def packets(self, start: float = 0.0) -> Iterator[VideoPacket]:
        """From a key frame near `start`. It can land late, so the caller checks."""
        timeline = self._timeline
        target = round(start / timeline.tick)
        if not timeline.spliced:
            if start > 0:
                self._container.seek(target + timeline.origin, stream=self._stream)
            return self._shifted(self._read())
        index = bisect_right(timeline.landmarks, target, key=lambda landmark: landmark.stamp) - 1
        if index < 1:
            return self._joined(self._checked(self._read()), None)
        # The parser needs a run-up to find the edges and times of frames.
        run_up, landmark = timeline.landmarks[index - 1 : index + 1]
        self._container.seek(run_up.position, unsupported_byte_offset=True)
        packets = dropwhile(lambda p: not p.is_keyframe or (p.pos or 0) < landmark.position, self._read())
        return self._joined(self._checked(packets), landmark.stamp)

    def _read(self) -> Iterator[VideoPacket]:
        sequential = SCATTERED_FORMATS.isdisjoint(self._container.format.name.split(","))
        origin = self._timeline.origin * self._timeline.tick
        sounds = {stream.index for stream in self._container.streams.audio}
        unclean, failures, page, page_size = False, 0, -1, 0
        while failures < READ_ATTEMPTS:
            try:
                for packet in self._container.demux():
                    if not packet.size:
                        continue
                    failures = 0
                    if packet.pts is not None:
                        end = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                        self.reached = max(self.reached, end - origin)
                        if packet.stream_index in sounds:
                            self._sound_end = end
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
                return
            except IndexError:
                # PyAV trips at the very end over a stream that only appeared in mid-file.
                return
            except av.FFmpegError:
                unclean = True
                failures += 1

    def _checked(self, packets: Iterable[VideoPacket]) -> Iterator[VideoPacket]:
        """In a transport stream, look at the bytes wherever the clock leaps."""
        if self._container.format.name != "mpegts":
            yield from packets
            return
        path, last = Path(self._container.name.removeprefix("file:")), None
        for packet in packets:
            if packet.pos is not None and packet.dts is not None:
                if last and packet.dts - last.stamp > GAP_FRAMES * self._timeline.step:
                    packet.is_corrupt |= not is_unbroken(path, last.position, packet.pos, self._stream.id)
                last = Landmark(packet.pos, packet.dts)
            yield packet

    def _shifted(self, packets: Iterable[VideoPacket]) -> Iterator[VideoPacket]:
        for packet in packets:
            self._shift(packet, -self._timeline.origin)
            yield packet

    def _joined(self, packets: Iterable[VideoPacket], first: int | None) -> Iterator[VideoPacket]:
        """Keep the clock running through restarts, stray timestamps and packets that have none."""
        timeline = self._timeline
        longest = LONGEST_PAUSE / timeline.tick
        offset, last, due = -timeline.origin, None, first or 0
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
            self._offset = offset
            self._shift(packet, offset)
            assert packet.dts is not None
            last, due = packet.dts, packet.dts + (packet.duration or timeline.step)
            yield packet

    def _shift(self, packet: VideoPacket, offset: int) -> None:
        if packet.pts is not None:
            packet.pts += offset
        if packet.dts is not None:
            packet.dts += offset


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
