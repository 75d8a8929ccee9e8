"""The looks that people's tools give to text, drawn at random."""

from dataclasses import replace
from random import Random

import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.training.synthesis.lettering import BLACK, WHITE, Coat, Colour, Halo, Style, dress, grey_of
from overtext.training.synthesis.scenery import any_colour

SIGN_DRESSES = {"outline": 1, "plate": 6, "bare": 4, "pale": 1}
"""How often a sign has each. Pale ink is close to its ground, and a tint differs from it only in colour."""
EDGED = "outline", "glow", "plate"
"""The dresses that keep text legible over anything."""
LEAST_CONTRAST = 70
"""Levels of grey between the fill and what lies next to it, unless it is meant to be pale."""
PALE_CONTRAST = 16, 55
"""Levels of grey."""
TRANSLUCENT_SHARE, LIT_SHARE, GRADIENT_SHARE = 0.13, 0.2, 0.07


def choose_style(kind: str, em: float, ground: Colour, rng: Random) -> Style:
    """A style of one of the dresses, for type of `em` pixels over a picture whose mean colour is `ground`."""

    def length(least: float, most: float) -> int:
        return max(1, round(em * rng.uniform(least, most)))

    yellow = rng.randint(0, 90), rng.randint(200, 255), 255
    fill = rng.choice([WHITE] * 5 + [yellow, yellow, BLACK, any_colour(rng), any_colour(rng), _hue(rng)])
    behind = rng.choice([any_colour(rng), _hue(rng)]) if rng.random() < 0.25 else fill
    if abs(grey_of(behind) - grey_of(fill)) < LEAST_CONTRAST:
        behind = BLACK if grey_of(fill) > rng.uniform(50, 130) else WHITE
    style = Style(fill, behind, opacity=rng.uniform(0.3, 0.9) if rng.random() < TRANSLUCENT_SHARE else 1)
    soft_shadow = Halo(behind, 0, em * rng.uniform(0.01, 0.12), length(0.02, 0.1), rng.uniform(0.5, 1))
    match kind:
        case "outline":
            second = Halo(rng.choice([fill, _hue(rng)]), length(0.03, 0.1))
            halo = rng.choices([None, soft_shadow, second], [8, 1, 1])[0]
            shadow = length(0.02, 0.08) * (rng.random() < 0.2)
            return replace(style, outline=length(0.01, rng.choice([0.08, 0.17])), shadow=shadow, halo=halo)
        case "shadow" if rng.random() < 0.5:
            return replace(style, shadow=length(0.03, 0.09))
        case "shadow":
            return replace(style, halo=soft_shadow)
        case "glow":
            return replace(style, halo=Halo(behind, length(0.04, 0.11), em * rng.uniform(0.04, 0.14)))
        case "plate":
            return replace(
                style,
                box=length(0.04, 0.45),
                box_opacity=rng.choice([1, rng.uniform(0.35, 0.9)]),
                box_run_on=rng.choice([0, length(0, 0.4), length(0, 0.4), length(1, 8)]),
                one_box=rng.random() < 0.5,
                rounding=length(0.08, 0.3) * (rng.random() < 0.3),
            )
        case "pale":
            step = rng.uniform(*PALE_CONTRAST) * (1 if grey_of(ground) < rng.uniform(60, 235) else -1)
            return Style(_shifted(ground, step))
        case "tint":
            hue = _hue(rng)
            return Style(_shifted(hue, grey_of(ground) - grey_of(hue)))
    if abs(grey_of(fill) - grey_of(ground)) < LEAST_CONTRAST:
        fill, behind = (BLACK, WHITE) if grey_of(ground) > 150 else (WHITE, BLACK)
        return replace(style, fill=fill, behind=behind)
    return style


def dress_with_effects(
    fill: Pixels, rows: list[Box], style: Style, rng: Random, *, always: bool = False
) -> list[Coat]:
    """The coats of a block, by chance with a gradient, or with a word that is lit as in karaoke."""
    *back, front = dress(fill, rows, style)
    lot, other, part = (
        rng.uniform(0, GRADIENT_SHARE + LIT_SHARE if always else 1),
        _hue(rng),
        np.zeros_like(fill),
    )
    if lot < GRADIENT_SHARE:
        for row in rows:
            part[row.slices] = fill[row.slices] * np.linspace(0, rng.uniform(0.4, 1), row.height)[:, None]
        return [*back, front, Coat(part, other, style.opacity)]
    if lot > GRADIENT_SHARE + LIT_SHARE:
        return [*back, front]
    row = rng.choice(rows)
    left = _gap_near(fill, row, rng.randint(row.left - row.width // 3, row.right))
    word = row._replace(left=left, right=_gap_near(fill, row, left + rng.randint(1, 8) * row.height))
    if rng.random() < 0.25 and abs(grey_of(other) - grey_of(style.fill)) > LEAST_CONTRAST / 2:
        part[word.grow(row.height // 8, row.height // 6).slices] = 255
        return [*back, Coat(part, other, style.opacity), front]
    part[word.slices] = fill[word.slices]
    return [*back, front._replace(coverage=fill - part), Coat(part, other, style.opacity)]


def _gap_near(fill: Pixels, row: Box, column: int) -> int:
    gaps = np.array([0, *np.flatnonzero(fill[row.slices].max(axis=0) == 0), row.width]) + row.left
    return int(gaps[np.abs(gaps - column).argmin()])


def _hue(rng: Random) -> Colour:
    blue, green, red = rng.sample([rng.randint(0, 70), rng.randint(0, 255), rng.randint(200, 255)], 3)
    return blue, green, red


def _shifted(colour: Colour, levels: float) -> Colour:
    blue, green, red = (min(255, max(0, round(level + levels))) for level in colour)
    return blue, green, red
