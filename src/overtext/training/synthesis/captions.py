"""Lettering as banners, logos and screens have it: small, in two sizes, spaced out, or beside an emblem."""

import string
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from overtext.media import Pixels
from overtext.reading.alphabets import WIDE
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.lines import Drawn, show
from overtext.training.synthesis.texts import is_writable, make_line, make_sentence, upper
from overtext.training.synthesis.typesetting import EM, SetLine, set_line
from overtext.training.synthesis.words import SCRIPT_OF, pick_language

EMS = 7, 30, 12
"""Pixels: the smallest, the largest and the likeliest type. Square characters are half as large again."""
SQUARE_SHARE, ENGLISH_SHARE = 0.12, 0.6
INITIALS_SHARE, TWO_SIZES_SHARE, EMBLEM_SHARE = 0.06, 0.25, 0.35


def draw_caption(backgrounds: list[Pixels], shelves: Sequence[Shelf], rng: Random) -> Drawn | None:
    """None if no font was found for its text."""
    script = WIDE if rng.random() < SQUARE_SHARE else "Latn"
    language = "en" if script != WIDE and rng.random() < ENGLISH_SHARE else pick_language(script, rng)
    text, coverage = _lettering(language, rng.choice(shelves), rng)
    if coverage is None or not is_writable(text, script):
        return None
    whole, left = _with_emblem(coverage, rng) if rng.random() < EMBLEM_SHARE else (coverage, 0)
    smallest, largest, usual = (em * (1.5 if script == WIDE else 1) for em in EMS)
    line = show(SetLine(whole, False), text, script, backgrounds, rng, (smallest, largest, usual))
    # More often than not, the box leaves the emblem out.
    if rng.random() < 0.6:
        scale, start = line.box.width / whole.shape[1], line.box.left
        left, right = (start + round(scale * edge) for edge in (left, left + coverage.shape[1]))
        line = replace(line, box=line.box._replace(left=left, right=max(right, left + 2)))
    return line


def _lettering(language: str, shelf: Shelf, rng: Random) -> tuple[str, Pixels | None]:
    script, lot = SCRIPT_OF[language], rng.random()
    text = _words(language, rng)
    if is_initials := script != WIDE and lot < INITIALS_SHARE:
        text = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(2, 4)))
    first = set_line(" ".join(text) if is_initials else text, script, rng, shelf)
    if first is None or lot < 1 - TWO_SIZES_SHARE:
        return text, first.coverage if first else None
    more = _words(language, rng)
    if (second := set_line(more, script, rng, shelf)) is None:
        return text, None
    size = rng.uniform(0.55, 0.85)
    smaller = cv2.resize(second.coverage, None, fx=size, fy=size, interpolation=cv2.INTER_AREA)
    return f"{text} {more}", _in_a_row([first.coverage, smaller], round(EM * rng.uniform(0.25, 0.5)))


def _words(language: str, rng: Random) -> str:
    if rng.random() < 0.3:
        return make_line(language, 1, rng, misspelt=False)
    text = make_sentence(language, rng.randint(1, 5 if SCRIPT_OF[language] == WIDE else 14), rng)
    text = text.rstrip(".?!。？！ ")
    return rng.choice([text, text.title(), upper(text, language)]) or text


def _with_emblem(coverage: Pixels, rng: Random) -> tuple[Pixels, int]:
    """A bar, a tile or a blot at one end. Gives the whole, and where the lettering starts in it."""
    height = round(len(coverage) * rng.uniform(0.6, 1.4)) + 2
    emblem = np.full((height, rng.choice([rng.randint(16, 24), height, height])), 255, np.uint8)
    if rng.random() < 0.6:
        noise = np.random.default_rng(rng.getrandbits(32)).random((rng.randint(2, 5), rng.randint(2, 5)))
        emblem[cv2.resize(noise, emblem.shape[::-1], interpolation=cv2.INTER_CUBIC) < 0.45] = 0
    gap = round(EM * rng.uniform(0.15, 0.5))
    if rng.random() < 0.6:
        return _in_a_row([emblem, coverage], gap), emblem.shape[1] + gap
    return _in_a_row([coverage, emblem], gap), 0


def _in_a_row(pieces: list[Pixels], gap: int) -> Pixels:
    height = max(map(len, pieces))
    return np.hstack([np.pad(piece, ((height - len(piece), 0), (0, gap))) for piece in pieces])[:, :-gap]
