"""The pictures of a line that are kept for reading it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.frame import Palette
from overtext.media.planes import Planes
from overtext.rectify import thickness_of
from overtext.results import Line
from overtext.tracking.looks import FINE, ROUNDING, Look, step_for

KEPT, FILMED_KEPT = 8, 2
INTERVAL = 0.1
"""Seconds between views at first. It doubles whenever there are too many, so they span the line's time."""
ROOM = 2.0, 0.7
"""Line heights beside a line, and above and below it."""
ROOM_FOR_MARKS = 4.5
"""Line heights beside small print. Code may end in several marks that its box lacks."""
LONE_GLYPH = 24
"""Pixels of room around a line of one flat stroke, which is read as a whole character."""


@dataclass(frozen=True)
class View:
    """The `planes` of an `area` of a frame, and the line in pixels of that frame."""

    line: Line
    area: Box
    planes: Planes
    palette: Palette
    is_whole: bool

    @property
    def within(self) -> Line:
        return self.line.shifted(-self.area.left, -self.area.top)

    @property
    def quality(self) -> float:
        """Edges add up where a line is whole, large and sharp."""
        luma = self.planes.luma[self.within.box.slices]
        edges = cv2.norm(luma[:, 1:], luma[:, :-1], cv2.NORM_L2) if min(luma.shape) > 1 else 0
        return edges * self.line.confidence**2 * (1 + self.is_whole)


class Onset(NamedTuple):
    """A line's place in the frame before it came, and in its first."""

    before: View
    first: View


class Views:
    def __init__(self) -> None:
        self.all: list[View] = []
        self.filmed: list[View] = []
        """The best of those that the detector of filmed text has framed."""
        self.onset: Onset | None = None
        self._latest, self._interval = -np.inf, INTERVAL

    def add(self, line: Line, look: Look) -> None:
        if look.time - self._latest + ROUNDING >= self._interval:
            self.all, self._latest = [*self.all, _view(line, look)], look.time
        if len(self.all) > KEPT:
            self.all, self._interval = self.all[1::2] + self.all[-1:], 2 * self._interval

    def add_onset(self, line: Line, before: Look, first: Look) -> None:
        # The line may grow from here, so the views take the whole width.
        rows = replace(line, box=line.box._replace(left=0, right=first.bounds.right))
        self.onset = Onset(_view(rows, before), _view(rows, first))

    def add_filmed(self, line: Line, look: Look) -> None:
        self.filmed = sorted([*self.filmed, _view(line, look)], key=lambda view: -view.quality)[:FILMED_KEPT]

    def alike(self) -> list[View]:
        """Those of one size with the last, less the first if there are enough: it may have been fading in."""
        views = [
            view
            for view in self.all
            if view.within.box == self.all[-1].within.box
            and view.planes.luma.shape == self.all[-1].planes.luma.shape
        ]
        return views[len(views) > 3 :]


def _view(line: Line, look: Look) -> View:
    is_whole = look.bounds.encloses(line.box.grow(line.box.height // 2, 1))
    beside = ROOM_FOR_MARKS if step_for(line) == FINE and not line.quad else ROOM[0]
    line = look.canvas.in_frame(line)
    size = thickness_of(line)
    room = round(beside * size), round(max(ROOM[1] * size, LONE_GLYPH - size))
    area = line.box.grow(*((room[0],) * 2 if line.quad else room)).scale(1 / 2).scale(2)
    return View(
        line, area, Planes(*map(np.array, look.frame.planes.within(area))), look.frame.palette, is_whole
    )


def average(views: list[View]) -> Planes:
    """Still text stays sharp in it, and a moving picture behind it blurs."""
    return Planes(*(_mean(planes) for planes in zip(*(view.planes for view in views), strict=True)))


def _mean(pictures: tuple[Pixels, ...]) -> Pixels:
    total = np.zeros(pictures[0].shape, np.float32)
    for picture in pictures:
        cv2.accumulate(picture, total)
    return cv2.convertScaleAbs(total, alpha=1 / len(pictures))
