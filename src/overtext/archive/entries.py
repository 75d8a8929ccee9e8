"""What the index holds for one line: the machine's reading, and apart from it the user's correction."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from overtext.errors import UsageError
from overtext.geometry import Box
from overtext.results import DOUBTFUL_BELOW, Role, Span, Waypoint

LONGEST_CORRECTION = 10_000
"""Characters. Far more than fits on a screen."""


class Presence(StrEnum):
    """What the latest scan made of a line. Only a correction keeps one that was not found."""

    FOUND = "found"
    MISSED = "missed"
    """A person saw it in this footage, so it still counts."""
    CUT = "cut"
    """The video has been edited, and no longer has it."""


@dataclass(frozen=True)
class Reading:
    """A cue, or a line that is in no cue. `text` is None when nothing could be read."""

    start: float
    end: float
    box: Box
    role: Role
    confidence: float
    text: str | None = None
    top: bool = False
    path: tuple[Waypoint, ...] = ()


@dataclass(frozen=True)
class Correction:
    """What the user changed. A field left at None follows the machine, also after a rescan."""

    text: str | None = None
    """The machine's own text here means that the user checked it and found it right."""
    times: Span | None = None
    role: Role | None = None
    dropped: bool = False

    def __post_init__(self) -> None:
        if self.text is not None and not self.text.strip():
            raise UsageError("the text is empty; drop the line instead")
        if self.text is not None and len(self.text) > LONGEST_CORRECTION:
            raise UsageError(f"the text is longer than {LONGEST_CORRECTION:,} characters")
        if self.times and not 0 <= self.times.start < self.times.end < math.inf:
            raise UsageError("a line must start at 0 or later, and end after it starts")


@dataclass(frozen=True)
class Entry:
    reading: Reading
    correction: Correction | None = None
    anchor: Reading | None = None
    """The reading that the user corrected, which may be from an earlier scan."""
    presence: Presence = Presence.FOUND

    @property
    def shown(self) -> Reading:
        """The reading with its correction applied."""
        line, change = self.reading, self.correction
        if change is None:
            return line
        start, end = change.times or (line.start, line.end)
        line = replace(line, start=start, end=end, role=change.role or line.role)
        return line if change.text is None else replace(line, text=change.text, confidence=1.0)

    @property
    def dropped(self) -> bool:
        """It is neither searched nor exported."""
        if self.correction is None:
            return self.presence != Presence.FOUND
        return self.correction.dropped or self.presence == Presence.CUT

    @property
    def doubtful(self) -> bool:
        """It deserves a look. Scene text is often half hidden, and would bury the lines that matter."""
        line = self.shown
        unsure = line.text is None or line.confidence < DOUBTFUL_BELOW
        return unsure and not self.dropped and line.role != Role.SCENE
