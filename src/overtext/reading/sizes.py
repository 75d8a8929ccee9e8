"""Choosing between characters that differ only in size or proportion, by their ink."""

import re
from dataclasses import replace

from overtext.geometry import Box, enclose
from overtext.reading.lattice import Glyph, spelled
from overtext.reading.shapes import Shapes

SMALL_KANA = dict(zip("やゆよ", "ゃゅょ", strict=True))
SMALL_KANA_DROP = 0.13
"""Line heights by which the top of a small kana lies under that of its line."""
DOT_PITCH = 0.45
"""Line heights from one dot to the next, at most. Even a condensed o needs more."""
CAPITAL_HEIGHT = 0.9
"""Of the tallest letter. A small o reaches three quarters of it."""


def choose_sizes(glyphs: list[Glyph], shapes: Shapes) -> list[Glyph]:
    if len(glyphs) == 1 and glyphs[0].character in "1lI|0O" and len(shapes.blobs) == 1:
        return [_lone_stroke(glyphs[0], shapes.blobs[0].box)]
    glyphs = _with_ringed_dots(glyphs, shapes)
    if not shapes.look_like_writing:
        return glyphs
    glyphs, text = list(glyphs), spelled(glyphs)
    top = min(blob.box.top for blob in shapes.letters)
    for match in re.finditer("(?<=[きぎしじちにひびぴみり])[やゆよ]", text):
        middle = glyphs[match.start()].place * shapes.width
        parts = [blob.box for blob in shapes.blobs if abs(blob.box.centre[0] - middle) < 0.45 * shapes.size]
        if parts and enclose(parts).top - top > SMALL_KANA_DROP * shapes.size:
            glyphs[match.start()] = glyphs[match.start()].as_rival(SMALL_KANA[match[0]])
    # Only a line with an ascender shows how tall a capital would be.
    if re.match("[cosvwxz].*[bdfhkl]", text) and (first := shapes.under(glyphs[0].place)):
        alone = first.width < 1.2 * first.height
        if alone and shapes.baseline - first.top > CAPITAL_HEIGHT * (shapes.baseline - top):
            glyphs[0] = glyphs[0].as_rival(text[0].upper())
    return glyphs


def _with_ringed_dots(glyphs: list[Glyph], shapes: Shapes) -> list[Glyph]:
    """On a bright picture an ellipsis shows as three rings, which stand closer than letters can."""
    if not re.search(r"[^\d.oO][.oO0]{3}$", spelled(glyphs)):
        return glyphs
    pitch = (glyphs[-1].place - glyphs[-3].place) / 2 * shapes.width / shapes.size
    dots = [replace(glyph, character=".") for glyph in glyphs[-3:]]
    return [*glyphs[:-3], *dots] if pitch < DOT_PITCH else glyphs


def _lone_stroke(glyph: Glyph, ink: Box) -> Glyph:
    """The recogniser also knows text on its side, and a 1 has a flag or a foot that makes it wider."""
    if glyph.character in "0O":
        # On a bright picture only the outline of an I shows, as a ring too narrow for a nought.
        return replace(glyph, character="I") if ink.height > 2.6 * ink.width else glyph
    if ink.width > 4 * ink.height:
        return replace(glyph, character="一")
    return glyph.as_rival("I") if ink.height > 5 * ink.width else glyph
