"""The owner of the tracks: frames in, and a tracklet out for each line as it ends."""

import math
from functools import partial

from overtext.detection import Detector, is_row
from overtext.geometry import Box
from overtext.reading import Reader
from overtext.results import Line, Waypoint
from overtext.tracking.association import Vacancies, Vacancy, claims, place
from overtext.tracking.boxes import OUTLINE, WITHIN, are_alike, collide, lies_in
from overtext.tracking.finder import Finder, Findings
from overtext.tracking.gate import BOLD, SLOW_PERIOD, CueRow, Gate
from overtext.tracking.history import History, Moment
from overtext.tracking.locator import BOLDER, Locator, Spotter, ink_of
from overtext.tracking.memory import RememberingReader
from overtext.tracking.motion import Velocity, measure_velocity, steady_velocity
from overtext.tracking.moving import FITTING, MovingTrack
from overtext.tracking.remainder import SETTLING_SECONDS, find_remainder
from overtext.tracking.scrolling import LEAST_LINES, scrolled_by
from overtext.tracking.segment import Origin, Tracklet
from overtext.tracking.still import INTACT_ABOVE, PRESENT_ABOVE, StillTrack
from overtext.tracking.stories import read_stories
from overtext.tracking.survey import Survey
from overtext.tracking.ticker import TickerTrack, is_ticker
from overtext.tracking.track import State

MOVING_PERIOD, SHAKY_PERIOD = 12, 2
"""Ticks. Scrolling text stays in view for seconds, but the cues on a shaky tape are as short as any."""
SHAKY_SECONDS = 20.0
"""How long after a trembling line the video still counts as shaky."""
SHORTEST_LINE, SHORTEST_SIGN, SHORTEST_TICKER = 0.12, 0.3, 1.0
"""Seconds. Nobody can read what is gone sooner, and a banner that slides in has stopped by the last."""
UNSETTLED_ABOVE = 0.2
"""Share of a new line's strokes. If the frames that it was found in differ by more, they hold two lines."""
GROWN = 0.9
"""Share of its width. A line that was narrower a moment before has popped in, and counts from then."""
SURE_PATCH = 0.85
"""The detector's confidence from which a character or two are taken for a whole line."""


class Tracker:
    def __init__(
        self, frame: Box, spotter: Spotter, detector: Detector, reader: Reader | None, *, scene: bool = True
    ) -> None:
        """With `scene`, every shot is searched for filmed text and pale logos, and clocks are read."""
        self.tracklets: list[Tracklet] = []
        self.cuts: list[float] = []
        self._still: list[StillTrack] = []
        self._unchecked: list[StillTrack] = []
        self._moving: list[MovingTrack] = []
        self._tickers: list[TickerTrack] = []
        self._frame, self._reader, self._history = frame, reader and RememberingReader(reader), History()
        self._gate = Gate(frame.width, frame.height)
        self._locator = Locator(spotter, detector, self._gate.scale, frame)
        self._finder, self._survey = Finder(frame, self._locator), Survey(self._locator, scene=scene)
        self._vacancies = Vacancies()
        self._cue_row: CueRow | None = None
        self._scene, self._trembled = scene, -math.inf

    def take(self, now: Moment) -> None:
        self._history.add(now)
        if len(self._still) >= LEAST_LINES:
            self._scroll(self._history.before, now)
        if now.ticks:
            self._follow(now)
            self._retire()
            self._find_still(now)
            self._find_remainders(now)
            self._find_moving(now)
        else:
            for track in self._still:
                track.peek(self._history)
        self._retire()

    def finish(self) -> None:
        """End all that is still showing, with the last frame taken."""
        for track in self._still:
            track.stop(self._history)
        for ticker in self._tickers:
            ticker.end, ticker.state = self._history.now.until, State.ENDED
        for moving in self._moving:
            moving.stop(self._history)
        self._retire()

    def _scroll(self, before: Moment, now: Moment) -> None:
        """Move the lines of a page as one. Those laid over it stay, and those that it pushes out end."""
        disturbed = [track for track in self._still if track.is_disturbed_in(now)]
        step = scrolled_by([track.box for track in disturbed], before, now)
        page = [track for track in self._still if step and track.fits_at(step, now)]
        if len(page) < LEAST_LINES:
            return
        time = now.onset(partial(page[0].fits_at, step))
        for track in page:
            self._vacate_row(track, time)
            self._gate.reopen(track.box, age=0)
            track.scroll(step, before, now)
        for moving in self._moving:
            moving.scroll(step, before, now)
        for track in (track for track in self._still if track not in page):
            meets = collide if track in disturbed else are_alike
            if any(meets(track.box, other.box) for other in page):
                track.end, track.state = time, State.ENDED
        self._retire()

    def _vacate_row(self, track: StillTrack, time: float) -> None:
        self._vacancies.add(Vacancy(track.box, time, track.template.ink.contrast, scrolled=True))

    def _follow(self, now: Moment) -> None:
        self._gate.watch(now.luma, len(now.ticks))
        if self._gate.cut:
            self.cuts.append(now.time)
            self._finder.forget_shot()
        for track in self._still:
            track.follow(self._history)
            if track.trembles:
                self._trembled = now.time
        overlays = [track.box for track in self._still if track.is_overlay]
        for moving in self._moving:
            moving.follow(self._history, covered=any(moving.box.intersect(box).area for box in overlays))
        for ticker in self._tickers:
            ticker.follow(now)

    def _find_still(self, now: Moment) -> None:
        overlays = [track.box for track in self._still if track.is_overlay] + self._bands
        others = [track.box for track in self._still if not track.is_overlay]
        regions = self._gate.appeared(overlays, others, self._cue_row, slow_turn=now.is_due(SLOW_PERIOD))
        if not regions:
            return
        shown = self._history.recent(min(region.age for region in regions))
        self._admit_found(self._finder.find(regions, shown, self._known, self._cue_row), shown)

    def _find_remainders(self, now: Moment) -> None:
        due = [each for each in self._unchecked if now.time - each.integration.span.start >= SETTLING_SECONDS]
        self._unchecked = [each for each in self._unchecked if each not in due]
        for track in due:
            if track in self._still and track.state == State.STEADY:
                shown = self._history.recent(BOLD.age)
                self._admit_found(find_remainder(track, self._still, shown, self._locator), shown)

    def _admit_found(self, found: Findings, shown: list[Moment]) -> None:
        for line in found.lines:
            self._admit_still(line, shown)
        for region in found.likely:
            if self._is_free(region.box) and self._is_free((guess := self._locator.guess(region, shown)).box):
                self._admit_still(guess, shown, guessed=True)

    def _find_moving(self, now: Moment) -> None:
        if scale := self._survey.scale(now, self._gate):
            seen = [each for each in self._moving if each.is_known(now.time)]
            known = [each.box for each in self._still if each.is_known(now.time)] + self._bands
            lines = self._survey.lines(now, scale, known + [each.box for each in seen])
            # A line that has only just come is left to the gate, which sees more of a cue than the detector.
            found = self._admit_any(lines, self._history.recent(BOLD.age + 1))
            for moving in self._moving:
                if moving not in found + seen:
                    moving.miss()
        shaky = now.time < self._trembled + SHAKY_SECONDS
        if now.is_due(SHAKY_PERIOD if shaky else MOVING_PERIOD):
            owned = self._still_boxes + self._bands + [each.box for each in self._moving if each.has_moved]
            lines = self._locator.lines_in(self._gate.moving(owned), [now], self._known)
            self._admit_any(lines, self._history.recent(SHAKY_PERIOD if shaky else BOLD.age))

    def _admit_any(self, lines: list[Line], shown: list[Moment]) -> list[MovingTrack]:
        """Take lines that were found in the last of `shown`. Returns the moving tracks that have one."""
        now = shown[-1]
        found: list[MovingTrack] = []
        for line in sorted(lines, key=lambda line: -line.box.width):
            box = line.box
            if box.area > self._frame.area / 2:
                continue
            for track in self._still:
                whole = track.box.iou(box) >= FITTING and box.width > WITHIN * track.box.width
                if whole and track.state == State.STEADY:
                    track.views.add(line, now)
            # A line that runs into an overlay has that overlay's words, and says nothing of what moves.
            fused = any(claims(track, line) for track in self._still if track.is_overlay)
            fits = {each: each.overlap(box) for each in self._moving if each not in found and not fused}
            moving = max((each for each in fits if fits[each] >= FITTING), key=fits.__getitem__, default=None)
            if moving:
                moving.confirm(line, now)
                found.append(moving)
            if any(lies_in(box, track.box) and claims(track, line) for track in self._still):
                continue
            velocity = steady_velocity(box, shown)
            if (
                velocity == (0, 0)
                and not (moving and moving.has_moved)
                and self._suits_a_template(line, now, moving)
            ):
                self._admit_still(line, [now])
            elif not (velocity and self._admit_ticker(box, velocity, shown)) and not (fused or moving):
                found.append(moving := MovingTrack(line, now, velocity or (0, 0)))
                moving.trace_back(self._history, self._vacancies.since(box))
                self._moving.append(moving)
        return found

    def _suits_a_template(self, line: Line, now: Moment, moving: MovingTrack | None) -> bool:
        """Strokes time a line to the frame, but pale ones are lost again and again in the picture behind."""
        if line.confidence < SURE_PATCH and not is_row(line):
            return False  # It may be a part of a short cue, and would keep the gate from the rest.
        ink = ink_of(line.box, [now])
        return ink.is_bold or not (
            ink.is_dull or moving or any(collide(box, line.box) for box in self._still_boxes)
        )

    def _admit_ticker(self, box: Box, velocity: Velocity, shown: list[Moment]) -> bool:
        before, now = shown[-2:][0], shown[-1]
        if carrier := next((ticker for ticker in self._tickers if ticker.carries(box, velocity[0])), None):
            carrier.widen(box, before, now)
        elif is_ticker(box, velocity, before, now):
            self._tickers.append(carrier := TickerTrack(box, velocity[0], before, now))
        else:
            return False
        self._moving = [each for each in self._moving if not carrier.carries(each.box, each.velocity[0])]
        return True

    def _admit_still(self, line: Line, shown: list[Moment], *, guessed: bool = False) -> None:
        if (placement := place(line, self._still, self._bands, shown)) is None:
            return
        line, grown, under, guesses = placement
        new = StillTrack(line, shown, self._reader, guessed=guessed, clocks=self._scene)
        if not self._is_plausible(new) or not self._is_settled(new, shown):
            return
        earliest = self._vacancies.since(line.box, new.template.ink.contrast)
        if shown[0].time < earliest <= shown[-1].time:
            # The line that has just gone is a ghost in the blend of these frames.
            later = [moment for moment in shown if moment.time >= earliest]
            new = StillTrack(line, later, self._reader, guessed=guessed, clocks=self._scene)
        new.trace_back(self._history, earliest)
        new.start, new.typed = min(each.start for each in (new, *grown)), new.typed or bool(grown)
        for covered in under:
            if lies_in(covered.box, new.box):
                covered.end, covered.state = max(covered.start, new.start), State.ENDED
        if not new.template.ink.is_dull:
            # A search may have met the line a moment before the gate did.
            early = (each for each in self._moving if each.start > new.start - SHORTEST_SIGN)
            copies = [each for each in early if not each.has_moved and each.overlap(new.box) >= FITTING]
            self._moving = [each for each in self._moving if each not in copies]
            popped = (each.start for each in copies if each.path[0].box.width < GROWN * new.box.width)
            new.start = min([new.start, *popped])
        self._still = [each for each in self._still if each not in grown + guesses] + [new]
        if new.is_overlay and is_row(line):
            self._unchecked.append(new)

    def _is_plausible(self, new: StillTrack) -> bool:
        bold = new.template.ink.is_bold
        if new.guessed:
            return bold
        there = (each for each in self._moving if each.overlap(new.box) >= FITTING)
        return not any(
            each.is_under_way(self._history.now.time) if bold else each.has_moved for each in there
        )

    def _is_settled(self, new: StillTrack, shown: list[Moment]) -> bool:
        first, last = new.difference_in(shown[0]).kept, new.difference_in(shown[-1]).kept
        # A line that has only just come is a ghost in the blend, fainter than the scenery there.
        ink = new.template.ink
        ghost = not ink.is_bold and ink_of(new.box, shown[-1:]).contrast > BOLDER * ink.contrast
        if min(first, last) >= PRESENT_ABOVE and abs(first - last) <= UNSETTLED_ABOVE and not ghost:
            # Text that rolls over a still picture blends into a smear, which is no line.
            smeared = len(shown) > 1 and min(first, last) < INTACT_ABOVE
            return not (smeared and any(measure_velocity(new.box, *shown[-2:]) or ()))
        if ghost or not ink.is_dull:
            self._gate.reopen(new.box, age=BOLD.age - 1)
        return False

    def _retire(self) -> None:
        for track in self._still:
            if track.state == State.DRIFTED:
                self._hand_over(track)
            elif not track.is_live:
                ticks = sum(len(moment.ticks) for moment in self._history.since(track.end))
                self._gate.reopen(track.box, age=ticks)
                if track.has_scrolled:
                    self._vacate_row(track, track.end)
                if track.end - track.start >= SHORTEST_LINE:
                    self._record(track.tracklet(self._history), track.box)
        for moving in self._moving:
            if (
                not moving.is_live
                and moving.end - moving.start >= SHORTEST_SIGN
                and moving.views.are_credible
            ):
                self._record(moving.tracklet(self._reader), moving.box)
        for ticker in self._tickers:
            if not ticker.is_live:
                self._gate.reopen(ticker.box)
                if ticker.seen - ticker.start >= SHORTEST_TICKER:
                    self.tracklets += read_stories(ticker, self._reader)
        self._still = [track for track in self._still if track.is_live]
        self._moving = [track for track in self._moving if track.is_live]
        self._tickers = [track for track in self._tickers if track.is_live]

    def _hand_over(self, track: StillTrack) -> None:
        if not any(each.overlap(track.box) >= FITTING for each in self._moving):
            self._moving.append(moving := MovingTrack(track.line_now, self._history.now))
            moving.start, moving.path = (
                track.start,
                [Waypoint(track.start, track.path[0].box), *track.path[1:], *moving.path],
            )

    def _record(self, tracklet: Tracklet, box: Box) -> None:
        self.tracklets.append(tracklet)
        reading = tracklet.reading
        if tracklet.origin != Origin.MOVING and (reading.unreadable or reading.clarity or not self._reader):
            self._vacancies.add(Vacancy(box, tracklet.end, tracklet.ink.contrast))
            self._cue_row = CueRow.after(tracklet, self._cue_row)

    def _is_free(self, box: Box) -> bool:
        return not any(box.intersect(taken).area for taken in self._still_boxes + self._bands)

    @property
    def _still_boxes(self) -> list[Box]:
        return [track.box for track in self._still]

    @property
    def _bands(self) -> list[Box]:
        return [ticker.box for ticker in self._tickers]

    @property
    def _known(self) -> list[Box]:
        """Places whose text need not be found whole again. A ticker may run on across the frame."""
        bands = [band.grow(self._frame.width, 0) for band in self._bands]
        return [
            box.grow(OUTLINE, OUTLINE)
            for box in bands + [track.box for track in self._still if track.is_overlay]
        ]
