"""A line over a moving picture, and the frames that may come next: with the same words, or with others."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.strokes import runs
from overtext.training.synthesis.layout import TypeCase, scaled
from overtext.training.synthesis.lettering import Coat, Style, dress, mean_colour, paint
from overtext.training.synthesis.recipes import BROAD
from overtext.training.synthesis.scenery import photograph, scene
from overtext.training.synthesis.styles import choose_style, dress_with_effects
from overtext.training.synthesis.typesetting import EM
from overtext.training.synthesis.wear import wear

EMS = 10, 56, 22
"""Pixels: the smallest, the largest and the likeliest type, at the step that it is followed at."""
LONGEST = 14
"""Ems."""
SAME = {"still": 4, "lit": 1, "faded": 0.7, "shaken": 2, "cut": 1}
CHANGED = {"glyph": 3, "stroke": 1.2, "end": 1.5, "words": 1, "gone": 1}
"""How often each kind of next frame is drawn."""
SMALLEST_CHANGE, PLAIN_EM = 0.008, 24
"""Square ems of white on black, as in a small stop; and the pixels that such an em has at the least."""
FASTEST = 30
"""Pixels by which the picture behind a line moves."""
ZOOM = 2


@dataclass(frozen=True)
class Clip:
    earlier: list[Pixels]
    later: list[tuple[str, bool, Pixels]]
    """What happens, whether the line still says the same, and the BGR frame."""
    box: Box


def draw_sequence(case: TypeCase, backgrounds: list[Pixels], rng: Random) -> Clip:
    em = math.exp(rng.triangular(*map(math.log, EMS)))
    [shelf] = rng.choices([*case.lines.values(), case.lone], [*map(len, case.lines.values()), len(case.lone)])
    weight = rng.choice([0, 0, 1, 2])
    line, other = (
        scaled(each[:, : LONGEST * EM], ZOOM * em / EM, weight)
        for each in rng.choices(shelf or case.lone, k=2)
    )
    side, above = 4 * round(0.4 * ZOOM * em + 1), 4 * round(0.15 * ZOOM * em + 3)
    fill = np.pad(line, ((above, above + -len(line) % 4), (side, side + -line.shape[1] % 4)))
    row, (height, width) = Box(0, 0, *line.shape[::-1]).shift(side, above), (n // ZOOM for n in fill.shape)
    grounds = [
        rng.choice([photograph, photograph, scene])(
            backgrounds, max(120, width + 2 * FASTEST), height + 2 * FASTEST, rng
        )
        for _ in range(2)
    ]
    if rng.random() < 0.12:
        grounds[0] = cv2.blur(grounds[0], (41, 41))
    [kind] = rng.choices(list(BROAD.dresses), list(BROAD.dresses.values()))
    behind = mean_colour(grounds[0][FASTEST:-FASTEST, FASTEST:-FASTEST])
    style, pace, wear_seed = (
        choose_style(kind, ZOOM * em, behind, rng),
        rng.choice([0, 0, 2, 8, FASTEST]),
        rng.random(),
    )

    def frame(coats: list[Coat], *, cut: bool = False, moving: bool = True) -> Pixels:
        left, top = (middle + rng.randint(-pace, pace) * moving for middle in (FASTEST, FASTEST))
        picture = grounds[cut][top : top + height, left : left + width].copy()
        paint(
            picture,
            [coat._replace(coverage=cv2.resize(coat.coverage, (width, height))) for coat in coats],
            0,
            0,
        )
        return picture

    def worn(picture: Pixels, before: Pixels) -> Pixels:
        # One video has one codec, but each frame its own noise.
        return wear([before, picture], Random(wear_seed), softest=max(0.45, min(0.95, 11 / em)), noise=rng)

    def faded(least: float, most: float) -> Style:
        return replace(style, opacity=style.opacity * rng.uniform(least, most))

    plain, later = dress(fill, [row], style), []
    first = [frame(dress(fill, [row], faded(0.4, 0.9)) if rng.random() < 0.08 else plain)]
    first += [frame(plain) for _ in range(rng.choice([0, 0, 1, 2]))]
    for what in (
        each for kinds in (SAME, CHANGED) for each in rng.choices(list(kinds), list(kinds.values()), k=4)
    ):
        match what:
            case "lit":
                coats = dress_with_effects(fill, [row], style, rng, always=True)
            case "faded":
                coats = dress(fill, [row], faded(0.4, 0.9))
            case "gone":
                # A plate may outlast its words, and a codec leaves a ghost of them.
                coats = (
                    dress(fill, [row], faded(0, 0.08))
                    if rng.random() < 0.7
                    else dress(0 * fill, [row], style)
                )
            case "words":
                coats = dress(
                    _changed(what, fill, row, other, ZOOM * em, rng), [row], faded(rng.choice([0.2, 1]), 1)
                )
            case _:
                coats = (
                    dress(_changed(what, fill, row, other, ZOOM * em, rng), [row], style)
                    if what in CHANGED
                    else plain
                )
        if what in SAME or _is_plain(cv2.absdiff(frame(plain, moving=False), frame(coats, moving=False)), em):
            picture = frame(coats, cut=what == "cut" or rng.random() < 0.06)
            picture = _shaken(picture, rng) if what == "shaken" or rng.random() < 0.05 else picture
            later.append((what, what in SAME, worn(picture, first[-1])))
    empty = frame([Coat(0 * fill, style.fill)])
    earlier = [worn(picture, before) for before, picture in pairwise([empty, *first])]
    return Clip(earlier, later, row.scale(1 / ZOOM))


def _is_plain(difference: Pixels, em: float) -> bool:
    """Whether a viewer could see the change."""
    return bool(np.square(difference.max(axis=2) / 255).sum() > SMALLEST_CHANGE * max(em, PLAIN_EM) ** 2)


def _changed(what: str, fill: Pixels, row: Box, other: Pixels, em: float, rng: Random) -> Pixels:
    """The coverage of a line with other words, or with one glyph or one stroke changed."""
    new = fill.copy()
    glyphs = [(a, min(b, a + round(em))) for a, b in runs((fill.max(axis=0) > 100).tolist())] or [
        (row.left, row.right)
    ]
    (left, right), (start, stop) = rng.choice(glyphs), rng.choice(glyphs)
    match what:
        case "glyph":
            new[:, left:right] = (
                cv2.resize(fill[:, start:stop], (right - left, len(fill)))
                if stop - start < 2 * (right - left)
                else 0
            )
        case "stroke":
            y, x = rng.choice(np.argwhere(fill >= fill.max()).tolist())
            cv2.circle(new, (x, y), round(em * rng.uniform(0.12, 0.25)), (0,), cv2.FILLED)
            if rng.random() < 0.6:
                shift = rng.choice([-1, 1]) * round(0.25 * em), round(rng.uniform(-0.2, 0.2) * em)
                stroke = np.roll(fill - new, shift, axis=(1, 0))
                new = fill.copy()
                new[row.slices] = np.maximum(fill, stroke)[row.slices]
        case "end" if rng.random() < 0.4:
            new[:, glyphs[-1][0] :] = 0
        case "end":
            at = row.right + round(em * rng.uniform(0.05, 0.35))
            new[:, at : at + stop - start] = fill[:, start:stop]
        case "words":
            new[:] = 0
            wide = min(other.shape[1], fill.shape[1])
            at, tall = (fill.shape[1] - wide) // 2, min(len(other), len(fill) - row.top)
            new[row.top : row.top + tall, at : at + wide] = other[:tall, :wide]
    return new


def _shaken(picture: Pixels, rng: Random) -> Pixels:
    """As a hand-held camera or a tape leaves it, once its shift has been undone to the nearest pixel."""
    height, width = picture.shape[:2]
    turn, zoom = (rng.gauss(0, rng.choice([0.3, 1.2])) / width for _ in range(2))
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(turn), 1 + 2 * zoom)
    matrix[:, 2] = np.add(matrix[:, 2], (rng.uniform(-0.8, 0.8), rng.uniform(-0.8, 0.8)))
    picture = cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return cv2.blur(picture, (rng.choice([1, 1, 3]), rng.choice([1, 1, 1, 3])))
