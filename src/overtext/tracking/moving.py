"""Following any line by correlation: a sign, a row of credits, or a logo too pale to have strokes."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overtext.geometry import Box, move_quad
from overtext.media import Pixels
from overtext.reading import NOTHING, Reader, Reading
from overtext.rectify import sides_of
from overtext.results import DOUBTFUL_BELOW, Line, Waypoint
from overtext.strokes import Strokes, find_strokes, ink_colour, to_grey
from overtext.tracking.history import History, Moment, crop
from overtext.tracking.motion import Match, Velocity, best_match, edges_of, extend_path, has_travelled
from overtext.tracking.segment import Origin, Tracklet
from overtext.tracking.track import LiveTrack, Parallax, State
from overtext.tracking.wording import squeezed

PRESENT_ABOVE = 0.55
"""Correlation of edges. Other words in the same place reach about 0.4."""
SUDDEN_LOSS = 0.25
"""Of correlation, in one tick. It is the words changing, while their plate or their ground stays."""
PATTERN_HEIGHT = 24
"""Pixels. A taller line is matched on a reduced copy."""
PATTERN_MEMORY = 0.8
"""How much of the pattern outlasts a tick: the ground blurs out of it, and it keeps up with a zoom."""
HIDDEN_SECONDS = 0.6
"""How long a line may be out of sight and still be the same track."""
MOST_MISSES = 4
"""Searches in a row that may overlook a line in motion. After that it is past reading, or never was text."""
SAME_PLACE = 0.75
"""Overlap, over their union, of two boxes that the detector draws around a line that has not moved."""
LEAST_IN_VIEW = 0.7
"""Share of the line."""
LEAST_SCORES = 0.85, 0.75
"""The detector's best confidence in a line that it has found once, and more often."""
VIEWS = 3
"""The most frames of one line that are read."""


@dataclass(frozen=True)
class View:
    """A line as the detector found it in one frame."""

    line: Line
    area: Box
    pixels: Pixels
    quality: float

    @classmethod
    def of(cls, line: Line, moment: Moment) -> "View":
        margin = round(min(sides_of(line))) + 4
        area, luma = line.box.grow(2 * margin, margin), moment.crop(line.box)
        # Edges add up where a line is whole, large and sharp.
        edges = cv2.norm(luma[:, 1:], luma[:, :-1], cv2.NORM_L2) if line.box.width > 1 else 0
        whole = line.box.grow(margin // 2, 1).share_inside(moment.bounds) == 1
        return cls(line, area, crop(moment.colour(), area).copy(), edges * line.confidence**2 * (1 + whole))

    @property
    def box(self) -> Box:
        """The line's, within `pixels`."""
        return self.line.box.shift(-self.area.left, -self.area.top)

    def read(self, reader: Reader) -> Reading:
        left, top, *_ = self.area
        reading = reader.read(
            [self.pixels], self.box, self.line.quad and move_quad(self.line.quad, -left, -top)
        )
        return replace(reading, quad=reading.quad and move_quad(reading.quad, left, top))

    def strokes(self) -> Strokes:
        return find_strokes(to_grey(self.pixels), self.box, size=max(8, round(min(sides_of(self.line)))))


class MovingTrack(LiveTrack):
    def __init__(self, line: Line, now: Moment, velocity: Velocity = (0, 0)) -> None:
        super().__init__(line.box, now)
        self.velocity, self.path = velocity, [Waypoint(now.time, line.box)]
        self._parallax = Parallax(line.box, now)
        self._views = [first := View.of(line, now)]
        self._found, self._misses = line.box, 0
        self._stack: list[View] = [first]
        self._least = PRESENT_ABOVE
        self._anchor(line.box, now)

    @property
    def has_moved(self) -> bool:
        return has_travelled(self.path)

    @property
    def is_credible(self) -> bool:
        """Most of what the detector marks once, and unsurely, is scenery that is not worth a reading."""
        return max(view.line.confidence for view in self._views) >= LEAST_SCORES[min(len(self._views), 2) - 1]

    def overlap(self, box: Box) -> float:
        """How well a newly found line fits: where the track is, or where it was last found."""
        if self.state != State.STEADY:
            return 0.0
        nested = max(box.share_inside(self.box), self.box.share_inside(box)) > 0.7
        sized = max(box.height, self.box.height) < 1.6 * min(box.height, self.box.height)
        return max(box.iou(self.box), 0.5 * (nested and sized), box.iou(self._found) * self._is_back(box))

    def follow(self, history: History, *, covered: bool) -> None:
        """Take in the frame of a tick. While the line is `covered` by another, its pattern learns nothing."""
        now, last = history.now, self.path[-1]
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
        self._least = max(PRESENT_ABOVE, match.likeness - SUDDEN_LOSS)
        if not covered:
            cv2.accumulateWeighted(edges, self._pattern, 1 - PATTERN_MEMORY)
        extend_path(self.path, now.time, box)
        self._parallax.add(box, now)

    def stop(self, history: History) -> None:
        """End where the frames do, unless the line was already out of sight."""
        if self.state == State.STEADY:
            self._last_out(history)
        self.state = State.ENDED

    def confirm(self, line: Line, now: Moment) -> None:
        """Take in the detector's word on where the line is, and what it looks like from here."""
        view = View.of(line, now)
        if self._is_back(line.box):
            # A pale logo stays where it is, though the picture that shows through it moves on.
            found = [point for point in self.path if point.box.iou(self._found) > SAME_PLACE]
            self.path = [point for point in self.path if point.time <= found[0].time] if found else self.path
        if line.box.iou(self._stack[0].line.box) > SAME_PLACE / 2 and not self.has_moved:
            area = self._stack[0].area
            self._stack = [
                *self._stack[-15:],
                replace(view, area=area, pixels=crop(now.colour(), area).copy()),
            ]
        if line.box.iou(self.box) < SAME_PLACE:
            self.velocity = (0, 0) if self._is_back(line.box) else self.velocity
            self._anchor(line.box, now)
        self.path = [point for point in self.path if point.time < now.time]
        extend_path(self.path, now.time, self.box)
        self._views = sorted([*self._views, view], key=lambda each: -each.quality)[:VIEWS]
        self._found, self._misses = line.box, 0

    def miss(self) -> None:
        """Take in that a search has not found it."""
        self._misses += 1
        if self._misses >= MOST_MISSES and self.has_moved:
            self.state = State.ENDED

    def trace_back(self, history: History, earliest: float) -> None:
        """Move `start` back to the first frame that shows the line, though not before `earliest`."""
        backward, least = [self.path[0]], 1 - 1.5 * SUDDEN_LOSS
        for moment in reversed(history.since(earliest)[:-1]):
            box, match, _ = self._seek(moment, backward[-1])
            if match.likeness < least or box.share_inside(moment.bounds) < LEAST_IN_VIEW:
                break
            least = max(PRESENT_ABOVE, match.likeness - SUDDEN_LOSS)
            extend_path(backward, moment.time, box)
        self.start, self.path = backward[-1].time, backward[::-1]

    def tracklet(self, reader: Reader | None) -> Tracklet:
        """Read the line from its best frames, once it has ended."""
        views = self._views if self.has_moved or len(self._stack) < 3 else [self._mean(), *self._views]
        view, reading = (
            _read(views, reader) if reader else (views[0], Reading(None, views[0].line.confidence))
        )
        strokes, travels = view.strokes(), self.has_moved
        return Tracklet(
            self.start,
            self.end,
            view.line.box,
            reading,
            strokes.ink,
            Origin.MOVING,
            reading.quad or view.line.quad,
            tuple(self.path) if travels else (),
            colour=ink_colour(view.pixels[view.box.slices], light=not strokes.inverted),
            score=max(each.line.confidence for each in self._views),
            parallax=self._parallax.share,
            shaken=len(self.path) > 2,
        )

    def _last_out(self, history: History) -> None:
        """Move `end` past the frames since the last tick that still show the line."""
        for moment in history.since(self.end):
            if self._seek(moment, self.path[-1])[1].likeness < self._least:
                break
            self.end = moment.until

    def _is_back(self, box: Box) -> bool:
        return box.iou(self._found) > SAME_PLACE > box.iou(self.box)

    def _mean(self) -> View:
        """Of a line that stays, the average of its views, in which the picture behind it is blurred."""
        by_width = sorted(self._stack, key=lambda view: view.line.box.width)
        pixels = np.mean([view.pixels for view in self._stack], axis=0).astype(np.uint8)
        return replace(by_width[2 * len(by_width) // 3], pixels=pixels)

    def _anchor(self, box: Box, now: Moment) -> None:
        self.box, self._step = box, math.ceil(min(box.height, box.width) / PATTERN_HEIGHT) or 1
        self._pattern, self._least = self._edges(now, box, 0), PRESENT_ABOVE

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
        reach = min(PATTERN_HEIGHT, 6 + max(abs(dx), abs(dy)) // (2 * self._step))
        edges = self._edges(moment, box, reach)
        match = best_match(self._pattern, edges)
        fitted = Box(0, 0, *self._pattern.shape[::-1]).shift(reach + match.dx, reach + match.dy)
        return box.shift(match.dx * self._step, match.dy * self._step), match, edges[fitted.slices]


def _read(views: list[View], reader: Reader) -> tuple[View, Reading]:
    """Read the best views until one is sure or two agree. Each votes for its text."""
    read: list[tuple[View, Reading]] = []
    votes: Counter[str] = Counter()
    for view in views[:VIEWS]:
        read.append((view, reading := view.read(reader)))
        agreed = squeezed(reading.text) in votes
        votes[squeezed(reading.text)] += reading.confidence + reading.clarity  # type: ignore[assignment]
        if agreed or reading.confidence >= DOUBTFUL_BELOW:
            break
    return max(
        read,
        key=lambda each: (votes[squeezed(each[1].text)], each[1].confidence),
        default=(views[0], NOTHING),
    )
