"""Following any line by correlation: a sign, a row of credits, or a logo too pale to have strokes."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading import Reader
from overtext.results import Line, Waypoint, box_along
from overtext.tracking.colours import ink_colour
from overtext.tracking.history import History, Moment
from overtext.tracking.motion import Match, Velocity, best_match, edges_of, extend_path, has_travelled
from overtext.tracking.segment import Origin, Tracklet
from overtext.tracking.track import LiveTrack, State

PRESENT_ABOVE = 0.55
"""Correlation of edges. Other words in the same place reach about 0.4."""
SUDDEN_LOSS = 0.25
"""Of correlation, in one tick. It is the words changing, while their plate or their ground stays."""
FIRST_LOSS = 1.5 * SUDDEN_LOSS
"""The same, from the one frame that a new pattern is made of."""
PATTERN_HEIGHT = 24
"""Pixels. A taller line is matched on a reduced copy."""
PATTERN_MEMORY = 0.8
"""How much of the pattern outlasts a tick: the ground blurs out of it, and it keeps up with a zoom."""
HIDDEN_SECONDS = 0.6
"""How long a line may be out of sight and still be the same track."""
SETTLING_SECONDS = 1.5
"""Overlay text that makes an entrance is at rest by then."""
MOST_MISSES = 4
"""Searches in a row that may overlook a line in motion. After that it is past reading, or never was text."""
SAME_PLACE = 0.75
"""Overlap, over their union, of two boxes that the detector draws around a line that has not moved."""
LEAST_IN_VIEW = 0.7
"""Share of the line."""
NESTED = 0.7
"""Share of a box. A line that is half covered, or half in the picture, is found as a part of itself."""
NOISE = 10
"""Levels of luma within which a pale line has not changed at all."""
SAME_SIZE = 1.6
"""Ratio of the heights at which one line is found twice."""
LEAST_REACH = 6
"""Pixels of the pattern by which a line may stray from its course in a tick."""
FITTING = 0.4
"""The least overlap of a track with the line that the detector finds for it."""


class MovingTrack(LiveTrack):
    def __init__(self, line: Line, now: Moment, velocity: Velocity = (0, 0)) -> None:
        super().__init__(line.box, now)
        self.velocity = velocity
        self._found, self._misses, self._least = self.path[0], 0, PRESENT_ABOVE
        self._roams = False
        """The detector has found it away from where it began."""
        self._patch: Pixels
        self.views.add(line, now)
        self._anchor(line.box, now)

    @property
    def has_moved(self) -> bool:
        return has_travelled(self.path)

    def is_under_way(self, time: float) -> bool:
        """It has long been moving, unlike a line that slides or pops into its place."""
        then = time - SETTLING_SECONDS
        return self._roams and self.start < then and box_along(tuple(self.path), then) != self.box

    def is_known(self, time: float) -> bool:
        """Whether the detector has nothing to add to it just now."""
        settled = self.state == State.STEADY and self._roams == self.has_moved
        return settled and self.views.are_ample(time, moved=self._roams)

    def overlap(self, box: Box) -> float:
        """How well a newly found line fits: where the track is, or where it was last found."""
        if self.state != State.STEADY:
            return 0.0
        nested = max(box.share_inside(self.box), self.box.share_inside(box)) > NESTED
        sized = max(box.height, self.box.height) < SAME_SIZE * min(box.height, self.box.height)
        return max(
            box.iou(self.box), FITTING * (nested and sized), box.iou(self._found.box) * self._is_back(box)
        )

    def follow(self, history: History, *, covered: bool) -> None:
        """Take in the frame of a tick. While the line is `covered` by another, its pattern learns nothing."""
        now, last = history.now, self.path[-1]
        if last.time == now.time:
            self.end, self.state = now.until, State.STEADY
            return
        if self.state == State.STEADY and cv2.norm(now.crop(self.box), self._patch, cv2.NORM_INF) < NOISE:
            self.velocity, self.end = (0, 0), now.until
            extend_path(self.path, now.time, self.box)
            self._parallax.add(self.box, now)
            return
        box, match, edges = self._seek(now, last)
        if match.likeness < self._least or box.share_inside(now.bounds) < LEAST_IN_VIEW:
            if self.state == State.STEADY:
                self._last_out(history)
            self.state = State.HIDDEN if now.time - self.end < HIDDEN_SECONDS else State.ENDED
            return
        elapsed = now.time - last.time
        steps = box.left - last.box.left, box.top - last.box.top
        across, down = (
            (speed + step / elapsed) / 2 for speed, step in zip(self.velocity, steps, strict=True)
        )
        self.box, self.velocity, self.end, self.state = box, (across, down), now.until, State.STEADY
        self._least, self._patch = max(PRESENT_ABOVE, match.likeness - SUDDEN_LOSS), now.crop(box).copy()
        if not covered:
            cv2.accumulateWeighted(edges, self._pattern, 1 - PATTERN_MEMORY)
        extend_path(self.path, now.time, box)
        self._parallax.add(box, now)

    def scroll(self, step: int, before: Moment, now: Moment) -> None:
        """Move with the page, if the line fits better so many pixels down."""
        box = self.box.shift(0, step)
        here, there = (self._seek(now, Waypoint(now.time, each))[1].likeness for each in (self.box, box))
        if there > max(here, self._least):
            self._jump(box, before, now)
            self._found = Waypoint(self._found.time, self._found.box.shift(0, step))

    def stop(self, history: History) -> None:
        """End where the frames do, unless the line was already out of sight."""
        if self.state == State.STEADY:
            self._last_out(history)
        self.state = State.ENDED

    def confirm(self, line: Line, now: Moment) -> None:
        """Take in the detector's word on where the line is, and what it looks like from here."""
        if self._is_back(line.box):
            # A pale logo stays where it is, though the picture that shows through it moves on.
            self.path = [*(point for point in self.path if point.time < self._found.time), self._found]
            self.velocity = 0, 0
        if line.box.iou(self.box) < SAME_PLACE:
            self._anchor(line.box, now)
        self.path = [point for point in self.path if point.time < now.time]
        extend_path(self.path, now.time, self.box)
        self.views.add(line, now)
        self._found, self._misses, self._roams = Waypoint(now.time, line.box), 0, self.has_moved

    def miss(self) -> None:
        """Take in that a search has not found it."""
        self._misses += 1
        if self._misses >= MOST_MISSES and self.has_moved:
            self.state = State.ENDED

    def trace_back(self, history: History, earliest: float) -> None:
        """Move `start` back to the first frame that shows the line, though not before `earliest`."""
        backward, least, first = [self.path[0]], 1 - FIRST_LOSS, history.now
        for moment in reversed(history.since(earliest)[:-1]):
            box, match, _ = self._seek(moment, backward[-1])
            if match.likeness < least or box.share_inside(moment.bounds) < LEAST_IN_VIEW:
                break
            least, first = max(PRESENT_ABOVE, match.likeness - SUDDEN_LOSS), moment
            extend_path(backward, moment.time, box)
        self.path = backward[::-1]
        start = self._onset(first, lambda moment: self._seek(moment, self.path[0])[1].likeness >= least)
        self.start = max(earliest, start)

    def tracklet(self, reader: Reader | None) -> Tracklet:
        """Read the line from its best frames, once it has ended."""
        view, reading = self.views.read(reader)
        strokes = view.strokes()
        return Tracklet(
            self.start,
            self.end,
            view.line.box,
            reading,
            strokes.ink,
            Origin.MOVING,
            reading.quad or view.line.quad,
            tuple(self.path) if self.has_moved else (),
            colour=ink_colour(view.pixels, view.box, light=not strokes.inverted),
            score=self.views.score,
            parallax=self._parallax.share,
            shaken=len(self.path) > 2,
        )

    def _last_out(self, history: History) -> None:
        """Move `end` past the frames since the last tick that still show the line."""

        def is_gone(moment: Moment) -> bool:
            return self._seek(moment, self.path[-1])[1].likeness < self._least

        first = next(filter(is_gone, history.since(self.end)), None)
        self.end = self._onset(first, is_gone) if first else history.now.until

    def _onset(self, first: Moment, holds: Callable[[Moment], bool]) -> float:
        """A sign in motion comes into view by degrees, and is not worth a frame that was passed over."""
        rests = self.path[0].box == self.path[-1].box and self.views.are_credible
        return first.onset(holds) if rests else first.time

    def _is_back(self, box: Box) -> bool:
        return not self._roams and box.iou(self._found.box) > SAME_PLACE > box.iou(self.box)

    def _anchor(self, box: Box, now: Moment) -> None:
        self.box, self._step = box, math.ceil(min(box.height, box.width) / PATTERN_HEIGHT) or 1
        self._pattern, self._least = self._edges(now, box, 0), PRESENT_ABOVE
        self._patch = now.crop(box).copy()

    def _edges(self, moment: Moment, box: Box, reach: int) -> Pixels:
        """In and around `box`, reduced by `_step`. `reach` counts reduced pixels."""
        step = self._step
        width, height = (side // step + 2 * (reach + 1) for side in (box.width, box.height))
        left, top = (edge - (reach + 1) * step for edge in box[:2])
        patch = moment.crop(Box(left, top, left + width * step, top + height * step))
        return edges_of(cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA)).astype(np.float32)

    def _seek(self, moment: Moment, known: Waypoint) -> tuple[Box, Match, Pixels]:
        """Where the line is in a frame near in time to `known`, how well it fits there, and its edges."""
        dx, dy = (round(speed * (moment.time - known.time)) for speed in self.velocity)
        box = known.box.shift(dx, dy)
        reach = min(PATTERN_HEIGHT, LEAST_REACH + max(abs(dx), abs(dy)) // (2 * self._step))
        edges = self._edges(moment, box, reach)
        match = best_match(self._pattern, edges)
        fitted = Box(0, 0, *self._pattern.shape[::-1]).shift(reach + match.dx, reach + match.dy)
        return box.shift(match.dx * self._step, match.dy * self._step), match, edges[fitted.slices]
