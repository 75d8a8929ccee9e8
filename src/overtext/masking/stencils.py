"""From sightings of rows of text to the pixels that were drawn for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.masking.plates import find_plates
from overtext.masking.sightings import Sighting
from overtext.media import Pixels
from overtext.rectify import corners_of

INKED, COVERED = 100, 170
"""Of 255, from which the network's maps are believed."""
OWN_INK, OWN_COVER = (0.6, 0.2), (1.5, 0.4)
"""Line heights beside a row, and above and below it, for marks that its box leaves out; and for an emoji."""
LEAST_INK = 0.04
"""Share of the rows' boxes. With less, the network does not see the text that the scan found."""
STEADY = 0.7
"""Share of the ink that a usual sighting has. With less it changes, as a timer does, or is too faint."""
NARROWEST_RIM, WIDEST_RIM = 0.07, 0.5
"""Line heights. An outline shows only where the picture differs from it, so some rim is always allowed."""
FAINTEST_SLOPE = 1.5
"""Levels a pixel, at a line height of `SLOPE_HEIGHT`, at which a glow has run out."""
SLOPE_HEIGHT = 24
STRAY_SLOPES = 0.2
"""Share of the steepest slopes, each way, that may be the picture's own edges."""
DETAIL = 8
"""Levels. What differs less from a flat ground is not drawn."""


@dataclass(frozen=True, eq=False)
class Stencil:
    area: Box
    pixels: Pixels
    """255 where something was drawn, and 0 elsewhere."""

    @classmethod
    def of(cls, area: Box, drawn: Pixels) -> "Stencil":
        """From booleans, cut down to those that are set."""
        left, top, width, height = cv2.boundingRect(drawn.view(np.uint8))
        inner = Box(left, top, left + width, top + height)
        return cls(inner.shift(area.left, area.top), drawn[inner.slices] * np.uint8(255))

    def within(self, area: Box) -> Pixels:
        pixels, common = np.zeros((area.height, area.width), np.uint8), self.area.intersect(area)
        if common.area:
            own = self.pixels[common.shift(-self.area.left, -self.area.top).slices]
            pixels[common.shift(-area.left, -area.top).slices] = own
        return pixels

    def grown(self, reach: int, bounds: Box) -> "Stencil":
        if not (reach and self.area.area):
            return self
        area = self.area.grow(reach, reach).intersect(enclose([bounds, self.area]))
        return Stencil.of(area, _distances(self.within(area) > 0) <= reach)


BLANK = Stencil(Box(0, 0, 0, 0), np.zeros((0, 0), np.uint8))


def cut_stencil(sightings: Sequence[Sighting], *, certain: bool = True, inked: Box | None = None) -> Stencil:
    """From sightings of the same rows in the same place.

    If it is `certain` that they show, and their glyphs cannot be made out, their whole boxes are taken.
    `inked` is the part of a ticker's row that has text.
    """
    first = sightings[0]
    zone, band, size = first.zone, first.band, first.size
    in_band = zone.shift(0, -band.top).slices
    boxes, own = _around_rows(first, 0, 0), _around_rows(first, *OWN_INK)
    inks = [(each.ink >= INKED) & own for each in sightings]
    ink = np.logical_or.reduce(inks)
    if not (certain or ink.any()):
        return BLANK
    is_unseen = np.count_nonzero(ink) < LEAST_INK * np.count_nonzero(boxes)
    colours = _mean([each.colours for each in sightings])
    cover = _mean([each.cover for each in sightings])
    luma, distances = np.ascontiguousarray(colours[in_band][..., 0]), _distances(ink)
    rim = _rim(luma, distances, size)
    if certain and (is_unseen or not _is_steady(inks, ink)):
        distances = _distances(ink | boxes)
    drawn = np.zeros((band.height, band.width), bool)
    drawn[in_band] = (distances <= rim) | (
        (cover >= COVERED) & _around_rows(first, *OWN_COVER) & ~_is_flat_ground(luma, size)
    )
    rows = [(inked or row.box).intersect(zone).shift(0, -band.top) for row in first.rows]
    if band.height > 2 and all(row.area for row in rows) and not any(row.quad for row in first.rows):
        cover = np.pad(cover, ((0, 0), (zone.left, band.right - zone.right)))
        for plate in find_plates(colours, cover, rows, first.bounds.shift(0, -band.top), size):
            drawn[plate.grow(1, 1).clip(band.width, band.height).slices] = True
    return Stencil.of(band, drawn)


def stray_ink(sighting: Sighting, stencil: Stencil) -> float:
    """The share of a sighting's ink that the stencil leaves bare."""
    ink = (sighting.ink >= INKED) & _around_rows(sighting, *OWN_INK)
    return float(np.mean(stencil.within(sighting.zone)[ink] == 0)) if ink.any() else 0.0


def _rim(luma: Pixels, distances: Pixels, size: float) -> float:
    """Pixels from the glyphs to the end of their outline, shadow or glow.

    Up to there, the picture slopes the same way all round the glyphs. Further out, its slopes cancel.
    """
    near = (distances > 0) & (distances < WIDEST_RIM * size)
    outward = sum(
        cv2.Sobel(luma, cv2.CV_32F, *axis)[near] * cv2.Sobel(distances, cv2.CV_32F, *axis)[near] / 64
        for axis in ((1, 0), (0, 1))
    )
    rings, least = np.rint(distances[near]), FAINTEST_SLOPE * min(1.5, SLOPE_HEIGHT / size)
    sloping = [
        ring
        for ring in np.unique(rings).tolist()
        if abs(_trimmed_mean(np.asarray(outward)[rings == ring])) > least
    ]
    return max(1.5, NARROWEST_RIM * size, max(sloping, default=0) + 0.5)


def _trimmed_mean(values: Pixels) -> float:
    skipped = int(STRAY_SLOPES * len(values))
    return float(np.sort(values)[skipped : len(values) - skipped].mean())


def _is_steady(inks: list[Pixels], together: Pixels) -> bool:
    near = (cv2.dilate(ink.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) for ink in inks)
    return bool(np.median([np.count_nonzero(each & together) for each in near]) >= STEADY * together.sum())


def _is_flat_ground(luma: Pixels, size: float) -> Pixels:
    """Where one shade runs on to the zone's rim, as in a letterbox. The network takes that for a plate."""
    rim = np.concatenate([luma[0], luma[-1], luma[:, 0], luma[:, -1]])
    ground = int(np.median(rim))
    if np.mean(np.abs(rim.astype(int) - ground) <= DETAIL) < 0.5:
        return np.zeros(luma.shape, bool)
    window = np.ones((2 * math.ceil(NARROWEST_RIM * size) + 1,) * 2, np.uint8)
    return cv2.dilate(cv2.absdiff(luma, np.full_like(luma, ground)), window) <= DETAIL


def _around_rows(sighting: Sighting, across: float, down: float) -> Pixels:
    """For each pixel of the zone, whether it is within so many line heights of a row."""
    zone, size = sighting.zone, sighting.size
    near = np.zeros((zone.height, zone.width), np.uint8)
    for row in sighting.rows:
        box = row.box.grow(round(across * size), round(down * size))
        corners = [np.subtract(row.quad or corners_of(box), (zone.left, zone.top)).astype(np.int32)]
        cv2.fillPoly(near, corners, (1,))
        if row.quad and down:
            cv2.polylines(near, corners, True, (1,), 2 * math.ceil(down * size))
    return near.view(bool)


def _distances(inked: Pixels) -> Pixels:
    return cv2.distanceTransform((~inked).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def _mean(pictures: list[Pixels]) -> Pixels:
    mean = pictures[0]
    for count, picture in enumerate(pictures[1:], 2):
        mean = cv2.addWeighted(mean, 1 - 1 / count, picture, 1 / count, 0)
    return mean
