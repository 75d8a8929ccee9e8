"""The places where cues have shown. Fainter signs of text count there, such as the one stroke of "I"."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from overtext.boxes import are_alike, are_level, is_wordy
from overtext.geometry import Box, enclose
from overtext.media.planes import crop
from overtext.results import Line
from overtext.tracking.looks import COARSE, FAINTEST_LINE, Look
from overtext.tracking.track import BORN_ABOVE, SURE_LINE, Track

CUE_SECONDS = 0.25, 12.0
"""The least and the most for which a cue shows."""
SHORTEST_WAIT, LONGEST_WAIT = 0.11, 0.295
"""Seconds between two looks at an empty place. Within these, it is half as long as the shortest cue."""
REMEMBERED = 3
"""Places: two rows of subtitles, and a clock."""
STOP_AREA, TRACE_OF_INK = 0.02, 40
"""Square line heights of ink, as in a stop; and, of 255, how sure the network is of some of it."""
SURE_CUE = 0.8
"""The network's confidence."""
JUMP, JUMP_SHARE = 0.08, 0.25
"""Square line heights, and a share of what was there: by these a cue adds to the strokes in its place."""
WIDEST = 3
"""Line heights. The network finds any longer line by itself."""


class CuePlaces:
    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self._logos: list[Box] = []
        """Where the latest lines were that lasted longer than any cue."""
        self._shortest = CUE_SECONDS[1]
        self._shades = 255.0, 0.0
        """The luma of the latest cue, and of what lay beside its strokes."""

    def note(self, track: Track) -> None:
        """Take in a track that has ended."""
        in_place = any(are_level(place, track.box) for place in self.boxes)
        if in_place and track.score > SURE_LINE and track.is_exact and track.is_steady:
            self._shortest = min(self._shortest, track.duration)
        if track.duration > CUE_SECONDS[1]:
            self._logos = [track.box, *self._logos][:REMEMBERED]
        brief = CUE_SECONDS[0] < track.duration < CUE_SECONDS[1]
        if (
            brief
            and track.score > SURE_CUE
            and track.is_crisp
            and not (track.shifts or track.line.quad or track.front)
        ):
            known = [place for place in self.boxes if are_level(place, track.box)]
            if is_wordy(track.box) or not known:
                self.boxes = [track.box, *(place for place in self.boxes if place not in known)][:REMEMBERED]
                self._shades = track.template.level, track.template.ground

    @property
    def wait(self) -> float:
        """The seconds within which no cue would come and go."""
        return min(LONGEST_WAIT, max(SHORTEST_WAIT, self._shortest / 2))

    def would_learn_from(self, track: Track) -> bool:
        """Whether a track that ends now may show a new place."""
        return track.duration < CUE_SECONDS[1] and not (self.boxes and self.may_hold(track.box))

    def may_hold(self, box: Box) -> bool:
        """Until a cue has shown, one may be anywhere."""
        return not self.boxes or any(are_level(place, box) for place in self.boxes)

    def without_logos(self, tracks: list[Track]) -> list[Track]:
        logos = [*self._logos, *(track.box for track in tracks if track.duration > CUE_SECONDS[1])]
        return [
            track
            for track in tracks
            if self.may_hold(track.box) or not any(are_alike(logo, track.box) for logo in logos)
        ]

    def empty(self, taken: list[Box]) -> list[Box]:
        return [place for place in self.boxes if not any(place.intersect(box).area for box in taken)]

    def idle(self, taken: list[Box]) -> list[Box]:
        """The empty places that need a look now and then. The row next to a cue waits for the next cue."""
        empty = self.empty(taken)
        filled = [place.grow(0, place.height) for place in self.boxes if place not in empty]
        return [place for place in empty if not any(place.intersect(box).area for box in filled)]

    def flashes(self, place: Box, looks: list[Look]) -> set[Look]:
        """The frames with far more strokes in a place than the next or the last. A brief cue may show."""
        area = looks[0].canvas.box_in_frame(place)
        counts = {look: self._strokes(look, area) for look in looks}
        pairs = (sorted(pair, key=counts.__getitem__) for pair in pairwise(looks))
        return {
            more
            for less, more in pairs
            if counts[more] > (1 + JUMP_SHARE) * counts[less] + JUMP * area.height**2
        }

    def _strokes(self, look: Look, area: Box) -> int:
        """Pixels of about the cues' shade that have about their ground's shade nearby."""
        (level, ground), luma = self._shades, crop(look.frame.planes.luma, area)
        if level < ground:
            level, ground, luma = 255 - level, 255 - ground, ~luma
        beside = cv2.erode(luma, np.ones((1, 2 * (area.height // 8) + 3), np.uint8))
        contrast = level - ground
        return int(
            np.count_nonzero((luma > round(level - contrast / 4)) & (beside < round(level - contrast / 2)))
        )

    def lines(self, look: Look, area: Box, found: list[Line]) -> Iterator[Line]:
        """What may be a cue in these places: an unsure line of those `found`, or ink that is in no line."""
        for place in (each for each in self.boxes if area.holds(each.centre)):
            there = [
                line for line in found if are_level(line.box, place) and line.box.shared_columns(place) > 0
            ]
            long = [
                line
                for line in there
                if is_wordy(line.box) and not line.quad and line.box.height < 2 * place.height
            ]
            yield from long
            if (
                not long
                and all(line.confidence <= BORN_ABOVE for line in there)
                and (line := _stray_ink(look, place))
            ):
                yield line


def _stray_ink(look: Look, place: Box) -> Line | None:
    """It keeps the place's height at the least, since a flat glyph says nothing of its type."""
    if look.patch(place, COARSE).ink.max() < TRACE_OF_INK:
        return None
    room = place.grow(place.height, place.height // 2).intersect(look.bounds).scale(1 / COARSE).scale(COARSE)
    ink = look.patch(room, COARSE).ink
    mask = (ink > ink.max() // 3).view(np.uint8)
    left, top, width, height = cv2.boundingRect(mask)
    inked = Box(left, top, left + width, top + height).scale(COARSE).shift(room.left, room.top)
    if (
        inked.width > WIDEST * place.height
        or COARSE**2 * cv2.countNonZero(mask) < STOP_AREA * place.height**2
    ):
        return None
    return Line(enclose([inked, place._replace(left=inked.left, right=inked.right)]), FAINTEST_LINE)
