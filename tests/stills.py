"""Pictures with known text, for tests."""

from dataclasses import replace

import numpy as np
from clips import BLACK, Style, Text, background, load_font
from PIL import Image, ImageDraw

from overtext.geometry import Box

OUTLINED = Style(size=30)
PRINTED = Style(size=30, colour=BLACK, outline=0)


def bgr(image: Image.Image) -> np.ndarray:
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])


def one_line(text: str, style: Style = OUTLINED, ground: int | None = None) -> tuple[Image.Image, Box]:
    """A strip with the text in its middle, over scenery or a plain grey, and the box of its ink."""
    size = style.size * (len(text) + 3), style.size * 3
    image = background(size, seed=3) if ground is None else Image.new("RGB", size, (ground,) * 3)
    line = Text(text, 0, 1, replace(style, y=0.6))
    line.draw(image, 0)
    return image, line.boxes(size)[0]


def paste_turned(
    image: Image.Image, text: str, centre: tuple[int, int], degrees: float, font: str | None = None
):
    """Outlined text, turned counter-clockwise about its middle."""
    sprite = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(sprite).text(
        (200, 200),
        text,
        "white",
        load_font(font, 26),
        "mm",
        -8,
        "center",
        stroke_width=2,
        stroke_fill="black",
    )
    sprite = sprite.rotate(degrees, Image.Resampling.BICUBIC)
    image.paste(sprite, (centre[0] - 200, centre[1] - 200), sprite)
