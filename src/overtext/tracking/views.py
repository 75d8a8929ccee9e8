"""The best frames in which the detector has found a line, and what a reader makes of them."""

import math
from dataclasses import dataclass, replace

import cv2

from overtext.geometry import Box, move_quad
from overtext.media import Pixels
from overtext.reading import Reader, Reading
from overtext.rectify import sides_of
from overtext.results import DOUBTFUL_BELOW, Line
from overtext.strokes import Strokes, find_strokes, to_grey
from overtext.tracking.boxes import OUTLINE, SMALLEST_FONT, is_tiny
from overtext.tracking.history import Moment, crop
from overtext.tracking.wording import squeezed

READ, KEPT = 3, 7
"""The most frames of one line that are read, and that are kept to choose from."""
FRESH_IN_MOTION, FRESH_AT_REST = 0.9, 1.4
"""Seconds between views: of a line that moves, and for each that one at rest has had already."""
SURELY_TEXT = 0.88
"""The detector's confidence from which a line that reads as nothing gets another try."""
LEAST_SCORES = 0.85, 0.75
"""The detector's best confidence in a line that it has found once, and more often."""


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
        self._latest, self._count = -math.inf, 0

    @property
    def score(self) -> float:
        return max(view.line.confidence for view in self._best)

    @property
    def are_credible(self) -> bool:
        """Most of what the detector marks once, and unsurely, is scenery that is not worth a reading."""
        return bool(self._best) and self.score >= LEAST_SCORES[len(self._best) > 1]

    def are_ample(self, time: float, *, moved: bool) -> bool:
        """Whether the detector need not look at the line again just now."""
        pause = FRESH_IN_MOTION if self._count >= READ else 0
        return time - self._latest < (pause if moved else FRESH_AT_REST * self._count)

    def add(self, line: Line, moment: Moment) -> None:
        self._latest, self._count = moment.time, self._count + 1
        margin, luma = round(min(sides_of(line))) + OUTLINE + 1, moment.crop(line.box)
        # Edges add up where a line is whole, large and sharp.
        edges = cv2.norm(luma[:, 1:], luma[:, :-1], cv2.NORM_L2) if line.box.width > 1 else 0
        whole = line.box.grow(margin // 2, 1).share_inside(moment.bounds) == 1
        area, colour = line.box.grow(2 * margin, margin), moment.colour()
        view = View(line, area, crop(colour, area).copy(), edges * line.confidence**2 * (1 + whole))
        self._best = sorted([*self._best, view], key=lambda each: -each.quality)[:KEPT]

    def read(self, reader: Reader | None) -> tuple[View, Reading]:
        """Read the best views until one is sure or two agree. Each votes for its text."""
        if reader is None:
            return self._best[0], Reading(None, self.score)
        # The widest box may have taken in a neighbour, so one of the usual width comes next.
        usual = sorted(self._best, key=lambda view: view.box.width / view.box.height)[
            (len(self._best) - 1) // 2
        ]
        views = sorted(self._best, key=lambda view: view is not self._best[0] and view is not usual)
        read: list[tuple[View, Reading]] = []
        votes: dict[str, float] = {}
        for view in views[: 1 if is_tiny(self._best[0].box) else READ]:
            read.append((view, reading := view.read(reader)))
            earlier = votes.get(text := squeezed(reading.text))
            votes[text] = (earlier or 0) + worth(reading)
            hopeless = not text and self.score < SURELY_TEXT
            if earlier is not None or hopeless or reading.confidence >= DOUBTFUL_BELOW:
                break
        return max(read, key=lambda each: (votes[squeezed(each[1].text)], each[1].confidence))
