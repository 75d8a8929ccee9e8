"""One packet for each frame, where interlaced H.264 has one for each field."""

from collections.abc import Iterable, Iterator

import av

from overtext.media.bitstream import Header, headers_of, new_packet
from overtext.media.timeline import VideoPacket


def paired(packets: Iterable[VideoPacket], stream: av.VideoStream) -> Iterator[VideoPacket]:
    """The codec gives one picture for two fields, with the stamp and the length of the first packet alone."""
    headers = headers_of(stream)
    held: tuple[VideoPacket, Header] | None = None
    for packet in packets:
        header = headers.read(packet)
        if held:
            (first, first_header), held = held, None
            if header and header.completes(first_header):
                yield _frame(first, packet)
                continue
            yield first
        # The mark of a run-up that an MP4 file hides cannot be copied to a new packet.
        if header and header.field is not None and not packet.is_discard:
            held = packet, header
        else:
            yield packet
    if held:
        yield held[0]


def _frame(first: VideoPacket, second: VideoPacket) -> VideoPacket:
    frame = new_packet(bytes(first) + bytes(second))
    frame.pts, frame.dts, frame.is_keyframe = first.pts, first.dts, first.is_keyframe
    frame.is_corrupt = first.is_corrupt or second.is_corrupt
    length = first.duration or 0
    if first.pts is not None and second.pts is not None and 0 < second.pts - first.pts < length:
        length = second.pts - first.pts  # Matroska can give each field the length of a frame.
    frame.duration = 2 * length
    return frame
