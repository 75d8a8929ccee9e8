"""From the gate's regions to lines, with a second chance where a cue is likely."""

from typing import NamedTuple

from overtext.geometry import Box
from overtext.results import Line
from overtext.tracking.boxes import LEVEL, are_alike, is_wordy
from overtext.tracking.gate import CueRow, Region
from overtext.tracking.history import Moment
from overtext.tracking.locator import Locator, tightened

BARREN_SECONDS = 2.5
"""How long weak strokes are passed over where the detector has just found nothing in this shot."""
USUAL_SCORE = 0.9
"""For a line that is known by its place alone."""
CENTRED, SHORT_CUE = 0.02, 0.08
"""Shares of the frame: how near its middle, and how small, the strokes of a lone character are."""
BARREN_REACH, BARREN_SHARE = 8, 0.6
"""Pixels around such a place, and the share of new strokes that must lie there."""
LEAST_USUAL, USUAL_SLACK = 4, 0.1
"""Line heights: the shortest cue that is known by its place, and how far off that place it may be."""
USUAL_HEIGHTS = 0.75, 1.1, 1.25
"""Of the last cue's height: the next without tails, at its tallest, and as the gate sees that."""
TWO_ROWS = 1.8, 3.2
"""Of the last cue's height: two rows and their gap, of which either may be in a larger font."""


class Findings(NamedTuple):
    lines: list[Line]
    likely: list[Region]
    """Detectors overlook lines of one or two characters, so these are worth reading if no line has them."""


class Finder:
    def __init__(self, frame: Box, locator: Locator) -> None:
        self._frame, self._locator = frame, locator
        self._barren: list[tuple[Box, float]] = []

    def forget_shot(self) -> None:
        self._barren = []

    def find(
        self, regions: list[Region], shown: list[Moment], known: list[Box], row: CueRow | None
    ) -> Findings:
        """The lines in `regions` of the frames `shown`. Those within a `known` box may come cut off."""
        now, usual = shown[-1].time, row.box if row else None
        self._barren = [(box, time) for box, time in self._barren if time > now - BARREN_SECONDS]
        likely = [region for region in regions if region.bold and self._may_be_cue(region.box, usual)]
        plain = {
            region: line for region in likely if usual and (line := self._as_usual(region, usual, shown))
        }
        likely = [region for region in likely if region not in plain]
        searched = [
            region
            for region in regions
            if region in likely
            or (region.shapely and region not in plain and not self._is_barren(region, usual))
        ]
        lines = self._locator.lines_in(searched, shown, known)
        self._barren += [
            (region.box.grow(BARREN_REACH, BARREN_REACH), now)
            for region in searched
            if not any(line.box.intersect(region.box).area for line in lines)
        ]
        for region in searched:
            lines = [self._locator.in_front(region, line, shown) or line for line in lines]
        rows = [row for line in lines for row in (_rows_of(line, usual, shown) if usual else [line])]
        return Findings([*plain.values(), *rows], likely)

    def _is_barren(self, region: Region, usual: Box | None) -> bool:
        """A hedge in the wind comes to rest again and again. Bold strokes and the row of cues count."""
        if region.bold or (usual and _is_in_row(region.box, usual)):
            return False
        return any(region.box.share_inside(box) > BARREN_SHARE for box, _ in self._barren)

    def _may_be_cue(self, box: Box, usual: Box | None) -> bool:
        frame = self._frame
        if usual and _is_in_row(box, usual) and box.shared_columns(usual) > 0:
            anchors = box.centre[0] - usual.centre[0], box.left - usual.left, box.right - usual.right
            return min(map(abs, anchors)) < usual.height
        centred = abs(box.centre[0] - frame.centre[0]) < CENTRED * frame.width
        return centred and max(box.width, box.height) < SHORT_CUE * max(frame.width, frame.height)

    def _as_usual(self, region: Region, usual: Box, shown: list[Moment]) -> Line | None:
        """Strokes that fill the row of cues, and end as far left of its middle as right, need no detector."""
        if (
            region.box.width < LEAST_USUAL * usual.height
            or region.box.height > USUAL_HEIGHTS[2] * usual.height
        ):
            return None
        box, slack = self._locator.guess(region, shown).box, USUAL_SLACK * usual.height
        level = (
            abs(box.top - usual.top) <= slack
            and USUAL_HEIGHTS[0] < box.height / usual.height < USUAL_HEIGHTS[1]
        )
        centred = abs(box.centre[0] - usual.centre[0]) <= slack
        return Line(box, USUAL_SCORE) if level and centred and are_alike(box, region.box) else None


def _rows_of(line: Line, usual: Box, shown: list[Moment]) -> list[Line]:
    """To a detector, a cue with a character or two in each of two rows is one shape, or a column."""
    box, size = line.box, usual.height
    fits = TWO_ROWS[0] < box.height / size < TWO_ROWS[1] and abs(box.centre[0] - usual.centre[0]) < size / 2
    above, below = usual.top - box.top, box.bottom - usual.bottom
    if not fits or is_wordy(box) or abs(min(above, below)) > size / 3:
        return [line]
    gap = usual.top - size // 5 if above > below else usual.bottom + size // 5
    upper, lower = (tightened(part, shown) for part in (box._replace(bottom=gap), box._replace(top=gap)))
    is_parted = upper.bottom < gap < lower.top and min(upper.height, lower.height) > size / 2
    return [Line(upper, line.confidence), Line(lower, line.confidence)] if is_parted else [line]


def _is_in_row(box: Box, row: Box) -> bool:
    return box.shared_rows(row) > LEVEL * box.height
