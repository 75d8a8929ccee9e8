"""Blocks of set type: subtitles, paragraphs, code, columns and lone characters."""

from dataclasses import dataclass, field
from functools import partial
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading.alphabets import UNREAD_SCRIPTS, WIDE
from overtext.reading.languages import is_wide
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.notation import make_code
from overtext.training.synthesis.recipes import BROAD, Recipe
from overtext.training.synthesis.texts import listed_word, make_line, make_sentence, upper
from overtext.training.synthesis.typesetting import EM, set_line
from overtext.training.synthesis.words import pick_language

SCRIPTS: dict[str, float] = {"Latn": 52, WIDE: 21, "Hang": 4, "Arab": 7, "Cyrl": 3, "Deva": 3, "Thai": 4}
SCRIPTS |= dict.fromkeys(("Grek", "Hebr", "Taml", "Telu", "Beng"), 1)
SCRIPTS |= dict.fromkeys(("Geor", "Armn", "Gujr", "Guru", "Knda", "Mlym", *UNREAD_SCRIPTS), 0.3)
"""How often each is set."""
SHELVES = {Shelf.TRAINING: 6, Shelf.DISPLAY: 3, Shelf.ORNATE: 0.7}
CODE_SHARE = 0.05
"""Of the blocks."""
SMALL_EM, LARGE_EM = 12, 40
"""Pixels. No smaller character stands alone, and no larger row in a paragraph."""


@dataclass(frozen=True)
class TypeCase:
    """Coverage as `set_line` gives it. Setting is slow, so each line serves many blocks."""

    lines: dict[str, list[Pixels]] = field(default_factory=dict)
    """By script."""
    code: list[Pixels] = field(default_factory=list)
    lone: list[Pixels] = field(default_factory=list)
    squares: list[Pixels] = field(default_factory=list)
    """Single characters of Chinese and Japanese, for columns."""


@dataclass(frozen=True)
class TextBlock:
    fill: Pixels
    """The glyphs' coverage, with an em of room around them."""
    rows: list[Box]
    em: float
    is_column: bool = False


def set_type(count: int, rng: Random, recipe: Recipe = BROAD) -> TypeCase:
    case = TypeCase()

    def add(shelf: list[Pixels], text: str, script: str, fonts: Shelf | None = None) -> None:
        line = set_line(text, script, rng, fonts or rng.choices(list(SHELVES), list(SHELVES.values()))[0])
        shelf += [line.coverage] if line else []

    for script in rng.choices(list(SCRIPTS), list(SCRIPTS.values()), k=count):
        language = "en" if script == "Latn" and rng.random() < 0.55 else pick_language(script, rng)
        length = max(1, rng.choice([1, 1, 6, 12, 24]) // (2 if script == WIDE else 1))
        text = rng.choice([make_line, make_sentence])(language, length, rng)
        if any(map(str.isalnum, text)):
            add(
                case.lines.setdefault(script, []),
                upper(text, language) if rng.random() < 0.2 else text,
                script,
            )
    while len(case.code) < CODE_SHARE * count:
        add(case.code, make_code(partial(listed_word, "en", rng), 40, rng), "Latn", Shelf.CODE)
    while len(case.lone) < recipe.lone * count:
        characters = make_sentence(rng.choice(["zh", "ja"]), 3, rng)
        add(case.squares, characters[0], WIDE)
        add(case.lone, characters[: rng.randint(1, 3)], WIDE)
        add(case.lone, cue := rng.choice(recipe.short_cues), WIDE if is_wide(cue[0]) else "Latn")
    return case


def lay_out(case: TypeCase, em: float, zoom: int, widest: int, recipe: Recipe, rng: Random) -> TextBlock:
    """A block in type of `em` pixels and cut off at `widest`, drawn `zoom` times as large as it will show."""
    lot, align, scale = rng.random(), rng.choice([0, 0.5, 0.5]), zoom * em / EM
    if is_column := lot < recipe.columns and em > SMALL_EM:
        lines, align = rng.choices(case.squares, k=rng.randint(2, 9)), 0.5
    elif lot < recipe.columns + recipe.lone and em > SMALL_EM:
        lines = [rng.choice(case.lone)]
    elif lot > 1 - CODE_SHARE and em < LARGE_EM:
        lines, align = rng.choices(case.code, k=rng.randint(1, 6)), 0
    else:
        [shelf] = rng.choices(list(case.lines.values()), list(map(len, case.lines.values())))
        most = rng.choice([1, 1, 1, 2, 2, 3, 6 if em < 2 * SMALL_EM else 2])
        lines = rng.choices(shelf, k=most if em < LARGE_EM else min(most, rng.choice([1, 2])))
    weight = rng.choice([0, 0, 0, 1, 2, 3])
    lines = [scaled(line[:, : round(widest * EM / em)], scale, weight) for line in lines]
    margin, gap = round(zoom * em), round(zoom * em * rng.uniform(0.03, rng.choice([0.3, 0.6])))
    across = max(line.shape[1] for line in lines)
    fill = np.zeros(
        (sum(len(line) + gap for line in lines) - gap + 2 * margin, across + 2 * margin), np.uint8
    )
    rows, top = [], margin
    for line in lines:
        rows.append(Box(0, 0, *line.shape[::-1]).shift(margin + round(align * (across - line.shape[1])), top))
        fill[rows[-1].slices], top = line, rows[-1].bottom + gap
    if is_column:
        rows = [Box(margin, margin, margin + across, rows[-1].bottom)]
    return TextBlock(fill, rows, zoom * em, is_column)


def scaled(line: Pixels, scale: float, weight: int) -> Pixels:
    if weight:
        line = cv2.dilate(np.pad(line, weight // 2), np.ones((weight + 1,) * 2, np.uint8))
    size = max(1, round(line.shape[1] * scale)), max(1, round(len(line) * scale))
    if scale <= 1:
        return cv2.resize(line, size, interpolation=cv2.INTER_AREA)
    # Enlarging softens the edges, and more contrast makes them sharp again.
    line = cv2.resize(line, size, interpolation=cv2.INTER_CUBIC)
    return cv2.addWeighted(line, scale, line, 0, 128 * (1 - scale))
