"""Parts of video frames with overlays and signs on them, and the exact answers about each."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.training.synthesis.answers import Answers, warp
from overtext.training.synthesis.distractors import add_distractor, add_emoji
from overtext.training.synthesis.layout import TextBlock, TypeCase, lay_out
from overtext.training.synthesis.lettering import Coat, mean_colour, paint
from overtext.training.synthesis.recipes import Recipe
from overtext.training.synthesis.scenery import any_colour, graphic, photograph, scene
from overtext.training.synthesis.styles import (
    EDGED,
    SIGN_DRESSES,
    choose_style,
    dress_with_effects,
)
from overtext.training.synthesis.wear import wear

WIDTH, HEIGHT = 352, 192
ZOOMED_BELOW = 30
"""Pixels. Smaller type is drawn at twice its size and reduced, so that thin outlines come out right."""
EMOJI_SHARE, TILTED_SHARE = 0.06, 0.05
"""Of the blocks."""
PLAIN_SHARE = 0.07
"""Of the grounds: one flat colour, as of a slide or a terminal."""
FAINTEST = 9
"""Levels by which ink of `PLAIN_EM` must differ from what is beside it to be legible. Smaller needs more."""
PLAIN_EM = 16
TINT_WEIGHT = 0.45
"""Of a level of colour, where a level of brightness has 1."""
TRIES = 4


@dataclass(frozen=True)
class Placed:
    coats: list[Coat]
    left: int
    top: int


class Sheet:
    """One picture as it is being drawn: the ground, then signs, then overlays."""

    def __init__(self, backgrounds: list[Pixels], recipe: Recipe, rng: Random) -> None:
        self._recipe, self._rng = recipe, rng
        self.picture = _ground(backgrounds, rng)
        self.answers = Answers(WIDTH, HEIGHT)
        self._signs, self._overlays = np.zeros((2, HEIGHT, WIDTH), np.uint8)
        self._blocks: list[tuple[Pixels, Pixels, float]] = []

    def add(self, block: TextBlock, zoom: int, *, filmed: bool) -> Placed | None:
        """Draw the block where there is room, if there is any."""
        rng, answers = self._rng, self.answers
        in_front = not filmed and self._signs.any() and rng.random() < self._recipe.over_signs
        taken = self._overlays if in_front else self._overlays | self._signs
        tilted = rng.random() < (0.7 if filmed else TILTED_SHARE)
        behind = np.argwhere(self._signs) if in_front else None
        poses = (_pose(block, zoom, tilted, behind, rng) for _ in range(TRIES))
        room = _rows(block, 1.2, 0.1)
        pose = next((pose for pose in poses if not (taken & warp(room, pose, taken.shape)).any()), None)
        if pose is None or not (rows := warp(_rows(block, 0, 0), pose, taken.shape)).any():
            return None
        dresses = SIGN_DRESSES if filmed else self._recipe.dresses
        kind = rng.choice(EDGED) if in_front else rng.choices(list(dresses), list(dresses.values()))[0]
        style = choose_style(kind, block.em, mean_colour(self.picture, rows), rng)
        coats = dress_with_effects(block.fill, block.rows, style, rng)
        layers, left, top = _posed([block.fill, *(coat.coverage for coat in coats)], pose, zoom, tilted)
        blur = rng.uniform(0.3, 0.4 + block.em / zoom / 25) if filmed and rng.random() < 0.5 else 0
        soft = [cv2.GaussianBlur(layer, (0, 0), blur) if blur else layer for layer in layers[1:]]
        placed = Placed(
            [coat._replace(coverage=layer) for coat, layer in zip(coats, soft, strict=True)], left, top
        )
        ink, cover = _spread(layers[0], left, top), _spread(np.maximum.reduce(soft), left, top)
        if ((cover > 128) & (taken > 0)).any():
            return None
        paint(self.picture, placed.coats, left, top)

        answers.hide(warp(_rows(block, *self._recipe.hidden), pose, taken.shape) * in_front | (cover > 128))
        answers.ink |= ink
        answers.cover = np.maximum(answers.cover, cover)
        answers.add_lines(block, pose, zoom)
        cells = warp(_rows(block, 0.3, 0.2), pose, taken.shape, 4) > 0
        answers.weights[cells] = _weight(block, zoom)
        self._blocks.append((rows, cells, block.em / zoom))
        (self._signs if filmed else self._overlays)[rows > 0] = 255
        if not (filmed or tilted or block.is_column) and rng.random() < EMOJI_SHARE:
            self._add_emoji(rng.choice(block.rows).scale(1 / zoom).shift(left, top), round(block.em / zoom))
        return placed

    def excuse_illegible(self, worn: Pixels) -> None:
        """No answer is asked for about text that cannot be made out in the picture as it ends up."""
        for rows, cells, em in self._blocks:
            if not _is_legible(worn, self.answers.ink & rows, rows, em):
                self.answers.weights[cells] = 0

    def _add_emoji(self, row: Box, em: int) -> None:
        gap = round(em * self._rng.uniform(0.05, 0.4))
        left = self._rng.choice([row.right + gap, row.right + gap, row.left - gap - em])
        place = Box(0, 0, em, em).shift(left, round(row.centre[1] - em / 2))
        if not self.answers.ink[place.clip(WIDTH, HEIGHT).slices].any():
            self.answers.cover |= add_emoji(self.picture, place, self._rng)
            self._overlays[place.clip(WIDTH, HEIGHT).slices] = 255


def draw_sheet(
    case: TypeCase, backgrounds: list[Pixels], recipe: Recipe, rng: Random
) -> tuple[Pixels, Answers]:
    """A BGR picture that a codec has predicted from the frame before it, and its answers."""
    sheet = Sheet(backgrounds, recipe, rng)
    ranges = rng.choices(list(recipe.ems), list(recipe.ems.values()), k=rng.choice([0, 1, 2, 3, 4, 5, 6, 8]))
    # The largest go first, or they would find no room.
    ems = sorted((least * (most / least) ** rng.random() for least, most in ranges), reverse=True)
    filmed = [rng.random() < recipe.signs for _ in ems]

    def add(em: float, *, filmed: bool) -> Placed | None:
        zoom = 2 if em < ZOOMED_BELOW else 1
        return sheet.add(lay_out(case, em, zoom, WIDTH, recipe, rng), zoom, filmed=filmed)

    for em in (em for em, is_sign in zip(ems, filmed, strict=True) if is_sign):
        add(em, filmed=True)
    earlier = np.roll(sheet.picture, (rng.randint(-2, 2), rng.randint(-4, 4)), axis=(0, 1))
    for em in (em for em, is_sign in zip(ems, filmed, strict=True) if not is_sign):
        # A frame ago the overlay was the same, or absent, or other text stood there.
        if (placed := add(em, filmed=False)) and (lot := rng.random()) < 0.8:
            paint(earlier, placed.coats, placed.left + rng.randint(-60, 60) * (lot < 0.3), placed.top)
    softest = min(0.95, max(0.45, 11 / min(ems, default=PLAIN_EM)))
    worn = wear([earlier, sheet.picture], rng, softest=softest)
    sheet.excuse_illegible(worn)
    return worn, sheet.answers


def _ground(backgrounds: list[Pixels], rng: Random) -> Pixels:
    # Drawn larger and reduced, as a frame is: a warp alone would leave every photograph soft.
    zoom = rng.choice([1, 1, 2])
    draw = rng.choices([photograph, scene, graphic], [6, 3, 1.2])[0]
    picture = draw(backgrounds, zoom * WIDTH, zoom * HEIGHT, rng)
    picture = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.25:
        gain = rng.choice([rng.uniform(0, 0.5), rng.uniform(1.2, 2)])
        picture = cv2.addWeighted(picture, gain, picture, 0, rng.uniform(0, 255) * (1 - gain))
    if rng.random() < PLAIN_SHARE:
        picture[:] = rng.choice([(250, 250, 250), any_colour(rng), any_colour(rng)])
    for _ in range(rng.choice([0, 0, 1, 2, 5])):
        add_distractor(picture, backgrounds, rng)
    if rng.random() < 0.1:
        edge = rng.randrange(HEIGHT)
        picture[rng.choice([slice(edge), slice(edge, None)])] = rng.choice([(0, 0, 0), any_colour(rng)])
    return picture


def _pose(block: TextBlock, zoom: int, tilted: bool, places: Pixels | None, rng: Random) -> Pixels:
    """A homography from the block to one of `places`, or to anywhere that it sticks out only a little."""
    text = enclose(block.rows).scale(1 / zoom)
    slack = max(0, (WIDTH - text.width) // 2) + WIDTH // 12, max(0, (HEIGHT - text.height) // 2) + 3
    x, y = (side // 2 + rng.randint(-room, room) for side, room in zip((WIDTH, HEIGHT), slack, strict=True))
    y, x = (y, x) if places is None else places[rng.randrange(len(places))]
    pose = np.array([[1 / zoom, 0, -round(text.centre[0])], [0, 1 / zoom, -round(text.centre[1])], [0, 0, 1]])
    if tilted:
        turn = min(0.7, max(-0.7, rng.gauss(0, rng.choice([0.06, 0.06, 0.25]))))
        cos, sin, taper = math.cos(turn), math.sin(turn), rng.uniform(-0.25, 0.25) / text.width
        pose = np.array([[cos, rng.gauss(0, 0.1) - sin, 0], [sin, cos, 0], [taper / 2, 0, 1]]) @ pose
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ pose


def _rows(block: TextBlock, across: float, down: float) -> Pixels:
    """A mask of the block's rows, grown by so many ems."""
    mask = np.zeros_like(block.fill)
    for row in block.rows:
        mask[row.grow(round(across * block.em), round(down * block.em)).clip(*mask.shape[::-1]).slices] = 255
    return mask


def _posed(layers: list[Pixels], pose: Pixels, zoom: int, tilted: bool) -> tuple[list[Pixels], int, int]:
    """The layers as they show, and where their corner is."""
    if tilted:
        large = np.diag([zoom, zoom, 1.0]) @ pose
        layers = [cv2.warpPerspective(layer, large, (zoom * WIDTH, zoom * HEIGHT)) for layer in layers]
    small = [
        cv2.resize(layer, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA) for layer in layers
    ]
    return (small, 0, 0) if tilted else (small, round(pose[0, 2]), round(pose[1, 2]))


def _spread(layer: Pixels, left: int, top: int) -> Pixels:
    move = np.array([[1, 0, left], [0, 1, top]], float)
    return cv2.warpAffine(layer, move, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST)


def _weight(block: TextBlock, zoom: int) -> float:
    """By their pixels, a few huge letters would outweigh all small print, and a sentence a lone character."""
    ems = sum(max(row.width, row.height) for row in block.rows) / block.em
    return min(1.2, PLAIN_EM * zoom / block.em) * max(1, min(2.5, 3 / ems))


def _is_legible(picture: Pixels, ink: Pixels, rows: Pixels, em: float) -> bool:
    """Whether most of the ink differs enough from the pixels beside it."""
    left, top, width, height = cv2.boundingRect(rows)
    area = Box(left, top, left + width, top + height).grow(2, 2).clip(WIDTH, HEIGHT).slices
    ink, colours = ink[area], cv2.split(cv2.cvtColor(picture[area], cv2.COLOR_BGR2YCrCb))
    patch = cv2.merge([*colours, np.ones_like(ink)]).astype(np.float32)
    inside = (ink > 0.6 * ink.max()).astype(np.float32)
    beside = cv2.dilate(inside, np.ones((5, 5), np.uint8)) * (ink < 0.2 * ink.max())
    if not (inside.any() and beside.any()):
        return False

    def mean_near(mask: Pixels, at: Pixels) -> Pixels:
        sums = cv2.blur(cv2.multiply(patch, cv2.merge([mask] * 4)), (round(em) | 1,) * 2)[at > 0][::3]
        return sums[:, :3] / (sums[:, 3:] + 1e-4)

    steps = np.abs(mean_near(inside, inside) - mean_near(beside, inside)) * (1, TINT_WEIGHT, TINT_WEIGHT)
    clutter = np.abs(patch[beside > 0][::3, 0] - mean_near(beside, beside)[:, 0]).mean()
    return bool(np.quantile(steps.max(axis=1), 0.3) > max(FAINTEST * max(1, PLAIN_EM / em), 0.7 * clutter))
