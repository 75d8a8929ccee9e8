"""Putting back the marks that a recogniser drops or miscounts, where the ink shows them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from overtext.geometry import Box, enclose
from overtext.reading.languages import is_wide
from overtext.reading.lattice import ELLIPSES, Glyph, Lattice, plain, spelled
from overtext.reading.shapes import Shapes
from overtext.reading.spaces import with_phrase_gaps, with_word_gaps

HINT = 0.01
"""A chance this high means that the recogniser saw something of a mark, and the ink may confirm it."""
DOTS = ".…‥·・"


def restore_marks(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    if not any(glyph.character.isalnum() for glyph in glyphs) or not shapes.look_like_writing:
        return glyphs
    wide = any(is_wide(glyph.character) for glyph in glyphs)
    glyphs = _with_notes(_with_ellipses(glyphs, lattice, shapes, wide=wide), lattice, shapes)
    if wide:
        return with_phrase_gaps(_with_wide_ellipsis(glyphs, shapes), lattice, shapes)
    glyphs = _with_leading_dash(_with_final_stop(glyphs, lattice, shapes), lattice, shapes)
    return _with_opening_exclamations(with_word_gaps(glyphs, lattice, shapes), shapes)


def _is_dot(box: Box, shapes: Shapes) -> bool:
    return max(box.width, box.height) <= min(0.3 * shapes.size, 2 * min(box.width, box.height))


def _ellipses(shapes: Shapes) -> Iterator[list[Box]]:
    """Rows of three or six dots that are alike and evenly spaced."""
    runs: list[list[Box]] = []
    for dot in (box for box in shapes.lone_marks if _is_dot(box, shapes)):
        last = runs[-1][-1] if runs else None
        if last and dot.left - last.right < 0.36 * shapes.size and abs(dot.centre[1] - last.centre[1]) <= 2:
            runs[-1].append(dot)
        else:
            runs.append([dot])
    for run in (run for run in runs if len(run) in (3, 6)):
        steps = [second.centre[0] - first.centre[0] for first, second in pairwise(run)]
        if max(steps) <= 1.3 * min(steps) and max(dot.area for dot in run) <= 2.3 * min(
            dot.area for dot in run
        ):
            yield run


def _with_ellipses(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes, *, wide: bool) -> list[Glyph]:
    """Repeats blur together in a recogniser's steps, so count the dots in the ink."""
    for run in _ellipses(shapes):
        span = enclose(run)
        left, right = span.left / shapes.width, span.right / shapes.width
        on_baseline = abs(span.bottom - shapes.baseline) < 0.12 * shapes.size
        if not (wide or on_baseline) or lattice.chance_near(ELLIPSES, left, right) < HINT:
            continue
        first = stop = sum(glyph.place < (left + right) / 2 for glyph in glyphs)
        while first and glyphs[first - 1].character in DOTS:
            first -= 1
        while stop < len(glyphs) and glyphs[stop].character in DOTS:
            stop += 1
        dots = "…" * (len(run) // 3) if wide else "." * len(run)
        if plain(spelled(glyphs[first:stop])) != plain(dots):
            glyphs = [*glyphs[:first], *(Glyph(dot, (left + right) / 2) for dot in dots), *glyphs[stop:]]
    return glyphs


def _with_wide_ellipsis(glyphs: list[Glyph], shapes: Shapes) -> list[Glyph]:
    """Where the last dots cannot be counted, the room that they take still tells: a square for each three."""
    words = glyphs[: len(spelled(glyphs).rstrip(DOTS))]
    dots = glyphs[len(words) :]
    if not words or not is_wide(words[-1].character) or plain(spelled(dots)).count(".") < 3:
        return glyphs
    squares = (shapes.box.right - words[-1].place * shapes.width) / shapes.size - 0.5
    return [*words, *[replace(dots[0], character="…")] * 2] if 1.55 < squares < 2.5 else glyphs


def _with_final_stop(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    """A shadow gives a stop the tail of a comma, and a busy ground hides it."""
    end = max(blob.box.right for blob in shapes.letters)
    marks = [box for box in shapes.lone_marks if end - 4 <= box.left <= end + 0.35 * shapes.size]
    if len(marks) != 1 or not _is_dot(mark := marks[0], shapes):
        return glyphs
    on_baseline = abs(mark.bottom - shapes.baseline) <= 0.07 * shapes.size
    chance = lattice.chance_near(".", mark.left / shapes.width, mark.right / shapes.width)
    last = glyphs[-1]
    if not on_baseline or chance < HINT:
        return glyphs
    if last.character == ",":
        return [*glyphs[:-1], replace(last, character=".")]
    return (
        [*glyphs, Glyph(".", max(last.place, mark.centre[0] / shapes.width))]
        if last.character.isalnum()
        else glyphs
    )


def _with_leading_dash(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    first, start = shapes.blobs[0].box, shapes.letters[0].box.left
    level = (shapes.baseline - first.centre[1]) / shapes.size
    is_dash = first.right <= start and 1.5 * first.height < first.width < shapes.size and 0.15 < level < 0.55
    if not is_dash or not glyphs[0].character.isalnum():
        return glyphs
    if lattice.chance_near("-–—", first.left / shapes.width, first.right / shapes.width) < HINT:
        return glyphs
    dash = "- " if start - first.right > 0.25 * shapes.size else "-"
    return [
        *(Glyph(character, min(glyphs[0].place, first.left / shapes.width)) for character in dash),
        *glyphs,
    ]


def _with_opening_exclamations(glyphs: list[Glyph], shapes: Shapes) -> list[Glyph]:
    """The shipped recogniser has no ¡, and gives i, j or nothing for it."""
    for stem in _hanging_stems(shapes):
        reach = (stem.left - 0.25 * shapes.size) / shapes.width
        index = next(
            (i for i, g in enumerate(glyphs) if g.place >= reach and g.character != " "), len(glyphs)
        )
        before, after = spelled(glyphs[:index]), spelled(glyphs[index:])
        # A j hangs too, and in small type so may an i; but no capital follows either.
        mid_sentence = before.rstrip().endswith(",") and "!" in after
        if before[-1:].isalnum() or not (found := re.match(r"([ij1l]?)(\w)", after)):
            continue
        if found[2].isupper() or (mid_sentence and found[1] != "j"):
            misread = found[1] == "i" or bool(found[1] and found[2].isupper())
            glyphs = [*glyphs[:index], Glyph("¡", glyphs[index].place), *glyphs[index + misread :]]
    return glyphs


def _hanging_stems(shapes: Shapes) -> list[Box]:
    """Thin strokes, upright or italic, that reach below the baseline and have a dot above them."""
    size = shapes.size
    dots = [blob.box.grow(size // 12, 0) for blob in shapes.blobs if _is_dot(blob.box, shapes)]
    return [
        blob.box
        for blob in shapes.letters
        if blob.box.bottom > shapes.baseline + 0.09 * size
        and blob.box.width < 0.4 * size
        and blob.area < 0.22 * size * blob.box.height
        and any(dot.bottom <= blob.box.top and dot.shared_columns(blob.box) > 0 for dot in dots)
    ]


def _with_notes(glyphs: list[Glyph], lattice: Lattice, shapes: Shapes) -> list[Glyph]:
    """The ♪ that opens or closes a sung line comes out as J, or not at all."""
    spaces = [gap for gap in shapes.gaps if gap[1] - gap[0] > 0.22 * shapes.size]
    if not spaces:
        return glyphs
    ends = (shapes.box.left, spaces[0][0]), (spaces[-1][1], shapes.box.right)
    for opens, (left, right) in zip((True, False), ends, strict=True):
        start, end = left / shapes.width, right / shapes.width
        if not 0.3 < (right - left) / shapes.size < 1 or not lattice.chance_near("♪♫", start, end):
            continue
        slack = 0.1 * shapes.size / shapes.width
        read = [glyph for glyph in glyphs if start - slack <= glyph.place <= end + slack]
        if spelled(read).strip() in ("", "J", "j", "∫"):
            note = [Glyph("♪", (start + end) / 2, 1 - HINT), Glyph(" ", (start + end) / 2)]
            rest = [glyph for glyph in glyphs if glyph not in read]
            glyphs = [*note, *rest] if opens else [*rest, *reversed(note)]
    return glyphs
