"""Following one line by its pixels, from its first frame to its last."""

from dataclasses import replace

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading import NOTHING, Reader, Reading
from overtext.results import Line, Waypoint
from overtext.tracking.history import History, Moment, blend
from overtext.tracking.integration import LEGIBLE, UNVERIFIED, Integration
from overtext.tracking.motion import JITTER, LONGEST_STEP, best_match, extend_path
from overtext.tracking.segment import Tracklet
from overtext.tracking.template import RIM, Change, Difference, StrokeTemplate

PRESENT_ABOVE = 0.62
"""Share of stroke pixels. Other words in the same place cover up to half of them by chance."""
INTACT_ABOVE = 0.93
SUSPECT_ABOVE = 0.07
"""Share of a glyph's ink. The dot that turns 大 into 太 is a little more."""
REPLACED_ABOVE = 0.3
"""With this much of a glyph both lost and gained, no reading is needed to confirm the change."""
NOISE = 24
"""Levels of luma within which a patch has not changed at all."""
FADE_SECONDS = 1.5
FLASH_SECONDS = 0.5
"""The longest that a line may be drowned in a flash of its own colour."""


class Follower:
    def __init__(
        self,
        line: Line,
        shown: list[Moment],
        velocity: tuple[float, float] = (0, 0),
        *,
        guessed: bool = False,
    ) -> None:
        """`shown` are the latest frames, in which `line` is at its box. Velocity is in pixels a second."""
        self.line = line
        self.box = line.box
        self.start = self._found = self._moved = self._confirmed = shown[-1].time
        self.end: float | None = None
        self.velocity = velocity
        self.restless = any(velocity)
        self.path = [Waypoint(self.start, self.box)]
        self.guessed = guessed
        self.height = max(8, min(self.box.height, 2 * self.box.width))
        self._doubt: Difference | None = None
        self._patience, self._turns = SUSPECT_ABOVE, 0
        self._overgrown = self._flickered = False
        self._learn(shown)

    def read(self, reader: Reader, history: History) -> Reading:
        if self.restless and self._integration.glimpse and self._integration.glimpse.confidence < LEGIBLE:
            return NOTHING
        if self.box.width > 3 * self.box.height and not (self.line.quad or self.restless):
            self.line = self._integration.refit()
        still = [moment for moment in history.since(self._found) if moment.time <= self._confirmed]
        return self._integration.read(reader, [] if self.restless else still)

    def tracklet(self, end: float, reading: Reading) -> Tracklet:
        quad = reading.quad or self.line.quad
        return Tracklet(
            self.start,
            end,
            self.line.box,
            min(reading.confidence, UNVERIFIED if self._flickered else 1.0),
            reading.text,
            self.template.ink,
            reading.unreadable,
            quad,
            tuple(self.path) if self.restless else (),
            guessed=self.guessed,
            overgrown=self._overgrown,
            script=reading.script,
            italic=reading.italic,
            rivals=reading.rivals,
        )

    @property
    def is_overlay(self) -> bool:
        """Bold and still, so that nothing else will show in its place while it lasts."""
        return self.template.ink.is_bold and not self.guessed and (not self.restless or self.trembles)

    @property
    def trembles(self) -> bool:
        """It is bold, and keeps shifting about one place."""
        near = self.box.share_inside(self.line.box.grow(2 * JITTER, 2 * JITTER)) == 1
        return self._turns >= 2 and near and self.template.ink.is_bold

    def presence(self, moment: Moment) -> float:
        return self._seek(moment)[1].kept

    def glance(self, reader: Reader) -> Reading:
        return self._integration.glance(reader)

    def stop(self, history: History, time: float) -> None:
        """End at `time`, where the frames do, unless the line was already out of sight."""
        if not self._settle_absence(history, self._seek(history.now)[1]) or self.end is None:
            self.end = time

    def trace_back(self, history: History, earliest: float) -> None:
        """Move `start` back to the first frame that shows the line, though not before `earliest`."""
        earlier = history.since(earliest)[:-1]
        first = found = Waypoint(self._found, self.box)
        kept = 1.0
        while earlier:
            box, difference = self._seek(earlier[-1], first)
            # A line comes at once. A slow loss is a moving picture that was learned along with it.
            least = max(0.7 * PRESENT_ABOVE, min(PRESENT_ABOVE, kept - 0.12))
            if difference.kept < least or not _is_in_view(box, earlier[-1]):
                break
            first, kept = Waypoint(earlier.pop().time, box), difference.kept
        self.start, self.path = first.time, sorted({first, found})
        while earlier and not self.restless and self._opening_shows(earlier[-1]):
            self.start = earlier.pop().time

    def _opening_shows(self, moment: Moment) -> bool:
        """Whether the first glyphs are in the row: words may be added faster than they can be found."""
        if self.box.width < 4 * self.height or not self.template.ink.is_bold:
            return False
        opening = self.template.relief[:, : RIM + round(1.5 * self.height)]
        row = self._rimmed(self.box)._replace(right=round(self.box.centre[0]) + 2 * self.height)
        relief = self.template.relief_of(moment.crop(row))
        return relief.max() > self.template.ink.contrast / 2 and best_match(opening, relief).likeness > 0.85

    def peek(self, history: History) -> None:
        """Between ticks, only watch for a blink: the gap between two equal lines may be that short."""
        if self.restless or self._doubt:
            return
        probe = self.template.probe(history.now.crop(self._rimmed(self.box)))
        if cv2.norm(probe, self._probe, cv2.NORM_L1) > 0.3 * self.template.ink.contrast * probe.size:
            self._settle_absence(history, self._seek(history.now)[1])

    def follow(self, history: History, reader: Reader | None) -> None:
        """Take in the frame of a tick. Sets `end` if the line has gone or changed."""
        now = history.now
        patch = now.crop(self._rimmed(self.box))
        if not self.restless and cv2.norm(patch, self._patch, cv2.NORM_INF) < NOISE:
            self._confirm(now)
            return
        box, difference = self._seek(now)
        if self._settle_absence(history, difference):
            return
        if box != self.box and not self.restless:
            # Centred text also shifts a little when a mark is added to it.
            wider = range(-self.height // 2, box.width + self.height // 2)
            if reader and self._integration.reads_the_same(reader, [now], box, wider) is False:
                self._finish(history, self.template.compare(patch))
                return
            self.restless = True
        if self.restless:
            self._move(now, box)
        if self.end is None:
            self._weigh(history, difference, reader)

    def _weigh(self, history: History, difference: Difference, reader: Reader | None) -> None:
        """Most of the line is there: has one glyph changed, or only the picture behind it?"""
        now = history.now
        patch = now.crop(self._rimmed(self.box))
        if now.time - self._found < FADE_SECONDS and self._is_fading_in(patch, difference):
            self._learn([now])
            return
        # Overlay text changes at once and stays so; a picture in motion changes again on the next tick.
        lasting = difference & self._doubt if self._doubt else difference
        change = self.template.local_change(lasting)
        if change.most < self._patience * (3 if self.restless else 1):
            unchanged = not self._doubt or self.template.local_change(difference).most < self._patience
            if unchanged or self.restless:
                self._patch, self._probe = patch.copy(), self.template.probe(patch)
            self._confirm(now)
        elif self._doubted_ticks(history) < (2 if change.lost > SUSPECT_ABOVE else 4):
            # A bright picture often lends a line some ink for a moment, but seldom takes any away.
            self._doubt = lasting
        elif self._has_changed(history, change, reader):
            self._overgrown = change.lost < SUSPECT_ABOVE
            self._finish(history, lasting)
        else:
            self._patience = min(1.5 * self._patience, 0.4)
            self._relearn(history)
            self._confirm(now)

    def _doubted_ticks(self, history: History) -> int:
        return sum(len(moment.ticks) for moment in self._unconfirmed(history))

    def _unconfirmed(self, history: History) -> list[Moment]:
        return [moment for moment in history.since(self._confirmed) if moment.time > self._confirmed]

    def _is_fading_in(self, patch: Pixels, difference: Difference) -> bool:
        return difference.kept > INTACT_ABOVE and self.template.brightening(patch) > 0.15

    def _has_changed(self, history: History, change: Change, reader: Reader | None) -> bool:
        replaced = min(change.lost, change.gained)
        if reader is None:
            return replaced > 2 * SUSPECT_ABOVE
        if replaced > REPLACED_ABOVE and not self.restless:
            return True
        columns = range(change.left, change.right)
        same = self._integration.reads_the_same(reader, self._latest(history), self.box, columns)
        if same is not None:
            return not same
        self._flickered |= change.lost > 2 * SUSPECT_ABOVE
        return replaced > 2 * SUSPECT_ABOVE and not self.restless

    def _settle_absence(self, history: History, difference: Difference) -> bool:
        """Whether the line is out of sight. It ends then, unless a flash may be hiding it."""
        if difference.kept >= PRESENT_ABOVE:
            return False
        now = history.now
        flash = self._integration.ground_change(now, self.box) > 2 * NOISE
        drowned = flash and self.template.is_drowned(now.crop(self._rimmed(self.box)))
        if not drowned or now.time - self._confirmed > FLASH_SECONDS:
            self._finish(history, Difference(difference.lost, np.zeros_like(difference.gained)))
        return True

    def _finish(self, history: History, change: Difference) -> None:
        """End on the first frame that has more than half of the change."""

        def shows_change(moment: Moment) -> bool:
            return 2 * _extent(self._seek(moment, jitter=self.restless)[1] & change) > _extent(change)

        self.end = next(filter(shows_change, self._unconfirmed(history)), history.now).time

    def _seek(
        self, moment: Moment, known: Waypoint | None = None, *, jitter: bool = True
    ) -> tuple[Box, Difference]:
        """Where the line is in a frame close in time to where it is `known`, and how it differs there."""
        time, box = known or (self._moved, self.box)
        elapsed = moment.time - time
        box = box.shift(*(round(speed * elapsed) for speed in self.velocity))
        difference = self.template.compare(moment.crop(self._rimmed(box)), loosely=self.restless)
        if not self.restless and (difference.kept > INTACT_ABOVE or not jitter):
            return box, difference
        reach = (
            2
            + self.height // 16
            + round(0.3 * max(map(abs, self.velocity)) * min(abs(elapsed), LONGEST_STEP))
        )
        surroundings = self.template.relief_of(moment.crop(self._rimmed(box).grow(reach, reach)))
        match = best_match(self.template.relief, surroundings)
        if match.likeness < 0.7 or not (match.dx or match.dy):
            return box, difference
        box = box.shift(match.dx, match.dy)
        return box, self.template.compare(moment.crop(self._rimmed(box)), loosely=True)

    def _move(self, now: Moment, box: Box) -> None:
        elapsed = now.time - self._moved
        steps = box.left - self.box.left, box.top - self.box.top
        self._turns += any(step * speed < 0 for step, speed in zip(steps, self.velocity, strict=True))
        x, y = (0.7 * speed + 0.3 * step / elapsed for speed, step in zip(self.velocity, steps, strict=True))
        self.velocity, self.box, self._moved = (x, y), box, now.time
        extend_path(self.path, now.time, box)
        if not _is_in_view(box, now):
            self.end = now.time

    def _confirm(self, now: Moment) -> None:
        self._confirmed, self._doubt = now.time, None
        if not self.restless:
            self._moved = now.time
        self._integration.add(now, self.box)

    def _learn(self, shown: list[Moment]) -> None:
        self._adopt(blend(shown, self._rimmed(self.box)), light=None)
        self._integration = Integration(
            replace(self.line, box=self.box), self.height, shown, light=self.template.light
        )
        self._confirmed, self._doubt = shown[-1].time, None

    def _relearn(self, history: History) -> None:
        self._adopt(blend(self._latest(history), self._rimmed(self.box)), light=self.template.light)

    def _adopt(self, patch: Pixels, *, light: bool | None) -> None:
        self.template = StrokeTemplate(patch, max(self.height, min(self.box.width, 16)), light=light)
        self._patch, self._probe = patch, self.template.probe(patch)

    def _latest(self, history: History) -> list[Moment]:
        return history.recent(1 if self.restless else 2)

    def _rimmed(self, box: Box) -> Box:
        return box.grow(RIM, RIM)


def _is_in_view(box: Box, moment: Moment) -> bool:
    return box.share_inside(Box(0, 0, moment.window.width, moment.window.height)) >= 0.8


def _extent(difference: Difference) -> int:
    return int(np.count_nonzero(difference.lost) + np.count_nonzero(difference.gained))
