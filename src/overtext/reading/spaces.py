"""Putting back the spaces that a recogniser passes over, where the ink shows them."""

from itertools import pairwise
from statistics import median_low

from overtext.reading.languages import Script, is_wide, script_of
from overtext.reading.lattice import Glyph, Lattice
from overtext.reading.shapes import Shapes

NARROWEST_SPACE = 0.23
"""Line heights of bare ground. Thin characters leave as much, so this alone proves nothing."""
PLAIN_SPACE = 0.37
"""Line heights. No two letters of a word stand this far apart, unless they all do."""
SPACE_HINT = 0.1
"""The chance that the recogniser must give to a space between words, for the ink to confirm it."""
SPACED_PITCH = 1.14
"""Of the usual distance between the middles of neighbours. The thinnest space adds a fifth."""
SPACED_KANA_PITCH = 1.22
"""Kana stand less exactly in the middle of their squares."""


def with_word_gaps(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    """In tight type, a space shares its step with a thin letter and loses to it."""
    before_space = []
    letter_gap = median_low([right - left for left, right in shapes.gaps] or [0])
    for first, second in pairwise(glyphs):
        if first.character.isspace() or not second.character.isalpha():
            continue
        left, right = _gap_between(first, second, shapes)
        inside = first.place < (left + right) / 2 / shapes.width < second.place
        wide = inside and right - left > NARROWEST_SPACE * shapes.size
        chance = lattice.chance_between(" ", first.place, second.place)
        opening_dash = first is glyphs[0] and first.character in "-–—"
        # Thick outlines run heavy words together, and the recogniser then doubts even the plainest gap.
        plain = first.character.isalpha() and right - left > max(PLAIN_SPACE * shapes.size, 2 * letter_gap)
        capitals = (first.character + second.character).isupper()
        if wide and (
            opening_dash or chance > SPACE_HINT or (plain and (capitals or chance > SPACE_HINT / 5))
        ):
            before_space.append(first)
    return _spaced(glyphs, before_space)


def with_phrase_gaps(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    """Characters stand in the middle of equal squares, so only a space moves two of them apart."""
    shown = [glyph for glyph in glyphs if not glyph.character.isspace()]
    gaps = [_gap_between(first, second, shapes) for first, second in pairwise(shown)]
    bounds = [(shapes.box.left, shapes.box.left), *gaps, (shapes.box.right, shapes.box.right)]
    middles = [(before[1] + after[0]) / 2 for before, after in pairwise(bounds)]
    pitches = {
        index: middles[index + 1] - middles[index]
        for index, pair in enumerate(pairwise(shown))
        if all(is_wide(glyph.character) and glyph.character.isalpha() for glyph in pair)
    }
    # Two characters alone have no usual pitch, but a square is little wider than the ink is high.
    usual = max(shapes.size, median_low(pitches.values())) if len(pitches) > 1 else 1.15 * shapes.size
    before_space = [
        shown[index]
        for index, pitch in pitches.items()
        if pitch > usual * _spaced_pitch(shown[index : index + 2])
        and gaps[index][1] - gaps[index][0] > NARROWEST_SPACE * shapes.size
        and (
            lattice.chance_between(" ", shown[index].place, shown[index + 1].place)
            or shapes.is_bare(*gaps[index])
        )
    ]
    return _spaced(glyphs, before_space)


def _spaced(glyphs: list[Glyph], before_space: list[Glyph]) -> list[Glyph]:
    spaced = []
    for glyph, following in zip(glyphs, [*glyphs[1:], None], strict=True):
        spaced.append(glyph)
        if glyph in before_space and following and not following.character.isspace():
            spaced.append(Glyph(" ", (glyph.place + following.place) / 2))
    return spaced


def _spaced_pitch(pair: list[Glyph]) -> float:
    return SPACED_KANA_PITCH if all(script_of(g.character) == Script.KANA for g in pair) else SPACED_PITCH


def _gap_between(first: Glyph, second: Glyph, shapes: Shapes) -> tuple[float, float]:
    """The bare columns that part two characters. Others lie within a character, as in 川."""
    middle = (first.place + second.place) / 2 * shapes.width
    near = [gap for gap in shapes.gaps if gap[0] - 0.25 * shapes.size < middle < gap[1] + 0.25 * shapes.size]
    return max(
        near, key=lambda gap: gap[1] - gap[0] - abs(sum(gap) / 2 - middle) / 4, default=(middle, middle)
    )
