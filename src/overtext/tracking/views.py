"""The best frames in which the detector has found a line, and what a reader makes of them."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overtext.geometry import Box, move_quad
from overtext.media import Pixels
from overtext.reading import Reader, Reading
from overtext.rectify import sides_of
from overtext.results import DOUBTFUL_BELOW, Line
from overtext.strokes import Strokes, find_strokes, to_grey
from overtext.tracking.boxes import OUTLINE, SMALLEST_FONT
from overtext.tracking.history import Moment, crop
from overtext.tracking.wording import squeezed

READ, KEPT, AVERAGED = 3, 7, 16
"""The most frames of one line that are read, that are kept to choose from, and that are averaged."""
FRESH_IN_MOTION, FRESH_AT_REST = 0.9, 0.4
"""Seconds between views: of a line that moves, and for each that one at rest has had already."""
SURELY_TEXT = 0.88
"""The detector's confidence from which a line that reads as nothing gets another try."""
LEAST_SCORES = 0.85, 0.75
"""The detector's best confidence in a line that it has found once, and more often."""
WIDE = 2 / 3
"""The quantile of a pale logo's widths that is likeliest to have it all, and no more."""


@dataclass(frozen=True)
class View:
    """A line as the detector found it, with the `pixels` of the `area` around it."""

    line: Line
    area: Box
    pixels: Pixels
    quality: float

    @property
    def box(self) -> Box:
        """The line's, within `pixels`."""
        return self.line.box.shift(-self.area.left, -self.area.top)

    def read(self, reader: Reader) -> Reading:
        (left, top, *_), quad = self.area, self.line.quad
        reading = reader.read([self.pixels], self.box, quad and move_quad(quad, -left, -top))
        return replace(reading, quad=reading.quad and move_quad(reading.quad, left, top))

    def strokes(self) -> Strokes:
        return find_strokes(
            to_grey(self.pixels), self.box, size=max(SMALLEST_FONT, round(min(sides_of(self.line))))
        )


def worth(reading: Reading) -> float:
    """Names and brands are unlikely words, so their confidence alone is too low to choose by."""
    return reading.confidence + reading.clarity


class Views:
    def __init__(self) -> None:
        self._best: list[View] = []
        self._in_place: list[View] = []
        self._latest = -math.inf

    @property
    def score(self) -> float:
        return max(view.line.confidence for view in self._best)

    @property
    def are_credible(self) -> bool:
        """Most of what the detector marks once, and unsurely, is scenery that is not worth a reading."""
        return bool(self._best) and self.score >= LEAST_SCORES[len(self._best) > 1]

    def are_ample(self, time: float, *, moved: bool) -> bool:
        """Whether the detector need not look at the line again just now."""
        pause = FRESH_IN_MOTION if moved else FRESH_AT_REST * len(self._in_place)
        return len(self._best) >= READ and time - self._latest < pause

    def add(self, line: Line, moment: Moment) -> None:
        self._latest = moment.time
        margin, luma = round(min(sides_of(line))) + OUTLINE + 1, moment.crop(line.box)
        # Edges add up where a line is whole, large and sharp.
        edges = cv2.norm(luma[:, 1:], luma[:, :-1], cv2.NORM_L2) if line.box.width > 1 else 0
        whole = line.box.grow(margin // 2, 1).share_inside(moment.bounds) == 1
        area, colour = line.box.grow(2 * margin, margin), moment.colour()
        view = View(line, area, crop(colour, area).copy(), edges * line.confidence**2 * (1 + whole))
        self._best = sorted([*self._best, view], key=lambda each: -each.quality)[:KEPT]
        area = self._in_place[0].area if self._in_place else area
        if line.box.share_inside(area) == 1 and len(self._in_place) < AVERAGED:
            self._in_place.append(replace(view, area=area, pixels=crop(colour, area).copy()))

    def read(self, reader: Reader | None, *, moved: bool) -> tuple[View, Reading]:
        """Read the best views until one is sure or two agree. Each votes for its text."""
        if reader is None:
            return self._best[0], Reading(None, self.score)
        # The widest box may have taken in a neighbour, so one of the usual width comes next.
        usual = sorted(self._best, key=lambda view: view.box.width / view.box.height)[
            (len(self._best) - 1) // 2
        ]
        views = sorted(self._best, key=lambda view: view is not self._best[0] and view is not usual)
        if not moved and len(self._in_place) >= READ:
            views.insert(0, self._average())
        read: list[tuple[View, Reading]] = []
        votes: dict[str, float] = {}
        for view in views[:READ]:
            read.append((view, reading := view.read(reader)))
            earlier = votes.get(text := squeezed(reading.text))
            votes[text] = (earlier or 0) + worth(reading)
            hopeless = not text and self.score < SURELY_TEXT
            if earlier is not None or hopeless or reading.confidence >= DOUBTFUL_BELOW:
                break
        return max(read, key=lambda each: (votes[squeezed(each[1].text)], each[1].confidence))

    def _average(self) -> View:
        """The picture behind a pale logo blurs out of it. The wider boxes are likelier to have it all."""
        by_width = sorted(self._in_place, key=lambda view: view.line.box.width)
        pixels = np.mean([view.pixels for view in by_width], axis=0).astype(np.uint8)
        return replace(by_width[int(WIDE * len(by_width))], pixels=pixels)
