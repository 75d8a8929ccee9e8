"""Timing the lines that are simply switched on or off, from their luma alone.

Most cues are. Bisection would find the same frames, but asks the network about each frame that it tries.
"""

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
from overtext.tracking.pages import Page
from overtext.tracking.places import CuePlaces
from overtext.tracking.template import HOLDING
from overtext.tracking.track import BORN_ABOVE, SAME_ABOVE, Track

HEART, BESIDE = 0.75, 0.25
"""Shares of a line's surest ink: above which a pixel is well within a stroke, and under which outside."""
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
        self.track, template, ink = track, track.template, track.template.patch.ink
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
        return bool(strays <= self._noise and self._apart(luma) > self._contrast / 2)

    def is_gone(self, look: Look) -> bool:
        changed = cv2.absdiff(self._cut(look), self._luma) > 2 * HOLDING * self._contrast
        return bool(changed[self._hearts].mean() > GONE)

    def _apart(self, luma: Pixels) -> float:
        return abs(self._level - cv2.mean(luma, self._beside)[0])

    def _cut(self, look: Look) -> Pixels:
        return resized(crop(look.frame.planes.luma, self._area), self._size)


@dataclass(frozen=True)
class Band:
    """Some rows between two looks, with the tracks that go and come there, and the lines that stay."""

    box: Box
    going: list[Track]
    coming: list[Track]
    staying: list[Line]
    resting: list[Box]
    """Those of the lines that stay which keep a cue out of their place."""


def find_switch(looks: list[Look], band: Band, places: CuePlaces, page: Page) -> Switch | None:
    """When the band's lines go and come, between the first and the last of `looks`.

    None if anything else may happen there: a fade, a changed glyph, or a brief line in between.
    """
    old, new = [Presence(track) for track in band.going], [Presence(track) for track in band.coming]
    off, on = 1 + _run(old, looks[1:-1]), len(looks) - 1 - _run(new, looks[-2:0:-1])
    if off > on or not all(shows.is_bold for shows in (*old, *new)):
        return None
    if not ((left := _exact(looks, off, old, shown=False)) and (came := _exact(looks, on, new, shown=True))):
        return None
    seen, watched = looks[0].time, [place for place in places.boxes if band.box.holds(place.centre)]
    flashes = {place: places.flashes(place, looks) for place in watched}
    for index, (look, following) in enumerate(pairwise(looks[1:]), 1):
        showing = [*band.going * (index < off), *band.coming * (index >= on)]
        known = [*band.staying, *(track.line for track in showing)]
        filled = [*band.resting, *(track.box for track in showing)]
        empty = [place for place in places.empty(filled) if place in watched]
        if not any(place in watched for place in places.idle(filled)):
            seen = look.time
        # The network sees the frames next to a switch, and enough of the others to notice a brief cue.
        near = [*band.going * (index == off), *band.coming * (index == on - 1)] if off <= index < on else []
        if (
            near
            or any(look in flashes[place] for place in empty)
            or following.time - seen > places.wait + ROUNDING
        ):
            seen, found = look.time, look.lines(band.box)
            lines = [
                *(line for line in found if line.confidence > BORN_ABOVE),
                *places.lines(look, band.box, found),
            ]
            if any(
                not page.has(line) and all(overlap(line, other) <= SAME_LINE for other in known)
                for line in lines
            ):
                return None
            if any(track.chance_in(look) > SAME_ABOVE for track in near):
                return None
    return Switch(left, came)


def first_without(track: Track, looks: list[Look]) -> Look:
    """The first frame that does not show a line as the first of `looks` does."""
    shows = Presence(track)
    index = 1 + _run([shows], looks[1:-1]) if shows.is_bold else len(looks) - 1
    return (shows.is_bold and _exact(looks, index, [shows], shown=False)) or looks[index]


def first_with(track: Track, looks: list[Look]) -> Look:
    """The first frame that shows a line as the last of `looks` does."""
    shows = Presence(track)
    index = len(looks) - 1 - _run([shows], looks[-2:0:-1]) if shows.is_bold else len(looks) - 1
    return (shows.is_bold and _exact(looks, index, [shows], shown=True)) or looks[index]


def _run(lines: list[Presence], looks: list[Look]) -> int:
    """How many of the frames, from the first on, show all the lines."""
    return len(list(takewhile(lambda look: lines and all(shows(look) for shows in lines), looks)))


def _exact(looks: list[Look], index: int, lines: list[Presence], *, shown: bool) -> Look | None:
    """The frame at `index`, or the spare one before it, in which the lines plainly switch."""
    if not lines:
        return looks[index]
    earlier, look = looks[index - 1 : index + 1]
    # A spare frame may be costly, and is of no use unless its neighbours differ.
    if not all(shows.is_gone(earlier if shown else look) for shows in lines):
        return None
    frames = [earlier, look.spare, look] if look.has_spare_since(earlier) else [earlier, look]
    for before, after in pairwise(frames):
        there, away = (after, before) if shown else (before, after)
        if all(shows(there) and shows.is_gone(away) for shows in lines):
            # The network sees no spare frame otherwise, and on tape a line may only have jittered.
            is_spare = away not in (earlier, look)
            return None if is_spare and any(shows.track.locate_earlier(away) for shows in lines) else after
    return None
