"""What must be known of a video before its frames can be timed and shown."""

import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import av
from av.container import InputContainer

from overtext.errors import InputError
from overtext.files import check_readable
from overtext.media.container import STREAM_FORMATS, main_stream, open_container, other_programmes
from overtext.media.decoding import Decoder
from overtext.media.frame import Orientation
from overtext.media.limits import check_pixels
from overtext.media.sampling import Shape, sample
from overtext.media.timeline import PacketReader, Timeline, survey

ASSUMED_FRAME_RATE = 25.0
"""What FFmpeg's players assume of a stream that states none."""
LONGEST_VIDEO = 30 * 86400.0
"""Seconds. A header that states more is damaged."""
OVERRUN_SECONDS = 2.0
"""How far past its stated end a sound video's last frame may come."""
HELD_FROM = 0.5
"""Seconds. Sound that outlasts the last picture by less is the padding of its codec."""
REPEATING_FORMATS = "avi", "ogg"
"""They store a repeated picture as nothing, as MP4's index gives a frame any length. That is no loss."""
SQUARE_ENOUGH = 0.01
"""Pixels this near square are a leftover of rounding, and not worth resampling every frame for."""
SAME_SHAPE = 0.03
"""Width over height differs by up to this share between the sizes at which one picture is encoded."""
TRAILING_SHARE, TRAILING_BYTES = 0.1, 2**14
"""More than both of these after a transport stream's last picture or sound is more than its own headers."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class VideoInfo:
    """As a player shows it: the largest frame, upright and in square pixels, until the sound ends too."""

    width: int
    height: int
    duration: float
    frame_rate: float


@dataclass(frozen=True)
class Layout:
    info: VideoInfo
    orientation: Orientation
    timeline: Timeline
    file_size: int
    pictures_until: float
    """Seconds. The sound may run on."""
    shown_sizes: dict[tuple[int, int], tuple[int, int]]
    """For each size that pictures were seen to be stored at, that size in square pixels."""

    def fill(self, picture: av.VideoFrame) -> tuple[float, float]:
        """The shares of the whole's stored width and height that a picture takes, if it keeps its shape."""
        stored = picture.width, picture.height
        width, height = self.shown_sizes.get(stored, stored)
        whole_width, whole_height = self.orientation.turn((self.info.width, self.info.height))
        wider = width * whole_height / (height * whole_width)
        return (1.0, 1.0) if abs(wider - 1) <= SAME_SHAPE else (min(1.0, wider), min(1.0, 1 / wider))


def read_layout(path: Path, known: Layout | None = None) -> Layout:
    """Remembered, since finding it can take reading the whole file. Another process may have it `known`."""
    check_readable(path)
    status = path.stat()
    if known and known.file_size != status.st_size:
        raise InputError(f"{path}: changed while it was being scanned")
    remembered = _memory(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    if not remembered:
        remembered.append(known or _find_layout(path))
    return remembered[0]


@lru_cache(maxsize=16)
def _memory(path: Path, version: tuple[int, ...]) -> list[Layout]:
    return []


def _find_layout(path: Path) -> Layout:
    with open_container(path) as container:
        stream = main_stream(container, path)
        rate, timeline = _frame_rate(stream), stated_timeline(container, stream, path)
        duration = None if timeline.spliced else _stated_duration(container, stream, timeline)
        first = Decoder(stream, timeline, 1).first(PacketReader(container, stream, timeline).packets())
        if first is None:
            # A decoder forgets a size that it refuses.
            with open_container(path, headers_only=True) as headers:
                main_stream(headers, path)
            raise InputError(f"{path}: no frame of its video can be decoded")
        if first.picture.interlaced_frame and first.picture.duration == 2 * timeline.step:
            # The container took each field for a frame.
            rate, timeline = rate / 2, replace(timeline, step=2 * timeline.step)
        # An MP4 file of variable rate can state less than its length.
        trusted = duration is not None and "mp4" not in container.format.name
        shape = Shape(first.picture.width, first.picture.height, float(stream.sample_aspect_ratio or 1))
        sound_until = 0.0 if timeline.spliced else _stated_sound(container, timeline)
    if duration is None:
        with open_container(path) as container:
            reader = PacketReader(container, main_stream(container, path), timeline)
            landmarks, duration = survey(reader.packets(), timeline)
            if container.format.name == "mpegts":
                _warn_of_the_unread(path, reader.read_to)
        timeline, sound_until = replace(timeline, landmarks=landmarks), reader.sound_until
        timeline = replace(timeline, joins=frozenset(reader.joins))
    duration = min(duration, LONGEST_VIDEO)
    if trusted or timeline.spliced:
        timeline = replace(timeline, latest=(duration + OVERRUN_SECONDS) / timeline.tick)
    with open_container(path) as container:
        stream = main_stream(container, path, rough=True)
        stream.codec_context.thread_count = 1
        shapes, constant_rate = sample(container, stream, timeline, duration)
        name = container.format.name
        holes_are_meant = name in REPEATING_FORMATS or ("mp4" in name and stream.frames > 0)
    timeline = replace(timeline, constant_rate=constant_rate and not holes_are_meant)
    largest = max([shape, *shapes], key=lambda shape: (shape.width * shape.height, shape.width))
    size = _shown_size(largest)
    shown_sizes = {(one.width, one.height): _shown_size(one) for one in (*shapes, shape, largest)}
    check_pixels(*size, path)
    orientation = Orientation.of(first.picture)
    length = sound_until if duration + HELD_FROM < sound_until < LONGEST_VIDEO else duration
    info = VideoInfo(*orientation.turn(size), round(length, 6), rate)
    return Layout(info, orientation, timeline, path.stat().st_size, duration, shown_sizes)


def _warn_of_the_unread(path: Path, read_to: int) -> None:
    size = path.stat().st_size
    if size - read_to > max(TRAILING_BYTES, TRAILING_SHARE * size):
        share = f"{1 - read_to / size:.0%}"
        logger.warning("%s: its last %s is another programme, or empty, and is not read", path, share)


def _shown_size(shape: Shape) -> tuple[int, int]:
    square = abs(shape.pixel_aspect - 1) <= SQUARE_ENOUGH
    return shape.width if square else max(1, round(shape.width * shape.pixel_aspect)), shape.height


def _frame_rate(stream: av.VideoStream) -> float:
    return float(stream.guessed_rate or stream.average_rate or ASSUMED_FRAME_RATE)


def stated_timeline(container: InputContainer, stream: av.VideoStream, path: Path) -> Timeline:
    """As far as the headers tell it, with no frame decoded."""
    rate, others = _frame_rate(stream), other_programmes(container, path)
    tick = float(stream.time_base or 1 / rate)
    bare = container.format.name in STREAM_FORMATS and container.format.name not in ("mpegts", "mpeg")
    return Timeline(
        tick=tick,
        step=max(1, round(1 / rate / tick)),
        origin=0 if bare else round(_start(container, others) / tick),
        by_order=bare or container.format.name == "avi",
        spliced=container.format.name in STREAM_FORMATS,
        latest=LONGEST_VIDEO / tick,
        other_programmes=others,
    )


def _start(container: InputContainer, others: frozenset[int]) -> float:
    """The second on the file's own clock at which playback begins."""
    if not others:
        return (container.start_time or 0) / av.time_base
    own = [each for each in (*container.streams.video, *container.streams.audio) if each.index not in others]
    starts = (each.start_time * float(each.time_base or 0) for each in own if each.start_time is not None)
    return min(starts, default=0.0)


def _stated_duration(container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> float | None:
    """When the header says that the video ends."""
    if container.format.name == "avi" and stream.frames:
        # FFmpeg shortens the duration of a cut-off AVI to fit, but leaves its count of frames.
        return stream.frames * timeline.tick
    if stream.duration:
        return ((stream.start_time or 0) + stream.duration - timeline.origin) * timeline.tick
    if not container.duration:
        return None
    # Matroska counts its duration from timestamp zero, wherever the first frame lies.
    duration = container.duration / av.time_base - timeline.origin * timeline.tick
    return duration if duration > 0 else None


def _stated_sound(container: InputContainer, timeline: Timeline) -> float:
    """When the header says that the last sound ends."""
    ends = [
        ((sound.start_time or 0) + (sound.duration or 0)) * float(sound.time_base or 0)
        for sound in container.streams.audio
    ]
    return max(ends, default=0.0) - timeline.origin * timeline.tick
