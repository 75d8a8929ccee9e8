"""A handful of frames from an imagined clip: a filmed scene with its signs, and the text laid over it."""

import math
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.media.compression import compress
from overtext.training.synthesis.distractors import add_distractor
from overtext.training.synthesis.layout import TypeCase, lay_out
from overtext.training.synthesis.lettering import WHITE, Coat, Style, dress, mean_colour, paint
from overtext.training.synthesis.recipes import BROAD
from overtext.training.synthesis.scenery import graphic, photograph, scene
from overtext.training.synthesis.styles import SIGN_DRESSES, choose_style, dress_with_effects

SIZES = {(640, 360): 7, (360, 640): 2, (552, 416): 1}
FRAMES = 4, 4, 5, 6, 6
MARGIN = 80
"""Pixels of scene beyond each side of the first frame."""
PACES = {0.0: 3, 0.7: 1.5, 3.0: 2.5, 9.0: 2, 25.0: 1}
"""How often the camera moves by each number of pixels from frame to frame."""
CUT_SHARES = 0, 0, 0, 0, 0.2, 0.8
"""Of the frames that begin another shot. Key frames mostly do."""
SUBTITLED, CAPTIONED, MARKED, SIGNED, DRAWN = 0.25, 0.25, 0.4, 0.6, 0.06
"""Shares of the clips that have subtitles, a caption and a logo; of the shots with signs; of the slides."""
OVERLAY_DRESSES = {"outline": 4, "shadow": 3, "glow": 1, "plate": 3, "bare": 4}
ROLLING_SHARE, RELIT_SHARE = 0.12, 0.4
"""Of the captions, as tickers and credits move; and of the shots, whose light changes."""
RECIPE = replace(BROAD, columns=0.02, lone=0.05)


@dataclass(frozen=True)
class DrawnClip:
    frames: list[Pixels]
    overlays: list[list[Box]]
    """For each frame, the rows of text that were laid over it."""


def draw_clip(case: TypeCase, backgrounds: list[Pixels], rng: Random) -> DrawnClip:
    [size] = rng.choices(list(SIZES), list(SIZES.values()))
    count, cuts, is_drawn = rng.choice(FRAMES), rng.choice(CUT_SHARES), rng.random() < DRAWN
    frames: list[Pixels] = []
    while len(frames) < count:
        length = 1
        while len(frames) + length < count and rng.random() > cuts:
            length += 1
        if is_drawn:
            slide = graphic(backgrounds, *size, rng)
            frames += [slide.copy() for _ in range(length)]
        else:
            frames += _shot(case, backgrounds, size, length, rng)
    overlays = _Overlays(case, frames, rng)
    if rng.random() < SUBTITLED:
        overlays.add_subtitles()
    for _ in range(rng.choice([1, 1, 2, 3]) if is_drawn or rng.random() < CAPTIONED else 0):
        overlays.add_caption()
    if rng.random() < MARKED:
        overlays.add_logo()
    quantiser, softness = rng.randint(20, 33), rng.choice([0, 0, 0.4, 0.6])
    frames = [cv2.GaussianBlur(frame, (0, 0), softness) if softness else frame for frame in frames]
    return DrawnClip([compress(frame, "libx264", quantiser) for frame in frames], overlays.rows)


def _shot(
    case: TypeCase, backgrounds: list[Pixels], size: tuple[int, int], length: int, rng: Random
) -> list[Pixels]:
    """A camera that rests or moves, and things that move in front of it, some with lettering."""
    width, height = (side + 2 * MARGIN for side in size)
    world = rng.choice([photograph, photograph, scene])(backgrounds, width, height, rng)
    for _ in range(rng.choice([0, 0, 1, 3])):
        add_distractor(world, backgrounds, rng)
    for _ in range(rng.choice([1, 1, 2, 4]) if rng.random() < SIGNED else 0):
        # People point the camera at what matters, so signs are seldom in the corners.
        _add_sign(world, (rng.triangular(0, width), rng.triangular(0, height)), case, rng)
    [pace] = rng.choices(list(PACES), list(PACES.values()))
    course = np.array(
        [rng.gauss(0, pace), rng.gauss(0, pace / 2), rng.gauss(0, pace / 20), rng.gauss(0, pace / 600)]
    )
    things = [_Thing(case, backgrounds, size, rng) for _ in range(rng.choice([0, 1, 1, 2]))]
    frames, relit = [], rng.random() < RELIT_SHARE
    for step in range(length):
        dx, dy, turn, zoom = course * (step - length / 2 + rng.gauss(0, 0.3))
        view = cv2.getRotationMatrix2D((width / 2, height / 2), turn, math.exp(zoom))
        view[:, 2] += dx - MARGIN, dy - MARGIN
        frames.append(cv2.warpAffine(world, view, size, borderMode=cv2.BORDER_REFLECT))
        for thing in things:
            thing.draw(frames[-1], rng)
        if relit:
            light = np.array([[rng.gauss(1, 0.12) for _ in range(4)] for _ in range(3)], np.float32)
            frames[-1] = cv2.multiply(frames[-1], cv2.merge([cv2.resize(light, size)] * 3), dtype=cv2.CV_8U)
    return frames


class _Thing:
    """Such as a person or a car."""

    def __init__(self, case: TypeCase, backgrounds: list[Pixels], size: tuple[int, int], rng: Random) -> None:
        width, height = (rng.randint(side // 4, 2 * side // 3) for side in size)
        self._picture, self._pace = photograph(backgrounds, width, height, rng), rng.choice([1, 4, 15])
        if rng.random() < SIGNED / 2:
            _add_sign(self._picture, (width / 2, height / 2), case, rng)
        ys, xs = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        self._alpha = np.clip((1 - xs**2 - ys**2) * 25, 0, 1).astype(np.float32)
        self._place = np.array([rng.triangular(0, size[0] - width), rng.uniform(0, size[1] - 0.7 * height)])

    def draw(self, frame: Pixels, rng: Random) -> None:
        self._place += rng.gauss(0, self._pace), rng.gauss(0, self._pace / 2)
        move = cv2.getRotationMatrix2D((0, 0), rng.gauss(0, self._pace / 5), 1)
        move[:, 2] += self._place
        picture, alpha = (
            cv2.warpAffine(each, move, frame.shape[1::-1]) for each in (self._picture, self._alpha)
        )
        frame[:] = cv2.blendLinear(picture, frame, alpha, 1 - alpha)


def _add_sign(world: Pixels, centre: tuple[float, float], case: TypeCase, rng: Random) -> None:
    """Seen at a slant, a little out of focus, and in the light of the scene."""
    em = _between(7, 50, rng)
    block = lay_out(case, em, 1, round(em * _between(2, 14, rng)), RECIPE, rng)
    height, width = block.fill.shape
    left, top = round(centre[0] - width / 2), round(centre[1] - height / 2)
    area = Box(left, top, left + width, top + height).clip(*world.shape[1::-1])
    [kind] = rng.choices([*SIGN_DRESSES, "bare"], [*SIGN_DRESSES.values(), 4])
    ground = mean_colour(world[area.slices])
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    slant = rng.choice([0.01, 0.05, 0.15]) * min(width, 2 * height)
    moved = corners + np.array([[rng.gauss(0, slant), rng.gauss(0, slant)] for _ in corners], np.float32)
    pose, blur = cv2.getPerspectiveTransform(corners, moved), rng.uniform(0.3, 0.6 + em / 40)
    light, haze = rng.uniform(0.5, 1), rng.uniform(0, 0.35)
    tinge = [light * rng.uniform(0.88, 1) for _ in ground]

    def filmed(coat: Coat) -> Coat:
        coverage = cv2.GaussianBlur(cv2.warpPerspective(coat.coverage, pose, (width, height)), (0, 0), blur)
        blue, green, red = (
            round(own * lit * (1 - haze) + air * haze)
            for own, lit, air in zip(coat.colour, tinge, ground, strict=True)
        )
        return Coat(coverage, (blue, green, red), coat.opacity)

    coats = dress(block.fill, block.rows, choose_style(kind, em, ground, rng))
    paint(world, [filmed(coat) for coat in coats], left, top)


class _Overlays:
    def __init__(self, case: TypeCase, frames: list[Pixels], rng: Random) -> None:
        self._case, self._frames, self._rng = case, frames, rng
        self._height, self._width = frames[0].shape[:2]
        self.rows: list[list[Box]] = [[] for _ in frames]

    def add_subtitles(self) -> None:
        rng, numbers = self._rng, list(range(len(self._frames)))
        em, y = _between(11, 34, rng), rng.choice([rng.uniform(0.85, 0.99)] * 3 + [rng.uniform(0.1, 0.9)])
        style, ems = self._style(em, 0.5, y), rng.choice([5, 40, 40])
        while numbers:
            length = rng.choice([1, 1, 2, 4])
            shown, numbers = numbers[:length], numbers[length:]
            if rng.random() < 0.8:
                self._lay(shown, em, ems, style, 0.5, y)

    def add_caption(self) -> None:
        rng, count = self._rng, len(self._frames)
        em = _between(9, rng.choice([24, 24, 60]), rng)
        x = rng.choice([0.5, 0.5, rng.uniform(0.02, 0.2), rng.uniform(0.02, 0.2), rng.random()])
        y = rng.choice([rng.uniform(0.75, 0.98), rng.uniform(0.02, 0.25), rng.random()])
        first = rng.choice([0, rng.randrange(count)])
        shown = list(range(first, rng.choice([count, rng.randint(first + 1, count)])))
        step = rng.choice([(-rng.randint(20, 120), 0), (0, -rng.randint(10, 60))])
        rolls = rng.random() < ROLLING_SHARE
        self._lay(shown, em, _between(3, 30, rng), self._style(em, x, y), x, y, step if rolls else (0, 0))

    def add_logo(self) -> None:
        rng, em = self._rng, _between(6.5, 26, self._rng)
        x, y = (abs(rng.choice([0, 1]) - rng.uniform(0.005, rng.choice([0.06, 0.13]))) for _ in range(2))
        x, y = (rng.random(), y) if rng.random() < 0.12 else (x, y)
        style = rng.choice([Style(WHITE), self._style(em, x, y), self._style(em, x, y)])
        style = replace(style, opacity=rng.choice([1, rng.uniform(0.3, 0.95)]))
        self._lay(list(range(len(self._frames))), em, _between(1.5, 10, rng), style, x, y)

    def _style(self, em: float, x: float, y: float) -> Style:
        [kind] = self._rng.choices(list(OVERLAY_DRESSES), list(OVERLAY_DRESSES.values()))
        spot = Box(0, 0, 40, 20).shift(round(x * (self._width - 40)), round(y * (self._height - 20)))
        return choose_style(kind, 2 * em, mean_colour(self._frames[0][spot.slices]), self._rng)

    def _lay(
        self,
        shown: list[int],
        em: float,
        ems: float,
        style: Style,
        x: float,
        y: float,
        step: tuple[int, int] = (0, 0),
    ) -> None:
        """`x` and `y` are the shares of the spare room to its left and above. It moves by `step`."""
        block = lay_out(self._case, em, 2, round(min(0.9 * self._width, ems * em)), RECIPE, self._rng)
        coats = [
            coat._replace(coverage=cv2.resize(coat.coverage, None, fx=0.5, fy=0.5))
            for coat in dress_with_effects(block.fill, block.rows, style, self._rng)
        ]
        text = enclose(block.rows).scale(0.5)
        left = round(x * (self._width - text.width)) - text.left
        top = round(y * (self._height - text.height)) - text.top
        for number in shown:
            paint(self._frames[number], coats, left, top)
            rows = (row.scale(0.5).shift(left, top).clip(self._width, self._height) for row in block.rows)
            self.rows[number] += [row for row in rows if row.area]
            left, top = left + step[0], top + step[1]


def _between(least: float, most: float, rng: Random) -> float:
    """Evenly in ratio."""
    return least * (most / least) ** rng.random()
