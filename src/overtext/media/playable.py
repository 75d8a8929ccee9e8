"""Any video in a form that browsers play: pieces of fragmented MP4, made in memory as they are asked for."""

import heapq
from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from overtext.media.container import main_stream, open_container
from overtext.media.encoding import BT601, TICK
from overtext.media.sound import SAMPLE_RATE, Samples, read_sound, sound_stream
from overtext.media.video import Frame, Video

SOUND_FRAME = 1024
"""Samples in a packet of AAC."""
GRID_SECONDS = 30 * SOUND_FRAME / SAMPLE_RATE
"""Pieces that begin and end on this grid hold whole packets of sound, and so join without a click."""
SOUND_OVERLAP = 2 * SOUND_FRAME
"""Samples encoded before and after a piece, since each packet rests on its neighbours."""
LONGEST_SIDE = 1280
"""Pixels: as large as the page shows a video, and quick to encode."""
H264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "21", "g": "25"}
FRAGMENTED = {"movflags": "empty_moov+default_base_moof", "frag_duration": "300000", "flush_packets": "1"}
BROWSER_CONTAINERS = {"mp4", "matroska"}
BROWSER_PICTURES = {"h264", "vp8", "vp9", "av1"}
BROWSER_SOUNDS = {"aac", "mp3", "opus", "vorbis", "flac"}


class Playback(NamedTuple):
    direct: bool
    """Browsers play such a file as it is, with its sound."""
    piece_type: str
    """The media type of its converted pieces."""


def playback_of(path: Path) -> Playback:
    with open_container(path) as container:
        picture, sound = main_stream(container, path).codec_context, sound_stream(container, path)
        direct = (
            not BROWSER_CONTAINERS.isdisjoint(container.format.name.split(","))
            and len(container.streams.video) == 1
            and picture.codec.canonical_name in BROWSER_PICTURES
            and picture.pix_fmt in ("yuv420p", "yuvj420p")
            and all(
                one.codec_context and one.codec_context.codec.canonical_name in BROWSER_SOUNDS
                for one in container.streams.audio
            )
        )
    return Playback(direct, f'video/mp4; codecs="avc1.42E028{", mp4a.40.2" if sound else ""}"')


def convert_piece(path: Path, start: float, end: float, *, threads: int = 1) -> Generator[bytes, None, None]:
    """The bytes of one piece, fragment by fragment. Its own clock begins at 0."""
    count = round((end - start) * SAMPLE_RATE) + 2 * SOUND_OVERLAP
    samples = read_sound(path, start - SOUND_OVERLAP / SAMPLE_RATE, count)
    written = _Sink()
    with (
        Video(path, threads=threads) as video,
        av.open(written, "w", "mp4", container_options=FRAGMENTED) as output,
    ):
        scale = min(1.0, LONGEST_SIDE / max(video.info.width, video.info.height))
        width, height = (
            max(2, 2 * round(side * scale / 2)) for side in (video.info.width, video.info.height)
        )
        picture = output.add_stream("libx264", Fraction(video.info.frame_rate).limit_denominator(1001), H264)
        encoder = picture.codec_context
        encoder.width, encoder.height, encoder.thread_count = width, height, threads
        encoder.pix_fmt, encoder.time_base, encoder.colorspace = "yuv420p", TICK, BT601
        tracks = [_picture_packets(picture, video.frames(start, end, size=(width, height)), start, end)]
        if samples is not None:
            sound = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast", "b": "128k"}, layout="stereo")
            tracks.append(_sound_packets(sound, samples))
        output.start_encoding()
        for packet in heapq.merge(*tracks, key=lambda packet: packet.pts * packet.time_base):
            output.mux(packet)
            yield from written.take()
    yield from written.take()


class _Sink:
    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> list[bytes]:
        parts, self._parts = self._parts, []
        return [b"".join(parts)] if parts else []


def _picture_packets(
    stream: av.VideoStream, frames: Iterable[Frame], start: float, end: float
) -> Iterator[Any]:
    """They fill the whole piece, if need be with black, since a browser waits for ever at a gap."""
    converter = VideoReformatter()
    shown, last = 0, round((end - start) / TICK)
    for frame, following in pairwise(chain(frames, [None, None])):
        until = last if following is None else min(last, round((following.time - start) / TICK))
        if until <= shown:
            continue
        pixels = frame.colour() if frame else np.zeros((stream.height, stream.width, 3), np.uint8)
        picture = converter.reformat(av.VideoFrame.from_ndarray(pixels, format="bgr24"), format="yuv420p")
        picture.pts, picture.time_base = shown, TICK
        for packet in stream.encode(picture):  # With no latency, a frame gives its own packet.
            packet.duration = until - shown
            yield packet
        shown = until


def _sound_packets(stream: av.AudioStream, samples: Samples) -> Iterator[Any]:
    length = samples.shape[1] - 2 * SOUND_OVERLAP
    for first in range(0, samples.shape[1], SOUND_FRAME):
        part = np.ascontiguousarray(np.nan_to_num(samples[:, first : first + SOUND_FRAME]))
        frame = av.AudioFrame.from_ndarray(part, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts, frame.time_base = (
            SAMPLE_RATE,
            first - SOUND_OVERLAP,
            Fraction(1, SAMPLE_RATE),
        )
        yield from (packet for packet in stream.encode(frame) if 0 <= (packet.pts or 0) < length)
    yield from (packet for packet in stream.encode(None) if 0 <= (packet.pts or 0) < length)
