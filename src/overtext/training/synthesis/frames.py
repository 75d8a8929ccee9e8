"""Frames with text whose boxes are known exactly. Each depends only on the seed and its number."""

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import cv2

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.compression import Codec, compress
from overtext.training.examples import Example, Label
from overtext.training.synthesis.lettering import BLACK, WHITE, YELLOW, Style, grey_of, render_glyphs, write
from overtext.training.synthesis.materials import Materials
from overtext.training.synthesis.phrases import make_phrase
from overtext.training.synthesis.scenery import any_colour, graphic, scene

FRAME_SIZES = ((352, 288), (480, 360), (480, 360), (640, 360), (720, 540))
GRAPHIC_SHARE, TEXT_FREE_SHARE, STRIP_SHARE = 0.35, 0.1, 0.08
"""Of all frames. A strip is the surroundings of one line, as a video scan passes them."""
SOFT_SHARE = 0.12
"""Of all frames: blurred with their text, as by tape or enlarging."""
RULED_SHARE = 0.1
"""Of the paragraphs of graphics: underlined, or the rows of a table."""
LEAST_CONTRAST = 55
"""Grey levels between bare text and what is behind it; with less, nobody would have published it."""
QUANTISERS: dict[Codec, tuple[int, int]] = {"libx264": (20, 36), "mpeg2video": (2, 10), "mjpeg": (2, 11)}
"""From a good master to a poor broadcast."""


def synthesise(materials: Materials, count: int, *, seed: int) -> Iterator[Example]:
    """Video frames with overlays, web graphics and slides, in each language of the materials."""
    for number in range(count):
        rng = Random(f"{seed}/{number}")
        is_graphic = rng.random() < GRAPHIC_SHARE
        language = "en" if is_graphic and rng.random() < 0.7 else rng.choice(list(materials.fonts))
        if is_graphic:
            picture = graphic(materials.backgrounds, 2 * rng.randint(80, 320), 2 * rng.randint(50, 180), rng)
        else:
            picture = scene(materials.backgrounds, *rng.choice(FRAME_SIZES), rng)
        labels: list[Label] = []
        for _ in range(0 if rng.random() < TEXT_FREE_SHARE else rng.randint(2, 7)):
            _add_paragraph(picture, labels, materials, language, is_graphic, rng)
        if rng.random() < SOFT_SHARE:
            picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.0))
        if not is_graphic or rng.random() < 0.5:
            codec = rng.choice(list(QUANTISERS))
            picture = compress(picture, codec, rng.randint(*QUANTISERS[codec]))
        example = Example(f"{language}-{number:05}", picture, tuple(labels))
        yield _strip(example, rng) if labels and rng.random() < STRIP_SHARE else example


def _add_paragraph(
    picture: Pixels, labels: list[Label], materials: Materials, language: str, is_graphic: bool, rng: Random
) -> None:
    """One to four rows in one style, as far as they fit clear of the earlier ones."""
    height, width = picture.shape[:2]
    largest = min(height // 3, rng.choice([24, 40, 40, 72]))
    size = round(math.exp(rng.uniform(math.log(9), math.log(largest))))
    font = rng.choice(materials.fonts[language])
    ems = min(rng.uniform(2, rng.choice([7, 18])), 0.8 * width / size)
    left, top = rng.randint(1, max(1, round(width - 1.1 * ems * size))), rng.randint(1, height - size)
    stretch = rng.choice([1, 1, 1, rng.uniform(0.65, 1.4)])
    hinted, leading = is_graphic and rng.random() < 0.5, rng.uniform(0.04, 0.6)
    is_ruled = is_graphic and rng.random() < RULED_SHARE
    behind = cv2.mean(picture[top : top + size, left : left + round(ems * size)])
    style = _choose_style(grey_of(behind), size, is_graphic, rng)
    earlier = [label.box for label in labels]
    for _ in range(rng.choice([1, 2, 3, 4] if is_graphic else [1, 1, 1, 2])):
        text = make_phrase(language, ems * rng.uniform(0.6, 1), rng)
        glyphs = render_glyphs(text, font, size, hinted=hinted, stretch=stretch)
        box = Box(0, 0, glyphs.shape[1], glyphs.shape[0]).shift(left, top)
        room = box.grow(size + style.box, 2 + style.box + style.outline)
        if box.share_inside(Box(0, 0, width, height)) < 1 or any(room.intersect(b).area for b in earlier):
            return
        if not (style.box or style.outline) and not _stands_out(picture[box.slices], style):
            style = replace(style, outline=1)
        write(picture, glyphs, left, top, style)
        labels.append(Label(box, text))
        top = box.bottom + max(1, round(leading * size)) + style.box + style.outline
        if is_ruled:
            rule = (box.bottom + top) // 2
            cv2.line(picture, (left - size // 3, rule), (left + round(ems * size), rule), style.fill)


def _choose_style(ground: float, size: int, is_graphic: bool, rng: Random) -> Style:
    kind = rng.choices(["plain", "outline", "shadow", "box"], [14, 1, 2, 3] if is_graphic else [2, 4, 3, 3])[
        0
    ]
    fill = (
        any_colour(rng) if is_graphic else rng.choice([WHITE, WHITE, WHITE, YELLOW, BLACK, any_colour(rng)])
    )
    while kind == "plain" and abs(grey_of(fill) - ground) < LEAST_CONTRAST:
        fill = any_colour(rng)
    behind = any_colour(rng) if rng.random() < 0.3 else fill
    if abs(grey_of(behind) - grey_of(fill)) < 2 * LEAST_CONTRAST:
        behind = BLACK if grey_of(fill) > 120 else WHITE
    faint = not is_graphic and kind in ("outline", "box") and size >= 12 and rng.random() < 0.3
    return Style(
        fill,
        behind,
        outline=rng.randint(1, 1 if faint else 2 + size // 36) if kind == "outline" else 0,
        shadow=rng.randint(1, 1 + size // 20) if kind == "shadow" else 0,
        box=rng.randint(2, 4 + size // 4) if kind == "box" else 0,
        opacity=rng.uniform(0.4, 0.7) if faint else 1.0,
    )


def _stands_out(behind: Pixels, style: Style) -> bool:
    difference = abs(cv2.cvtColor(behind, cv2.COLOR_BGR2GRAY) - grey_of(style.fill))
    return bool((difference > LEAST_CONTRAST / 2).mean() > (0.4 if style.shadow else 0.85))


def _strip(example: Example, rng: Random) -> Example:
    line = rng.choice(example.labels).box
    height, width = example.image.shape[:2]
    area = line.grow(rng.randint(4, width // 2), rng.randint(3, 4 + line.height)).clip(width, height)
    labels = tuple(
        replace(label, box=inside.shift(-area.left, -area.top), ignored=inside != label.box)
        for label in example.labels
        if (inside := label.box.intersect(area)).area
    )
    return Example(example.name, example.image[area.slices].copy(), labels)
