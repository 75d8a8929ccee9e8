"""Putting a picture through a video codec, to give it the marks that real frames carry."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import av

from overtext.media import Pixels

Codec = Literal["libx264", "mpeg2video", "mpeg4", "mjpeg"]


def compress(image: Pixels, codec: Codec, quantiser: int, *, after: Sequence[Pixels] = ()) -> Pixels:
    """A BGR picture of even width and height, coded `after` some others and decoded again."""
    encoder = av.CodecContext.create(codec, "w")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.height, encoder.width = image.shape[:2]
    encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
    encoder.time_base = Fraction(1, 25)
    encoder.thread_count = 1
    if codec == "libx264":
        encoder.options = {"qp": str(quantiser), "preset": "superfast"}
    else:
        encoder.qmin = encoder.qmax = quantiser
    pictures = [
        av.VideoFrame.from_ndarray(each, format="bgr24").reformat(format=encoder.pix_fmt, threads=1)
        for each in (*after, image)
    ]
    for number, picture in enumerate(pictures):
        picture.pts = number
    packets = [packet for picture in (*pictures, None) for packet in encoder.encode(picture)]

    decoder = av.CodecContext.create("h264" if codec == "libx264" else codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    decoder.thread_count = 1
    frames = [frame for packet in (*packets, None) for frame in decoder.decode(packet)]
    return frames[len(after)].to_ndarray(format="bgr24", threads=1)
