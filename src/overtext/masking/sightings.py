"""Rows of text in one frame, as the ink network sees them at the size that suits it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2

from overtext.boxes import collide, share_a_font
from overtext.detection.ink.lines import find_lines
from overtext.detection.ink.network import InkMap, InkNetwork
from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.media.planes import Planes, resized
from overtext.rectify import thickness_of
from overtext.results import Line

BEST_HEIGHT, MOST_ENLARGED = 28, 2.5
"""Pixels that a line has for the network, and the factor by which it is enlarged at most."""
ZONE = 1.6, 1.0
"""Line heights beside the rows, and above and below them, in which what belongs to them is sought."""
SURE_LINE, LEAST_GAIN = 0.8, 0.5
"""The network's confidence in a line that passes a row's box, and the line heights by which it must."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """The network runs only when its maps are first asked for."""

    rows: Sequence[Line]
    """One of no confidence could not be read, so its box may hold only a slice of its glyphs."""
    planes: Planes
    """A copy of the `band`."""
    band: Box
    """The frame's whole width around the rows, since a plate may run on to its sides."""
    bounds: Box
    network: InkNetwork

    @classmethod
    def of(cls, planes: Planes, rows: Sequence[Line], network: InkNetwork) -> "Sighting":
        bounds = Box(0, 0, *planes.luma.shape[::-1])
        band = _zone(_with_room(rows), bounds)._replace(left=0, right=bounds.right + bounds.right % 2)
        return cls(rows, Planes(*(plane.copy() for plane in planes.within(band))), band, bounds, network)

    @cached_property
    def size(self) -> float:
        """Pixels: the height of a line."""
        return _size(self.rows)

    @cached_property
    def zone(self) -> Box:
        return _zone(self.rows, self.bounds).intersect(self.band)

    def lines(self, least: float) -> list[Box]:
        """Those in the zone whose confidence is at `least` this."""
        zoom = self.zone.width / self._seen.width
        return [line.box.scale(zoom).shift(*self.zone[:2]) for line in find_lines(self._seen, least)]

    def completed(self) -> "Sighting":
        """With its rows as the network sees them here. A scan's box may leave out faint words."""
        roomy = _with_room(self.rows)
        lines = (self if roomy == list(self.rows) else replace(self, rows=roomy)).lines(SURE_LINE)
        rows = [row if row.quad else Line(self._whole(row, lines), 1) for row in self.rows]
        same = [row.box for row in rows] == [row.box for row in self.rows]
        return self if same else replace(self, rows=rows).completed()

    def _whole(self, row: Line, lines: list[Box]) -> Box:
        box, near = row.box, [line for line in lines if collide(row.box, line)]
        if not row.confidence:
            return enclose([box, *near])
        whole = enclose([box, *(line for line in near if share_a_font(box, line))])
        is_longer = whole.width > box.width + LEAST_GAIN * self.size
        return box._replace(left=whole.left, right=whole.right) if is_longer else box

    @cached_property
    def ink(self) -> Pixels:
        """For each pixel of the zone, the probability that it is a glyph's, from 0 to 255."""
        return self._in_zone(self._seen.ink(Box(0, 0, self._seen.width, self._seen.height)))

    @cached_property
    def cover(self) -> Pixels:
        """Likewise, that it is a glyph's or its outline's, shadow's or plate's."""
        return self._in_zone(self._seen.cover)

    @property
    def colours(self) -> Pixels:
        """Of the band, with the three planes as a last axis."""
        size = self.band.width, self.band.height
        return cv2.merge([resized(plane, size) for plane in self.planes])

    @cached_property
    def _seen(self) -> InkMap:
        scale = min(MOST_ENLARGED, BEST_HEIGHT / self.size)
        size = (2 * max(1, round(side * scale / 2)) for side in (self.zone.width, self.zone.height))
        return self.network(self.planes.within(self.zone.shift(0, -self.band.top)).scaled(*size))

    def _in_zone(self, map_: Pixels) -> Pixels:
        return resized(map_, (self.zone.width, self.zone.height))


def _with_room(rows: Sequence[Line]) -> list[Line]:
    return [row if row.confidence or row.quad else Line(row.box.grow(0, row.box.height), 1) for row in rows]


def _size(rows: Sequence[Line]) -> float:
    return max(4.0, *map(thickness_of, rows))


def _zone(rows: Sequence[Line], bounds: Box) -> Box:
    """Its edges are even."""
    across, down = (round(heights * _size(rows)) for heights in ZONE)
    zone = enclose(row.box for row in rows).grow(across, down).intersect(bounds)
    return zone.scale(0.5).scale(2) if zone.area else Box(0, 0, 2, 2)
