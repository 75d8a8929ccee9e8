"""The subtitle streams of a file: finding them, taking out their packets, and decoding those.

No video is decoded for this.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from overtext.results import Span, SubtitleStream

SUBTITLE_SUFFIXES = frozenset({".sup", ".idx", ".mks"})
"""What counts as a file of subtitle streams in a folder. A `.sub` goes by its `.idx`."""

Size = tuple[int, int]


class Contents(NamedTuple):
    has_video: bool
    streams: tuple[SubtitleStream, ...]


class Packet(NamedTuple):
    time: float
    """Seconds as a player shows them."""
    data: bytes
    duration: float = 0.0
    """0 where the container states none."""
    damaged: bool = False


@dataclass(frozen=True)
class Demuxed:
    """All of one stream, not yet decoded."""

    stream: SubtitleStream
    codec: str
    header: bytes
    """What the container tells the decoder: VobSub's palette, or the styles of ASS."""
    packets: list[Packet]
    video_size: Size | None = None
    duration: float = 0.0
    """Of the video, if there is one."""
    lost: tuple[Span, ...] = ()
    """Times for which the file lacks data of any stream."""


def beside(path: Path, suffix: str) -> Path | None:
    """The other half of a VobSub pair. Discs are often copied with their names in capitals."""
    return next((other for other in map(path.with_suffix, (suffix, suffix.upper())) if other.exists()), None)
