"""How a newly found line stands to the tracks that are in its place."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from overtext.detection import is_row
from overtext.geometry import Box, enclose
from overtext.rectify import sides_of
from overtext.results import Line
from overtext.tracking.boxes import ALIKE, OUTLINE, are_alike, collide, lies_in, share_a_font
from overtext.tracking.history import KEPT_SECONDS, Moment
from overtext.tracking.locator import BOLDER, UNSEEN_SCORE, ink_of, tightened
from overtext.tracking.still import StillTrack

GROWTH_SECONDS = 8.0
"""A line that gains words within this time is one line, revealed bit by bit."""
FAR_LARGER = 2.5
"""Ratio of heights that parts a line from the filmed text behind it."""
FAR_BOLDER = 2
"""Ratio of contrasts. Two cues in turn differ by less, whatever their colours."""
SCRAP_SHAPE = 2
"""Line heights. What is narrower, and lies amid a new line, is a glyph of that or scenery."""
YOUNG_SECONDS, CUT_OFF = 0.6, 0.3
"""How long a track's box may be bettered, and the share of its ink that it must have left out."""
SAME_AREA = 0.4
"""Share of the smaller of two tilted lines that the other covers, if they claim the same glyphs."""
NEXT_GLYPH = 1.5
"""Line heights: a space and a glyph. Ink there that would span so far is a new word."""


class Placement(NamedTuple):
    line: Line
    """As much of the new line as no track has."""
    grown: list[StillTrack]
    """Tracks of its first words."""
    under: list[StillTrack]
    """Tracks that it is laid over."""
    guesses: list[StillTrack]
    """Tracks whose boxes were guessed, too low or a stray part of it, and that give way."""


class Vacancy(NamedTuple):
    box: Box
    time: float
    contrast: int
    scrolled: bool = False
    """A page scrolls on under the cues that are laid over it, so it frees only its own rows."""


class Vacancies:
    """Where lines have lately ended. No later one there, unless far bolder, can have begun before."""

    def __init__(self) -> None:
        self._left: list[Vacancy] = []

    def add(self, vacancy: Vacancy) -> None:
        self._left = [each for each in self._left if each.time > vacancy.time - KEPT_SECONDS] + [vacancy]

    def since(self, box: Box, contrast: int = 0) -> float:
        places = (
            each for each in self._left if collide(each.box, box) and contrast < FAR_BOLDER * each.contrast
        )
        times = (each.time for each in places if not each.scrolled or share_a_font(each.box, box))
        return max(times, default=-math.inf)


def place(
    line: Line, tracks: Sequence[StillTrack], bands: Sequence[Box], shown: list[Moment]
) -> Placement | None:
    """None if `tracks`, or the tickers in `bands`, have all of the line already."""
    met = [track for track in tracks if claims(track, line)]
    under = _lying_under(met, line, shown)
    grown = [track for track in met if track not in under and _has_grown(track, line.box, shown[-1])]
    whole = enclose([line.box, *(track.box for track in grown)])
    line = replace(line, box=line.box._replace(left=whole.left, right=whole.right))
    guesses = [
        track
        for track in met
        if track.guessed
        or _was_cut(track, line.box, shown[-1])
        or (grown and track not in grown and _is_young_part(track, line.box, shown[-1]))
    ]
    # A detector joins a ticker to the clock at its end, and a cue to the logo beside it.
    taken = [band for band in bands if collide(band, line.box) or _laps(band, line.box)]
    for box in taken + [track.box for track in met if track not in under + grown + guesses]:
        sides = line.box._replace(right=box.left - OUTLINE), line.box._replace(left=box.right + OUTLINE)
        rest = max(sides, key=lambda side: side.width)
        if rest.width <= line.box.height:
            return None
        line = Line(tightened(rest.intersect(line.box), shown), UNSEEN_SCORE)
    return Placement(line, grown, under, guesses) if min(line.box.width, line.box.height) >= 2 else None


def _laps(band: Box, line: Box) -> bool:
    """Whether an end of the line takes a glyph from the band."""
    return min(band.shared_rows(line), band.shared_columns(line)) > line.height / 2


def claims(track: StillTrack, line: Line) -> bool:
    """Scenery has no claim on the rows in it, and tilted rows overlap only where their glyphs do."""
    if not collide(track.box, line.box):
        return False
    if is_row(line) and track.height > 2 * min(sides_of(line)) and track.may_be_scenery:
        return False
    if not (track.line.quad and line.quad):
        return True
    one, other = np.array([track.line.quad, line.quad], np.float32)
    return cv2.intersectConvexConvex(one, other)[0] > SAME_AREA * min(
        cv2.contourArea(one), cv2.contourArea(other)
    )


def _lying_under(met: list[StillTrack], line: Line, shown: list[Moment]) -> list[StillTrack]:
    """The duller or far larger lines, and the scraps amid it, that a new line is not a second sight of."""
    box = line.box
    contrast = 0 if all(track.is_overlay for track in met) else ink_of(box, shown).contrast

    def lies_under(track: StillTrack) -> bool:
        old, margin = track.box, min(track.box.left - box.left, box.right - track.box.right)
        # At either end it may be the first glyph of a line that is being typed. A glance reads no tilt.
        is_old = not track.line.quad and shown[-1].time - track.start > YOUNG_SECONDS
        scrap = old.width < SCRAP_SHAPE * box.height and (
            margin > old.height / 2 or (is_old and is_row(line) and track.reads_as_nothing)
        )
        larger = old.height > FAR_LARGER * box.height and (margin > 0 or not track.is_overlay)
        duller = contrast > BOLDER * track.template.ink.contrast and not are_alike(old, box)
        return scrap or larger or duller

    return list(filter(lies_under, met))


def _is_young_part(track: StillTrack, box: Box, now: Moment) -> bool:
    return now.time - track.start <= YOUNG_SECONDS and lies_in(track.box, box)


def _was_cut(track: StillTrack, box: Box, now: Moment) -> bool:
    """Whether the glyphs of a track that has only just begun go on, above or below it, to fill `box`."""
    old = track.box
    if not _is_young_part(track, box, now) or old.width < ALIKE * box.width:
        return False
    inked = track.template.ink_in(now.crop(box)).sum(axis=1)
    inside = inked[max(0, old.top - box.top) : old.bottom - box.top].sum()
    return inked.sum() > (1 + CUT_OFF) * inside


def _has_grown(track: StillTrack, box: Box, now: Moment) -> bool:
    """Whether `box` is the track's line with more words, in the same ink, added to it."""
    old = track.box
    if not lies_in(old, box) or box.height > 2 * track.height:
        return False
    if now.time - track.start > GROWTH_SECONDS or track.has_scrolled:
        return False
    inked = track.template.ink_in(now.crop(box.grow(0, OUTLINE))).sum(axis=0)
    sides = inked[: max(0, old.left - box.left)][::-1], inked[old.right - box.left :]
    return any(side[: (reach := round(NEXT_GLYPH * box.height))].sum() > reach for side in sides)
