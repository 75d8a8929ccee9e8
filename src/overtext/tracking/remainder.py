"""Checking that a new line was found whole: is there ink like its own, close by, that no track has?

The gate and the detector may each see only a part of a cue, which then keeps out the rest.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.tracking.boxes import OUTLINE
from overtext.tracking.finder import Findings
from overtext.tracking.gate import Region, box_of
from overtext.tracking.history import Moment, blend
from overtext.tracking.locator import Locator, ink_of
from overtext.tracking.still import StillTrack

SETTLING_SECONDS = 0.2
"""After a line is found. By then the gate has reported all that it will of the same cue."""
REACH = 2.5, 2.0
"""Line heights beside a line, and above and below it: the next word, and the whole of the next row."""
LEAST_GLYPHS = 0.6
"""Of the line's usual glyph. Less ink is a stop or an accent, which the reader sees anyway."""
LOWEST_PEER = 0.5
"""Of the line's height. A lower track may hold only the baseline of a word."""
LONE_GLYPH, OFF_CENTRE = (0.5, 2.0), 0.25
"""Line heights: the size of a row of one character, and how far it may be from the line's middle."""


def find_remainder(
    track: StillTrack, tracks: Sequence[StillTrack], shown: list[Moment], locator: Locator
) -> Findings:
    """The lines that have such ink. They may hold the track's own line too."""
    if not (ink := _unclaimed_ink(track, tracks, shown)):
        return Findings([], [])
    lines = [
        line
        for line in locator.lines_around(track.box, ink, shown)
        if line.box.intersect(ink).area and track.template.has_shade_of(ink_of(line.box, shown))
    ]
    return Findings(lines, [Region(ink, ink.height, bold=True)] if _is_lone_glyph(ink, track.box) else [])


def _unclaimed_ink(track: StillTrack, tracks: Sequence[StillTrack], shown: list[Moment]) -> Box | None:
    area = track.box.grow(*(round(side * track.height) for side in REACH)).intersect(shown[-1].bounds)
    ink = track.template.glyphs_in(blend(shown, area))
    for peer in (each for each in tracks if not each.guessed and each.height > LOWEST_PEER * track.height):
        if (claimed := peer.box.grow(OUTLINE, OUTLINE).intersect(area)).area:
            ink[claimed.shift(-area.left, -area.top).slices] = False
    if np.count_nonzero(ink) < LEAST_GLYPHS * track.template.glyph_ink:
        return None
    return box_of(cv2.boundingRect(ink.view(np.uint8))).shift(area.left, area.top)


def _is_lone_glyph(ink: Box, line: Box) -> bool:
    least, most = (side * line.height for side in LONE_GLYPH)
    centred = abs(ink.centre[0] - line.centre[0]) < OFF_CENTRE * line.height
    return centred and least < ink.width < most and ink.height < most
