"""Masks as lossless video and as PNG. One that stays the same is encoded only once."""

import math
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2

from overtext.media import Pixels
from overtext.media.layout import read_layout

TICK = Fraction(1, 1000)
"""Seconds. Matroska keeps no finer times."""


def stored_size(video: Path) -> tuple[int, int]:
    """Of the frames as other programs decode them: upright, but not stretched to square pixels."""
    layout = read_layout(video)
    shown = layout.orientation.turn((layout.info.width, layout.info.height))
    return layout.orientation.turn(max(size for size, each in layout.shown_sizes.items() if each == shown))


def write_mask_video(path: Path, masks: Iterable[tuple[float, Pixels]], video: Path) -> None:
    """The masks of `video`, as grey FFV1 in Matroska."""
    info, (width, height) = read_layout(video).info, stored_size(video)
    rate = Fraction(info.frame_rate).limit_denominator(1001)
    with av.open(f"file:{path}", "w", format="matroska") as container:
        # Each frame is a key frame, so its bytes serve again for the next.
        stream = container.add_stream("ffv1", rate, {"g": "1", "level": "1"})
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = width, height, "gray", TICK
        encoder.color_range, encoder.thread_count = av.video.reformatter.ColorRange.JPEG, 1
        container.start_encoding()
        last, content, stamp = None, b"", -1
        for number, (time, mask) in enumerate(masks):
            if mask is not last:
                frame = av.VideoFrame.from_ndarray(mask, format="gray")
                frame.pts = number
                last, content = mask, b"".join(map(bytes, encoder.encode(frame)))
            packet = av.Packet(content)
            # Rounded down, since FFmpeg's filters give a frame the last mask that is no later than it.
            packet.pts = packet.dts = stamp = max(stamp + 1, math.floor(round(time / TICK, 3)))
            packet.stream, packet.time_base, packet.is_keyframe = stream, TICK, True
            packet.duration = round(1 / rate / TICK)
            container.mux(packet)


def as_png(mask: Pixels) -> bytes:
    """Of eight bits, which every tool reads as it would a frame."""
    return cv2.imencode(".png", mask)[1].tobytes()
