"""Writing pictures as a video, each at its own time."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from overtext.media import Pixels

H264 = "libx264", {"preset": "veryfast", "crf": "21"}
VP9 = "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "30", "b": "0"}
ENCODERS = {".mp4": H264, ".mkv": H264, ".mov": H264, ".webm": VP9}
"""By the file's suffix."""
TICK = Fraction(1, 90000)
"""Seconds. Every common frame rate is a whole number of these, or nearly."""
BT601 = 6
"""FFmpeg's number for the colour matrix that its conversion uses. Unless told, players guess another."""


def write_video(
    path: Path, pictures: Iterable[tuple[float, Pixels]], size: tuple[int, int], frame_rate: float
) -> None:
    """Encode timed BGR pictures of one size. An odd width or height grows by one, as players require."""
    codec, options = ENCODERS[path.suffix.lower()]
    converter = VideoReformatter()
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream(codec, Fraction(frame_rate).limit_denominator(1001), options)
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.width, encoder.height = (side + side % 2 for side in size)
        encoder.pix_fmt, encoder.time_base, encoder.colorspace = "yuv420p", TICK, BT601
        encoder.thread_type = av.codec.context.ThreadType.AUTO
        container.start_encoding()
        last = -1
        for time, pixels in pictures:
            frame = av.VideoFrame.from_ndarray(pixels, format="bgr24")
            frame = converter.reformat(frame, encoder.width, encoder.height, "yuv420p")
            frame.pts = last = max(last + 1, round(time / TICK))
            frame.time_base = TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
