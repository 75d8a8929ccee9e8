"""What one stretch of a video yields, before its lines are linked and given roles."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from overtext.geometry import Box, Quad
from overtext.reading import Reading
from overtext.results import Span, Waypoint, box_along
from overtext.strokes import Ink
from overtext.style import Gaps

LEAST_TRAVEL, LEAST_TRAVEL_PIXELS = 0.4, 5
"""Line heights, and pixels. A tape or a film gate shakes text by less."""


class Origin(StrEnum):
    """How a line was followed, which says how far its times can be trusted."""

    STILL = "still"
    """In one place, to the frame."""
    MOVING = "moving"
    """As it moved or flickered, so a changed glyph or a blink may have been overlooked."""
    STORY = "story"
    """As running text from a ticker. Its box is the ticker's band."""


@dataclass(frozen=True)
class Tracklet:
    """One line, for as long as its pixels were followed without a break."""

    start: float
    end: float
    box: Box
    reading: Reading
    ink: Ink
    origin: Origin = Origin.STILL
    quad: Quad | None = None
    path: tuple[Waypoint, ...] = ()
    colour: str | None = None
    score: float = 1.0
    """The detector's confidence."""
    parallax: float = 0.0
    """The share of the picture around it that changes while it does not. Filmed text has little."""
    shaken: bool = False
    """It has shifted by a pixel or more, as on a tape or under a handheld camera."""
    typed: bool = False
    """Its words came one after another."""
    open_ends: tuple[bool, bool] = (False, False)
    """Of a story, whether words may be missing before it, and after it."""
    gaps: Gaps = ()
    """The blanks between its glyphs, by which a table's row is parted into cells."""

    def __hash__(self) -> int:
        """Assembly keys many tables by line, and these few fields nearly always tell lines apart."""
        return hash((self.start, self.end, self.box))

    @property
    def text(self) -> str | None:
        return self.reading.text

    @property
    def duration(self) -> float:
        return self.end - self.start

    @cached_property
    def travels(self) -> bool:
        return has_travelled(self.path)

    def box_at(self, time: float) -> Box:
        return box_along(self.path, time) if self.path else self.box


@dataclass(frozen=True)
class Segment:
    """`tracklets` reach a little past `start` and `end`, so that neighbours can be matched up."""

    start: float
    end: float
    tracklets: tuple[Tracklet, ...]
    cuts: tuple[float, ...]
    engine: str | None
    lost: tuple[Span, ...]


def has_travelled(path: Sequence[Waypoint]) -> bool:
    """Whether a line goes further than it could be shaken. A box that only grows at one end has not moved."""
    if not path:
        return False
    left, top, right, bottom = (
        max(edges) - min(edges) for edges in zip(*(box for _, box in path), strict=True)
    )
    size = min(path[0].box.height, 2 * path[0].box.width)
    return max(min(left, right), min(top, bottom)) > max(LEAST_TRAVEL_PIXELS, LEAST_TRAVEL * size)
