"""Listing a file's subtitle streams, and taking their packets out of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.subtitles.stream import SubtitleStream as StoredStream

from overtext.errors import InputError
from overtext.files import check_readable
from overtext.media.container import (
    LENIENT_TAGS,
    main_stream,
    moving_pictures,
    open_container,
    other_programmes,
)
from overtext.media.layout import stated_timeline
from overtext.media.subtitles import Contents, Demuxed, Packet, beside, pgs
from overtext.media.timeline import READ_ATTEMPTS, UNEXPLAINED_BYTES, PacketReader
from overtext.results import Span, StreamKind, SubtitleStream, merged_spans

KINDS = {
    **{"pgssub": StreamKind.PGS, "dvdsub": StreamKind.VOBSUB, "dvbsub": StreamKind.DVB},
    **dict.fromkeys(("subrip", "srt", "ass", "ssa", "webvtt", "mov_text", "text"), StreamKind.TEXT),
}
"""By the names of FFmpeg's decoders."""
WHOLE_FILE = {"probesize": str(2**62), "analyzeduration": str(2**62), "fflags": "+nobuffer"}
"""A VOB lists no streams: each shows only with its first cue. This looks to the end, and keeps nothing."""
LEAST_HOLE = 1.0
"""Seconds. Damage to less of the video than this is no sign that a subtitle went with it."""
CUT_OFF_SECONDS = 2.0
"""A whole file's last packet ends within this of its stated length."""
PROGRESS_BYTES = 2**24
IDX_STAMP = re.compile(rb"^timestamp: *(\d+):(\d+):(\d+):(\d+)", re.MULTILINE)


def contents_of(path: Path) -> Contents:
    """Each language is as the file names it. Remembered, since it takes reading all of a VOB."""
    check_readable(path)
    status = path.stat()
    return _contents(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=64)
def _contents(path: Path, version: tuple[int, ...]) -> Contents:
    if pgs.is_sup(path):
        return Contents(False, (SubtitleStream(1, StreamKind.PGS),))
    with _open(path) as container:
        streams = tuple(
            _described(*numbered) for numbered in enumerate(_subtitle_streams(container, path), 1)
        )
        return Contents(bool(moving_pictures(container)), streams)


def demux(
    path: Path, streams: Sequence[SubtitleStream], progress: Callable[[float], None] | None = None
) -> list[Demuxed]:
    """The packets of these streams, from one pass over the file. `progress` takes the share that is read."""
    if pgs.is_sup(path):
        return [Demuxed(stream, "pgssub", b"", pgs.read_sup(path)) for stream in streams]
    with _open(path) as container:
        if container.format.name == "mpeg":
            container.seek(0, unsupported_byte_offset=True)
        stored = _subtitle_streams(container, path)
        if any(stream.number > len(stored) for stream in streams):
            raise InputError(f"{path}: changed while it was being read")
        wanted = {stream: stored[stream.number - 1] for stream in streams}
        run = _Pass(container, path, {each.index for each in wanted.values()}, progress)
        size = None
        if _has_video(container):
            video = main_stream(container, path)
            size = video.codec_context.width, video.codec_context.height
            run.with_video(video)
        else:
            run.alone()
        return [
            Demuxed(
                stream,
                own.codec_context.name,
                own.codec_context.extradata or b"",
                run.packets(own.index),
                size if size and all(size) else None,
                run.duration,
                merged_spans(run.lost),
            )
            for stream, own in wanted.items()
        ]


class _Pass:
    """One reading of a file from end to end."""

    def __init__(
        self,
        container: InputContainer,
        path: Path,
        wanted: set[int],
        progress: Callable[[float], None] | None,
    ) -> None:
        self._container, self._path, self._progress = container, path, progress
        self._taken: dict[int, list[tuple[int, Packet]]] = {index: [] for index in wanted}
        """With the byte at which each lies."""
        self._shifts = [(0, 0.0)]
        """From each of these bytes on, the seconds between the file's clock and the player's."""
        self._size, self._told = path.stat().st_size, 0
        self.duration = 0.0
        self.lost: list[Span] = []

    def packets(self, index: int) -> list[Packet]:
        shifts = (
            (packet, self._shifts[bisect_right(self._shifts, position, key=lambda each: each[0]) - 1][1])
            for position, packet in self._taken[index]
        )
        return [packet._replace(time=round(packet.time + shift, 6)) for packet, shift in shifts]

    def with_video(self, video: av.VideoStream) -> None:
        """The video's packets give the clock, as for burned-in subtitles, and show what is missing."""
        timeline = stated_timeline(self._container, video, self._path)
        reader = PacketReader(self._container, video, timeline, self._take)
        self._shifts = [(0, reader.shift)]
        for packet in reader.packets():
            time = (packet.pts or packet.dts or 0) * timeline.tick
            if packet.is_corrupt and time - self.duration >= LEAST_HOLE:
                self.lost.append(Span(self.duration, time))
            if reader.shift != self._shifts[-1][1]:
                self._shifts.append((packet.pos or self._shifts[-1][0], reader.shift))
            self.duration = max(self.duration, time + (packet.duration or timeline.step) * timeline.tick)
            self._tell(packet.pos or 0)
        self._check_end(reader.reached, reader.shift)

    def alone(self) -> None:
        name = self._container.format.name
        if name == "mpegts":  # A broadcast's clock starts anywhere. The others count from the film's start.
            self._shifts = [(0, -(self._container.start_time or 0) / av.time_base)]
        reached, read_to, unclean = 0.0, 0, False
        for packet in self._readable():
            if packet is None or packet.pts is None:
                unclean |= packet is None
                continue
            time, position = packet.pts * float(packet.time_base), packet.pos or 0
            unclean |= "matroska" in name and 0 < read_to < position - UNEXPLAINED_BYTES
            if unclean and name != "vobsub":
                self.lost.append(Span(min(reached, time) + self._shifts[0][1], time + self._shifts[0][1]))
            reached = max(reached, time + (packet.duration or 0) * float(packet.time_base))
            read_to, unclean = max(read_to, position + packet.size), False
            self._take(packet)
            self._tell(position)
        self._check_end(reached, 0.0)
        if name == "vobsub":
            self._mark_unread_entries()

    def _readable(self) -> "Iterator[av.Packet[Any] | None]":
        """None stands for a read that failed."""
        failures = 0
        while failures < READ_ATTEMPTS:
            try:
                for packet in self._container.demux():
                    failures = 0
                    if packet.size:
                        yield packet
                return
            except IndexError:
                return  # PyAV trips at the very end over a stream that only appeared in mid-file.
            except av.FFmpegError:
                failures += 1
                yield None

    def _take(self, packet: "av.Packet[Any]") -> None:
        taken = self._taken.get(packet.stream_index)
        if taken is None or (packet.pts is None and not taken):
            return
        position, last = taken[-1] if taken else (0, Packet(0, b""))
        time = last.time if packet.pts is None else packet.pts * float(packet.time_base)
        duration = max(0.0, (packet.duration or 0) * float(packet.time_base))
        taken.append((packet.pos or position, Packet(time, bytes(packet), duration, packet.is_corrupt)))

    def _mark_unread_entries(self) -> None:
        """FFmpeg passes over the entries of an `.idx` that have no packet, as when the `.sub` is cut off."""
        sections = re.split(rb"^id:", self._path.read_bytes(), flags=re.MULTILINE)[1:]
        listed = [stamps for section in sections if (stamps := IDX_STAMP.findall(section))]
        for index, taken in self._taken.items():
            if index < len(listed) and len(taken) < len(listed[index]):
                stated = {
                    round(3600 * int(hours) + 60 * int(minutes) + int(seconds) + int(thousandths) / 1000, 3)
                    for hours, minutes, seconds, thousandths in listed[index]
                }
                found = {round(packet.time, 3) for _, packet in taken}
                # A `delay` line moves the times, and then only the count tells that some are missing.
                missing = stated - found if found <= stated else {max(found) + LEAST_HOLE}
                taken += [(0, Packet(time, b"", damaged=True)) for time in missing]
                taken.sort(key=lambda each: each[1].time)

    def _check_end(self, reached: float, shift: float) -> None:
        if self._container.format.name.startswith(("matroska", "mov")):
            stated = (self._container.duration or 0) / av.time_base + shift
            if stated - reached > CUT_OFF_SECONDS:
                self.lost.append(Span(reached, stated))

    def _tell(self, position: int) -> None:
        if self._progress and position > self._told + PROGRESS_BYTES:
            self._told = position
            self._progress(min(1.0, position / self._size))


def _open(path: Path) -> InputContainer:
    if path.suffix.lower() == ".idx":
        return _open_idx(path)
    container = open_container(path)
    if container.format.name != "mpeg":
        return container
    container.close()
    return open_container(path, more=WHOLE_FILE)


def _open_idx(path: Path) -> InputContainer:
    pictures = beside(path, ".sub")
    if pictures is None:
        raise InputError(f"{path}: its pictures are in {path.with_suffix('.sub')}, which is missing")
    check_readable(pictures)
    options = {
        "protocol_whitelist": "file",
        "format_whitelist": "vobsub,mpeg",
        "sub_name": f"file:{pictures}",
    }
    try:
        container = av.open(f"file:{path}", "r", format="vobsub", container_options=options, **LENIENT_TAGS)
    except av.FFmpegError as error:
        raise InputError(f"{path}: is not a VobSub index, or is damaged") from error
    if not container.streams.subtitles:
        container.close()
        raise InputError(f"{path}: is not a VobSub index, or lists no subtitles")
    return container


def _subtitle_streams(container: InputContainer, path: Path) -> Sequence[StoredStream]:
    """In the order in which a player lists them. FFmpeg lists those of a VOB as it meets them."""
    streams = list(container.streams.subtitles)
    if streams and _has_video(container):
        others = other_programmes(container, path)
        streams = [stream for stream in streams if stream.index not in others]
    return sorted(streams, key=lambda stream: stream.id) if container.format.name == "mpeg" else streams


def _has_video(container: InputContainer) -> bool:
    return any(video.codec_context for video in moving_pictures(container))


def _described(number: int, stream: Stream) -> SubtitleStream:
    flags, title = stream.disposition, stream.metadata.get("title")
    return SubtitleStream(
        number,
        KINDS.get(stream.codec_context.name if stream.codec_context else "", StreamKind.OTHER),
        stream.language,
        title,
        bool(flags & Disposition.default),
        # Many files say these only in the title.
        bool(
            flags & Disposition.forced or re.search(r"(?i)(?<!non-)(?<!no )(?<!not )\bforced\b", title or "")
        ),
        bool(flags & Disposition.hearing_impaired or re.search(r"\bSDH\b", title or "")),
    )
