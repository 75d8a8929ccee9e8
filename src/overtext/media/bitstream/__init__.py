"""What the headers of H.264 and HEVC say of a packet's picture. FFmpeg reads the same, but keeps it."""

import av

from overtext.media.bitstream.h264 import H264Headers
from overtext.media.bitstream.headers import Header, Headers
from overtext.media.bitstream.hevc import HevcHeaders
from overtext.media.bitstream.units import new_packet

__all__ = ["READERS", "Header", "Headers", "headers_of", "new_packet"]

READERS: dict[str, type[Headers]] = {"h264": H264Headers, "hevc": HevcHeaders}


def headers_of(stream: av.VideoStream) -> Headers:
    return READERS.get(stream.codec_context.name, Headers)(stream.codec_context)
