"""What one stretch of a video yields, before its lines are joined and given roles."""

from dataclasses import dataclass

from overtext.geometry import Box, Quad, enclose
from overtext.results import Span, Waypoint

BOLD_CONTRAST = 110
"""Levels of luma. Subtitles stand out by more than this, and little in a filmed scene does."""


@dataclass(frozen=True)
class Look:
    """How a line's ink shows, in levels of luma."""

    level: int
    contrast: int

    @property
    def is_bold(self) -> bool:
        return self.contrast >= BOLD_CONTRAST


@dataclass(frozen=True)
class Sighting:
    """One line, for as long as its pixels were followed without a break."""

    start: float
    end: float
    box: Box
    confidence: float
    text: str | None
    look: Look
    unreadable: bool = False
    quad: Quad | None = None
    path: tuple[Waypoint, ...] = ()
    story: bool = False
    """It is running text from a ticker, and `box` is the ticker's band."""
    guessed: bool = False
    """The detector saw nothing here, so it only counts where subtitles are known to show."""
    overgrown: bool = False
    """It ended because ink was added, while all its own strokes stayed."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def travels(self) -> bool:
        """It moves further than the jitter of a tape or a film gate."""
        if not self.path:
            return False
        reach = enclose(box._replace(right=box.left, bottom=box.top) for _, box in self.path)
        return max(reach.width, reach.height) > max(5, 0.4 * self.box.height)

    @property
    def first_box(self) -> Box:
        return self.path[0].box if self.path else self.box

    @property
    def last_box(self) -> Box:
        return self.path[-1].box if self.path else self.box


@dataclass(frozen=True)
class Segment:
    """`sightings` reach a little past `start` and `end`, so that neighbours can be matched up."""

    start: float
    end: float
    sightings: tuple[Sighting, ...]
    cuts: tuple[float, ...]
    engine: str | None
    lost: tuple[Span, ...]


def squeezed(text: str | None) -> str:
    """Without spaces, which two readings of one line often disagree on."""
    return "".join((text or "").split())
