"""What is asked of a codec's headers."""

from typing import NamedTuple

import av

from overtext.media.timeline import VideoPacket


class Header(NamedTuple):
    referenced: bool
    """Other pictures may be built on this one."""
    refreshes: bool
    """Nothing before it is needed from here on. Other key frames only begin a recovery."""
    number: int = 0
    """It goes up by one after each referenced picture, and wraps at `numbers`. Only H.264 counts so."""
    numbers: int = 1
    field: int | None = None
    """0 for a top field, 1 for a bottom field, None for a frame."""

    def follows(self, last: "Header") -> bool:
        """Whether no referenced picture is known to be missing between the two."""
        return self.refreshes or (self.number - last.number - last.referenced) % self.numbers == 0

    def completes(self, last: "Header") -> bool:
        """Whether the two are the fields of one frame."""
        return {self.field, last.field} == {0, 1} and self.number == last.number and not self.refreshes


class Headers:
    """Reads the packets of one stream, in order. This one knows no codec."""

    def __init__(self, codec: av.VideoCodecContext) -> None:
        self._codec = codec
        self._last_sets: list[bytes] | None = None

    def read(self, packet: VideoPacket) -> Header | None:
        """Of the packet's first slice. None if there is none, or it is damaged."""
        return None

    def may_resize(self, key_frame: VideoPacket) -> bool:
        """Whether its picture may have another shape than that of the last key frame that was asked about."""
        sets = self._sequence_sets(key_frame)
        is_same = sets is not None and sets == self._last_sets and not key_frame.has_sidedata("new_extradata")
        self._last_sets = sets
        return not is_same

    def _sequence_sets(self, key_frame: VideoPacket) -> list[bytes] | None:
        """The units in it that state the shape. None if the codec is not known."""
        return None

    def decode_at_once(self, packet: VideoPacket) -> list[av.VideoFrame]:
        """The packet's own picture, which the codec would hold back to put the pictures in order."""
        return self._codec.decode(packet)
