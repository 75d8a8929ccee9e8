"""From the gate's regions to lines, with a second chance where a cue is likely."""

import math

from overtext.geometry import Box, enclose
from overtext.results import Line
from overtext.tracking.gate import BOLD, Gate, Region
from overtext.tracking.history import History, Moment
from overtext.tracking.locator import Locator
from overtext.tracking.roster import Roster
from overtext.tracking.segment import Tracklet

BARREN_SECONDS = 2.5
"""How long weak strokes are passed over where the detector has just found nothing in this shot."""
PAGE_LINES = 5
PAGE_SETTLES = 0.6
"""Seconds from a slide's start to its close search: soon enough to trace what it finds back to that start."""
USUAL_CONFIDENCE = 0.9
"""For a line that is known by its place alone. Only a reading makes it surer."""


class Finder:
    def __init__(self, frame: Box, history: History, gate: Gate, locator: Locator, roster: Roster) -> None:
        self._frame, self._history, self._gate = frame, history, gate
        self._locator, self._roster = locator, roster
        self._usual_row: Box | None = None
        self._barren: list[tuple[Box, float]] = []
        self._page_searched = -math.inf

    def find_still_lines(self, *, slow_turn: bool) -> None:
        regions = self._gate.appeared(self._roster.overlays, self._roster.others, slow_turn=slow_turn)
        likely = [region for region in regions if self._may_be_cue(region)]
        now = self._history.now.time
        self._barren = (
            [] if self._gate.cut else [each for each in self._barren if each[1] > now - BARREN_SECONDS]
        )
        regions = [each for each in regions if each in likely or (each.shapely and not self._is_barren(each))]
        if not regions:
            return
        shown = self._history.recent(BOLD.age)
        plain = {region: line for region in likely if (line := self._as_usual(region, shown))}
        regions, likely = ([each for each in some if each not in plain] for some in (regions, likely))
        lines = self._locator.lines_in(regions, shown, self._roster.known)
        self._barren += [
            (region.box.grow(8, 8), now)
            for region in regions
            if not any(line.box.intersect(region.box).area for line in lines)
        ]
        for region in likely:
            lines = self._unbroken(lines, region, shown)
        for line in [*plain.values(), *lines]:
            self._roster.admit(line, shown)
        for region in likely:
            if not any(region.box.intersect(taken).area for taken in self._roster.boxes):
                self._roster.admit(self._locator.guess(region, shown), shown, guessed=True)

    def find_moving_lines(self) -> None:
        regions = self._gate.moving(self._roster.boxes)
        self._roster.admit_in_motion(self._locator.lines_in(regions, [self._history.now], self._roster.known))

    def sweep(self) -> None:
        self._roster.admit_in_motion(self._locator.sweep(self._history.now))

    def find_small_print(self) -> None:
        """Search a new slide closely, once: its labels are too small or too few to fire the gate."""
        now = self._history.now
        starts = (follower.start for follower in self._roster.followers if not follower.restless)
        new = sum(self._page_searched < start < now.time - PAGE_SETTLES for start in starts)
        if new >= PAGE_LINES and self._gate.is_calm:
            self._page_searched = now.time
            for line in self._locator.sweep(now, closely=True):
                if not any(line.box.share_inside(taken) > 0.5 for taken in self._roster.boxes):
                    self._roster.admit(line, [now])

    def learn(self, tracklet: Tracklet) -> None:
        """Expect the next cue where a whole line has just been read."""
        box, usual = tracklet.box, self._usual_row
        if not tracklet.path and box.width > 3 * box.height and tracklet.confidence > 0.9:
            both = enclose([box, usual or box])
            self._usual_row = both if usual and usual.iou(both) > 0.7 else box
            self._gate.expect(self._usual_row, tracklet.ink.contrast)

    def _is_barren(self, region: Region) -> bool:
        """A hedge in the wind comes to rest again and again. Bold strokes and the row of cues count."""
        usual = self._usual_row
        if region.bold or (usual and region.box.shared_rows(usual) > 0.6 * region.box.height):
            return False
        return any(region.box.share_inside(box) > 0.6 for box, _ in self._barren)

    def _may_be_cue(self, region: Region) -> bool:
        """Detectors overlook lines of one or two characters, so likely places are read anyway."""
        box, usual, frame = region.box, self._usual_row, self._frame
        if not region.bold:
            return False
        if usual and box.shared_rows(usual) > 0.6 * box.height and box.shared_columns(usual) > 0:
            anchors = box.centre[0] - usual.centre[0], box.left - usual.left, box.right - usual.right
            return min(map(abs, anchors)) < usual.height
        centred = abs(box.centre[0] - frame.centre[0]) < 0.02 * frame.width
        return centred and max(box.width, box.height) < 0.08 * max(frame.width, frame.height)

    def _as_usual(self, region: Region, shown: list[Moment]) -> Line | None:
        """Strokes that fill the row of cues, and end as far left of its middle as right, need no detector."""
        usual = self._usual_row
        if usual is None or region.box.width < 4 * usual.height or region.box.height > 1.25 * usual.height:
            return None
        box, slack = self._locator.guess(region, shown).box, 0.1 * usual.height
        level = abs(box.top - usual.top) <= slack and 0.75 < box.height / usual.height < 1.1
        centred = abs(box.centre[0] - usual.centre[0]) <= slack
        return Line(box, USUAL_CONFIDENCE) if level and centred and box.iou(region.box) > 0.7 else None

    def _unbroken(self, lines: list[Line], region: Region, shown: list[Moment]) -> list[Line]:
        """A detector may find half of a short line, or take one large character for several lines."""
        box, usual = region.box, self._usual_row
        parts = [line for line in lines if line.box.share_inside(box.grow(3, 3)) > 0.8]
        others = [line for line in lines if line not in parts]
        tallest = max(parts, key=lambda line: line.box.height, default=None)
        if tallest and len(parts) == 1 and tallest.box.height > 4 * tallest.box.width and not tallest.quad:
            return [*others, self._locator.guess(region, shown)]
        if tallest and all(line is tallest or _is_marks_of(line.box, tallest.box) for line in parts):
            whole = self._locator.complete(tallest, region, shown)
            return [whole, *(line for line in others if line.box.share_inside(whole.box) < 0.5)]
        if parts and usual and box.height < 1.3 * usual.height and box.width < 3 * usual.height:
            return [*others, self._locator.guess(region, shown)]
        return lines


def _is_marks_of(box: Box, line: Box) -> bool:
    """A row of dots or a dash."""
    return box.height < 0.4 * line.height and box.shared_rows(line) > box.height / 2
