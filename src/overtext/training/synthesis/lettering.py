"""Drawing one line of text on a picture, as subtitles, banners and web graphics do."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overtext.geometry import Box
from overtext.media import Pixels

Colour = tuple[int, int, int]

MARGIN = 12
"""Pixels of room around the glyphs, for the widest outline, shadow or box."""
INK_LEVEL = 48
"""Coverage, of 255, from which a pixel counts as ink in the label."""


@dataclass(frozen=True)
class Style:
    fill: Colour
    behind: Colour = (0, 0, 0)
    """The colour of the outline, shadow and box."""
    outline: int = 0
    shadow: int = 0
    box: int = 0
    """Padding of a filled box, in pixels; 0 for none."""
    opacity: float = 1.0


def render_glyphs(text: str, font: Path, size: int, *, hinted: bool, stretch: float = 1.0) -> Pixels:
    """Coverage from 0 to 255, cut to the ink. Unhinted text is drawn large and reduced."""
    zoom = 1 if hinted or size > 24 else 2
    face = ImageFont.truetype(font, size * zoom, layout_engine=ImageFont.Layout.BASIC)
    page = Image.new("L", ((len(text) + 2) * size * zoom, 2 * size * zoom))
    ImageDraw.Draw(page).text((size * zoom // 2, size * zoom), text, fill=255, font=face, anchor="lm")
    glyphs = cv2.resize(np.asarray(page), None, fx=stretch / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
    left, top, width, height = cv2.boundingRect((glyphs > INK_LEVEL).view(np.uint8))
    return glyphs[top : top + height, left : left + width]


def paint(picture: Pixels, glyphs: Pixels, left: int, top: int, style: Style) -> None:
    """Draw the glyphs with the top left of their ink at (left, top)."""
    fill = np.pad(glyphs, MARGIN)
    behind = np.zeros_like(fill)
    if style.outline:
        behind = cv2.dilate(fill, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * style.outline + 1,) * 2))
    if style.shadow:
        behind = np.maximum(behind, np.roll(np.maximum(behind, fill), style.shadow, axis=(0, 1)))
    if style.box:
        inset = max(1, MARGIN - style.box)
        behind[inset:-inset, inset:-inset] = 255

    area = Box(0, 0, fill.shape[1], fill.shape[0]).shift(left - MARGIN, top - MARGIN)
    shown = area.clip(picture.shape[1], picture.shape[0])
    inside = shown.shift(-area.left, -area.top).slices
    for coverage, colour in ((behind, style.behind), (fill, style.fill)):
        alpha = coverage[inside].astype(np.float32) * np.float32(style.opacity / 255)
        solid = np.full_like(picture[shown.slices], colour)
        picture[shown.slices] = cv2.blendLinear(solid, picture[shown.slices], alpha, 1 - alpha)


def grey_of(colour: Colour | cv2.typing.Scalar) -> float:
    assert isinstance(colour, tuple)
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]
