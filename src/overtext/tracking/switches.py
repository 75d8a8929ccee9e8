"""Timing the lines that are simply switched on or off, from their luma alone.

Most cues are. Bisection would find the same frames, but asks the network about each frame that it tries.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import crop, resized
from overtext.rectify import SAME_LINE, overlap
from overtext.results import Line
from overtext.tracking.change import FRESH
from overtext.tracking.looks import ROUNDING, Look
from overtext.tracking.places import CuePlaces
from overtext.tracking.template import HOLDING
from overtext.tracking.track import BORN_ABOVE, SAME_ABOVE, Track

HEART, BESIDE = 0.75, 0.25
"""Shares of a line's surest ink: above which a pixel is well within a stroke, and under which it is outside."""
NOISY_PIXELS = 0.004
"""Square line heights of ink that may stray in a line that is unchanged. A stop has five times as much."""
GONE = 0.2
"""Share of a line's strokes that have lost most of their shade. Another line in its place leaves fewer."""


@dataclass(frozen=True)
class Switch:
    """The first frame without the lines that go, and the first with those that come."""

    off: Look
    on: Look


class Presence:
    """Tells whether other frames show a line just as its latest look does."""

    def __init__(self, track: Track) -> None:
        template, ink = track.template, track.template.patch.ink
        self._area, self._size = track.last.canvas.box_in_frame(template.window(track.box)), ink.shape[::-1]
        self._luma, self._level = self._cut(track.last), template.level
        self._hearts, outside = ink > HEART * ink.max(), ink < BESIDE * ink.max()
        near = cv2.dilate(self._hearts.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
        self._beside, self._ends = (near & outside).view(np.uint8), outside & ~template.own_pixels
        self._contrast = self._apart(self._luma)
        self._noise = NOISY_PIXELS * (template.size / template.step) ** 2
        self.is_bold = HOLDING * self._contrast > FRESH
        """The luma of a fainter line says too little."""

    def __call__(self, look: Look) -> bool:
        """No stroke has gone or melted into a bright picture, and none has come at either end."""
        luma, least = self._cut(look), HOLDING * self._contrast
        changed = cv2.absdiff(luma, self._luma) > least
        added = np.abs(luma[changed & self._ends] - np.float32(self._level)) < least
        strays = np.count_nonzero(changed & self._hearts) + np.count_nonzero(added)
        return strays <= self._noise and self._apart(luma) > self._contrast / 2

    def is_gone(self, look: Look) -> bool:
        changed = cv2.absdiff(self._cut(look), self._luma) > 2 * HOLDING * self._contrast
        return bool(changed[self._hearts].mean() > GONE)

    def _apart(self, luma: Pixels) -> float:
        return abs(self._level - cv2.mean(luma, self._beside)[0])

    def _cut(self, look: Look) -> Pixels:
        return resized(crop(look.frame.planes.luma, self._area), self._size)


def find_switch(
    looks: list[Look], band: Box, going: list[Track], coming: list[Track], staying: list[Line], places: CuePlaces
) -> Switch | None:
    """When lines go and come in a band, between the first and the last of `looks`.

    None if anything else may happen there: a fade, a changed glyph, or a brief line in between.
    """
    if not all(track.is_exact for track in (*going, *coming)):
        return None
    old, new = [Presence(track) for track in going], [Presence(track) for track in coming]
    off = 1 + len(list(takewhile(lambda look: old and all(shows(look) for shows in old), looks[1:])))
    on = len(looks) - 1
    on -= len(list(takewhile(lambda look: new and all(shows(look) for shows in new), looks[-2::-1])))
    if off > on or not all(shows.is_bold for shows in (*old, *new)):
        return None
    first_without, first_with = _exact(looks, off, old, shown=False), _exact(looks, on, new, shown=True)
    if first_without is None or first_with is None:
        return None
    for index in _unexplained(looks, band, off, on, going, coming, staying, places):
        look, showing = looks[index], [*going * (index < off), *coming * (index >= on)]
        known, found = [*staying, *(track.line for track in showing)], look.lines(band)
        lines = [*(line for line in found if line.confidence > BORN_ABOVE), *places.lines(look, band, found)]
        if any(all(overlap(line, other) <= SAME_LINE for other in known) for line in lines):
            return None
        edge = [*going * (index == off), *coming * (index == on - 1)]
        if any(track.chance_in(look) > SAME_ABOVE for track in edge if track not in showing):
            return None
    return Switch(first_without, first_with)


def _unexplained(
    looks: list[Look],
    band: Box,
    off: int,
    on: int,
    going: list[Track],
    coming: list[Track],
    staying: list[Line],
    places: CuePlaces,
) -> Iterator[int]:
    """The frames that the network must see: those next to a switch, and enough to notice a brief cue."""
    seen = looks[0].time
    for index, (look, following) in enumerate(pairwise(looks[1:]), 1):
        showing = [*staying, *(track.line for track in (*going * (index < off), *coming * (index >= on)))]
        is_gap = off <= index < on
        if not any(band.holds(place.centre) for place in places.empty([line.box for line in showing])):
            seen = look.time
        is_due = following.time - seen > places.wait + ROUNDING
        if is_due or (is_gap and ((going and index == off) or (coming and index == on - 1))):
            seen = look.time
            yield index


def _exact(looks: list[Look], index: int, lines: list[Presence], *, shown: bool) -> Look | None:
    """The frame at `index`, or the spare one before it, if that is the first in which the lines have switched."""
    if not lines:
        return looks[index]
    earlier, look = looks[index - 1 : index + 1]
    frames = [earlier, look.spare, look] if look.has_spare_since(earlier) else [earlier, look]
    for before, after in pairwise(frames):
        there, away = (after, before) if shown else (before, after)
        if all(shows(there) and shows.is_gone(away) for shows in lines):
            return after
    return None
