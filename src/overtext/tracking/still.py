"""Following a line that holds its place by its own strokes, from its first frame to its last."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from overtext.detection import is_row
from overtext.geometry import Box, move_quad
from overtext.reading import NOTHING, Reader, Reading
from overtext.results import Line, Waypoint
from overtext.tracking.boxes import SMALLEST_FONT, font_height, is_tiny, is_wordy
from overtext.tracking.history import History, Moment, blend
from overtext.tracking.integration import SURE_GLANCE, Integration
from overtext.tracking.motion import JITTER, best_match, has_travelled
from overtext.tracking.segment import Origin, Tracklet
from overtext.tracking.template import RIM, Change, Difference, StrokeTemplate
from overtext.tracking.track import LiveTrack, State
from overtext.tracking.views import SURELY_TEXT, worth
from overtext.tracking.wording import POOR_BELOW

PRESENT_ABOVE = 0.62
"""Share of stroke pixels. Other words in the same place cover up to half of them by chance."""
INTACT_ABOVE = 0.93
"""Share of stroke pixels that compression leaves alone."""
FAINTEST = 0.7 * PRESENT_ABOVE
"""Share of stroke pixels that a line has at the least, on the way back into its fade."""
SUDDEN_LOSS = 0.12
"""Share of stroke pixels. Less than this from one frame to the next is a moving picture, not a line."""
SUSPECT_ABOVE = 0.07
"""Share of a glyph's ink. The dot that turns 大 into 太 is a little more."""
REPLACED_ABOVE = 0.3
"""Share of a glyph's ink. With this much both lost and gained, no reading need confirm the change."""
MOST_PATIENCE = 0.4
"""Share of a glyph's ink. Each false alarm raises what counts as suspect, up to this."""
LOSS_TICKS, GAIN_TICKS = 2, 4
"""How long a change must last. A bright picture often lends a line ink for a moment, but seldom takes any."""
SHIFTED_LIKENESS, OPENING_LIKENESS = 0.7, 0.85
"""Correlations from which a line, or its first glyphs alone, count as found in another place."""
OPENINGS = 1.5, 0.6
"""Line heights: enough of a line to tell that it was typed, and then its first glyph."""
FADE_SECONDS, FADE_STEP = 1.5, 0.15
"""The longest fade in, and the share of its contrast by which a line must gain to be learned anew."""
FIRST_TICK = 1.5
"""Seconds within which a clock has been seen to change."""
FLASH_SECONDS, FLASH_LEVELS = 0.5, 48
"""The longest that a line may be drowned in a flash, and the least change of luma that is one."""
PATIENCE_STEP, SHAKEN_PATIENCE = 1.5, 3
"""Factors: for each false alarm, and for a line that shifts by parts of a pixel."""
LEAST_TYPED, SHAKE = 4, 1 / 16
"""Line heights: the shortest line whose opening tells of typing, and how far a tape shakes one."""
ROOMY = 3 * SMALLEST_FONT
"""Pixels. A box so high could hold two rows."""


class StillTrack(LiveTrack):
    def __init__(
        self,
        line: Line,
        shown: list[Moment],
        reader: Reader | None,
        *,
        guessed: bool = False,
        clocks: bool = True,
    ) -> None:
        """`shown` are the latest frames, in which `line` is at its box.

        Without `clocks`, a running clock stays one line instead of being read every second.
        """
        super().__init__(line.box, shown[-1])
        self._reader = reader
        self.line, self.guessed, self.typed = line, guessed, False
        self.height = font_height(self.box)
        self._may_run, self._runs = not clocks, False
        self._shifts, self._patience = 0, SUSPECT_ABOVE
        self._doubt: Difference | None = None
        self._learn(shown)

    @property
    def is_overlay(self) -> bool:
        """Bold and in its place, so that nothing else will show there while it lasts."""
        return self.template.ink.is_bold and not self.guessed and (not self._shifts or self.trembles)

    @property
    def trembles(self) -> bool:
        """It is bold, and keeps shifting to and fro."""
        way = abs(self.box.left - self.line.box.left) + abs(self.box.top - self.line.box.top)
        return self._shifts > way + 1 and self.template.ink.is_bold

    @property
    def may_be_scenery(self) -> bool:
        """It has room for rows of text, and reads as none: a car, a badge, or two rows taken for one."""
        return self.height >= ROOMY and self.reads_as_nothing

    @property
    def reads_as_nothing(self) -> bool:
        if not self._reader:
            return False
        glance = self.integration.glance(self._reader)
        return not glance.unreadable and glance.clarity < SURE_GLANCE

    @property
    def line_now(self) -> Line:
        dx, dy = self.box.left - self.line.box.left, self.box.top - self.line.box.top
        return replace(self.line, box=self.box, quad=self.line.quad and move_quad(self.line.quad, dx, dy))

    def is_known(self, time: float) -> bool:
        """Whether the detector has nothing to add to it just now."""
        if self.may_be_scenery:
            return False
        plain = self.is_overlay and is_row(self.line) and self.line.confidence > SURELY_TEXT
        return (plain and self.views.are_credible) or self.views.are_ample(time, moved=False)

    def difference_in(self, moment: Moment) -> Difference:
        return self._seek(moment)[1]

    def follow(self, history: History) -> None:
        """Take in the frame of a tick."""
        now = history.now
        patch = now.crop(self._rimmed)
        if self.template.is_as_last_seen(patch):
            self._confirm(now)
            return
        box, difference = self._seek(now)
        if self._settle_absence(history, difference):
            return
        if box != self.box:
            # Centred text also shifts a little when a mark is added to it.
            wider = range(-self.height // 2, box.width + self.height // 2)
            if (
                self._reader
                and not self._shifts
                and self.integration.reads_the_same(self._reader, [now], box, wider) is False
            ):
                self._finish(history, self.template.compare(patch))
                return
            self.box, self._shifts = box, self._shifts + 1
        if has_travelled([Waypoint(self.start, self.line.box), Waypoint(now.time, box)]):
            self.state = State.DRIFTED
        else:
            self._weigh(history, difference)

    def is_disturbed_in(self, moment: Moment) -> bool:
        return self.template.has_lost_strokes(moment.crop(self._rimmed))

    def fits_at(self, step: int, now: Moment) -> bool:
        """Whether the line shows so many pixels down, at least as well as in its place."""
        here, there = (now.crop(self._rimmed.shift(0, each)) for each in (0, step))
        if self.template.is_as_last_seen(there):
            return True
        stayed, moved = (self.template.compare(patch, loosely=True) for patch in (here, there))
        # Gains tell nothing here: a thin glyph that compression had dimmed comes back as the page is redrawn.
        return self.template.local_change(moved).lost < 2 * SUSPECT_ABOVE and moved.kept >= stayed.kept

    def scroll(self, step: int, before: Moment, now: Moment) -> None:
        self._jump(self.box.shift(0, step), before, now)
        self.line = self.line_now
        self.integration.move(self.line, now.time)
        if not self.template.is_as_last_seen(now.crop(self._rimmed)):
            self._adopt([now], light=self.template.light)

    def peek(self, history: History) -> None:
        """Between ticks, only watch for a blink: the gap between two equal lines may be that short."""
        watched = self.state != State.DOUBTED and not self._shifts
        if watched and self.template.may_have_gone(history.now.crop(self._rimmed)):
            self._settle_absence(history, self._seek(history.now)[1])

    def stop(self, history: History) -> None:
        """End where the frames do, unless the line was already out of sight."""
        difference = self.difference_in(history.now)
        if difference.kept < PRESENT_ABOVE:
            self._finish(history, difference.losses)
        else:
            self.end, self.state = history.now.until, State.ENDED

    def trace_back(self, history: History, earliest: float) -> None:
        """Move `start` back to the first frame that shows the line, though not before `earliest`."""
        earlier, kept, first = history.since(earliest)[:-1], 1.0, history.now

        def least() -> float:
            return max(FAINTEST, min(PRESENT_ABOVE, kept - SUDDEN_LOSS))

        while earlier and (before := self.difference_in(earlier[-1]).kept) >= least():
            first, kept = earlier.pop(), before
        shows: Callable[[Moment], bool] = partial(self._keeps, least())
        for opening in (partial(self._opening_shows, heights) for heights in OPENINGS):
            while earlier and opening(earlier[-1]):
                first, shows, self.typed = earlier.pop(), opening, True
            if not self.typed:
                break
        self.start = max(earliest, self._onset(first, shows) if earlier else first.time)

    def tracklet(self, history: History) -> Tracklet:
        """Read the line, once it has ended."""
        line, reading, colour = self.line, Reading(None, self.line.confidence), None
        if self._reader and self._shifts and self.integration.is_illegible:
            reading = NOTHING
        elif self._reader:
            if is_wordy(line.box) and not (line.quad or self._shifts):
                line = self.integration.refit()
            reading, colour = self.integration.read(self._reader, history.since(self.integration.span.start))
        poor = reading.confidence < POOR_BELOW and not (reading.unreadable or is_tiny(self.box))
        if self._reader and poor and self.views.are_credible:
            # The strokes of a logo or a sign can mislead, where the detector's own box in colour does not.
            view, other = self.views.read(self._reader)
            line, reading = (view.line, other) if worth(other) > worth(reading) else (line, reading)
        return Tracklet(
            self.start,
            self.end,
            line.box,
            reading,
            self.template.ink,
            Origin.MOVING if self.has_scrolled else Origin.GUESSED if self.guessed else Origin.STILL,
            reading.quad or line.quad,
            tuple(self.path) if self.has_scrolled else (),
            colour=colour,
            score=line.confidence,
            parallax=self._parallax.share,
            shaken=self._shifts > 1,
            typed=self.typed,
        )

    def _keeps(self, share: float, moment: Moment) -> bool:
        return self.difference_in(moment).kept >= share

    def _opening_shows(self, heights: float, moment: Moment) -> bool:
        """Whether the first glyphs are in the row: words may be added faster than they can be found."""
        template = self.template
        if self.box.width < LEAST_TYPED * self.height or not template.ink.is_bold:
            return False
        opening = template.top_hat[:, : RIM + round(heights * self.height)]
        # Centred text shifts as it grows. One glyph is too common to be sought away from its place.
        reach = round(self.box.centre[0]) + 2 * self.height if heights > 1 else self.box.left + self.height
        row = template.top_hat_of(moment.crop(self._rimmed._replace(right=reach)))
        return row.max() > template.ink.contrast / 2 and best_match(opening, row).likeness > OPENING_LIKENESS

    def _weigh(self, history: History, difference: Difference) -> None:
        """Most of the line is there: has one glyph changed, or only the picture behind it?"""
        now, template = history.now, self.template
        patch = now.crop(self._rimmed)
        young = now.time - self.integration.span.start < FADE_SECONDS
        if young and difference.kept > INTACT_ABOVE and template.brightening(patch) > FADE_STEP:
            self._learn([now])
            return
        # Overlay text changes at once and stays so; a picture in motion changes again on the next tick.
        sudden = self._doubt is not None and self._doubt.kept - difference.kept > 2 * SUDDEN_LOSS
        lasting = difference & self._doubt if self._doubt and not sudden else difference
        change = template.local_change(lasting)
        doubted_ticks = sum(len(moment.ticks) for moment in self._unconfirmed(history))
        if change.most < self._patience * (SHAKEN_PATIENCE if self._shifts else 1):
            if not self._doubt or self._shifts or template.local_change(difference).most < self._patience:
                template.remember(patch)
            self._confirm(now)
        elif sudden or doubted_ticks < (LOSS_TICKS if change.lost > SUSPECT_ABOVE else GAIN_TICKS):
            self._doubt, self.state = lasting, State.DOUBTED
        elif not self._is_running(history) and self._has_changed(history, change):
            self._finish(history, lasting)
        else:
            self._patience = min(PATIENCE_STEP * self._patience, MOST_PATIENCE)
            self._adopt(self._latest(history), light=template.light)
            self._confirm(now)

    def _is_running(self, history: History) -> bool:
        if self._reader and self._may_run and not self._runs and history.now.time - self.start < FIRST_TICK:
            self._runs = self.integration.has_ticked(self._reader, self._latest(history), self.box)
        self.integration.unverified |= self._runs
        return self._runs

    def _has_changed(self, history: History, change: Change) -> bool:
        replaced = min(change.lost, change.gained)
        if self._reader is None or is_tiny(self.box):
            return replaced > 2 * SUSPECT_ABOVE
        if replaced > REPLACED_ABOVE and not self._shifts:
            return True
        columns = range(change.left, change.right)
        same = self.integration.reads_the_same(self._reader, self._latest(history), self.box, columns)
        if same is not None:
            return not same
        self.integration.unverified |= change.lost > 2 * SUSPECT_ABOVE
        return replaced > 2 * SUSPECT_ABOVE and not self._shifts

    def _settle_absence(self, history: History, difference: Difference) -> bool:
        """Whether the line is out of sight. It ends then, unless a flash may be hiding it."""
        if difference.kept >= PRESENT_ABOVE:
            return False
        now = history.now
        flash = self.integration.ground_change(now, self.box) > FLASH_LEVELS
        brief = now.time - self.integration.span.end <= FLASH_SECONDS
        if flash and brief and self.template.is_drowned(now.crop(self._rimmed)):
            self.state = State.HIDDEN
        else:
            self._finish(history, difference.losses)
        return True

    def _finish(self, history: History, change: Difference) -> None:
        """End on the first frame that has more than half of the change, or has lost the line."""

        def shows_change(moment: Moment) -> bool:
            difference = self._seek(moment, jitter=self._shifts > 0)[1]
            return difference.kept < FAINTEST or 2 * (difference & change).extent > change.extent

        first = next(filter(shows_change, self._unconfirmed(history)), history.now)
        self.end, self.state = self._onset(first, shows_change), State.ENDED

    def _onset(self, first: Moment, holds: Callable[[Moment], bool]) -> float:
        """Scenery comes to rest and stirs all the time, and is not worth a frame that was passed over."""
        doubtful = first.frame.spare and not is_row(self.line)
        if doubtful and self.template.ink.is_dull:
            return first.time
        if doubtful and self._reader and not self.integration.glance(self._reader).text:
            return first.time
        return first.onset(holds)

    def _seek(self, moment: Moment, *, jitter: bool = True) -> tuple[Box, Difference]:
        """Where the line is in a frame, within a few pixels of its box, and how it differs there."""
        template = self.template
        difference = template.compare(moment.crop(self._rimmed), loosely=self._shifts > 0)
        if not self._shifts and (difference.kept > INTACT_ABOVE or not jitter):
            return self.box, difference
        reach = JITTER + int(SHAKE * self.height)
        match = best_match(
            template.top_hat, template.top_hat_of(moment.crop(self._rimmed.grow(reach, reach)))
        )
        if match.likeness < SHIFTED_LIKENESS or not (match.dx or match.dy):
            return self.box, difference
        box = self.box.shift(match.dx, match.dy)
        return box, template.compare(moment.crop(box.grow(RIM, RIM)), loosely=True)

    def _unconfirmed(self, history: History) -> list[Moment]:
        confirmed = self.integration.span.end
        return [moment for moment in history.since(confirmed) if moment.time > confirmed]

    def _confirm(self, now: Moment) -> None:
        self.end, self.state, self._doubt = now.until, State.STEADY, None
        self.integration.add(now, self.box)
        self._parallax.add(self.box, now)

    def _learn(self, shown: list[Moment]) -> None:
        self._adopt(shown, light=None)
        self.integration = Integration(self.line_now, self.height, shown, light=self.template.light)
        self.state, self._doubt = State.STEADY, None

    def _adopt(self, shown: list[Moment], *, light: bool | None) -> None:
        size = max(self.height, min(self.box.width, 2 * SMALLEST_FONT))
        self.template = StrokeTemplate(blend(shown, self._rimmed), size, light=light)

    def _latest(self, history: History) -> list[Moment]:
        return history.recent(1 if self._shifts else 2)

    @property
    def has_scrolled(self) -> bool:
        return len(self.path) > 1

    @property
    def _rimmed(self) -> Box:
        return self.box.grow(RIM, RIM)
