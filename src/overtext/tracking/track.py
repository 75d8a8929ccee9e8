"""A line, for as long as its ink stays the same."""

from collections.abc import Iterator
from math import dist
from statistics import fmean
from typing import NamedTuple

import numpy as np

from overtext.boxes import WITHIN, are_level
from overtext.geometry import Box
from overtext.results import Line, Waypoint
from overtext.tracking.looks import ROUNDING, Look
from overtext.tracking.motion import Match, Shift, extend_path, search
from overtext.tracking.parallax import Parallax
from overtext.tracking.template import AVERAGED, Template
from overtext.tracking.views import FILMED_KEPT, Views

BORN_ABOVE, SURE_LINE = 0.65, 0.88
"""The network's confidence from which a line gets a track, and from which it is seldom scenery."""
SAME_ABOVE, UNCHANGED_ABOVE, SURELY_SAME = 0.4, 0.65, 0.75
"""Probabilities from which a line is the same: a faint or moving one, an exact one, and one seen elsewhere.

A false split costs a reading, since equal readings are joined again. A false join loses words.
"""
BOLD = 70
"""Levels of luma by which text that is laid over a picture to be read stands out."""
ABRUPT = 0.12
"""Share of a line's pixels that change as it comes. Scenery that the network only now marks has less."""
LEAST_IN_VIEW = 0.5
"""Share of a line's box. With less within the frame, it has left."""
SAME_BOX = 0.45
"""Intersection over union of a moving line's boxes in two looks, once its shift is undone."""
UNSEEN_SECONDS = 1 + ROUNDING
"""A track that the network finds no line for, for this long, has ended."""
OFTEN = 0.7
"""A quantile."""
TURNED_LIKENESS = 0.35
"""Correlation of a long line's ink with itself, when it has turned by as much as can be followed."""
STEADY = 0.09
"""Seconds. A track that is shorter, two frames or so, shows a change on its way."""
LONGEST_TRANSITION = 0.6 + ROUNDING
"""Seconds. What changes in every frame for longer is a counter, or a page that cannot be followed."""
TREMOR = 2
"""Pixels that the network sees. A line that shifts no further between two looks is at rest."""


class Place(NamedTuple):
    """A track's box in a look, how far it has moved, and the probability that this is the same line."""

    box: Box
    shift: Shift
    chance: float
    scrolled: bool = False
    turned: bool = False
    held: bool = False
    """Its pixels are as they were, so the network was not asked."""


class Track:
    """`end` is provisional while it is live. Its line is in pixels of the canvas."""

    def __init__(self, line: Line, look: Look, *, by_edges: bool = False, crowded: bool = False) -> None:
        """A line in which the network sees too little ink is followed `by_edges`.

        A `crowded` one has other text at its ends, which is no sign that it grows.
        """
        self.line, self.template, self.number = (
            line,
            Template(line, look, by_edges=by_edges, crowded=crowded),
            0,
        )
        self.start, self.end = look.time, look.end
        self.last, self._found = look, look.time
        """The latest look that showed it, and the latest time at which the network found its line."""
        self.path, self.velocity, self.shifts = [Waypoint(look.time, line.box)], (0.0, 0.0), 0
        self.scores, self.chance = [line.confidence], 1.0
        """The network's latest confidences, and the latest probability that the line is the same."""
        self.sighted: list[Box] = []
        """The boxes that the network has lately given it. Each may have a glyph more or less."""
        self._first_score = line.confidence
        self.views, self.parallax = Views(), Parallax(line.box, look)
        self.is_crowded = crowded
        self.front: Track | None = None
        """The line that hides the rest of this one. Such a scrap is not read, and ends with that line."""
        self.restless_since = look.time
        """When its place last had a steady line, or none."""
        self.has_scrolled = self.is_drowned = self._is_turned = self.hides_text = False
        self.views.add(line, look)

    @property
    def box(self) -> Box:
        return self.line.box

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def score(self) -> float:
        """The network's confidence. For a small line only the first was taken at the fine step."""
        return max(self._first_score, fmean(self.scores))

    @property
    def is_new(self) -> bool:
        """Whether it has been seen only once, so that it is not known to rest."""
        return len(self.path) == 1

    @property
    def is_moving(self) -> bool:
        return any(self.velocity)

    @property
    def has_travelled(self) -> bool:
        """Whether it has left its first place by more than a tremor. To gain glyphs at one end is no move."""
        is_far = dist(self.box.centre, self.path[0].box.centre) > TREMOR * self.template.step
        return self.shifts > 1 or (self.shifts == 1 and is_far)

    @property
    def is_sample(self) -> bool:
        """Whether it was seen once, in a place that changes in every frame. Those are only sampled."""
        return self.is_new and self.start - self.restless_since > LONGEST_TRANSITION

    @property
    def is_steady(self) -> bool:
        return self.duration >= STEADY and not self.is_sample

    @property
    def is_timed(self) -> bool:
        """Whether its first and last frame are worth more looks. Faint scenery keeps coming and going."""
        return not self.template.by_edges and (self.score > SURE_LINE or self.template.contrast > BOLD)

    @property
    def is_crisp(self) -> bool:
        """Whether it is at rest, and worth timing."""
        return self.is_timed and not self.is_moving

    @property
    def is_exact(self) -> bool:
        """Whether it has held its very pixels, as text that is laid over the picture does."""
        return self.is_crisp and not self.shifts

    @property
    def needs_no_framing(self) -> bool:
        """The detector of filmed text has framed it, and would only do the same again."""
        return not self.is_moving and len(self.views.filmed) >= FILMED_KEPT

    @property
    def overhang(self) -> tuple[float, float]:
        """Line heights by which the network often found the line to run on, to the left and to the right."""
        if not self.sighted or self.is_crowded or self.shifts:
            return 0, 0
        ends = [(self.box.left - box.left, box.right - self.box.right) for box in self.sighted]
        left, right = np.quantile(ends, OFTEN, axis=0).clip(0, self.box.height) / self.box.height
        return left, right

    @property
    def held(self) -> Place:
        """Its place in a look in which its pixels are as they were."""
        return Place(self.box, (0, 0), 1.0, held=True)

    def at(self, place: Place) -> Line:
        return (
            self.line.shifted(place.box.left - self.box.left, place.box.top - self.box.top)
            if place.box != self.box
            else self.line
        )

    def locate(self, look: Look, guess: Shift | None = None) -> Place | None:
        """Where the line is in another look, if it is there and unchanged."""
        elapsed = look.time - self.last.time
        shift = guess or (round(self.velocity[0] * elapsed), round(self.velocity[1] * elapsed))
        if not any(shift) and self.template.holds(look, self.box):
            return self.held
        fit = self._fit(look, shift) if any(shift) or self._is_turned else None
        place = self._place(look, fit[:2] if fit else shift, turned=self._is_turned)
        self.chance, tried, fits = place.chance, {place.shift}, [fit] if fit else []
        if place.chance > (UNCHANGED_ABOVE if self.is_exact and not self.is_crowded else SAME_ABOVE):
            return place
        least = SAME_ABOVE if self.shifts else SURELY_SAME
        for fit in self._other_fits(look) if guess is None else ():
            if fit[:2] not in tried and (place := self._place(look, fit[:2])).chance > least:
                return place
            tried.add(fit[:2])
            fits.append(fit)
        fit = max(fits, key=lambda each: each.likeness, default=None)
        if fit and fit.likeness > TURNED_LIKENESS and (self.shifts or any(fit[:2])):
            place = self._place(look, fit[:2], turned=True)
            return place if place.chance > least else None
        return None

    def chance_in(self, look: Look) -> float:
        """The probability that the line is in its own place in another look."""
        return self.template.chance_at(look, self.box, aligned=True)

    def locate_earlier(self, look: Look) -> Place | None:
        place = self.locate(look)
        return place if place and place.chance > SURELY_SAME else None

    def begin(self, look: Look, place: Place) -> None:
        """Move its start back to an earlier look."""
        self._pace(place.shift, look.time - self.start)
        self.start = look.time
        self.path.insert(0, Waypoint(look.time, place.box))

    def follow(self, look: Look, place: Place, line: Line | None, *, afresh: bool = False) -> None:
        """Take in a later look. `line` is what the network found at its place, if anything."""
        there = self.at(place)
        if there is not self.line:
            self.shifts += 1
        self._pace((there.box.left - self.box.left, there.box.top - self.box.top), look.time - self.last.time)
        self.line, self.last, self.end, self.chance = there, look, look.end, place.chance
        self._is_turned = place.turned
        if place.scrolled:
            self.has_scrolled, self.velocity = True, (0.0, 0.0)
        if line:
            self._found, self.scores = look.time, [*self.scores[-AVERAGED:], line.confidence]
        if line and not self.shifts and line.box.iou(self.box) > SAME_BOX:
            self.sighted = [*self.sighted[-AVERAGED:], line.box]
        # A line in motion also grows, turns and comes into view. One shift is no proof of motion:
        # halfway through a fade, a line may seem to have moved to where the next one is.
        has_entered = line and self.template.is_cut_off and there.box.share_inside(line.box) > WITHIN
        fits = line and line.confidence > BORN_ABOVE and (has_entered or line.box.iou(there.box) > SAME_BOX)
        if line and (afresh or (fits and self.is_moving and self.shifts > 1 and not self.is_crowded)):
            self.line, self.template = line, Template(line, look, by_edges=self.template.by_edges)
        elif not (place.held or place.turned):
            self.template.add(look, self.box)
        self.views.add(self.line, look)
        self.parallax.add(self.box, look)
        extend_path(self.path, look.time, self.box)

    def mind(self, other: Box) -> None:
        """If text that moves otherwise has come near, stop taking ink at the line's ends for its own."""
        near = self.template.window(self.box).grow(self.box.height, 0)
        if (
            self.template.margin
            and not self.line.quad
            and are_level(near, other)
            and near.shared_columns(other) > 0
        ):
            self.template.drop_margins()
            self.is_crowded = True

    def is_missing(self, look: Look) -> bool:
        return look.time - self._found > UNSEEN_SECONDS and not self.template.by_edges

    def is_abrupt(self, other: Look) -> bool:
        """Whether its coming or going, towards a look without it, is worth more looks to find the frame."""
        return (
            self.is_timed
            and not self.is_sample
            and (
                self.score > SURE_LINE
                or (self.is_exact and not self.is_new)
                or self.template.fresh_share(other, self.box) > ABRUPT
            )
        )

    def blinks_in(self, looks: list[Look]) -> bool:
        """Whether it may have gone and come back between the first and the last of these."""
        return len(looks) > 2 and self.is_exact and self.template.strays_in(looks, self.box)

    def stop(self, look: Look) -> None:
        """End on the first frame that does not show the line."""
        self.end, self.is_drowned = look.time, self.template.is_drowned(look, self.box)

    def release(self) -> None:
        """Let go of the frame that it was last seen in."""
        del self.last

    def _other_fits(self, look: Look) -> Iterator[Match]:
        """A line at rest may have been shaken. One that is new or in motion may be anywhere near."""
        yield self._fit(look, (0, 0))
        if (self.is_moving or self.is_new) and (found := search(self.box, self.last, look)):
            yield self._fit(look, found)

    def _fit(self, look: Look, shift: Shift) -> Match:
        step = self.template.step
        dx, dy = (round(part / step) * step for part in shift)
        across, down, likeness = self.template.best_fit(look, self.box.shift(dx, dy))
        return Match(dx + across, dy + down, likeness)

    def _place(self, look: Look, shift: Shift, *, turned: bool = False) -> Place:
        box = self.box.shift(*shift)
        if box.share_inside(look.bounds) <= LEAST_IN_VIEW:
            return Place(box, shift, 0.0)
        aligned = self.is_exact and not (any(shift) or self.is_crowded or turned)
        chance = self.template.chance_at(look, box, aligned=aligned, turned=turned)
        return Place(box, shift, chance, turned=turned)

    def _pace(self, shift: Shift, elapsed: float) -> None:
        moves = max(map(abs, shift)) > TREMOR * self.template.step
        self.velocity = (shift[0] / elapsed, shift[1] / elapsed) if moves else (0.0, 0.0)
