"""Telling the glyphs of a subtitle picture from their outline, shadow and plate.

No network is needed, since there is no scenery: whatever lies within the rim of what is visible is ink.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.subtitles.pictures import Bitmap, Display

FAINTEST = 0.1
"""Of a picture's highest opacity. Less is as good as transparent."""
RIM_QUANTILE = 0.2
"""The outline has the colour at this place among the rim's, from the darkest. A shadow is only half a rim."""
LEAST_CONTRAST = 0.2
"""Between glyphs and their outline, in any channel, as a share of the picture's highest level."""
LEAST_FILL = 0.02
"""Of what is visible. Even one short word on a wide plate is more."""
SHELTERED = 0.25
"""An inner colour lies on the rim less than this times as often as the picture's pixels do."""
EDGING = 0.3
"""Of a colour's pixels. If more touch the glyphs' colour, it smooths their edges or is their shadow."""
HALF = 127
"""The level of ink over which a pixel belongs to a glyph."""
SMOOTHING = 150
"""The level of a DVD's colour for edges. It counts as glyph, since hairlines are drawn in it alone."""
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True)
class InkMap:
    box: Box
    """Where it lies on the screen."""
    levels: Pixels
    """From 0 for none to 255, however faint the picture is."""
    colours: Pixels | None
    """BGR. None if the palette cannot be trusted."""
    strength: int
    """Its highest opacity times its highest level, which both fall in a fade."""


def ink_of(display: Display, *, by_shape: bool) -> InkMap:
    """`by_shape` is for DVDs, whose four colours are often lost or wrong. It uses only where each lies."""
    box = display.box
    levels = np.zeros((box.height, box.width), np.uint8)
    colours: Pixels | None = np.zeros((box.height, box.width, 3), np.uint8)
    strength = 0
    for bitmap in display.bitmaps:
        indices, palette = bitmap.indices, bitmap.palette
        used = cv2.calcHist([indices], [0], None, [256], [0, 256]).ravel()
        alpha = palette[:, 3] * (used > 0)
        if not alpha.any():
            continue
        strength = max(strength, int(alpha.max()) * (1 + int(palette[alpha > 0, :3].max())))
        visible = _visible(indices, alpha)
        table = _by_shape(indices, used, visible) if by_shape else None
        own = _by_colour(bitmap, indices, visible) if table is None else cv2.LUT(indices, table)
        place = bitmap.box.shift(-box.left, -box.top).slices
        np.maximum(levels[place], own, out=levels[place])
        if table is not None and not _is_lightest(palette, table, visible):
            colours = None
        if colours is not None:
            inked = own > HALF
            colours[place][inked] = palette[indices[inked], :3]
    return InkMap(box, levels, colours, strength)


def _visible(indices: Pixels, alpha: Pixels) -> Pixels:
    """By index. In a picture that is opaque to its edges, their colour is the ground."""
    visible = alpha > FAINTEST * alpha.max()
    edges = np.concatenate([indices[0], indices[-1], indices[:, 0], indices[:, -1]])
    if visible.sum() > 1 and not (~visible)[indices].any():
        visible[np.bincount(edges).argmax()] = False
    return visible


def _mask(indices: Pixels, chosen: Pixels) -> Pixels:
    return cv2.LUT(indices, chosen.astype(np.uint8))


def _counts(indices: Pixels, mask: Pixels) -> Pixels:
    return cv2.calcHist([indices], [0], mask, [256], [0, 256]).ravel()


def _on_rim(indices: Pixels, chosen: Pixels) -> Pixels:
    """By index, how many pixels of the chosen colours lie beside one of another."""
    mask = _mask(indices, chosen)
    return _counts(indices, mask - cv2.erode(mask, CROSS))


def _by_shape(indices: Pixels, used: Pixels, visible: Pixels) -> Pixels:
    """The level of each index. Colours are peeled off from the outside, for as long as others lie within."""
    inner = visible
    while True:
        rim, area = _on_rim(indices, inner), used[inner].sum()
        sheltered = inner & (rim * area < SHELTERED * rim.sum() * used)
        if used[sheltered].sum() <= LEAST_FILL * area:
            break
        inner = sheltered
    fill = np.arange(256) == (used * inner).argmax()
    touching = _counts(indices, cv2.dilate(_mask(indices, fill), CROSS))
    return np.where(fill | (touching < EDGING * used), 255, SMOOTHING).astype(np.uint8) * inner


def _by_colour(bitmap: Bitmap, indices: Pixels, visible: Pixels) -> Pixels:
    """Ink is what differs from the outline. Glyphs with none are all ink."""
    colours, alpha = bitmap.palette[:, :3].astype(int), bitmap.palette[:, 3] * visible
    opacity = alpha / alpha.max()
    order = colours.sum(axis=1).argsort()
    rim = _on_rim(indices, visible)[order].cumsum()
    outline = colours[order[np.searchsorted(rim, RIM_QUANTILE * rim[-1], side="right").clip(0, 255)]]
    contrast = np.abs(colours - outline).max(axis=1) * opacity
    filled = contrast > LEAST_CONTRAST * max(colours[visible].max(), HALF // 2)
    used = _counts(indices, _mask(indices, visible))
    plain = cv2.LUT(indices, (255 * opacity).astype(np.uint8))
    if used[filled].sum() <= LEAST_FILL * used.sum():
        # A dark plate with nothing on it is no glyph.
        return plain if (plain > HALF).mean() < 1 or outline.max() > HALF else np.zeros_like(plain)
    levels = cv2.LUT(indices, (255 * contrast / contrast.max()).astype(np.uint8))
    if outline.max() > HALF:
        # It may be no outline, but one of two colours in which the glyphs are written.
        count, blobs = cv2.connectedComponents(_mask(indices, visible))
        is_bare = np.bincount(blobs[_mask(indices, filled) > 0], minlength=count) == 0
        levels = np.where(is_bare[blobs], plain, levels)
    return _evened(levels)


def _evened(levels: Pixels) -> Pixels:
    """Each glyph at full strength, since a grey word may stand beside a white one."""
    count, blobs = cv2.connectedComponents((levels > HALF // 2).view(np.uint8))
    inked = np.flatnonzero(blobs)
    owners, peaks = blobs.ravel()[inked].astype(np.intp), np.zeros(count, np.uint8)
    np.maximum.at(peaks, owners, levels.ravel()[inked])
    levels.ravel()[inked] = levels.ravel()[inked] * (255 / peaks[owners])
    return levels


def _is_lightest(palette: Pixels, table: Pixels, visible: Pixels) -> bool:
    """DVDs have light glyphs in a dark outline, so a palette that says otherwise is another disc's."""
    lightness = palette[:, :3].max(axis=1) * visible
    return bool(lightness[table == 255].max(initial=0) >= max(HALF, lightness[table == 0].max(initial=0) + 1))
