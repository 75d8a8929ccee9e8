"""What goes behind synthesised text: photographs, and the panels, rules and icons of graphics."""

import math
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.training.synthesis.lettering import Colour

CARTOON_SHARE = 0.15
"""Of the scenes. The inked outlines of animation are as sharp as the strokes of letters."""


def photograph(backgrounds: list[Pixels], width: int, height: int, rng: Random) -> Pixels:
    """A part of one background, zoomed, turned and recoloured so that a few dozen go a long way."""
    source = rng.choice(backgrounds)
    filling = max(width / source.shape[1], height / source.shape[0], 0.5)
    zoom = filling * math.exp(rng.uniform(0, 0.9))
    angle = rng.choice([0, 0, 0, 90, rng.uniform(-15, 15), rng.uniform(0, 360)])
    centre = (source.shape[1] * rng.uniform(0.3, 0.7), source.shape[0] * rng.uniform(0.3, 0.7))
    matrix = cv2.getRotationMatrix2D(centre, angle, zoom)
    matrix[:, 2] += (width / 2 - centre[0], height / 2 - centre[1])
    picture = cv2.warpAffine(source, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.5:
        picture = cv2.flip(picture, 1)
    if rng.random() < 0.3:
        picture = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.3))
    gain = rng.uniform(0.65, 1.4)
    return cv2.addWeighted(picture, gain, picture, 0, 110 * (1 - gain) + rng.uniform(-25, 25))


def scene(backgrounds: list[Pixels], width: int, height: int, rng: Random) -> Pixels:
    """A photograph, often with what most resembles a line of text: a skyline, railings or windows."""
    picture = photograph(backgrounds, width, height, rng)
    if rng.random() < CARTOON_SHARE:
        picture = _cartoon(picture, rng)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        rng.choice([_skyline, _skyline, _lattice])(picture, backgrounds, rng)
    return picture


def graphic(backgrounds: list[Pixels], width: int, height: int, rng: Random) -> Pixels:
    """A web banner or a slide with no words yet."""
    picture = _wash(width, height, rng)
    for _ in range(rng.randint(0, 3)):
        panel = _place(width, height, rng)
        inset = rng.random() < 0.55
        size = panel.width, panel.height
        picture[panel.slices] = photograph(backgrounds, *size, rng) if inset else _wash(*size, rng)
    for _ in range(rng.randint(0, 5)):
        rng.choice([_rule, _frame, _icons, _icons, _chart])(picture, _place(width, height, rng), rng)
    return picture


def any_colour(rng: Random) -> Colour:
    """Designers favour white, near-black and strong hues over a colour drawn evenly."""
    low, high = rng.choice([(255, 255), (215, 255), (0, 50), (0, 255), (0, 255)])
    return rng.randint(low, high), rng.randint(low, high), rng.randint(low, high)


def _wash(width: int, height: int, rng: Random) -> Pixels:
    first = any_colour(rng)
    second = (
        first
        if rng.random() < 0.6
        else tuple((a + b) // 2 for a, b in zip(first, any_colour(rng), strict=True))
    )
    ends = np.array([first, second], np.uint8).reshape(rng.choice([(2, 1, 3), (1, 2, 3)]))
    return cv2.resize(ends, (width, height))


def _place(width: int, height: int, rng: Random) -> Box:
    across, down = rng.randint(width // 6, width * 2 // 3), rng.randint(height // 6, height)
    return Box(0, 0, across, down).shift(rng.randint(0, width - across), rng.randint(0, height - down))


def _cartoon(picture: Pixels, rng: Random) -> Pixels:
    """Flat colours within dark outlines."""
    smooth = cv2.GaussianBlur(picture, (0, 0), rng.uniform(1.2, 3))
    step, threshold = rng.choice([32, 64]), rng.uniform(25, 70)
    flat: Pixels = cv2.medianBlur(smooth // step * step + step // 2, 5)
    outlines = cv2.dilate(
        cv2.Canny(smooth, threshold / 2, threshold), np.ones((rng.randint(1, 2),) * 2, np.uint8)
    )
    flat[outlines > 0] //= 4
    return cv2.GaussianBlur(flat, (0, 0), 0.6)


def _skyline(picture: Pixels, backgrounds: list[Pixels], rng: Random) -> None:
    """A low band of fine detail with a ragged top, like a distant town, hedge or crowd."""
    band = _band(picture, rng)
    zoom = rng.randint(2, 4)
    detail = photograph(backgrounds, zoom * band.width, zoom * band.height, rng)
    detail = cv2.resize(detail, (band.width, band.height), interpolation=cv2.INTER_AREA)
    roofs = np.array([[rng.uniform(0, 0.6 * band.height) for _ in range(rng.randint(3, 24))]])
    roofs = cv2.resize(
        roofs, (band.width, 1), interpolation=rng.choice([cv2.INTER_NEAREST, cv2.INTER_LINEAR])
    )
    _overlay(picture, band, detail, np.arange(band.height)[:, None] >= roofs, rng)


def _lattice(picture: Pixels, backgrounds: list[Pixels], rng: Random) -> None:
    """Posts or panes in rows, seen at a slant."""
    band = _band(picture, rng)
    rows, columns = np.indices((band.height, band.width))
    pitch, storey = rng.uniform(4, 8 + band.height / 2), band.height / rng.randint(1, 4)
    across = (columns + rng.gauss(0, 0.2) * rows) * (1 + rng.uniform(0, 0.5) * columns / band.width) / pitch
    down = (rows + rng.gauss(0, 0.05) * columns) / storey
    covered = (across % 1 < rng.uniform(0.2, 0.7)) & (down % 1 < rng.uniform(0.5, 1.2))
    _overlay(
        picture,
        band,
        photograph(backgrounds, band.width, band.height, rng),
        covered ^ (rng.random() < 0.4),
        rng,
    )


def _band(picture: Pixels, rng: Random) -> Box:
    height, width = picture.shape[:2]
    down = round(math.exp(rng.uniform(math.log(10), math.log(70))))
    across = min(width, round(down * rng.uniform(1.5, 12)))
    return Box(0, 0, across, down).shift(rng.randint(0, width - across), rng.randint(0, height - down))


def _overlay(picture: Pixels, area: Box, detail: Pixels, covered: Pixels, rng: Random) -> None:
    alpha = cv2.GaussianBlur(covered.astype(np.float32), (0, 0), rng.uniform(0.5, 1))
    picture[area.slices] = cv2.blendLinear(detail, picture[area.slices], alpha, 1 - alpha)


def _rule(picture: Pixels, area: Box, rng: Random) -> None:
    colour, thickness, dash = any_colour(rng), rng.randint(1, 3), rng.choice([area.width, area.width, 2, 6])
    for left in range(area.left, area.right, 2 * dash):
        picture[area.top : area.top + thickness, left : left + dash] = colour


def _frame(picture: Pixels, area: Box, rng: Random) -> None:
    bottom = rng.choice([area.bottom, area.top + rng.randint(10, 40)])
    cv2.rectangle(picture, area[:2], (area.right, bottom), any_colour(rng), rng.choice([1, 1, 2, cv2.FILLED]))


def _icons(picture: Pixels, area: Box, rng: Random) -> None:
    radius, colour, thickness = rng.randint(4, 24), any_colour(rng), rng.choice([1, 2, cv2.FILLED])
    corners, spike = rng.choice([(3, 1), (4, 1), (6, 1), (24, 1), (10, 0.45), (16, 0.7)])
    turns = np.arange(corners) * 2 * np.pi / corners + rng.choice([0, np.pi / 4, -np.pi / 2])
    outline = np.stack([np.cos(turns), np.sin(turns)], 1) * radius * np.resize([1, spike], corners)[:, None]
    step = radius * rng.uniform(2.2, 3.5)
    for index in range(rng.choice([1, 1, 1, 3, 5])):
        points = np.add(outline, (area.left + index * step, area.top)).round().astype(np.int32)
        cv2.drawContours(picture, [points], 0, colour, thickness, cv2.LINE_AA)


def _chart(picture: Pixels, area: Box, rng: Random) -> None:
    colour, step, bars = any_colour(rng), rng.randint(5, 24), rng.random() < 0.5
    base = area.top + min(area.height, rng.randint(15, 90))
    points = [(x, rng.randint(area.top, base)) for x in range(area.left, area.right, step)]
    if bars:
        for x, y in points:
            cv2.rectangle(picture, (x, y), (x + step // 2, base), colour, cv2.FILLED)
    else:
        cv2.polylines(picture, [np.array(points, np.int32)], False, colour, rng.randint(1, 2), cv2.LINE_AA)
