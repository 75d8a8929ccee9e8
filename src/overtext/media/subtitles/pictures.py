"""Decoding a picture stream into what it shows, and from when to when."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import av
import numpy as np
from av.subtitles.subtitle import SubtitleSet

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.media.limits import MAX_SUBTITLE_PIXELS, check_pixels
from overtext.media.subtitles import Demuxed, Packet, Size, dvb, pgs, vobsub
from overtext.results import Span, StreamKind, merged_spans

LONGEST_STATED = {StreamKind.PGS: 120.0, StreamKind.VOBSUB: 120.0, StreamKind.DVB: 10.0}
"""Seconds. A longer duration stands for "until further notice", as DVB's time-out nearly always does."""
LONGEST_CUE = 7.0
"""Seconds, by the custom of subtitlers. It bounds a cue, or a loss, whose end the stream does not give."""
DVD_TICK = 0.012
"""Seconds, rounded up: the unit in which a subpicture states its length."""
STRAY = 5.0
"""Seconds by which a packet's time may be out of order before that counts as damage."""
SCREENS = (720, 480), (720, 576), (1280, 720), (1920, 1080), (3840, 2160), (4096, 4096)
"""A stream that states no size is taken to have the first of these that holds its pictures."""


@dataclass(frozen=True)
class Bitmap:
    """One rectangle of a picture. A film has thousands, so its pixels are kept packed."""

    box: Box
    packed: bytes
    colours: bytes

    @property
    def indices(self) -> Pixels:
        return np.frombuffer(zlib.decompress(self.packed), np.uint8).reshape(self.box.height, self.box.width)

    @property
    def palette(self) -> Pixels:
        """256 rows of blue, green, red and opacity."""
        return np.frombuffer(self.colours, np.uint8).reshape(256, 4)


@dataclass(frozen=True)
class Display:
    """All that a stream shows for a time."""

    start: float
    end: float
    bitmaps: tuple[Bitmap, ...]
    forced: bool = False
    open_ended: bool = False
    """Nothing took it away, so `end` is only the latest that it can have gone."""

    @property
    def box(self) -> Box:
        return enclose(bitmap.box for bitmap in self.bitmaps)


@dataclass
class PictureStream:
    size: Size
    """Of the screen on which the pictures are placed."""
    displays: list[Display] = field(default_factory=list)
    lost: tuple[Span, ...] = ()
    has_colours: bool = True
    """If not, the palettes hold true opacities and made-up greys."""


def decode_pictures(demuxed: Demuxed, source: str) -> PictureStream:
    kind = demuxed.stream.kind
    packets = list(
        pgs.display_sets(demuxed.packets)
        if kind == StreamKind.PGS
        else vobsub.whole_pictures(demuxed.packets)
        if kind == StreamKind.VOBSUB
        else demuxed.packets
    )
    size = _stated_size(demuxed, packets)
    check_pixels(*size or (0, 0), source, MAX_SUBTITLE_PIXELS)
    decoder = _Decoder(demuxed)
    events = sorted(
        (event for packet in _with_strays_marked(packets) if (event := decoder.decode(packet))),
        key=lambda event: event.start,
    )
    displays, lost = [], list(demuxed.lost)
    for event, following in pairwise([*events, Span(math.inf, math.inf)]):
        if isinstance(event, Span):
            until = min(following.start, event.end)
            lost.append(Span(max(0.0, event.start), max(0.0, until)))
        elif event.bitmaps and (display := _ended(event, following, kind, demuxed.lost)):
            displays.append(display)
    has_colours = kind != StreamKind.VOBSUB or vobsub.has_palette(demuxed.header)
    return PictureStream(
        _screen(displays, size, demuxed.video_size), displays, merged_spans(lost), has_colours
    )


class _Decoder:
    def __init__(self, demuxed: Demuxed) -> None:
        self._kind, self._palettes = demuxed.stream.kind, dvb.Palettes()
        self._codec: Any = av.CodecContext.create(demuxed.codec, "r")
        self._codec.extradata = demuxed.header or None
        # Without "explode", a damaged picture is passed over with no error.
        self._codec.options = {"err_detect": "explode", "max_pixels": str(MAX_SUBTITLE_PIXELS)}

    def decode(self, packet: Packet) -> Display | Span | None:
        """What shows from now on; the time that is lost, if the packet is damaged; or None for no change."""
        lost = Span(packet.time, packet.time + LONGEST_CUE)
        if packet.damaged:
            return lost
        try:
            decoded = self._codec.decode2(av.Packet(packet.data))
            if decoded is not None:
                return self._display(decoded, packet)
        except av.FFmpegError:
            return lost
        if self._kind == StreamKind.DVB and dvb.is_whole(packet.data):
            return None
        if self._kind == StreamKind.VOBSUB and vobsub.is_blank(packet.data):
            return Display(packet.time, math.inf, ())
        return lost

    def _display(self, decoded: SubtitleSet, packet: Packet) -> Display:
        rectangles: Any = decoded.rects
        bitmaps = tuple(
            Bitmap(
                Box(each.x, each.y, each.x + each.width, each.y + each.height),
                zlib.compress(each.planes[0], 1),
                palette.tobytes(),
            )
            for each, palette in zip(
                rectangles, self._palettes.of(decoded) if rectangles else (), strict=True
            )
            if each.width and each.height and each.planes and palette[:, 3].any()
        )
        lengths = packet.duration, decoded.end_display_time / 1000
        believed = [length for length in lengths if 0 < length <= LONGEST_STATED[self._kind]]
        # The container's is the finer, but MP4 gives each packet all the time until the next.
        length = next((each for each in believed if each < min(believed) + DVD_TICK), None)
        forced = pgs.is_forced if self._kind == StreamKind.PGS else vobsub.is_forced
        return Display(
            round(packet.time + decoded.start_display_time / 1000, 6),
            round(packet.time + (length or decoded.end_display_time / 1000 or math.inf), 6),
            bitmaps,
            self._kind != StreamKind.DVB and forced(packet.data),
            open_ended=length is None,
        )


def _ended(
    display: Display, following: Display | Span, kind: StreamKind, lost: tuple[Span, ...]
) -> Display | None:
    """PGS and DVB take a picture away with the next set. A DVD's next picture is only the next cue."""
    is_cleared = isinstance(following, Display) and (kind != StreamKind.VOBSUB or not following.bitmaps)
    # What would have cleared it may have been lost.
    is_cleared &= not any(display.start < end and start < following.start for start, end in lost)
    if is_cleared and (following.start <= display.end or kind == StreamKind.PGS):
        display = replace(display, end=following.start, open_ended=False)
    display = replace(display, start=max(0.0, display.start), end=min(display.end, following.start))
    return display if display.end > display.start else None


def _with_strays_marked(packets: list[Packet]) -> Iterator[Packet]:
    """A time that does not lie between those of its neighbours is damaged."""
    earliest = -math.inf
    for packet, following in pairwise([*packets, None]):
        assert packet is not None
        latest = following.time if following else math.inf
        if earliest <= latest and not earliest - STRAY <= packet.time <= latest + STRAY:
            packet = packet._replace(time=max(0.0, earliest), damaged=True)
        earliest = packet.time
        yield packet


def _stated_size(demuxed: Demuxed, packets: list[Packet]) -> Size | None:
    if demuxed.stream.kind == StreamKind.VOBSUB:
        return vobsub.screen_size(demuxed.header)
    size_in = pgs.screen_size if demuxed.stream.kind == StreamKind.PGS else dvb.screen_size
    sizes = [size_in(packet.data) for packet in packets if not packet.damaged]
    # The commonest, since any one may be damaged.
    return max(set(sizes), key=sizes.count, default=None)


def _screen(displays: list[Display], stated: Size | None, video: Size | None) -> Size:
    used = enclose([Box(0, 0, 1, 1), *(display.box for display in displays)])
    sizes = filter(None, (stated, video, *SCREENS))
    return next((size for size in sizes if Box(0, 0, *size).encloses(used)), (used.right, used.bottom))
