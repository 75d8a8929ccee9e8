"""Streaming a video's frames with the times that a player shows."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer

from overtext.errors import InputError
from overtext.media.ahead import run_ahead
from overtext.media.container import VIDEO_SUFFIXES, main_stream, open_container
from overtext.media.decoding import Decoded, Decoder
from overtext.media.frame import Frame, Spare
from overtext.media.layout import HELD_FROM, VideoInfo, read_layout
from overtext.media.matroska import is_finished
from overtext.media.sampling import key_frames_before
from overtext.media.sparing import WIDEST_GAP, DisorderError, LeftOut, Rows, is_spare
from overtext.media.timeline import GAP_FRAMES, PacketReader
from overtext.results import Span

__all__ = ["VIDEO_SUFFIXES", "Frame", "Video", "VideoInfo"]

TIME_DIGITS = 6
"""Times are whole microseconds, so that the same frame compares equal however it was reached."""
FIRST_RETREAT = 1.0
"""Seconds to go back when a seek lands late. It doubles with each try."""
NEAR_ENOUGH = 4.0
"""Seconds. Decoding this much too early costs less than looking for a better place to seek."""
LANDING_PACKETS = 300
"""A seek that gives no picture within so many has landed in damage. Intra-refresh takes up to 240 at 4K."""
CUT_OFF_SECONDS = 0.5
"""Headers overstate a whole file's length by less than this."""
SOUND_DELAY = 0.15
"""Seconds. Matroska states its length exactly, but for a sound codec's delay, which is less than this."""
HOLE_SECONDS = 0.3
"""No line comes and goes within a shorter loss, so the picture before it simply lasts across it."""
UNREAD_SHARE = 0.02
"""What follows the last fragment of a whole MP4 file is far less than this share of it."""
FETCH_COST, WARY_SECONDS = 8.0, 30.0
"""Seconds of video whose savings one fetch undoes. Three so close mean faint text, and a pause in sparing."""
AHEAD_PIXELS = 64 * 1280 * 720
"""Decoded ahead of the caller, in about 90 MB: enough to stay busy while it runs a network."""


class Video:
    """A video file. `lost` gathers the times that `frames` was asked for and found missing or spoiled."""

    def __init__(self, path: Path, *, threads: int = 1, rough: bool = False, sparing: bool = False) -> None:
        """`rough` frames are quicker to decode, and are for analysis rather than for people.

        With `sparing`, a frame that nothing is built on may be given only as the `spare` of the next. Which
        those are does not depend on the container, the threads or where the reading starts.
        """
        self._path, self._threads, self._rough, self._sparing = path, threads, rough, sparing
        self._careful, self._fetched = False, (-math.inf, -math.inf)
        self._decoder: Decoder | None = None
        self._layout = read_layout(path)
        self._runs: list[Generator[Frame, None, None]] = []
        self.info = self._layout.info
        self.lost: list[Span] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self._runs:
            self._runs.pop().close()
        # A frame that is kept would keep the decoder's threads, and hang a forked child that lets it go.
        self._decoder = None

    def frames(
        self, start: float = 0.0, end: float | None = None, *, size: tuple[int, int] | None = None
    ) -> Iterator[Frame]:
        """Every frame that shows from `start` up to `end`, in order. Each lasts until the next.

        With more than one thread, frames are decoded ahead while the caller works.
        """
        size = size or (self.info.width, self.info.height)
        asked = Span(round(start, TIME_DIGITS), math.inf if end is None else round(end, TIME_DIGITS))
        run = self._frames(asked, size)
        if self._threads > 1:
            run = run_ahead(run, max(2, AHEAD_PIXELS // (size[0] * size[1])))
        self._runs.append(run)
        return run

    def expect_text_in(self, rows: Rows) -> None:
        """Say where text comes and goes, so that motion elsewhere costs less. The frames stay the same."""
        if self._decoder and not any(self._layout.orientation):
            self._decoder.expect_text_in(rows)

    def key_frames_before(self, times: Sequence[float]) -> list[float | None]:
        """For each of the rising `times`, where decoding must begin; None where damage hides that."""
        with open_container(self._path) as container:
            stream = main_stream(container, self._path)
            return key_frames_before(container, stream, self._layout.timeline, times)

    def _frames(self, asked: Span, size: tuple[int, int]) -> Generator[Frame, None, None]:
        with closing(self._lasting(asked)) as run:
            for decoded, after_loss, passed in run:
                if (passed or decoded).time >= asked.end:
                    break
                if round(decoded.time + decoded.duration, TIME_DIGITS) > asked.start:
                    spare = passed and Spare(passed.time, cache(partial(self._frame, passed, size)))
                    yield self._frame(decoded, size, after_loss=after_loss, spare=spare)

    def _frame(
        self, decoded: Decoded, size: tuple[int, int], *, after_loss: bool = False, spare: Spare | None = None
    ) -> Frame:
        picture, time, duration, *_ = decoded
        if isinstance(picture, LeftOut):
            picture = self._fetch(picture, time)
        placing = size, self._layout.orientation, self._layout.fill(picture)
        return Frame(picture, *placing, time=time, duration=duration, after_loss=after_loss, spare=spare)

    def _fetch(self, left_out: LeftOut, time: float) -> av.VideoFrame:
        if self._decoder and time < self._fetched[0] + 2 * FETCH_COST:
            self._decoder.spare_none_before(time + WARY_SECONDS)
        self._fetched = self._fetched[1], time
        with open_container(self._path) as container:
            stream, timeline = main_stream(container, self._path, rough=self._rough), self._layout.timeline
            packets = PacketReader(container, stream, timeline).packets(self._landing(time))
            again = Decoder(stream, timeline, 1).only(left_out.pts, packets)
        if again is None:
            raise InputError(f"{self._path}: changed while it was being read")
        assert isinstance(again.picture, av.VideoFrame)
        return again.picture

    def _lasting(self, asked: Span) -> Generator[tuple[Decoded, bool, Decoded | None], None, None]:
        """Each picture with its true duration, whether it follows a hole, and any spare one before it."""
        held, after_hole, before, after = None, False, None, None
        for decoded, spare in _with_spares_marked(self._decode_from(asked)):
            time = round(max(0.0, decoded.time), TIME_DIGITS)
            if decoded.lost_from is not None:
                self._lose(Span(decoded.lost_from, time), asked)
            if spare and self._sparing:
                after = decoded._replace(time=time)
                continue
            if held is not None:
                hole = decoded.lost_from is not None and time - held.time - held.duration >= HOLE_SECONDS
                yield held if hole else held._replace(duration=time - held.time), after_hole, before
                after_hole, before, after = hole, None if hole else after, None
            held = decoded._replace(time=time)
        if held is not None:
            yield held, after_hole, before

    def _decode_from(self, asked: Span) -> Iterator[Decoded]:
        """Pictures, beginning no later than the start if any is that early."""
        given = -math.inf
        while True:
            try:
                for decoded in self._decode(self._landing(max(asked.start, given)), asked):
                    if decoded.time > given:
                        given = decoded.time
                        yield decoded
                return
            except DisorderError:
                self._careful = True

    def _decode(self, target: float, asked: Span) -> Iterator[Decoded]:
        with open_container(self._path) as container:
            stream = main_stream(container, self._path, rough=self._rough)
            reader = PacketReader(container, stream, self._layout.timeline)
            threads = 1 if self._careful else self._threads
            decoder = self._decoder = Decoder(
                stream, self._layout.timeline, threads, sparing=self._sparing, careful=self._careful
            )
            last = None
            for decoded in decoder.pictures(reader.packets(target)):
                if last:
                    yield last
                last = decoded
            ended = last.time + last.duration if last else 0.0
            stated, slack = self._stated_end(container, stream, reader)
            played = min(reader.sound_until, self.info.duration)
            varies = not self._layout.timeline.constant_rate
            if varies and "matroska" in container.format.name and is_finished(self._path, reader.read_to):
                # Some writers tell the length of the last picture only through that of the file.
                played = stated
        if decoder.lost_from is not None:
            self._lose(Span(decoder.lost_from, max(ended, stated)), asked)
        elif stated - max(ended, reader.reached, played) > slack:
            self._lose(Span(ended, stated), asked)
        elif last and played > ended + HELD_FROM:
            # Players hold the last picture while the sound runs.
            last = last._replace(duration=played - last.time)
        if last:
            yield last

    def _stated_end(
        self, container: InputContainer, stream: av.VideoStream, reader: PacketReader
    ) -> tuple[float, float]:
        """The second at which the pictures should end, and how much earlier those of a whole file may."""
        stated, unread = self._layout.pictures_until, 1 - reader.read_to / self._layout.file_size
        if "mp4" in container.format.name and not stream.frames and UNREAD_SHARE < unread < 1:
            # Fragments past a damaged one cannot be found, so their size must tell their length.
            stated = max(stated, reader.reached / (1 - unread))
        exact = "matroska" in container.format.name and self._layout.timeline.constant_rate
        return stated, max(SOUND_DELAY, GAP_FRAMES / self.info.frame_rate) if exact else CUT_OFF_SECONDS

    def _landing(self, start: float) -> float:
        """Where to seek for a picture that is no later than `start`. A seek can land late, or in damage."""
        early = late = start
        retreat = FIRST_RETREAT
        while early > 0 and not self._lands(early, start):
            late, early, retreat = early, max(0.0, start - retreat), 2 * retreat
        while late - early > NEAR_ENOUGH:
            middle = (early + late) / 2
            early, late = (middle, late) if self._lands(middle, start) else (early, middle)
        return early

    def _lands(self, target: float, start: float) -> bool:
        with open_container(self._path) as container, suppress(av.FFmpegError):
            stream = main_stream(container, self._path)
            packets = PacketReader(container, stream, self._layout.timeline).packets(target)
            first = Decoder(stream, self._layout.timeline, 1).first(islice(packets, LANDING_PACKETS))
            if first is not None:
                # Only a key frame is known to be no spare, and to have none.
                margin = 0 if first.picture.key_frame else 2 * WIDEST_GAP
                return round(first.time + margin, TIME_DIGITS) <= start
        return False

    def _lose(self, span: Span, asked: Span) -> None:
        start = round(max(span.start, asked.start), TIME_DIGITS)
        end = round(min(span.end, asked.end), TIME_DIGITS)
        if start >= end:
            return
        if self.lost and self.lost[-1].start <= start <= self.lost[-1].end:
            start, end = self.lost[-1].start, max(end, self.lost.pop().end)
        self.lost.append(Span(start, end))


def _with_spares_marked(pictures: Iterator[Decoded]) -> Iterator[tuple[Decoded, bool]]:
    before = None
    for decoded, after in pairwise(chain(pictures, [None])):
        assert decoded is not None
        spare = False
        if before and after and after.referenced and not decoded.referenced and decoded.lost_from is None:
            spare = is_spare(before.time, after.time, before_key_frame=after.picture.key_frame)
        yield decoded, spare
        before = decoded
