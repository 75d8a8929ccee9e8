"""The colour of a line's letters."""

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import WIDEST_STROKE
from overtext.tracking.template import enclosed

PUREST_INK, PUREST_FILL = 0.08, 0.3
"""Shares of a line's box, and of what its outlines hold, that lie well inside even thin strokes."""
BLACK_BELOW = 90
"""Levels of the brightest channel, for an outline."""
OUTLINE_REACH = 0.3
"""Line heights past the letters."""
FILLED_AREA, FILLED_COLUMNS = 0.25, 0.55
"""Shares of the black strokes' area and columns that their holes have. Those of plain letters have less."""


def ink_colour(view: Pixels, box: Box, *, light: bool, shades: Pixels | None = None) -> str:
    """As "#RRGGBB", of the line in `box` of a BGR picture. `shades` shows its strokes better, if given."""
    pixels = _within_outlines(view, box)
    if pixels is None:
        patch = view[box.slices]
        grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY) if shades is None else shades[box.slices]
        pixels = patch[_purest(grey if light else cv2.bitwise_not(grey))]
    blue, green, red = np.median(pixels, axis=0).astype(int)
    return f"#{red:02X}{green:02X}{blue:02X}"


def _purest(shades: Pixels) -> Pixels:
    side = max(5, round(WIDEST_STROKE * min(shades.shape)) | 1)
    relief = cv2.morphologyEx(shades, cv2.MORPH_TOPHAT, np.ones((side, side)))
    standing = cv2.addWeighted(shades, 0.5, relief, 0.5, 0)
    return standing >= np.quantile(standing, 1 - PUREST_INK)


def _within_outlines(view: Pixels, box: Box) -> Pixels | None:
    """Over a bright picture, the outline or the picture may stand out more than the letters do."""
    reach = max(3, round(OUTLINE_REACH * box.height))
    patch = view[box.grow(reach, reach).clip(*view.shape[1::-1]).slices]
    brightest = patch.max(axis=2)
    black = brightest < BLACK_BELOW
    if black[[0, -1]].mean() > 1 / 2:
        return None
    fill = enclosed(~black)
    columns = fill.any(axis=0).sum() > FILLED_COLUMNS * black.any(axis=0).sum()
    if not columns or fill.sum() <= FILLED_AREA * black.sum():
        return None
    return patch[fill & (brightest >= np.quantile(brightest[fill], 1 - PUREST_FILL))]
