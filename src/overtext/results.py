"""What the verbs return. Times are seconds as a player shows them; `end` is the first frame without."""

import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import NamedTuple

from overtext.errors import UsageError
from overtext.geometry import Box, Quad, enclose, move_quad

DOUBTFUL_BELOW = 0.9
"""Confidence under which a reading deserves a look from a person."""


class Role(StrEnum):
    SUBTITLE = "subtitle"
    CAPTION = "caption"
    WATERMARK = "watermark"
    TICKER = "ticker"
    SCENE = "scene"


def as_roles(names: Collection[str]) -> list[Role]:
    """From one name or several."""
    try:
        return [Role(name) for name in ([names] if isinstance(names, str) else names)]
    except ValueError:
        raise UsageError(f"the roles are {', '.join(Role)}") from None


class StreamKind(StrEnum):
    PGS = "PGS"
    VOBSUB = "VobSub"
    DVB = "DVB"
    TEXT = "text"
    OTHER = "other"
    """Such as teletext. It is listed, and cannot be read."""


@dataclass(frozen=True)
class SubtitleStream:
    """Subtitles that a file keeps apart from its video, as pictures or as text."""

    number: int
    """From 1, among the subtitle streams of its file."""
    kind: StreamKind
    language: str | None = None
    """ISO 639-1, if Overtext knows the language; otherwise as the file names it."""
    title: str | None = None
    default: bool = False
    forced: bool = False
    """It holds only what every viewer needs, such as foreign speech and signs."""
    hearing_impaired: bool = False

    @property
    def has_pictures(self) -> bool:
        return self.kind in (StreamKind.PGS, StreamKind.VOBSUB, StreamKind.DVB)

    @property
    def label(self) -> str:
        """As in "stream 2 (en, PGS, forced)"."""
        facts = self.language, self.kind, "forced" * self.forced, "SDH" * self.hearing_impaired
        return f"stream {self.number} ({', '.join(filter(None, facts))})"


class Span(NamedTuple):
    start: float
    end: float


def merged_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same times, in order, with no two spans that touch."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return tuple(merged)


class Waypoint(NamedTuple):
    """Where a moving line is at one time. Between waypoints it moves evenly."""

    time: float
    box: Box


def runs_leftward(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def box_along(path: tuple[Waypoint, ...], time: float) -> Box:
    passed = bisect_right(path, time, key=lambda point: point.time)
    if passed in (0, len(path)):
        return path[-1 if passed else 0].box
    (since, origin), (until, target) = path[passed - 1 : passed + 1]
    share = (time - since) / (until - since)
    return Box(*(round(a + (b - a) * share) for a, b in zip(origin, target, strict=True)))


@dataclass(frozen=True)
class Line:
    """One line of text in a picture. `text` is None when nothing was read."""

    box: Box
    confidence: float
    text: str | None = None
    quad: Quad | None = None
    unreadable: bool = False
    """It is text, but in a script that the reader does not know."""
    script: str | None = None
    """ISO 15924, as "Latn" or "Cyrl". None for digits and marks alone."""
    block: int | None = None
    """From 1; shared by the lines that are read as one piece, which are listed in reading order."""
    role: Role | None = None
    """None when reading was off."""

    def shifted(self, dx: int, dy: int) -> "Line":
        return replace(self, box=self.box.shift(dx, dy), quad=self.quad and move_quad(self.quad, dx, dy))


@dataclass(frozen=True)
class Picture:
    source: str
    width: int
    height: int
    lines: tuple[Line, ...]
    engine: str | None = None
    """What read the text; None when reading was off."""


@dataclass(frozen=True)
class Track:
    """One line of text in a video, from its first frame to its last."""

    start: float
    end: float
    box: Box
    role: Role
    confidence: float
    text: str | None = None
    quad: Quad | None = None
    unreadable: bool = False
    """It is text, but in a script that the reader does not know."""
    path: tuple[Waypoint, ...] = ()
    """Empty for a line that holds still."""
    script: str | None = None
    """ISO 15924, as "Latn" or "Cyrl". None for digits and marks alone."""
    italic: bool = False
    colour: str | None = None
    """Of the ink, as "#RRGGBB"."""
    block: int | None = None
    """From 1; shared by the lines that are read as one piece, which are listed in reading order."""
    role_confidence: float | None = None
    """The probability of `role`."""
    own_cue: bool = False
    """Its block is a finished cue from the index or a text stream, and is not gathered with other rows."""
    language: str | None = None
    """ISO 639-1, judged from its spelling and from the lines that share its place and style."""
    forced: bool = False
    """Its stream marks it to be shown even when subtitles are off."""
    slanted: tuple[tuple[int, int], ...] = ()
    """The ranges of characters that a text stream sets in italics, unless that is all of them."""

    def box_at(self, time: float) -> Box:
        return box_along(self.path, time) if self.path else self.box


@dataclass(frozen=True)
class Block:
    """Lines that are read as one piece, such as a cue, a banner or a bullet, in reading order."""

    tracks: tuple[Track, ...]

    @property
    def start(self) -> float:
        return min(track.start for track in self.tracks)

    @property
    def end(self) -> float:
        return max(track.end for track in self.tracks)

    @property
    def box(self) -> Box:
        return enclose(track.box for track in self.tracks)

    @property
    def role(self) -> Role:
        return self.tracks[0].role

    @property
    def text(self) -> str:
        """Its rows, or its columns, joined by newlines."""
        read = [track for track in self.tracks if track.text]
        joints = ["", *(_joint(*pair) for pair in pairwise(read))]
        return "".join(f"{joint}{track.text}" for joint, track in zip(joints, read, strict=False))


def _joint(one: Track, other: Track) -> str:
    first, second = one.box_at(other.start), other.box_at(other.start)
    # A column of Chinese or Japanese may come in pieces, down to single characters.
    upright = all(
        each.box.width < 1.3 * each.box.height and max(each.text or "") > "\u2e80" for each in (one, other)
    )
    if upright and first.shared_columns(second) > first.width / 2:
        return ""
    level = first.shared_rows(second) > min(first.height, second.height) / 2
    return (
        " "
        if level and first.width > first.height / 2 and first.shared_columns(second) < first.height
        else "\n"
    )


@dataclass(frozen=True)
class Coverage:
    """How much of a video has text of one role, in shares from 0 to 1."""

    time: float
    """Of the time that was scanned."""
    area: float
    """Of the picture, on average over that time."""


@dataclass(frozen=True)
class NearMiss:
    """A line that was nearly taken for a subtitle; with no `text`, unread strokes where subtitles show."""

    start: float
    end: float
    text: str | None
    box: Box


@dataclass(frozen=True)
class Scan:
    source: str
    width: int
    height: int
    duration: float
    tracks: tuple[Track, ...]
    engine: str | None = None
    """What read the text; None when reading was off."""
    lost: tuple[Span, ...] = ()
    """Times that could not be decoded."""
    near_misses: tuple[NearMiss, ...] = ()
    stretch: Span | None = None
    """The time that was scanned, unless that is all of it."""
    region: Box | None = None
    """The part of the picture that was scanned, unless that is all of it."""
    roles: tuple[Role, ...] | None = None
    """Those that were kept, unless all were."""
    stream: SubtitleStream | None = None
    """Where the lines come from, unless they are in the video's picture."""

    def at(self, time: float) -> tuple[Track, ...]:
        """The tracks that are on screen at `time`."""
        if not isinstance(time, Real):
            raise UsageError(f"time: give a number of seconds, not {time!r}")
        return tuple(track for track in self.tracks if track.start <= time < track.end)

    def records(self) -> list[dict[str, object]]:
        """A flat row of plain values for each track, as `pandas.DataFrame` and Parquet take them."""
        details = "confidence", "text", "block", "script", "italic", "colour", "role_confidence", "unreadable"
        return [
            {"source": self.source, "start": float(track.start), "end": float(track.end)}
            | {"role": track.role.value, **track.box._asdict()}
            | {name: getattr(track, name) for name in details}
            | {"moves": bool(track.path)}
            for track in self.tracks
        ]

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """In the order in which they appear; those that come together, in reading order."""
        blocks: dict[int, list[Track]] = {}
        for index, track in enumerate(self.tracks):
            blocks.setdefault(~index if track.block is None else track.block, []).append(track)
        return tuple(Block(tuple(tracks)) for tracks in blocks.values())

    @cached_property
    def summary(self) -> dict[Role, Coverage]:
        """For every role, even one that no track has."""
        return {role: self._coverage([each for each in self.tracks if each.role == role]) for role in Role}

    def _coverage(self, tracks: list[Track]) -> Coverage:
        seconds = sum(end - start for start, end in merged_spans(Span(t.start, t.end) for t in tracks))
        scanned = self.stretch.end - self.stretch.start if self.stretch else self.duration
        if not (seconds and scanned):
            return Coverage(0.0, 0.0)
        pixels = sum(track.box.area * (track.end - track.start) for track in tracks) / seconds
        shares = seconds / scanned, pixels / (self.width * self.height)
        return Coverage(*(round(min(1.0, share), 6) for share in shares))


@dataclass(frozen=True)
class Cue:
    """Rows that show together, joined by newlines from the top down."""

    start: float
    end: float
    text: str
    box: Box
    confidence: float
    top: bool = False
    """It sits in the upper part of the picture."""
    script: str | None = None
    """Of its longest row."""
    italic: bool = False
    """It slants, and most other cues do not."""
    colour: str | None = None
    """Of its longest row."""
    colours: tuple[str | None, ...] = ()
    """Of each row, if it has several."""
    language: str | None = None
    """Of its longest row."""
    forced: bool = False
    slanted: tuple[tuple[int, int], ...] = ()
    """The ranges of characters that its stream sets in italics, unless that is all of them."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


@dataclass(frozen=True)
class Subtitles:
    source: str
    width: int
    height: int
    cues: tuple[Cue, ...]
    engine: str | None = None
    lost: tuple[Span, ...] = ()
    left_out: dict[Role, int] = field(default_factory=dict)
    """How many lines of each role were not asked for."""
    unreadable: tuple[Span, ...] = ()
    """When wanted lines showed in a script that the reader does not know."""
    near_misses: tuple[NearMiss, ...] = ()
    """What may be a subtitle, and is in no cue."""
    stream: SubtitleStream | None = None
    """Where the cues come from, unless they are burned in."""
    languages: dict[str, int] = field(default_factory=dict)
    """How many of the wanted lines are in each language, the commonest first. Those not kept count too."""
    language: str | None = None
    """The one that was kept, if one was asked for."""
