"""A few frames from all over a video, for as little decoding as can be."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile, groupby, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from overtext.media.container import main_stream, open_container
from overtext.media.frame import Frame
from overtext.media.layout import read_layout
from overtext.media.timeline import PacketReader, VideoPacket

LENGTHS, PLACES = (4, 8, 48, 960), (4, 6, 6, 120)
"""Seconds of video, and the places that are looked at in so many. Between these, the count grows evenly."""
ENOUGH_KEY_FRAMES = 5
"""With fewer, the frames between them are decoded too."""
SEEK_PACKETS = 300
"""A seek that gives no key frame within so many has landed in damage."""
SLACK = 0.5
"""Seconds by which the packets of a whole file may fall short of its stated length."""


class Spread:
    """Frames that stand for evenly spaced places. Each one's `duration` is the time that it stands for."""

    def __init__(self, path: Path) -> None:
        self._path, self._layout = path, read_layout(path)
        length = self._layout.pictures_until
        count = round(float(np.interp(length, LENGTHS, PLACES)))
        self._places = [length * (each + 0.5) / count for each in range(count)]
        self._share = length / count or 1.0
        self.damaged = False
        """Once the frames are taken: whether the file is cut off, or a key frame was missing or broken."""

    def frames(self) -> Iterator[Frame]:
        with open_container(self._path) as container:
            stream = main_stream(container, self._path, rough=True)
            stream.codec_context.thread_count, stream.codec_context.skip_frame = 1, "NONREF"
            groups = self._by_key_frame(container, stream)
            for places in groups:
                packets = self._from_key_frame(container, stream, places[0])
                # The key frame itself costs least, so it stands in for the first place after it.
                later = places[1:] if len(groups) < ENOUGH_KEY_FRAMES else []
                pictures = list(self._pictures(stream, packets, later))
                for picture in pictures:
                    yield self._frame(picture, self._share * len(places) / len(pictures))

    def _by_key_frame(self, container: InputContainer, stream: av.VideoStream) -> list[list[float]]:
        """The places, gathered by the key frame that they follow. Nothing is decoded for this."""

        def key_frame(place: float) -> int | None:
            packet = next(self._from_key_frame(container, stream, place), None)
            return None if packet is None else packet.pos

        groups = [list(places) for _, places in groupby(self._places, key_frame)]
        self.damaged = self._is_cut_off(container, stream)
        return groups

    def _is_cut_off(self, container: InputContainer, stream: av.VideoStream) -> bool:
        timeline, last = self._layout.timeline, self._places[-1]
        # At a variable rate, only an index of the frames tells how long the last one should stay.
        if not (timeline.constant_rate or stream.frames) or timeline.spliced:
            return False
        reader = PacketReader(container, stream, timeline)
        with suppress(av.FFmpegError):
            return not any(reader.reached > last - SLACK for _ in reader.packets(last))
        return True

    def _from_key_frame(
        self, container: InputContainer, stream: av.VideoStream, place: float
    ) -> Iterator[VideoPacket]:
        timeline = self._layout.timeline
        with suppress(av.FFmpegError):
            if timeline.spliced:
                # Near the beginning of such a stream, the reader goes on from wherever it is.
                container.seek(0, unsupported_byte_offset=True)
            packets = PacketReader(container, stream, timeline).packets(max(place, timeline.tick))
            first = dropwhile(lambda packet: not packet.is_keyframe, islice(packets, SEEK_PACKETS))
            if (key_frame := next(first, None)) is not None:
                yield key_frame
                yield from packets

    def _pictures(
        self, stream: av.VideoStream, packets: Iterator[VideoPacket], places: list[float]
    ) -> Iterator[av.VideoFrame]:
        """The first picture, and one from about each of the `places`."""
        codec, tick = stream.codec_context, self._layout.timeline.tick
        codec.flush_buffers()
        if (key_frame := next(packets, None)) is None:
            self.damaged = True
            return
        if not places:
            with suppress(av.FFmpegError):
                if alone := [*codec.decode(key_frame), *codec.decode(None)]:
                    yield alone[0]
                    return
            # It is the first field of two, or the picture builds up over the frames that follow.
            codec.flush_buffers()
        due, time = [0.0, *places], 0.0
        for packet in chain([key_frame], packets, [None]):
            try:
                pictures = codec.decode(packet)
            except av.FFmpegError:
                self.damaged |= packet is key_frame
                continue
            for picture in pictures:
                stamp = picture.pts if picture.pts is not None else picture.dts
                time = time if stamp is None else max(time, stamp * tick)
                # A slide may show through several places.
                while due and due[0] <= time:
                    del due[0]
                    yield picture
                if not due:
                    return

    def _frame(self, picture: av.VideoFrame, duration: float) -> Frame:
        layout = self._layout
        size, time = (layout.info.width, layout.info.height), (picture.pts or 0) * layout.timeline.tick
        placing = size, layout.orientation, layout.fill(picture)
        return Frame(picture, *placing, time=time, duration=duration, after_loss=False)
