"""Lines as screens have them: crisp type on a flat ground, with bullets, or coloured as code is."""

import re
from functools import partial
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overtext.geometry import Box
from overtext.media.compression import compress
from overtext.training.synthesis.fonts import Shelf, families
from overtext.training.synthesis.lettering import Colour, grey_of
from overtext.training.synthesis.lines import GREY_SHARE, Drawn
from overtext.training.synthesis.notation import make_code
from overtext.training.synthesis.scenery import any_colour
from overtext.training.synthesis.texts import is_writable, listed_word, make_line, make_sentence
from overtext.training.synthesis.wear import wear
from overtext.training.synthesis.words import pick_language

CODE_SHARE, BULLET_SHARE, ENGLISH_SHARE = 0.55, 0.5, 0.7
"""Of the lines; and the other two, of those that are no code."""
LONGEST = 34
"""Characters."""
SIZES = 11, 36, 17
"""Pixels: the smallest, the largest and the likeliest type."""
LEAST_CONTRAST = 70
"""Levels of luma."""
WORN_SHARE = 0.3
"""The rest are recorded as a screen is, with little loss."""


def draw_screen_line(rng: Random) -> Drawn | None:
    """None if the font that was drawn lacks a character."""
    is_code = rng.random() < CODE_SHARE
    text = make_code(partial(listed_word, "en", rng), LONGEST, rng) if is_code else _prose(rng)
    font = rng.choice(rng.choice(families("Latn", Shelf.CODE if is_code else Shelf.TRAINING)))
    if not (text and is_writable(text, "Latn") and font.covers(text)) or (
        font.is_slanted and rng.random() < 0.7
    ):
        return None
    em = round(rng.triangular(*SIZES))
    # A ligature hides the characters that it stands for.
    face = ImageFont.truetype(font.path, em, layout_engine=ImageFont.Layout.BASIC)
    ground = rng.choice([(255, 255, 255), (rng.randint(0, 45),) * 3, any_colour(rng)])
    inks = [_ink_on(ground, rng) for _ in range(rng.choice([1, 4]) if is_code else 1)]
    page = Image.new("RGB", (2 * (3 * em + round(face.getlength(text) / 2)), 4 * em), ground)
    pen, x, baseline = ImageDraw.Draw(page), 1.5 * em, round(2.4 * em)
    if has_bullet := not is_code and rng.random() < BULLET_SHARE:
        x = _add_bullet(pen, x, baseline, em, rng.choice([inks[0], _ink_on(ground, rng)]), rng)
    for token in re.findall(r"\w+|.", text):
        pen.text((round(x), baseline), token, rng.choice(inks), face, "ls")
        x += face.getlength(token)
    picture = np.asarray(page)
    left, top, width, height = cv2.boundingRect(
        (np.abs(picture - np.array(ground, np.int16)).max(axis=2) > 30).view("u1")
    )
    if not width:
        return None
    box = Box(left, top, left + width, top + height).grow(rng.randint(0, em // 5), rng.randint(0, 1))
    if height < em / 2 and rng.random() < 0.5:
        box = box._replace(top=baseline - round(0.75 * em), bottom=baseline + round(0.2 * em))
    picture = (
        wear([picture], rng, softest=min(0.95, SIZES[0] / em + 0.1))
        if rng.random() < WORN_SHARE
        else compress(picture, "libx264", rng.randint(14, 28))
    )
    image = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if rng.random() < 3 * GREY_SHARE else picture
    return Drawn(image, box, "• " * has_bullet + text, "Latn", font.is_slanted)


def _prose(rng: Random) -> str:
    language = "en" if rng.random() < ENGLISH_SHARE else pick_language("Latn", rng)
    return rng.choice([make_line, make_sentence])(language, rng.randint(3, LONGEST - 10), rng).lstrip("• ")


def _ink_on(ground: Colour, rng: Random) -> Colour:
    while True:
        ink = rng.choice([(rng.randint(0, 255),) * 3, (0, 0, 0), (245, 245, 245), any_colour(rng)])
        if abs(grey_of(ink) - grey_of(ground)) > LEAST_CONTRAST:
            return ink


def _add_bullet(
    pen: ImageDraw.ImageDraw, x: float, baseline: int, em: int, ink: Colour, rng: Random
) -> float:
    """A disc, a ring or a square, all of which are written as one. Gives where the text begins."""
    side = max(3, round(em * rng.uniform(0.22, 0.42)))
    top = round(baseline - em * rng.uniform(0.26, 0.38) - side / 2)
    place = round(x), top, round(x) + side - 1, top + side - 1
    rng.choice([pen.ellipse, pen.ellipse, pen.rectangle])(place, ink if rng.random() < 0.75 else None, ink)
    return x + side + em * rng.uniform(0.25, 1.2)
