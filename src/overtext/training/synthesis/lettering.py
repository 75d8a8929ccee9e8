"""Dressing glyphs in outlines, shadows, glows and plates, and painting them on a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overtext.geometry import Box, enclose
from overtext.media import Pixels

Colour = tuple[int, int, int]

WHITE, YELLOW, BLACK = (255, 255, 255), (0, 240, 255), (12, 12, 12)
MARGIN = 12
"""Pixels of room around the glyphs, for the widest outline, shadow or box."""
INK_LEVEL = 48
"""Coverage, of 255, from which a pixel counts as ink in the label."""


class Coat(NamedTuple):
    """One flat colour. Its coverage runs from 0 to 255."""

    coverage: Pixels
    colour: Colour
    opacity: float = 1.0


class Halo(NamedTuple):
    """Behind the outline: a glow if it is blurred, a soft shadow if also offset, or else a second outline."""

    colour: Colour
    reach: int
    blur: float = 0.0
    offset: int = 0
    opacity: float = 1.0


@dataclass(frozen=True)
class Style:
    """Lengths are in pixels."""

    fill: Colour
    behind: Colour = (0, 0, 0)
    """The colour of the outline, shadow and box."""
    outline: int = 0
    shadow: int = 0
    box: int = 0
    """Padding of a filled box; 0 for none."""
    opacity: float = 1.0
    halo: Halo | None = None
    box_opacity: float = 1.0
    box_run_on: int = 0
    """More padding at its ends."""
    one_box: bool = False
    """For all rows together."""
    rounding: int = 0


def render_glyphs(text: str, font: Path, size: int, *, hinted: bool, stretch: float = 1.0) -> Pixels:
    """Coverage from 0 to 255, cut to the ink. Unhinted text is drawn large and reduced."""
    zoom = 1 if hinted or size > 24 else 2
    face = ImageFont.truetype(font, size * zoom, layout_engine=ImageFont.Layout.BASIC)
    page = Image.new("L", ((len(text) + 2) * size * zoom, 2 * size * zoom))
    ImageDraw.Draw(page).text((size * zoom // 2, size * zoom), text, fill=255, font=face, anchor="lm")
    glyphs = cv2.resize(np.asarray(page), None, fx=stretch / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
    left, top, width, height = cv2.boundingRect((glyphs > INK_LEVEL).view(np.uint8))
    return glyphs[top : top + height, left : left + width]


def dress(fill: Pixels, rows: Sequence[Box], style: Style) -> list[Coat]:
    """The coats of a block of text, from the back. `fill` has room around its `rows` for all of them."""
    coats = []
    if style.box:
        coats.append(Coat(_plates(fill, rows, style), style.behind, style.opacity * style.box_opacity))
    outlined = _widened(fill, style.outline)
    if halo := style.halo:
        spread = np.roll(_widened(outlined, halo.reach), halo.offset, axis=(0, 1))
        soft = cv2.GaussianBlur(spread, (0, 0), halo.blur) if halo.blur else spread
        coats.append(Coat(soft, halo.colour, style.opacity * halo.opacity))
    if style.outline or style.shadow:
        edge = np.maximum(outlined * bool(style.outline), np.roll(outlined, style.shadow, axis=(0, 1)))
        coats.append(Coat(edge, style.behind, style.opacity))
    return [*coats, Coat(fill, style.fill, style.opacity)]


def paint(picture: Pixels, coats: Sequence[Coat], left: int, top: int) -> None:
    """Lay coats of one size over a BGR picture, with their corner at (left, top)."""
    area = Box(0, 0, *coats[0].coverage.shape[::-1]).shift(left, top)
    shown = area.clip(picture.shape[1], picture.shape[0])
    inside = shown.shift(-area.left, -area.top).slices
    for coverage, colour, opacity in coats if shown.area else ():
        alpha = coverage[inside].astype(np.float32) * np.float32(opacity / 255)
        solid = cv2.merge([np.full(alpha.shape, level, np.uint8) for level in colour])
        picture[shown.slices] = cv2.blendLinear(solid, picture[shown.slices], alpha, 1 - alpha)


def write(picture: Pixels, glyphs: Pixels, left: int, top: int, style: Style) -> None:
    """Draw one row of glyphs with the top left of their ink at (left, top)."""
    row = Box(0, 0, *glyphs.shape[::-1]).shift(MARGIN, MARGIN)
    paint(picture, dress(np.pad(glyphs, MARGIN), [row], style), left - MARGIN, top - MARGIN)


def _widened(coverage: Pixels, reach: int) -> Pixels:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    return cv2.dilate(coverage, disc) if reach else coverage


def _plates(fill: Pixels, rows: Sequence[Box], style: Style) -> Pixels:
    plates, room = np.zeros_like(fill), Box(0, 0, *fill.shape[::-1]).grow(-1, -1)
    for row in [enclose(rows)] if style.one_box else rows:
        plates[row.grow(style.box + style.box_run_on, style.box).intersect(room).slices] = 255
    if style.rounding:
        blurred = cv2.blur(plates, (2 * style.rounding + 1,) * 2, borderType=cv2.BORDER_CONSTANT)
        plates = cv2.addWeighted(blurred, style.rounding, blurred, 0, 128 * (1 - style.rounding))
    return plates


def mean_colour(picture: Pixels, mask: Pixels | None = None) -> Colour:
    blue, green, red, _ = map(round, cv2.mean(picture, mask))
    return blue, green, red


def grey_of(colour: Colour | cv2.typing.Scalar) -> float:
    assert isinstance(colour, tuple)
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]
