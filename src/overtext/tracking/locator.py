"""Showing the gate's regions to a detector: as few pixels as will do, and never half a line."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import cv2

from overtext.detection import Detector
from overtext.detection.tightening import tighten
from overtext.detection.spotter import Spot
from overtext.geometry import Box, enclose, move_quad
from overtext.media import Pixels
from overtext.results import Line
from overtext.strokes import Ink
from overtext.tracking.boxes import ALIKE, OUTLINE, SMALLEST_FONT, WITHIN, font_height, is_wordy
from overtext.tracking.gate import Region
from overtext.tracking.history import Moment, blend, crop
from overtext.tracking.template import RIM, StrokeTemplate

SMALL_ROW = 7
"""Pixels at the usual scale. Detectors lose lower rows, so those are searched at twice the scale."""
AMPLE_ROW = 19
"""Pixels at the searched scale. A higher row is found no better, only more slowly."""
CONTEXT = 16, 8
"""Pixels at the searched scale that the detector needs beside and above a line."""
LARGEST_GLYPH = 36
"""Pixels at the usual scale, for one character of a subtitle."""
MOST_ENLARGED = 1.5
"""Further enlarging of a video shows the detector only its compression."""
BOLDER = 1.5
"""Ratio of contrasts that parts a line from the filmed text behind it."""
UNSEEN_SCORE = 0.5
"""For a line whose box the detector did not draw."""
CALL_COST = 48 * 96
"""What one call of a detector costs before any pixel, expressed in pixels."""
SPOT_ROWS, SPOT_ENLARGED = (18, 40), 2.0
"""Pixels within which the rows of a spot are brought, and the most that they are enlarged for it."""
SAME_LINE = 0.6
"""Overlap, over their union, of the boxes that two searches draw around one line."""
MOST_SEARCHES = 3
"""Of one place, each wider than the last."""
STROKE_SHAPE = 4
"""Length over thickness from which a patch is one stroke, or one row, and no square glyph."""
LONE_ROW = 1.5
"""Row heights. A lower patch has one row."""
WORD_GAP, RUN_ON = 0.6, 8
"""Line heights: how near the end of a search a line may go on, and how much further it is then sought."""

Search = tuple[Box, float]
"""A part of the frame, and its scale."""
View = Callable[[Box], Pixels]


class Spotter(Protocol):
    def spot(self, image: Pixels) -> list[Spot]: ...


class Locator:
    def __init__(self, spotter: Spotter, detector: Detector, scale: float, frame: Box) -> None:
        self._spotter, self._detector, self._scale, self._frame = spotter, detector, scale, frame
        self._close_scale = min(2 * scale, MOST_ENLARGED)

    def lines_in(self, regions: list[Region], shown: list[Moment], known: list[Box]) -> list[Line]:
        """Only a line within a `known` box may come cut off, where the search ended."""
        regions = [region for region in regions if region.bold or self._is_spotted(region, shown)]
        searches = [
            (region.box.grow(round(region.row_height / 2), 0), self._scale_for(region)) for region in regions
        ]
        return self._search_all(searches, _blended(shown), known)

    def lines_around(self, line: Box, ink: Box, shown: list[Moment]) -> list[Line]:
        """In one search that holds all of a known `line`, and the `ink` close by."""
        search = enclose([line, ink]).grow(line.height, line.height // 2), self._scale
        return self._search_all([search], _blended(shown), [])

    def spots(self, now: Moment, scale: float, known: Sequence[Box]) -> list[Spot]:
        """Where the spotter sees text in the whole frame, outside the `known` boxes."""
        image = cv2.resize(now.colour(), None, fx=scale, fy=scale)
        for box in known:
            patch = image[box.scale(scale).grow(1, 1).clip(*image.shape[1::-1]).slices]
            patch[:] = cv2.mean(patch)[:3]
        found = self._spotter.spot(image)
        return [replace(spot, box=spot.box.scale(1 / scale), height=spot.height / scale) for spot in found]

    def lines_at(self, spots: list[Spot], now: Moment, known: list[Box]) -> list[Line]:
        """The lines there, sought in colour, with each spot at the scale that suits its rows."""
        searches = [
            (spot.box.grow(round(spot.height), round(spot.height / 2)), self._scale_at(spot))
            for spot in spots
        ]
        return self._search_all(searches, lambda box: now.colour()[box.slices], known)

    def guess(self, region: Region, shown: list[Moment]) -> Line:
        """Take the strokes of a region for a line, without asking the detector."""
        box = tightened(region.box.grow(OUTLINE, OUTLINE), shown)
        long, short = max(box.width, box.height), min(box.width, box.height)
        if long > STROKE_SHAPE * short and long * self._scale < LARGEST_GLYPH:
            # A lone stroke, such as 一 or I, is only a character with the room of one around it.
            box = box.grow((long - box.width) // STROKE_SHAPE, (long - box.height) // 2)
        return Line(box, UNSEEN_SCORE)

    def in_front(self, region: Region, line: Line, shown: list[Moment]) -> Line | None:
        """The strokes of `region` alone, if the detector has joined them to duller text behind them."""
        box, whole = region.box, line.box
        if not region.bold or not is_wordy(box) or box.share_inside(whole) < ALIKE:
            return None
        rest = max(
            whole._replace(right=box.left), whole._replace(left=box.right), key=lambda side: side.width
        )
        if rest.width < 2 * box.height:
            return None
        front, behind = (ink_of(part, shown, box.height) for part in (box, rest))
        is_duller = front.contrast > BOLDER * behind.contrast
        # A red keyword is dull in luma, but as bold as the rest in its own colour.
        if is_duller and front.contrast > BOLDER * _contrast_in_colour(rest, shown[-1], box.height):
            return self.guess(region, shown)
        return None

    def _is_spotted(self, region: Region, shown: list[Moment]) -> bool:
        """Most weak strokes are scenery, which the spotter tells for a tenth of the detector's time."""
        scale = max(self._scale, self._scale_for(region))
        patch = blend(shown, region.box.grow(*(round(side / scale) for side in CONTEXT)))
        return bool(
            self._spotter.spot(cv2.cvtColor(cv2.resize(patch, None, fx=scale, fy=scale), cv2.COLOR_GRAY2BGR))
        )

    def _search_all(self, wanted: list[Search], view: View, known: list[Box]) -> list[Line]:
        lines: list[Line] = []
        for box, scale in self._plan(wanted):
            # A search that widens can meet the lines of another.
            if not any(
                box.share_inside(line.box.grow(line.box.height, line.box.height)) == 1 for line in lines
            ):
                found = self._search(box, scale, view, known)
                lines += [new for new in found if not any(new.box.iou(old.box) > SAME_LINE for old in lines)]
        return lines

    def _plan(self, wanted: list[Search]) -> list[Search]:
        """With their context, and merged wherever one search is cheaper than two."""
        searches: list[Search] = []
        for box, scale in sorted(wanted, key=lambda search: -search[0].area):
            box = box.grow(*(round(side / scale) for side in CONTEXT)).intersect(self._frame)
            for other, other_scale in list(searches):
                both = enclose([box, other]), max(scale, other_scale)
                if _cost(*both) <= _cost(box, scale) + _cost(other, other_scale):
                    searches.remove((other, other_scale))
                    box, scale = both
            searches.append((box, scale))
        return searches

    def _scale_at(self, spot: Spot) -> float:
        least, most = (row / spot.height for row in SPOT_ROWS)
        return min(max(least, self._scale), most, SPOT_ENLARGED)

    def _scale_for(self, region: Region) -> float:
        box, row = region.box, region.row_height
        if box.width < STROKE_SHAPE * row:
            return self._scale
        if row * self._scale < SMALL_ROW:
            return self._close_scale
        lone_row = region.bold and box.height < LONE_ROW * row and box.height * self._scale < 2 * AMPLE_ROW
        return min(self._scale, AMPLE_ROW / box.height) if lone_row else self._scale

    def _search(self, box: Box, scale: float, view: View, known: list[Box]) -> list[Line]:
        for _ in range(MOST_SEARCHES):
            lines = [_shifted(line, *box[:2]) for line in self._detector.detect(view(box), scale=scale)]
            new = [line.box for line in lines if not any(_lies_within(line.box, old) for old in known)]
            wider = enclose([box, *(self._room_for(line, box) for line in new)]).intersect(self._frame)
            if wider == box:
                break
            box = wider
        return lines

    def _room_for(self, line: Box, searched: Box) -> Box:
        """More of the frame on each side where `line` may go on past what was searched."""
        gap = min(line.height, round(CONTEXT[0] / self._scale)) * WORD_GAP
        run = max(searched.width, RUN_ON * line.height)
        return Box(
            line.left - run * (line.left - searched.left < gap),
            line.top - line.height * (line.top - searched.top < 2),
            line.right + run * (searched.right - line.right < gap),
            line.bottom + line.height * (searched.bottom - line.bottom < 2),
        )


def ink_of(box: Box, shown: list[Moment], size: int | None = None) -> Ink:
    """Of the line in `box`, whose font has `size` if that is not plain from the box."""
    return StrokeTemplate(
        blend(shown, box.grow(RIM, RIM)), size or max(2 * SMALLEST_FONT, font_height(box))
    ).ink


def _contrast_in_colour(box: Box, now: Moment, size: int) -> int:
    planes = cv2.split(crop(now.colour(), box.grow(RIM, RIM)))
    return max(StrokeTemplate(plane, size).ink.contrast for plane in planes)


def tightened(box: Box, shown: list[Moment]) -> Box:
    around = box.grow(box.height, box.height // 2)
    inner = box.shift(-around.left, -around.top)
    return tighten(blend(shown, around), inner).shift(around.left, around.top)


def _blended(shown: list[Moment]) -> View:
    return lambda box: cv2.cvtColor(blend(shown, box), cv2.COLOR_GRAY2BGR)


def _lies_within(line: Box, known: Box) -> bool:
    return line.share_inside(known) > WITHIN and known.shared_columns(line) > line.width - line.height / 2


def _cost(box: Box, scale: float) -> float:
    return box.area * scale**2 + CALL_COST


def _shifted(line: Line, dx: int, dy: int) -> Line:
    return replace(line, box=line.box.shift(dx, dy), quad=line.quad and move_quad(line.quad, dx, dy))
