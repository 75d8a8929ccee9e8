"""Setting one line in type, with the spacing, width, weight and slant that renderers give it."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overtext.media import Pixels
from overtext.reading.alphabets import RIGHT_TO_LEFT, WIDE
from overtext.training.synthesis.fonts import Font, Shelf, families, stand_ins

EM = 44
"""Pixels. Lines are set at this size and then reduced, as few show larger in a strip."""
SEPARATE_LETTERS = frozenset({"Latn", "Cyrl", "Grek", "Hang", "Geor", "Armn", WIDE})
"""Scripts whose letters can be moved apart, or into each other."""
TRIES = 12
COLUMN_SHARE = 0.15
"""Of the Chinese and Japanese lines. They stand for a column, laid level, in which ー stands upright."""
_LEFT_TO_RIGHT_RUN = re.compile(r"[$£]?[A-Za-z0-9](?:[A-Za-z0-9 .,:/'’-]*[A-Za-z0-9])?[%€°]?|.")


@dataclass(frozen=True)
class SetLine:
    coverage: Pixels
    """From 0 to 255, cut to the ink."""
    italic: bool


def set_line(text: str, script: str, rng: Random, shelf: Shelf = Shelf.TRAINING) -> SetLine | None:
    """None if no font was found that has its letters."""
    if script == WIDE and rng.random() < COLUMN_SHARE:
        text = text.replace("ー", "｜")
    letters = "".join(c for c in text if c.isalpha() and (script == "Latn" or not c.isascii()))
    choices = (rng.choice(rng.choice(families(script, shelf))) for _ in range(TRIES))
    may_slant = rng.random() < 0.35
    font = next((f for f in choices if (may_slant or not f.is_slanted) and f.covers(letters)), None)
    if font is None:
        return None
    # A player borrows even a letter with a rare accent from another font.
    fonts = [font, *rng.sample(stand_ins(), len(stand_ins()))]
    pieces = _LEFT_TO_RIGHT_RUN.findall(text) if script in RIGHT_TO_LEFT else list(text)
    owners = [next((each for each in fonts if each.covers(piece)), None) for piece in pieces]
    if None in owners:
        return None
    tracking = 0.0
    if script in SEPARATE_LETTERS and rng.random() < 0.2:
        tracking = rng.choice([rng.uniform(-0.05, 0), rng.uniform(0, 0.12), rng.uniform(0, 0.4)])
    runs: list[tuple[str, Font]] = []
    for (owner, is_space), group in groupby(zip(pieces, owners, strict=True), lambda p: (p[1], p[0] == " ")):
        assert owner is not None
        run = [piece for piece, _ in group]
        runs += [(piece, owner) for piece in (run if tracking and not is_space else ["".join(run)])]
    coverage = _draw(runs, script in RIGHT_TO_LEFT, tracking, rng)
    leans = not font.is_slanted and rng.random() < 0.06
    coverage = _distort(coverage, rng.uniform(0.17, 0.33) if leans else rng.gauss(0, 0.015), rng)
    left, top, width, height = cv2.boundingRect((coverage > 48).view(np.uint8))
    if not width:
        return None
    return SetLine(coverage[top : top + height, left : left + width], leans or font.is_slanted)


@cache
def _face(font: Font, index: int = 0) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, EM, index=index, layout_engine=ImageFont.Layout.RAQM)


def _draw(runs: list[tuple[str, Font]], right_to_left: bool, tracking: float, rng: Random) -> Pixels:
    page = Image.new("L", (EM * (3 + round((1.2 + tracking) * sum(len(text) for text, _ in runs))), 3 * EM))
    pen, x = ImageDraw.Draw(page), float(EM)
    space = rng.choice([1, 1, 1, rng.uniform(0.75, 1.5)])
    # Noto's collections hold the Japanese, Korean, and two Chinese forms, whose stops stand in other places.
    region = rng.randrange(4)
    direction = "rtl" if right_to_left else "ltr"
    for text, font in runs[::-1] if right_to_left else runs:
        face = _face(font, region * ("CJK-" in font.path.name))
        advance = face.getlength(text, direction=direction)
        if text.isspace():
            x += max(0.17 * EM, advance * space) + 1.5 * max(0, tracking) * EM
        else:
            pen.text((x, 1.9 * EM), text, fill=255, font=face, anchor="ls", direction=direction)
            x += advance + tracking * EM
    return np.asarray(page)[:, : round(x) + EM]


def _distort(coverage: Pixels, slant: float, rng: Random) -> Pixels:
    """Make a font that nobody has: narrower or wider, with other proportions and another weight."""
    stretch = rng.choice([1, rng.uniform(0.85, 1.15), rng.uniform(0.68, 1.3)])
    height, width = coverage.shape
    xs, ys = np.meshgrid(
        np.arange(round(width * stretch), dtype=np.float32), np.arange(height, dtype=np.float32)
    )
    xs = xs / stretch + slant * (ys - 1.6 * EM)
    if rng.random() < 0.5:
        noise = np.random.default_rng(rng.getrandbits(32))
        knots = noise.normal(0, rng.uniform(0.3, 0.9), (height // 14, width // 14, 2)).astype(np.float32)
        waves = cv2.resize(knots, xs.shape[::-1], interpolation=cv2.INTER_CUBIC)
        rows = np.sin(np.arange(height, dtype=np.float32) / rng.uniform(4, 9) + rng.uniform(0, 7))
        xs, ys = xs + waves[..., 0], ys + waves[..., 1] + rng.uniform(0, 1.5) * rows[:, None]
    coverage = cv2.remap(coverage, xs, ys, cv2.INTER_LINEAR)
    if rng.random() < 0.25:
        bolder = cv2.dilate(coverage, np.ones(rng.choice([(2, 2), (1, 2), (2, 3)]), np.uint8))
        share = rng.uniform(0.5, 1)
        coverage = cv2.addWeighted(bolder, share, coverage, 1 - share, 0)
    return coverage
