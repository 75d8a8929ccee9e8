"""Lines as the engine hands them to the reader: dressed, over a picture, compressed and roughly boxed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading.alphabets import SCENERY, WIDE
from overtext.training.synthesis.distractors import add_emoji
from overtext.training.synthesis.lettering import Coat, Colour, grey_of, mean_colour, paint
from overtext.training.synthesis.scenery import any_colour, graphic, photograph, scene
from overtext.training.synthesis.styles import EDGED, LEAST_CONTRAST, choose_style, dress_with_effects
from overtext.training.synthesis.typesetting import EM, SetLine
from overtext.training.synthesis.wear import wear

SMALLEST_EM = {"Latn": 11, "Cyrl": 11, "Grek": 12, "Hebr": 12, WIDE: 14, "Hang": 15}
"""Pixels at which a person still reads the script. The others need `SMALLEST_JOINED_EM`."""
SMALLEST_JOINED_EM = 15
USUAL_EM = 26
GREY_SHARE = 0.2
NEIGHBOUR_SHARE, OVER_TEXT_SHARE, EMOJI_SHARE, RUNNING_ON_SHARE = 0.25, 0.07, 0.04, 0.15
"""Of the lines: beside another row, in front of other text, beside an emoji, and in too long a box."""
DRESSES = {"outline": 9, "shadow": 2, "glow": 1.5, "plate": 2.5, "bare": 4, "pale": 0.7, "tint": 0.4}
FAINT = "pale", "tint"

Ems = tuple[float, float, float]
"""The smallest, the largest and the likeliest size of type, in pixels."""


@dataclass(frozen=True)
class Drawn:
    image: Pixels
    box: Box
    text: str
    script: str
    italic: bool = False


def usual_ems(script: str, enlarged: float = 1.0) -> Ems:
    """The smallest type is `enlarged` by this factor."""
    return enlarged * SMALLEST_EM.get(script, SMALLEST_JOINED_EM), EM, USUAL_EM


def show(
    line: SetLine,
    text: str,
    script: str,
    backgrounds: list[Pixels],
    rng: Random,
    ems: Ems,
    others: Sequence[Pixels] = (),
) -> Drawn:
    """`others` are lines that may stand next to this one, or behind it."""
    tall, wide = line.coverage.shape
    has_emoji, runs_on = rng.random() < EMOJI_SHARE, rng.random() < RUNNING_ON_SHARE
    side = round((2.2 if runs_on or has_emoji else 0.8) * max(tall, 0.7 * EM))
    above = round(0.55 * max(tall, EM))
    ink = Box(side, above, side + wide, above + tall)
    coverage = np.pad(line.coverage, ((above, above), (side, side)))
    if others and rng.random() < NEIGHBOUR_SHARE:
        _add_neighbour(coverage, ink, rng.choice(others), rng)
    picture = _ground(coverage.shape[1], len(coverage), backgrounds, rng)
    [kind] = rng.choices(list(DRESSES), list(DRESSES.values()))
    if others and kind in EDGED and rng.random() < OVER_TEXT_SHARE:
        _add_sign(picture, rng.choice(others), rng)
    rim = _dress(picture, coverage, ink, kind, rng)
    left, top, right, bottom = _rough_box(line.coverage, ink, rim, rng, runs_on=runs_on)
    if has_emoji:
        place = _beside(ink, rng)
        add_emoji(picture, place, rng)
        left, right = rng.choice([(left, right), (min(left, place.left), max(right, place.right))])
    smallest, largest, usual = ems
    # Faint ink is only legible when it is large.
    smallest = max(smallest, usual) if kind in FAINT else smallest
    scale = math.exp(rng.triangular(*map(math.log, (smallest, largest, usual)))) / EM
    image = _degrade(picture, scale, rng, may_fade=kind not in FAINT)
    across, down = image.shape[1] / picture.shape[1], image.shape[0] / picture.shape[0]
    box = Box(round(left * across), round(top * down), math.ceil(right * across), math.ceil(bottom * down))
    return Drawn(image, box.clip(image.shape[1], image.shape[0]), text, script, line.italic)


def draw_scenery(backgrounds: list[Pixels], rng: Random) -> Drawn:
    """What a detector may take for a line: the most detailed of a few strips of a picture."""
    picture = _degrade(rng.choice([scene, scene, graphic])(backgrounds, 360, 200, rng), 1.0, rng)
    height = rng.randint(8, 40)
    width = min(300, round(height * rng.choice([rng.uniform(0.6, 2), rng.uniform(2, 9)])))
    places = [(rng.randint(0, 360 - width), rng.randint(0, 200 - height)) for _ in range(12)]
    boxes = [Box(0, 0, width, height).shift(*place) for place in places]
    box = max(boxes, key=lambda box: np.abs(np.diff(picture[box.slices].astype(int), axis=1)).mean())
    return Drawn(picture, box, "", SCENERY)


def as_filmed(line: Drawn, rng: Random) -> Drawn:
    """Bent, unevenly lit and often tiny."""
    height, width = line.image.shape[:2]
    xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    along, down = (xs - line.box.centre[0]) / line.box.width, ys - line.box.centre[1]
    tilt, bend, taper = (rng.gauss(0, spread) for spread in (0.15, 0.25, 0.2))
    rows = (
        line.box.centre[1] + down * (1.1 + taper * along) + line.box.height * (tilt * along + bend * along**2)
    )
    image = cv2.remap(
        line.image, xs + rng.gauss(0, 0.12) * down, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    light = rng.uniform(0.4, 1) * (1 + rng.uniform(-0.5, 0.5) * np.sin(3 * along + down / line.box.height))
    image = np.clip((image.T * light.T).T + rng.uniform(0, 70), 0, 255).astype(np.uint8)
    scale = min(1.0, rng.uniform(9, 26) * (1 if line.script == "Latn" else 1.6) / line.box.height)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return replace(line, image=cv2.resize(small, (width, height), interpolation=cv2.INTER_CUBIC))


def _add_neighbour(coverage: Pixels, ink: Box, other: Pixels, rng: Random) -> None:
    """The edge of the row above or below."""
    gap, (tall, wide) = round(EM * rng.uniform(0.06, 0.4)), other.shape
    top = rng.choice([ink.top - gap - tall, ink.bottom + gap])
    place = Box(0, 0, wide, tall).shift(rng.randint(0, max(0, coverage.shape[1] - wide)), top)
    shown = place.clip(coverage.shape[1], coverage.shape[0])
    coverage[shown.slices] = other[shown.shift(-place.left, -place.top).slices]


def _add_sign(picture: Pixels, other: Pixels, rng: Random) -> None:
    """Bare text of another size, which the line will partly hide."""
    size = rng.choice([rng.uniform(0.35, 0.75), rng.uniform(1.3, 2.5)])
    sign = cv2.resize(other, [math.ceil(size * side) for side in other.shape[::-1]])
    top, left = (
        rng.randint(-own // 2, side) - own // 4 for own, side in zip(sign.shape, picture.shape, strict=False)
    )
    paint(picture, [Coat(sign, any_colour(rng), rng.uniform(0.5, 1))], left, top)


def _beside(ink: Box, rng: Random) -> Box:
    side, gap = round(EM * rng.uniform(0.8, 1.1)), round(EM * rng.uniform(0.05, 0.35))
    left = rng.choice([ink.right + gap, ink.right + gap, ink.left - gap - side])
    return Box(0, 0, side, side).shift(left, round(ink.centre[1] - side / 2))


def _dress(picture: Pixels, coverage: Pixels, ink: Box, kind: str, rng: Random) -> float:
    """Paint the line on the picture, and say how far its outline reaches."""
    everywhere = np.full_like(coverage, 255)
    if kind in FAINT:
        paint(picture, [Coat(everywhere, mean_colour(picture), rng.uniform(0.85, 1))], 0, 0)
    style = choose_style(kind, EM, mean_colour(picture[ink.slices]), rng)
    grey = cv2.cvtColor(picture[ink.slices], cv2.COLOR_BGR2GRAY)
    if kind == "bare" and (np.abs(grey - grey_of(style.fill)) < LEAST_CONTRAST).mean() > 0.1:
        # Whoever lays bare text over a picture chooses a calm part, or dims it.
        paint(picture, [Coat(everywhere, style.behind, rng.uniform(0.5, 1))], 0, 0)
    paint(picture, dress_with_effects(coverage, [ink], style, rng), 0, 0)
    return style.outline


def _ground(width: int, height: int, backgrounds: list[Pixels], rng: Random) -> Pixels:
    lot = rng.random()
    if lot < 0.1:
        return _plain(width, height, any_colour(rng))
    small = max(160, width // 2), max(100, height // 2)
    picture = (scene if lot < 0.25 else photograph)(backgrounds, *small, rng)[: height // 2, : width // 2]
    if lot > 0.65:
        # A moving picture, averaged over the time that the line shows.
        picture = cv2.blur(picture, (rng.randint(2, 20), rng.randint(1, 8)))
    return cv2.resize(picture, (width, height))


def _degrade(picture: Pixels, scale: float, rng: Random, *, may_fade: bool = True) -> Pixels:
    if rng.random() < 0.08:
        turn = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), 0, 1)
        rise = rng.uniform(-6, 6) / picture.shape[1]
        turn[1] += (rise, 0, -rise * picture.shape[1] / 2)
        picture = cv2.warpAffine(picture, turn, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    size = [2 * max(8, round(side * scale / 2)) for side in picture.shape[1::-1]]
    image = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    image = wear([image], rng, softest=min(0.95, max(0.5, SMALLEST_JOINED_EM / scale / EM)))
    if rng.random() < 0.5:
        # Luma in video runs from 16 to 235.
        image = cv2.convertScaleAbs(image, alpha=219 / 255, beta=16)
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if may_fade and rng.random() < GREY_SHARE else image


def _rough_box(
    coverage: Pixels, ink: Box, rim: float, rng: Random, *, runs_on: bool
) -> tuple[float, float, float, float]:
    """Boxes leave out accents and tails, take in the outline, and run on into the scenery."""
    top, bottom = float(ink.top), float(ink.bottom)
    rows = coverage.sum(axis=1)
    dense = np.flatnonzero(rows > 0.2 * rows.max())
    # No more is left out than the strip's margin shows again.
    top += rng.choice([0, 0, min(dense[0], 0.14 * ink.height)])
    bottom -= rng.choice([0, 0, min(len(rows) - 1 - dense[-1], 0.14 * ink.height)])
    if ink.height < 0.4 * EM:
        top, bottom = top - 0.3 * EM, bottom + 0.2 * EM
    grown, size = rng.choice([0, 0, rim]), bottom - top

    def beyond() -> float:
        return rng.choice([rng.uniform(-0.12, 0.15), rng.uniform(0, 1.5)][: 1 + runs_on]) * size + grown

    def over() -> float:
        return rng.choices([rng.uniform(-0.02, 0.06), rng.uniform(0, 0.25)], [6, 1])[0] * size + grown

    left = ink.left - beyond()
    return left, top - over(), max(left + 4, ink.right + beyond()), bottom + over()


def _plain(width: int, height: int, colour: Colour) -> Pixels:
    return np.tile(np.array(colour, np.uint8), (height, width, 1))
