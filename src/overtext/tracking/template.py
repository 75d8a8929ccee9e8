"""A line's own stroke pixels, which decide whether a later frame still shows that line."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import Ink, find_strokes

RIM = 4
"""Pixels around the ink that take part in comparisons: an outline, and a little ground."""
KEPT_TOP_HAT = 0.4
"""A stroke pixel stays while it has this share of the top-hat that it began with."""
LEAST_CONTRAST = 14
"""Levels of luma. Ink on a ground of nearly its own shade stands out by this; ringing does not."""
SAME_SHADE = 0.25
"""Shades closer than this share of the line's contrast are one."""
FULL_SHADE = 0.06
"""Somewhere, each glyph comes this close to the level of the ink, as a share of its contrast."""
PROBE_POINTS, PROBE_CHANGE = 192, 0.3
"""Stroke pixels that are watched on every frame, and the share of their contrast that they may lose."""
NOISE = 24
"""Levels of luma within which a patch has not changed at all."""
THICKEST_STROKE, GLYPH_WIDTH = 1 / 3, 0.6
"""Line heights."""
THINNEST_KERNEL, LEAST_INK = 5, 12.0
"""Pixels: across a stroke and its blur, and in a glyph, however small the font."""
INKY, BRIGHT, VISIBLE = 0.3, 0.4, 0.12
"""Shares of the contrast: within which a shade may be ink, or bright ground; the least top-hat of ink."""
LEAST_ENCLOSED, DROWNED = 0.4, 0.9
"""Shares: of the ink, that must lie clear of bright ground to stand for the line; of a patch, in a flash."""
UPPER_QUARTILE = 0.75
"""The rest of a stroke's pixels lie on its blurred edges."""


@dataclass(frozen=True)
class Difference:
    lost: Pixels
    """For each stroke pixel, whether it has gone."""
    gained: Pixels
    """A mask of ink where the line had none."""

    @property
    def kept(self) -> float:
        return 1 - np.count_nonzero(self.lost) / max(1, self.lost.size)

    @property
    def extent(self) -> int:
        """In pixels."""
        return int(np.count_nonzero(self.lost) + np.count_nonzero(self.gained))

    @property
    def losses(self) -> "Difference":
        return Difference(self.lost, np.zeros_like(self.gained))

    def __and__(self, other: "Difference") -> "Difference":
        return Difference(self.lost & other.lost, self.gained & other.gained)


class Change(NamedTuple):
    """The most ink lost, and the most gained, within one glyph's width, as shares of a glyph."""

    lost: float
    gained: float
    left: int
    right: int
    """Between these columns of the patch lie the glyphs that changed most."""

    @property
    def most(self) -> float:
        return max(self.lost, self.gained)


class StrokeTemplate:
    """Built from a patch that holds the line and its rim. Later patches must have its size."""

    def __init__(self, patch: Pixels, line_height: int, *, light: bool | None = None) -> None:
        self._kernel = np.ones((max(THINNEST_KERNEL, int(THICKEST_STROKE * line_height)) | 1,) * 2, np.uint8)
        if light is None:
            line = Box(0, 0, *patch.shape[::-1]).grow(-RIM, -RIM)
            light = not find_strokes(patch, line, size=line_height).inverted
        self.light = light
        shade = self._shade(patch)
        self.top_hat = cv2.morphologyEx(shade, cv2.MORPH_TOPHAT, self._kernel)
        self._level, self._contrast = _ink_shade(shade, self.top_hat)
        self._full_shade = self._least_peak(shade, self.top_hat)
        ink = self._ink(shade, self.top_hat)
        apart = ink & enclosed(shade > self._level - BRIGHT * self._contrast)
        core = apart if np.count_nonzero(apart) > LEAST_ENCLOSED * np.count_nonzero(ink) else ink
        self._points = np.flatnonzero(core)
        self._columns = self._points % patch.shape[1]
        self._shades = shade.take(self._points).astype(np.int16)
        self._top_hats = self.top_hat.take(self._points)
        self._blank = cv2.dilate(ink.view(np.uint8), np.ones((3, 3), np.uint8)) == 0
        self._inked_above = cv2.add(shade, np.array([BRIGHT * self._contrast]))
        self._inked_above[self._blank] = np.minimum(self._inked_above[self._blank], max(0, self._full_shade))
        self._inked_above[ink] = 255
        self._glyph_width = min(patch.shape[1], round(GLYPH_WIDTH * line_height))
        per_glyph = self._per_glyph(np.count_nonzero(core, axis=0))
        self.glyph_ink = max(LEAST_INK, float(np.median(per_glyph[per_glyph > 0])) if core.any() else 0)
        """Pixels in its usual glyph."""
        self._probe = np.unravel_index(self._points[:: 1 + self._points.size // PROBE_POINTS], patch.shape)
        self.remember(patch)

    @property
    def ink(self) -> Ink:
        return Ink(self._level if self.light else 255 - self._level, self._contrast)

    def has_shade_of(self, other: Ink) -> bool:
        return abs(other.level - self.ink.level) < SAME_SHADE * self._contrast

    def remember(self, patch: Pixels) -> None:
        """Take `patch` as showing the line, for the cheap tests below."""
        self._last, self._last_probed = patch.copy(), patch[self._probe]

    def is_as_last_seen(self, patch: Pixels) -> bool:
        return cv2.norm(patch, self._last, cv2.NORM_INF) < NOISE

    def may_have_gone(self, patch: Pixels) -> bool:
        probed = patch[self._probe]
        return cv2.norm(probed, self._last_probed, cv2.NORM_L1) > PROBE_CHANGE * self._contrast * probed.size

    def has_lost_strokes(self, patch: Pixels) -> bool:
        """Any at all, as when a line that differs in one figure takes its place."""
        return cv2.norm(patch[self._probe], self._last_probed, cv2.NORM_INF) > self._contrast / 2

    def top_hat_of(self, patch: Pixels) -> Pixels:
        return cv2.morphologyEx(patch, cv2.MORPH_TOPHAT if self.light else cv2.MORPH_BLACKHAT, self._kernel)

    def ink_in(self, patch: Pixels) -> Pixels:
        """A mask of the strokes that look like this line's, in a patch of any size."""
        return self._ink(self._shade(patch), self.top_hat_of(patch))

    def glyphs_in(self, patch: Pixels) -> Pixels:
        """The same, without what runs out of the patch."""
        return enclosed(self.ink_in(patch))

    def compare(self, patch: Pixels, *, loosely: bool = False) -> Difference:
        """`loosely` forgives a shift by part of a pixel."""
        shade, top_hat = self._shade(patch), self.top_hat_of(patch)
        # New ink is much lighter than what was there, or has the full shade away from old strokes.
        gained = self._ink(shade, top_hat) & (self._blank if loosely else shade > self._inked_above)
        if gained.any():
            gained &= self._clear_of_ground(shade)
        if loosely:
            shade, top_hat = (cv2.dilate(values, np.ones((2, 2), np.uint8)) for values in (shade, top_hat))
        top_hats = top_hat.take(self._points)
        # Recoloured ink keeps its top-hat; ink before a changed picture keeps its shade.
        same_shade = np.abs(shade.take(self._points) - self._shades) < SAME_SHADE * self._contrast
        visible = top_hats > max(LEAST_CONTRAST, VISIBLE * self._contrast)
        return Difference(~((top_hats > KEPT_TOP_HAT * self._top_hats) | (same_shade & visible)), gained)

    def local_change(self, difference: Difference) -> Change:
        columns = np.bincount(self._columns[difference.lost], minlength=difference.gained.shape[1])
        lost, gained = (
            self._per_glyph(ink) / self.glyph_ink for ink in (columns, difference.gained.sum(axis=0))
        )
        changed = np.flatnonzero(np.maximum(lost, gained) >= max(lost.max(), gained.max()) / 2)
        return Change(lost.max(), gained.max(), int(changed[0]), int(changed[-1]) + self._glyph_width)

    def brightening(self, patch: Pixels) -> float:
        """How much further the ink has gone toward its own extreme, as a share of its contrast."""
        return float(np.mean(self._shade(patch).take(self._points) - self._shades)) / self._contrast

    def is_drowned(self, patch: Pixels) -> bool:
        """Whether the whole patch has the ink's shade, so that the line could be there unseen."""
        return bool(np.mean(self._shade(patch) > self._level - SAME_SHADE * self._contrast) > DROWNED)

    def _clear_of_ground(self, shade: Pixels) -> Pixels:
        """A bright picture reaches in between words from above or below; added glyphs come from the side."""
        bright = (shade > self._level - BRIGHT * self._contrast).view(np.uint8)
        return enclosed(cv2.copyMakeBorder(bright, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=(0,)))[:, 1:-1]

    def _per_glyph(self, columns: Pixels) -> Pixels:
        return np.convolve(columns, np.ones(self._glyph_width, np.int64), "valid")

    def _shade(self, patch: Pixels) -> Pixels:
        """The patch with its ink light."""
        return np.ascontiguousarray(patch) if self.light else ~patch

    def _ink(self, shade: Pixels, top_hat: Pixels) -> Pixels:
        """Between outlines, slivers of a bright picture look like strokes, but lack the ink's full shade."""
        count, labels = self._blobs(shade, top_hat)
        is_ink = np.zeros(count, bool)
        is_ink[labels[shade > self._full_shade]] = True
        is_ink[0] = False
        return is_ink.take(labels)

    def _blobs(self, shade: Pixels, top_hat: Pixels) -> tuple[int, Pixels]:
        likely = (top_hat > self._contrast // 2) & (shade > int(self._level - INKY * self._contrast))
        return cv2.connectedComponents(likely.view(np.uint8))

    def _least_peak(self, shade: Pixels, top_hat: Pixels) -> int:
        """A shade that every glyph reaches somewhere. Small glyphs are blurred, and differ more."""
        count, labels = self._blobs(shade, top_hat)
        inked = labels > 0
        peaks = np.zeros(count, np.uint8)
        np.maximum.at(peaks, labels[inked], shade[inked])
        usual = _quantile(peaks[labels[inked]], 1 - UPPER_QUARTILE) if count > 1 else 255
        return int(min(self._level - FULL_SHADE * self._contrast, usual - 2 * FULL_SHADE * self._contrast))


def _ink_shade(shade: Pixels, top_hat: Pixels) -> tuple[int, int]:
    """The level and the contrast of the strokes that stand out most."""
    strong = cv2.threshold(top_hat, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1].view(bool)
    if not strong.any():
        return 255, LEAST_CONTRAST
    # Past the edge of a plate, a bright picture shows as a thin stroke along the rim.
    within = strong & enclosed(strong)
    if np.count_nonzero(within) > (1 - UPPER_QUARTILE) * np.count_nonzero(strong):
        strong = within
    return _quantile(shade[strong], UPPER_QUARTILE), max(
        LEAST_CONTRAST, _quantile(top_hat[strong], UPPER_QUARTILE)
    )


def _quantile(levels: Pixels, share: float) -> int:
    return int(np.searchsorted(np.bincount(levels).cumsum(), share * levels.size))


def enclosed(mask: Pixels) -> Pixels:
    """The parts of `mask` that do not reach the border."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(1,))
    cv2.floodFill(framed, None, (0, 0), (0,))
    return framed[1:-1, 1:-1] > 0
