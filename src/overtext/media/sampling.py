"""What headers do not tell of a video, found by looking at a few places in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

import av
from av.container import InputContainer

from overtext.media.bitstream import headers_of
from overtext.media.timeline import PacketReader, Timeline, VideoPacket

PLACE_SECONDS, FEWEST_PLACES, MOST_PLACES = 10.0, 4, 32
"""One look for each so many seconds, within these bounds. A look costs a seek, and perhaps a key frame."""
RUN_PACKETS = 50
"""Read at each place, for their timestamps."""
EVEN_WITHIN = 0.05
"""Of a frame's length. A camera whose rate varies strays further; rounding does not."""
UNEVEN_SHARE = 0.03
"""Of the steps from frame to frame. Up to here the odd ones are holes in a constant rate."""


class Shape(NamedTuple):
    """A picture as it is stored."""

    width: int
    height: int
    pixel_aspect: float


class Sample(NamedTuple):
    shapes: list[Shape]
    constant_rate: bool


def sample(container: InputContainer, stream: av.VideoStream, timeline: Timeline, duration: float) -> Sample:
    """Look at evenly spaced places, from the first key frame to the last."""
    count = min(MOST_PLACES, max(FEWEST_PLACES, round(duration / PLACE_SECONDS)))
    times = [duration * place / (count - 1) for place in range(count)]
    headers, shapes = headers_of(stream), dict[int | None, Shape | None]()
    is_known = False
    steps: dict[int, bool] = {}
    for run in _runs(container, stream, timeline, times, RUN_PACKETS):
        if run and run[0].pos not in shapes and (headers.may_resize(run[0]) or not is_known):
            shapes[run[0].pos] = shape = _shape_of(run[0], stream)
            is_known = shape is not None
        for packet, following in pairwise(run):
            if packet.dts is not None and following.dts is not None:
                length = packet.duration or timeline.step
                steps[packet.dts] = abs(following.dts - packet.dts - length) <= max(1, EVEN_WITHIN * length)
    uneven = len(steps) - sum(steps.values())
    constant = len(steps) * UNEVEN_SHARE >= max(1, uneven)
    return Sample(list(filter(None, shapes.values())), constant)


def key_frames_before(
    container: InputContainer, stream: av.VideoStream, timeline: Timeline, times: Sequence[float]
) -> list[float | None]:
    """For each of the rising `times`, the second at which decoding must begin; None where damage hides it."""
    if timeline.spliced:
        marks = [landmark.stamp * timeline.tick for landmark in timeline.landmarks]
        return [max((mark for mark in marks if mark <= time), default=0.0) for time in times]
    runs = _runs(container, stream, timeline, times, 1)
    return [(run[0].pts or run[0].dts or 0) * timeline.tick if run else None for run in runs]


def _runs(
    container: InputContainer, stream: av.VideoStream, timeline: Timeline, times: Sequence[float], length: int
) -> Iterator[list[VideoPacket]]:
    """For each time, up to `length` packets from the key frame before it."""
    for time in times:
        run = []
        with suppress(av.FFmpegError):
            packets = islice(PacketReader(container, stream, timeline).packets(time), RUN_PACKETS)
            run = list(islice(dropwhile(lambda packet: not packet.is_keyframe, packets), length))
        yield run


def _shape_of(key_frame: VideoPacket, stream: av.VideoStream) -> Shape | None:
    codec = stream.codec_context
    with suppress(av.FFmpegError):
        codec.flush_buffers()
        for picture in (*codec.decode(key_frame), *codec.decode(None)):
            if not picture.is_corrupt:
                return Shape(picture.width, picture.height, float(codec.sample_aspect_ratio or 1))
    return None
