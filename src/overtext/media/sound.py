"""A stretch of a video's sound, on the same clock as its frames."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from overtext.media.container import main_stream, open_container, other_programmes
from overtext.media.layout import read_layout
from overtext.media.timeline import LONGEST_PAUSE, Timeline

SAMPLE_RATE = 48_000
RUN_UP = 2.0
"""Seconds read early. A file stores sound up to about a second away from its picture."""
ROUNDING = 0.05
"""Seconds by which timestamps stray in unbroken sound. A larger step is a gap."""
RESTART = 1.0
"""Seconds. A clock that steps back by more belongs to the next of two joined recordings."""

Samples = NDArray[np.float32]
"""Left and right, by samples."""


def sound_stream(container: InputContainer, path: Path) -> av.AudioStream | None:
    """The one that a player would choose, of those that can be decoded."""
    others = other_programmes(container, path)
    streams = [s for s in container.streams.audio if s.codec_context is not None and s.index not in others]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def read_sound(path: Path, start: float, count: int) -> Samples | None:
    """`count` samples from `start`, with silence where the file has none. None if it has no sound at all."""
    timeline = read_layout(path).timeline
    samples = np.zeros((2, count), np.float32)
    with open_container(path) as container:
        stream = sound_stream(container, path)
        if stream is None:
            return None
        # What was read before damage or the file's end is all there is. PyAV's IndexError is such an end.
        with suppress(av.FFmpegError, IndexError):
            offset = _seek(container, path, timeline, start - RUN_UP)
            for time, chunk in _chunks(container, stream, offset):
                first = round((time - start) * SAMPLE_RATE)
                if first >= count:
                    break
                part = chunk[:, max(0, -first) : count - first]
                samples[:, max(0, first) : max(0, first) + part.shape[1]] = part
    return samples


def _seek(container: InputContainer, path: Path, timeline: Timeline, time: float) -> float:
    """Go to `time` or earlier. Returns the seconds to add to the file's timestamps there."""
    video = main_stream(container, path)
    target = round(time / timeline.tick)
    index = bisect_right(timeline.landmarks, target, key=lambda landmark: landmark.stamp) - 1
    if index >= 1 and timeline.spliced:
        run_up, landmark = timeline.landmarks[index - 1 : index + 1]
        container.seek(run_up.position, unsupported_byte_offset=True)
        for packet in container.demux(video):
            if packet.is_keyframe and packet.dts is not None and (packet.pos or 0) >= landmark.position:
                return (landmark.stamp - packet.dts) * timeline.tick
    elif target > 0 and not timeline.spliced:
        container.seek(target + timeline.origin, stream=video)
    return -timeline.origin * timeline.tick


def _chunks(
    container: InputContainer, stream: av.AudioStream, offset: float
) -> Iterator[tuple[float, Samples]]:
    resamplers: dict[tuple[Any, ...], av.AudioResampler] = {}
    due = None
    for frame in _frames(container, stream):
        if frame.time is not None:
            time = frame.time + offset
            if due is not None and not -RESTART < time - due < LONGEST_PAUSE:
                offset += due - time
            elif due is None or abs(time - due) > ROUNDING:
                due = time
        # A broadcast changes its channels between programmes.
        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if kind not in resamplers:
            resamplers[kind] = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        frame.pts = None
        for converted in resamplers[kind].resample(frame) if due is not None else ():
            assert due is not None
            yield due, converted.to_ndarray().astype(np.float32, copy=False)
            due += converted.samples / SAMPLE_RATE


def _frames(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    for packet in container.demux(stream):
        with suppress(av.FFmpegError):
            yield from stream.decode(packet)
