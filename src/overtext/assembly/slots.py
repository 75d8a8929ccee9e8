"""Slots: places where line after line shows in one style, as subtitles, clocks and banners do."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from overtext.geometry import Box
from overtext.tracking.segment import Tracklet, is_figures

BAND = 8
"""Pixels. Slots are filed by height in the picture, since a long film has thousands."""
SAME_LEVEL = 36
"""Levels of luma within which two inks count as one."""
SAME_HEIGHT = 1.75
"""In one font, a word with tall and hanging letters is this much higher than one without."""
SPEECH_SECONDS = 6.0
"""Half of all subtitles are gone well before this; half of all banners are not."""
SPEECH_PACE = 12.0
"""Seconds. In talk, most cues follow the one before sooner than this."""


@dataclass(eq=False)
class Slot:
    lines: list[Tracklet] = field(default_factory=list)

    @property
    def model(self) -> Tracklet:
        """The longest line came first: its height and ink are the best measured."""
        return self.lines[0]

    def fits(self, line: Tracklet) -> bool:
        box, model = line.box, self.model.box
        if line.is_column and self.model.is_column:
            return max(abs(box.left - model.left), abs(box.top - model.top)) < 0.7 * model.width
        slack = 0.7 * model.height
        anchors = zip(
            (box.left, box.centre[0], box.right), (model.left, model.centre[0], model.right), strict=True
        )
        return (
            self.in_row(box) and same_style(line, self.model) and any(abs(a - b) < slack for a, b in anchors)
        )

    def in_row(self, box: Box) -> bool:
        return abs(box.centre[1] - self.model.box.centre[1]) < 0.55 * self.model.box.height

    def has_room_for(self, line: Tracklet) -> bool:
        """Whether `line` takes a turn here, as a cue does that is blurred or dimmed out of its style."""
        height, usual = line.box.height, self.model.box.height
        sized = max(height, usual) <= SAME_HEIGHT * min(height, usual) and line.box.width > 2 * usual
        if not sized or not self.in_row(line.box) or line.duration > SPEECH_SECONDS:
            return False
        return all(min(line.end, other.end) - max(line.start, other.start) < 0.1 for other in self.lines)

    def reads_like_speech(self) -> bool:
        """Many different lines, mostly words, each soon replaced by the next."""
        sayings = {line.text or line.start for line in self.lines if not is_figures(line.text)}
        if len(sayings) < 3 or 2 * sum(is_figures(line.text) for line in self.lines) > len(self.lines):
            return False
        if 4 * sum(line.is_wordy for line in self.lines) < len(self.lines):
            return False
        pace = median(b - a for a, b in pairwise(sorted(line.start for line in self.lines)))
        return 0.2 < median(line.duration for line in self.lines) <= SPEECH_SECONDS and pace < SPEECH_PACE


def find_slots(lines: Iterable[Tracklet]) -> list[Slot]:
    slots: list[Slot] = []
    by_band: dict[int, list[Slot]] = defaultdict(list)
    for line in sorted(
        lines, key=lambda line: (line.guessed, -min(len(line.text or ""), 12), -line.confidence)
    ):
        box = line.box
        near = by_band[(box.top + min(box.height, box.width) // 2) // BAND]
        slot = next((slot for slot in near if slot.fits(line)), None)
        if slot is None:
            slots.append(slot := Slot())
            for band in range((box.top - box.height) // BAND, box.bottom // BAND + 2):
                by_band[band].append(slot)
        slot.lines.append(line)
    return slots


def same_style(line: Tracklet, model: Tracklet) -> bool:
    height, usual = line.box.height, model.box.height
    # A lone dash, or the character for "one", is flat whatever its font size.
    flat = len(line.text or "") <= 3 and line.box.width > 0.6 * usual and height < usual
    sized = flat or max(height, usual) <= SAME_HEIGHT * min(height, usual)
    return sized and abs(line.ink.level - model.ink.level) <= SAME_LEVEL
