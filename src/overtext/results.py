"""What the verbs return. Times are seconds as a player shows them; `end` is the first frame without."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from overtext.errors import UsageError
from overtext.geometry import Box, Quad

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


class Span(NamedTuple):
    start: float
    end: float


class Waypoint(NamedTuple):
    """Where a moving line is at one time. Between waypoints it moves evenly."""

    time: float
    box: Box


def box_along(path: tuple[Waypoint, ...], time: float) -> Box:
    passed = sum(point.time <= time for point in path)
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

    def box_at(self, time: float) -> Box:
        return box_along(self.path, time) if self.path else self.box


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
