"""What a line looks like: its mean ink and luma over its first few looks."""

import math
from contextlib import suppress
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop, resized
from overtext.rectify import is_column, thickness_of
from overtext.results import Line
from overtext.tracking.change import (
    FRESH,
    MARGIN,
    chance_of_same,
    edges_of,
    ink_and_ground,
    is_fresh,
    likeness,
)
from overtext.tracking.looks import Look, Patch, step_for
from overtext.tracking.motion import Match, best_match

AVERAGED = 8
"""Looks. More would hardly sharpen it."""
JITTER = 0.2
"""Line heights by which a tape or a hand shakes a line between two looks."""
SAME_EDGES = 0.65
"""Correlation of the edges of one sign in two looks."""
HOLDING = 0.3
"""Share of a line's contrast. A pixel that changes by less is as it was."""
FAINTEST_PEAK, CLEAR = 40, 0.25
"""Of 255, the ink that some pixel of a line must have; and the share of that under which none is ink."""
ALIGNING = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.01
"""Steps, and the gain in correlation, at which the search for a turn stops."""
SAMPLES = 64
"""Pixels of a line's ink that are checked in the frames between two looks."""


class Template:
    """It holds a window around the line, at one pixel for each `step` of the canvas."""

    def __init__(self, line: Line, look: Look, *, by_edges: bool = False, crowded: bool = False) -> None:
        self.step, self.size, self.looks, self.by_edges = step_for(line), thickness_of(line), 1, by_edges
        self.is_upright = line.quad is not None and is_column(line.quad)
        self.margin, self._box = 0 if by_edges or crowded else round(MARGIN * self.size / self.step), line.box
        room = (0, self.margin) if self.is_upright else (self.margin, 0)
        self._window = line.box.scale(1 / self.step).grow(*room).scale(self.step)
        self._known = self._within(look.bounds, self._window)
        self.is_cut_off = not look.bounds.encloses(line.box.grow(1, 1))
        """By the edge of the frame."""
        # A view would keep its whole frame in memory.
        self._set(Patch(*(layer.copy() for layer in self._cut(look, self._window))))

    def window(self, box: Box) -> Box:
        """Around the line when it is at `box`."""
        return self._window.shift(box.left - self._box.left, box.top - self._box.top)

    @property
    def own_pixels(self) -> Pixels:
        """Which of the window's pixels lie in the line's box."""
        own = np.zeros(self.patch.ink.shape, bool)
        own[self._within(self._box, self._window).slices] = True
        return own

    def drop_margins(self) -> None:
        inner = self._box.scale(1 / self.step).scale(self.step)
        part, known = self._within(inner, self._window), self._known
        self._known = known.intersect(part).shift(-part.left, -part.top)
        self._window, self.margin = inner, 0
        self._set(Patch(*(layer[part.slices].copy() for layer in self.patch)))
        self.__dict__.pop("_samples", None)

    def add(self, look: Look, box: Box) -> None:
        if self.looks < AVERAGED or self.by_edges:
            self.looks = min(self.looks + 1, 3 if self.by_edges else AVERAGED)
            pairs, share = zip(self.patch, self._cut(look, self.window(box)), strict=True), 1 / self.looks
            self._set(Patch(*(cv2.addWeighted(old, 1 - share, new, share, 0) for old, new in pairs)))

    def holds(self, look: Look, box: Box) -> bool:
        """Whether the luma alone shows that no stroke has gone, and none has come. That needs no network."""
        least, peak = HOLDING * abs(self.level - self.ground), self.patch.ink.max()
        # With little contrast, its colour may be all that shows it.
        if self.by_edges or box != self._box or least < FRESH or peak <= FAINTEST_PEAK:
            return False
        luma = look.luma(self._window, self.step)
        changed = np.nonzero(cv2.absdiff(luma, self.patch.luma) > least)
        ink, is_inky = self.patch.ink[changed], np.abs(luma[changed] - np.float32(self.level)) < least
        return not (is_inky | (ink > CLEAR * peak)).any()

    def best_fit(self, look: Look, box: Box) -> Match:
        """The small shift from `box` at which the ink fits best."""
        reach = self.step * (2 + round(JITTER * self.size / self.step))
        match = best_match(self.patch.ink, self._cut(look, self.window(box).grow(reach, reach)).ink)
        return Match(self.step * match.dx, self.step * match.dy, match.likeness)

    def chance_at(self, look: Look, box: Box, *, aligned: bool, turned: bool = False) -> float:
        """The probability that the same line is at `box`, where it may have `turned` a little."""
        window = self.window(box)
        old, new = self.patch, self._turned_back(look, window) if turned else self._cut(look, window)
        if box != self._box:
            # What lies outside either frame cannot differ.
            both = self._within(look.bounds, window).intersect(self._known)
            new = Patch(*(_pasted(under, over, both) for under, over in zip(old, new, strict=True)))
        if self.by_edges:
            return float(likeness(old.ink, new.ink) > SAME_EDGES)
        if self.is_upright:
            old, new = old.transposed, new.transposed
        return chance_of_same(old, new, self.size / self.step, self.margin, aligned=aligned)

    def fresh_share(self, look: Look, box: Box) -> float:
        """The share of the glyphs, and of what lies beside them, that another frame does not show there."""
        near = cv2.dilate(self.patch.ink, np.ones((3, 3), np.uint8)) > self.patch.ink.max() // 2
        return float(
            is_fresh(self.patch.luma, look.luma(self.window(box), self.step))[near].sum() / (near.sum() + 1)
        )

    def is_drowned(self, look: Look, box: Box) -> bool:
        """Whether light ink may still be there, in a picture that has grown as bright."""
        level, _ = self._shades_in(look, box)
        return self.level > self.ground and level > self.level - self.contrast / 4

    def strength_in(self, look: Look, box: Box) -> float:
        """How far the glyphs stand out in another frame, as a share of how far they do here."""
        if (own := abs(self.level - self.ground)) <= FRESH:
            return 1.0  # The luma of a line that stands out by colour alone tells nothing.
        # The box of a moving line may be a pixel off, which is a whole stroke.
        boxes = (box.shift(*shift) for shift in product((-self.step, 0, self.step), repeat=2))
        return (
            max(abs(level - ground) for level, ground in (self._shades_in(look, each) for each in boxes))
            / own
        )

    def strays_in(self, looks: list[Look], box: Box) -> bool:
        """Whether most of the ink leaves its shade in one of these frames, and is back by the last."""
        shares, area = self._samples, looks[0].canvas.box_in_frame(self.window(box))
        if not shares.size:
            return False
        limits = np.subtract(looks[0].frame.planes.luma.shape, 1)
        pixels = tuple(
            (shares * (area.height, area.width) + (area.top, area.left)).clip(0, limits).astype(np.intp).T
        )
        shades = np.array([look.frame.planes.luma[pixels] for look in looks], np.int16)
        strays = np.minimum(np.abs(shades[1:-1] - shades[0]), np.abs(shades[1:-1] - shades[-1]))
        return bool(((strays > self.contrast / 4 + 8).mean(axis=1) > 0.5).any())

    def over(self, area: Box, box: Box, step: int) -> Patch:
        """The line alone, as it shows within an area of the canvas when it is at `box`."""
        ink = self.patch.ink * self.own_pixels
        window, size = self.window(box), (max(1, area.width // step), max(1, area.height // step))
        part = area.shift(-window.left, -window.top).scale(1 / self.step)
        return Patch(
            resized(crop(np.pad(ink, 1), part.shift(1, 1)), size), resized(crop(self.patch.luma, part), size)
        )

    def _shades_in(self, look: Look, box: Box) -> tuple[float, float]:
        return ink_and_ground(Patch(self.patch.ink, look.luma(self.window(box), self.step)))

    def _turned_back(self, look: Look, window: Box) -> Patch:
        """By the enhanced correlation coefficient (Evangelidis and Psarakis, 2008)."""
        reach = math.ceil(self.size / self.step / 2)
        around = self._cut(look, window.grow(reach * self.step, reach * self.step))
        pose: Pixels = np.array([[1, 0, reach], [0, 1, reach]], np.float32)
        with suppress(cv2.error):  # It raises if the two have nothing in common.
            pose = cv2.findTransformECC(
                self.patch.ink, around.ink, pose.copy(), cv2.MOTION_EUCLIDEAN, ALIGNING
            )[1]
        flags, size = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, self.patch.ink.shape[::-1]
        return Patch(
            *(cv2.warpAffine(layer, pose, size, None, flags, cv2.BORDER_REPLICATE) for layer in around)
        )

    def _cut(self, look: Look, area: Box) -> Patch:
        if not self.by_edges:
            return look.patch(area, self.step)
        return Patch(edges_of(luma := look.luma(area, self.step)), luma)

    def _set(self, patch: Patch) -> None:
        self.patch, (self.level, self.ground) = patch, ink_and_ground(patch)
        # Where only a thin outline sets the glyphs apart, the spread of the shades around them shows it.
        near = cv2.dilate((patch.ink > patch.ink.max() // 2).view(np.uint8), np.ones((3, 3), np.uint8))
        self.contrast = max(
            abs(self.level - self.ground), 2 * cv2.meanStdDev(patch.luma, mask=near)[1].item()
        )

    def _within(self, area: Box, window: Box) -> Box:
        return area.intersect(window).shift(-window.left, -window.top).scale(1 / self.step)

    @cached_property
    def _samples(self) -> Pixels:
        """Points well within glyphs, as shares of the window's height and width."""
        ink = self.patch.ink
        points = np.argwhere(ink >= 0.9 * max(128, ink.max()))
        return (points[:: len(points) // SAMPLES + 1] + 0.5) / ink.shape


def _pasted(under: Pixels, over: Pixels, area: Box) -> Pixels:
    both = under.copy()
    both[area.slices] = over[area.slices]
    return both
