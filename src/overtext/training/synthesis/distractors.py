"""Things that stand out as text does and are none: emoji, icons, lamps, strokes and small pictures."""

from functools import cache
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.training.synthesis.fonts import font_file
from overtext.training.synthesis.lettering import BLACK, WHITE, Coat, paint
from overtext.training.synthesis.scenery import any_colour, photograph

EMOJI = [
    *range(0x1F300, 0x1F320),
    *range(0x1F330, 0x1F390),
    *range(0x1F400, 0x1F4FC),
    *range(0x1F600, 0x1F650),
]
EMOJI_SIZE = 109
"""Pixels. The font holds no other size."""
ICONS = [*range(0xF000, 0xF00F), *range(0xF040, 0xF05F), *range(0xF070, 0xF07F), *range(0xF0F0, 0xF0FD)]


def add_distractor(picture: Pixels, backgrounds: list[Pixels], rng: Random) -> None:
    height, width = picture.shape[:2]
    side = round(8 * 14 ** rng.random())
    place = Box(0, 0, side, side).shift(rng.randint(0, width - side), rng.randint(0, height - side))
    colour = rng.choice([WHITE, BLACK, any_colour(rng)])
    match rng.choices(["emoji", "icon", "lamps", "strokes", "blots"], [1, 1, 2, 2, 3])[0]:
        case "emoji":
            add_emoji(picture, place, rng)
        case "icon":
            icon = cv2.resize(_icon(rng.choice(ICONS)), (side, side), interpolation=cv2.INTER_AREA)
            paint(picture, [Coat(icon, colour)], place.left, place.top)
        case "lamps":
            paint(picture, [Coat(_lamps(side, rng), colour, rng.uniform(0.4, 1))], place.left, place.top)
        case "strokes":
            paint(
                picture, [Coat(_strokes(2 * side, rng), colour, rng.uniform(0.4, 1))], place.left, place.top
            )
        case "blots":
            _add_blots(picture, place._replace(right=min(width, place.left + 3 * side)), backgrounds, rng)


def add_emoji(picture: Pixels, place: Box, rng: Random) -> Pixels:
    """Gives its coverage of the whole picture."""
    emoji = cv2.resize(_emoji(rng.choice(EMOJI)), (place.width, place.height), interpolation=cv2.INTER_AREA)
    move = np.array([[1, 0, place.left], [0, 1, place.top]], float)
    placed = cv2.warpAffine(emoji, move, picture.shape[1::-1])
    alpha = placed[..., 3].astype(np.float32) / 255
    picture[:] = cv2.blendLinear(cv2.cvtColor(placed, cv2.COLOR_RGBA2BGR), picture, alpha, 1 - alpha)
    return placed[..., 3]


@cache
def _emoji(code: int) -> Pixels:
    page = Image.new("RGBA", (136, 128))
    font = ImageFont.truetype(font_file("NotoColorEmoji.ttf"), EMOJI_SIZE)
    ImageDraw.Draw(page).text((0, 0), chr(code), font=font, embedded_color=True)
    return np.asarray(page)


@cache
def _icon(code: int) -> Pixels:
    page = Image.new("L", (128, 128))
    ImageDraw.Draw(page).text(
        (64, 64), chr(code), 255, ImageFont.truetype(font_file("FontAwesome.otf"), 110), "mm"
    )
    return np.asarray(page)


def _lamps(side: int, rng: Random) -> Pixels:
    """Rows of like spots or bars, as lamps, windows, keys and teeth make them."""
    across, down, pitch = rng.randint(1, 1 + side // 6), rng.randint(1, 1 + side // 3), rng.uniform(2.3, 4.5)
    count, rise, round_ = rng.randint(4, 16), rng.gauss(0, 0.08), rng.random() < 0.5
    coverage = np.zeros((3 * side, round((count + 1) * pitch * across)), np.uint8)
    for row in range(rng.randint(1, 3)):
        for index in range(count):
            x = round((index + 1 + rng.gauss(0, 0.04)) * pitch * across)
            y = round(side // 2 + 3 * row * down + rise * x)
            if round_:
                cv2.ellipse(coverage, (x, y), (across, down), 0, 0, 360, (255,), cv2.FILLED, cv2.LINE_AA)
            else:
                cv2.rectangle(coverage, (x - across // 2, y - down), (x + across // 2, y + down), (255,), -1)
    return cv2.GaussianBlur(coverage, (0, 0), rng.uniform(0.4, 1.5))


def _strokes(side: int, rng: Random) -> Pixels:
    """Lines and arcs, as of a drawing."""
    coverage, thickness = np.zeros((side, side), np.uint8), rng.randint(1, 2 + side // 50)
    for _ in range(rng.randint(2, 7)):
        start, end = ((rng.randrange(side), rng.randrange(side)) for _ in range(2))
        if rng.random() < 0.4:
            cv2.line(coverage, start, end, (255,), thickness, cv2.LINE_AA)
        else:
            axes, turn = (end[0] // 3, end[1] // 3), rng.uniform(0, 360)
            cv2.ellipse(coverage, start, axes, turn, 0, rng.uniform(60, 360), (255,), thickness, cv2.LINE_AA)
    return coverage


def _add_blots(picture: Pixels, place: Box, backgrounds: list[Pixels], rng: Random) -> None:
    """A small picture, or only its light or its dark parts."""
    zoom = rng.uniform(1, max(1, 300 / place.width))
    thing = photograph(backgrounds, round(zoom * place.width), round(zoom * place.height), rng)
    thing = cv2.resize(thing, (place.width, place.height), interpolation=cv2.INTER_AREA)
    ys, xs = np.ogrid[-1 : 1 : place.height * 1j, -1 : 1 : place.width * 1j]
    alpha = np.clip((1 - xs**2 - ys**2) * rng.uniform(2, 12), 0, 1).astype(np.float32)
    if rng.random() < 0.5:
        grey = cv2.GaussianBlur(thing.mean(axis=2), (0, 0), rng.uniform(0.4, 1.2))
        alpha *= np.clip(rng.choice([-1, 1]) * (grey - grey.mean()) / (0.4 * grey.std() + 1), 0, 1)
    picture[place.slices] = cv2.blendLinear(thing, picture[place.slices], alpha, 1 - alpha)
