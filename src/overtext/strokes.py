"""Telling a line's glyphs from their outline, shadow, panel and background."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels

WIDEST_STROKE = 0.3
"""Of the line's height. Anything thicker is a panel or scenery."""
STROKE_LEVEL = 0.42
"""Of the line's contrast: how far a pixel must stand above its surroundings to be ink."""
OUTLINED_SHARE = 0.6
"""Of the inked columns over bright ground. Without an outline, hardly any glyph stands apart there."""
BOLD_CONTRAST = 110
"""Levels of luma. Subtitles stand out by more than this, and little in a filmed scene does."""
DULL_CONTRAST = 70
"""Levels of luma. Even thin text that is laid over a picture to be read stands out by more."""


@dataclass(frozen=True)
class Ink:
    """How a line's strokes show, in levels of luma."""

    level: int
    contrast: int
    weight: float = 0.08
    """The width of its strokes, as a share of its box's height."""
    rim: int = 0
    """How much more the pixels beside it contrast with it than the ground does: an outline or a shadow."""
    plainness: float = 0.0
    """The share of the ground around it that is of one shade, as on a slide."""

    @property
    def is_bold(self) -> bool:
        return self.contrast >= BOLD_CONTRAST

    @property
    def is_dull(self) -> bool:
        return self.contrast < DULL_CONTRAST


@dataclass(frozen=True)
class Blob:
    """Connected ink: a glyph, a part of one, or a scrap of background."""

    label: int
    box: Box
    area: int
    shade: float
    """Its peak, from 0 at the shade around the line's strokes to 1 at their fill."""
    relief: float
    """How far it stands above its own surroundings, as a share of the line's contrast."""


class Strokes:
    """The thin, light shapes of a patch, measured against those within `box`."""

    def __init__(self, patch: Pixels, box: Box, *, size: int, inverted: bool) -> None:
        self.inverted = inverted
        self.patch = cv2.bitwise_not(patch) if inverted else patch
        self.box, self._size = box, size
        side = max(5, round(WIDEST_STROKE * size) | 1)
        self.relief = cv2.morphologyEx(self.patch, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8))
        self._middle = middle_rows(box, 0.2).slices
        relief = self.relief[self._middle]
        self._strong = cv2.threshold(relief, 0, 255, cv2.THRESH_OTSU)[1]
        self.fill = _quantile(self.patch[self._middle], self._strong, 0.75)
        ground = _quantile(self.patch[self._middle] - relief, self._strong, 0.5)
        self.contrast = max(1, self.fill - ground)

    @property
    def ink(self) -> Ink:
        return Ink(255 - self.fill if self.inverted else self.fill, self.contrast)

    @cached_property
    def mask(self) -> Pixels:
        ground = np.maximum(*(cv2.medianBlur(self.patch[row, None], 15) for row in (0, -1)))
        raised = self.relief > STROKE_LEVEL * self.contrast
        # Beside a shadow a stroke has little relief, but it still has the fill's shade.
        filled = (self.patch > self.fill - 0.15 * self.contrast) & (self.relief > 0.15 * self.contrast)
        # Ground that shows between two outlines is thin and raised too, but falls short of the fill.
        limits = self.fill - np.array([0.7, 0.15]) * self.contrast
        inked = (raised | filled) & (self.patch > np.clip(0.7 * ground + 0.3 * self.fill, *limits))
        bright = ground[0] > self.fill - 0.5 * self.contrast
        if bright[self._middle[1]].any():
            inked = self._without_ground(inked, bright)
        return inked.view(np.uint8)

    def _without_ground(self, inked: Pixels, bright: Pixels) -> Pixels:
        """In the `bright` columns only an outline, if the glyphs have one, tells them from the ground."""
        outlined = self._within_outlines()
        kept, found = (
            (ink[self._middle].any(axis=0) & bright[self._middle[1]]).sum() for ink in (outlined, inked)
        )
        if kept <= OUTLINED_SHARE * found:
            return inked
        # A break in an outline joins its glyph to the ground, and leaves a hole in the line.
        columns = outlined.max(axis=0, keepdims=True).astype(np.uint8)
        holes = cv2.dilate(columns, np.ones((1, self._size | 1), np.uint8)) == 0
        holes[:, : self.box.left] = holes[:, self.box.right :] = False
        return inked & (outlined | holes)

    def _within_outlines(self) -> Pixels:
        """Light shapes that one dark ring parts from the ground. The hole of an O lies within two."""
        light = (self.patch > self.fill - 0.55 * self.contrast).view(np.uint8)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(light, connectivity=4)
        _, top, _, height, area = stats.T
        broad = np.bincount(labels[self.relief < 0.2 * self.contrast], minlength=count)
        apart = (top > 0) & (top + height < len(labels)) & (broad < 0.1 * area)
        apart[0] = False
        outside = np.pad(apart[labels], 1).astype(np.uint8)
        cv2.floodFill(outside, None, (0, 0), (2,), flags=4)
        reached = cv2.dilate((outside == 2).view(np.uint8), np.ones((3, 3), np.uint8))[1:-1, 1:-1]
        return (apart & (np.bincount(labels[reached > 0], minlength=count) > 0))[labels]

    @cached_property
    def labelled(self) -> tuple[Pixels, list[Blob]]:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(self.mask)
        inked = np.flatnonzero(self.mask)
        owners = labels.ravel()[inked].astype(np.intp)
        peaks = np.zeros((2, count), np.uint8)
        for peak, values in zip(peaks, (self.patch, self.relief), strict=True):
            np.maximum.at(peak, owners, values.ravel()[inked])
        shades = (1 + (peaks[0].astype(float) - self.fill) / self.contrast).tolist()
        reliefs = (peaks[1] / self.contrast).tolist()
        blobs = [
            Blob(label, Box(x, y, x + width, y + height), area, shades[label], reliefs[label])
            for label, (x, y, width, height, area) in enumerate(stats.tolist())
        ]
        return labels, blobs[1:]

    def islands(self) -> tuple[float, float]:
        """The share of the strokes that stand apart from any broad area, and their mean width."""
        above = (self.patch > self.fill - self.contrast / 2).view(np.uint8)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(above, connectivity=4)
        votes = np.bincount(labels[self._middle][self._strong > 0], minlength=count)[1:]
        broad = np.bincount(labels[self.relief < 0.2 * self.contrast], minlength=count)[1:]
        _, top, width, height, area = stats[1:].T
        apart = votes * ((top > 0) & (top + height < len(labels)) & (broad < 0.1 * area))
        return apart.sum() / max(1, votes.sum()), (apart * width).sum() / max(1, apart.sum())

    def lift(self) -> float:
        """How far the fill stands above the box's usual shade, as a share of the contrast."""
        peak = _quantile(self.patch[self._middle], self._strong, 0.9)
        return (peak - _quantile(self.patch[self.box.slices], None, 0.75)) / self.contrast


def find_strokes(patch: Pixels, box: Box, *, size: int | None = None) -> Strokes:
    """The strokes of the line in `box`, whether it is lighter or darker than what surrounds it.

    Light text is the rule, and its outline or shadow is made of dark strokes too. So the dark ones
    win only where the light ones prove to be gaps in the ground, or an outline that joins whole words.
    """
    size = size or box.height
    light = Strokes(patch, box, size=size, inverted=False)
    light_apart, light_width = light.islands()
    joins_words = light_width > 0.9 * size
    if light_apart > 0.55 and not joins_words:
        return light
    dark = Strokes(patch, box, size=size, inverted=True)
    dark_apart, dark_width = dark.islands()
    on_light_ground = dark_apart > light_apart + 0.35 and light.lift() < 0.18
    in_light_outline = joins_words and dark_apart > 0.5 and dark_width < light_width
    if (on_light_ground or in_light_outline) and dark.contrast > 0.85 * light.contrast:
        return dark
    return dark if dark.contrast > 2 * light.contrast else light


def middle_rows(box: Box, margin: float) -> Box:
    """The rows that every glyph crosses. A lone character may have none, as in 二, and keeps them all."""
    return box.grow(0, -int(margin * box.height)) if box.width > 1.6 * box.height else box


def to_grey(patch: Pixels) -> Pixels:
    """Luma, unless one colour channel shows the text far better, as with red on green."""
    if patch.ndim == 2:
        return patch
    luma = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    planes = [luma, *cv2.split(patch)]
    detail = [cv2.norm(plane[:, 2:], plane[:, :-2], cv2.NORM_L2) for plane in planes]
    best = int(np.argmax(detail))
    return planes[best] if detail[best] > 1.8 * detail[0] else luma


def runs(profile: Iterable[float], level: float = 0, *, bridge: int = 0) -> list[tuple[int, int]]:
    """The stretches of values over `level`, as (start, stop). Gaps of up to `bridge` do not end one."""
    # Profiles are short: a plain loop beats the half-dozen NumPy calls that would replace it.
    found: list[tuple[int, int]] = []
    start = stop = -bridge - 1
    for index, value in enumerate(profile):
        if value > level:
            if index - stop > bridge:
                found.append((start, stop))
                start = index
            stop = index + 1
    return [*found, (start, stop)][1:]


def _quantile(values: Pixels, mask: Pixels | None, share: float) -> int:
    counts = cv2.calcHist([values], [0], mask, [256], [0, 256]).ravel().cumsum()
    return int(np.searchsorted(counts, share * counts[-1]))
