"""What one stretch of a video yields, before its lines are joined and given roles."""

import re
from dataclasses import dataclass

from overtext.geometry import Box, Quad, enclose
from overtext.reading import Rival
from overtext.results import Span, Waypoint, box_along

LOOK_ALIKES = str.maketrans("I1|0", "lllO")
BOLD_CONTRAST = 110
"""Levels of luma. Subtitles stand out by more than this, and little in a filmed scene does."""
DULL_CONTRAST = 70
"""Levels of luma. Even thin text that is laid over a picture to be read stands out by more."""


@dataclass(frozen=True)
class Ink:
    """How a line's ink shows, in levels of luma."""

    level: int
    contrast: int

    @property
    def is_bold(self) -> bool:
        return self.contrast >= BOLD_CONTRAST

    @property
    def is_dull(self) -> bool:
        return self.contrast < DULL_CONTRAST


@dataclass(frozen=True)
class Tracklet:
    """One line, for as long as its pixels were followed without a break."""

    start: float
    end: float
    box: Box
    confidence: float
    text: str | None
    ink: Ink
    unreadable: bool = False
    quad: Quad | None = None
    path: tuple[Waypoint, ...] = ()
    story: bool = False
    """It is running text from a ticker, and `box` is the ticker's band."""
    guessed: bool = False
    """The detector saw nothing here, so it only counts where subtitles are known to show."""
    overgrown: bool = False
    """It ended because ink was added, while all its own strokes stayed."""
    script: str | None = None
    italic: bool = False
    rivals: tuple[Rival, ...] = ()

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def is_wordy(self) -> bool:
        """The detector found it, and it has the length of a few characters."""
        return not self.guessed and (self.box.width > 2.5 * self.box.height or self.is_column)

    @property
    def is_column(self) -> bool:
        return self.box.height > 2.5 * self.box.width and len(self.text or "") > 2

    @property
    def travels(self) -> bool:
        """It moves further than the jitter of a tape or a film gate."""
        if not self.path:
            return False
        reach = enclose(box._replace(right=box.left, bottom=box.top) for _, box in self.path)
        return max(reach.width, reach.height) > max(5, 0.4 * self.box.height)

    @property
    def moves_evenly(self) -> bool:
        """A machine moves text along straight paths; a camera shakes."""
        return self.duration > 0.4 * len(self.path)

    @property
    def rolls(self) -> bool:
        """Like credits: straight up or down at an even speed."""
        lefts = [box.left for _, box in self.path]
        rise = abs(self.last_box.top - self.first_box.top)
        return rise > self.box.height and max(lefts) - min(lefts) <= 4 + 0.03 * rise and self.moves_evenly

    def box_at(self, time: float) -> Box:
        return box_along(self.path, time) if self.path else self.box

    @property
    def first_box(self) -> Box:
        return self.path[0].box if self.path else self.box

    @property
    def last_box(self) -> Box:
        return self.path[-1].box if self.path else self.box


@dataclass(frozen=True)
class Segment:
    """`tracklets` reach a little past `start` and `end`, so that neighbours can be matched up."""

    start: float
    end: float
    tracklets: tuple[Tracklet, ...]
    cuts: tuple[float, ...]
    engine: str | None
    lost: tuple[Span, ...]


def squeezed(text: str | None) -> str:
    """Without what two readings of one line often disagree on: spaces, and which look-alike is meant."""
    return "".join((text or "").split()).translate(LOOK_ALIKES)


def digits(text: str) -> str:
    """Times, scores and prices often differ in nothing else."""
    return "".join(filter(str.isdigit, text))


def is_figures(text: str | None) -> bool:
    """A clock, a score or a counter."""
    return text is not None and len(re.findall(r"\d", text)) > len(re.findall(r"[^\W\d]", text))
