"""Following lines from look to look, and finding the frame of each change by bisection."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count

from overtext.boxes import WITHIN
from overtext.geometry import Box, enclose
from overtext.rectify import SAME_LINE, overlap
from overtext.results import Line
from overtext.tracking.assignment import SCRAP, Assignment, are_rivals, assign
from overtext.tracking.births import spawn
from overtext.tracking.looks import Look
from overtext.tracking.pages import Page
from overtext.tracking.places import CuePlaces
from overtext.tracking.switches import Band, find_switch, first_with, first_without
from overtext.tracking.trace import Trace
from overtext.tracking.track import BOLD, STEADY, SURE_LINE, Track

BAND_GAP = 48
"""Pixels of the canvas. Changes in rows that are closer than this share their looks."""


class Tracker:
    """`retire` is given each track as it ends. Without `scene`, a page of small print gets no tracks."""

    def __init__(self, retire: Callable[[Track], None], trace: Trace, *, scene: bool) -> None:
        self.page, self._scene = Page(wanted=scene), scene
        self.live: list[Track] = []
        self._retire, self._trace, self._numbers = retire, trace, count(1)
        self._past: Sequence[Look] = ()
        self._cue_places = CuePlaces()
        self._left: list[Line] = []
        self._ended: list[Track] = []
        """Those that ended within the frames that are kept."""

    @property
    def is_calm(self) -> bool:
        """Whether all lines are known to rest, and so is the place in which a short one would come."""
        return bool(self._cue_places.boxes) and not any(each.is_new or each.is_moving for each in self.live)

    @property
    def places(self) -> list[Box]:
        """Those of the cues, with a row above each, and of other crisp lines. None until a cue has shown."""
        cues = [box._replace(top=max(0, box.top - 2 * box.height)) for box in self._cue_places.boxes]
        lines = cues and [*cues, *(track.box for track in self.live if track.is_crisp)]
        return [box for box in (each.intersect(self._past[-1].bounds) for each in lines) if box.area]

    def update(self, past: Sequence[Look], looks: list[Look]) -> None:
        """Go from the first of `looks`, where all is known, to the last. `past` are all the frames kept."""
        self._past = past
        self.page.watch(looks[-1])
        for look in looks:
            look.hidden = [each.box for each in self._left]
        self._ended = [track for track in self._ended if track.end > past[0].time]
        self._advance(looks, looks[-1].bounds)
        self._share_out(looks[-1])

    def _share_out(self, now: Look) -> None:
        """Give each track the view in which the detector of filmed text has framed it."""
        for line in now.filmed:
            track = max(self.live, key=lambda each: each.box.iou(line.box), default=None)
            if (
                track
                and track.box.iou(line.box) > SCRAP
                and line.box.shared_columns(track.box) > WITHIN * track.box.width
            ):
                track.views.add_filmed(line, now)

    def leave(self, places: list[Line]) -> None:
        """From now on, the text that moves or ticks in these places is followed in another way."""
        self._left = places
        carried = [
            each
            for each in self.live
            if each.is_moving and any(each.box.share_inside(place.box) > SAME_LINE for place in places)
        ]
        self.live = [each for each in self.live if each not in carried]

    def finish(self) -> None:
        for track in self.live:
            self._retire(track)
        self.live, self._past, self._ended = [], (), []

    def _advance(self, looks: list[Look], area: Box) -> None:
        """Where the last look differs from the first, look halfway between them, in those rows only."""
        before, now = looks[0], looks[-1]
        tracks = [each for each in self.live if area.holds(each.box.centre) and each.last.time < now.time]
        others = [
            *self._left,
            *(each.line for each in self.live if each not in tracks and not each.template.by_edges),
        ]
        found = now.lines(area)
        likely = list(self._cue_places.lines(now, area, found)) if now.canvas.detector is None else []
        result = assign(tracks, found + likely + now.filmed, before, now)
        spawn(result, found, likely, others, (before, now), self.page)

        for track in result.born:
            track.restless_since = _restless_since(track, before, result.lost)
        changed = _changed(result, looks)
        printed = [each for each in changed if self.page.has(each.line)]
        changed = [each for each in changed if each not in printed]
        frames = looks
        if len(looks) == 2 and now.has_spare_since(before):
            # Scenery behind a logo makes it seem to change, and only cues may be wanted.
            wanted = changed if self._scene else self._cue_places.without_logos(changed)
            is_worth_it = any(map(self._is_worth_a_spare, wanted))
            changed = [track for track in changed if track.is_crisp and is_worth_it]
            looks = [before, now.spare, now] if changed else looks
        boxes = [*_with_page(changed, result), *self._unwatched(frames, area)] if len(looks) > 2 else []
        bisected = []
        for band in _bands(boxes, area):
            if not self._switch(frames, band, changed, result):
                bisected.append(band)
                self._advance(looks[: len(looks) // 2 + 1], band)
                self._advance(looks[len(looks) // 2 :], band)
        for track in printed if len(frames) > 1 else ():
            if not any(band.holds(track.box.centre) for band in bisected):
                self._time_print(track, frames, result)
        self._apply(result, before, now, bisected)
        self._mind_neighbours()

    def _unwatched(self, looks: list[Look], area: Box) -> list[Box]:
        """The empty places in which a cue may have come and gone between the first and the last look."""
        places, taken = self._cue_places, self._taken(self.live)
        due = places.idle(taken) if looks[-1].time - looks[0].time > places.wait else []
        return [
            box
            for box in places.empty(taken)
            if area.holds(box.centre)
            and (box in due or not places.flashes(box, looks).isdisjoint(looks[1:-1]))
        ]

    def _taken(self, tracks: list[Track]) -> list[Box]:
        """What keeps a cue out of its place: those of the tracks that rest, and tickers and clocks."""
        return [*(track.box for track in tracks if track.is_crisp), *(line.box for line in self._left)]

    def _switch(self, looks: list[Look], band: Box, changed: list[Track], result: Assignment) -> bool:
        """Time the changes in a band without bisection, if they are plain enough."""
        blinking = [track for track in changed if track in result.kept]
        going, coming, blinking = (
            [track for track in tracks if band.holds(track.box.centre) and self._is_apart(track)]
            for tracks in (result.lost, result.born, blinking)
        )
        scrolled = any(seen.place.scrolled for seen in result.kept.values())
        if looks[0].canvas.detector or blinking or scrolled or any(result.born[track] for track in coming):
            return False
        if not all(
            track.is_exact and self._is_worth_a_spare(track) and not track.front
            for track in (*going, *coming)
        ):
            return False
        # Bisection watches a new place from the very frame in which it empties.
        if any(map(self._cue_places.would_learn_from, going)):
            return False
        others = [each for each in (*self.live, *result.born) if each not in going and each not in coming]
        staying = [*self._left, *(track.line for track in others if not track.template.by_edges)]
        rows = Band(band, going, coming, staying, self._taken(others))
        if not (switch := find_switch(looks, rows, self._cue_places, self.page)):
            return False
        last = [look for look in looks if look.time < switch.off.time][-1]
        for track in going:
            if last.time > track.last.time:
                track.follow(last, track.held, None)
            self._end(track, switch.off)
        for track in coming:
            before = [look for look in looks if look.time < switch.on.time][-1]
            track.views.add_onset(track.line, before, switch.on)
            if switch.on is not looks[-1]:
                track.begin(switch.on, track.held)
        return True

    def _is_apart(self, track: Track) -> bool:
        """Whether it is timed with the care that a cue needs."""
        return not (track.template.by_edges or self.page.has(track.line))

    def _time_print(self, track: Track, looks: list[Look], result: Assignment) -> None:
        """The lines of a page are too many to bisect for, so their luma alone must time them."""
        if track in result.lost and track in self.live:
            self._end(track, first_without(track, looks))
        elif track in result.born and (first := first_with(track, looks)).time < track.start:
            track.begin(first, track.held)

    def _is_worth_a_spare(self, track: Track) -> bool:
        """Whether its times are worth a frame that may have to be decoded for them."""
        is_plain = (
            track.score > SURE_LINE and track.template.contrast > BOLD and not track.template.is_cut_off
        )
        return track.is_crisp and (is_plain or self._cue_places.may_hold(track.box))

    def _apply(self, result: Assignment, before: Look, now: Look, bands: list[Box]) -> None:
        """Take in what a look shows, but for what has been settled in `bands` already."""
        waiting = {track for track in self.live if track.last.time < now.time}
        for track in (each for each in result.lost if each in waiting):
            self._end(track, now)
        for track, match in result.kept.items():
            if track in waiting:
                track.follow(now, match.place, match.line, afresh=match.is_longer)
                self._trace.note("same", track, now.time)
        for track, earlier in result.born.items():
            settled = any(band.holds(track.box.centre) for band in bands)
            rivals = (each for each in self.live if track.template.by_edges or not each.template.by_edges)
            if not settled and not any(are_rivals(track.line, other.line) for other in rivals):
                if earlier:
                    self._trace_back(track)
                elif before is not now and track.is_exact and not track.views.onset:
                    track.views.add_onset(track.line, before, now)
                track.number = next(self._numbers)
                self.live.append(track)
                self._trace.note("born", track, track.start)

    def _mind_neighbours(self) -> None:
        moving = [
            track for track in self.live if track.is_moving and track.score > SURE_LINE and track.is_timed
        ]
        for track in (each for each in self.live if each.is_exact and (moving or self._left)):
            for other in moving:
                track.mind(other.box)
                other.mind(track.box)
            for ticker in self._left:
                track.mind(ticker.box)

    def _trace_back(self, track: Track) -> None:
        """Find the first frame of a line that showed for a while before it was found."""
        freed = max((each.end for each in self._ended if each.box.intersect(track.box).area), default=0)
        past = [look for look in self._past if freed <= look.time < track.start]
        first = bisect_left(past, True, key=lambda look: track.locate_earlier(look) is not None)
        if first < len(past):
            spare = first and self._is_worth_a_spare(track) and past[first].has_spare_since(past[first - 1])
            for look in [past[first].spare, past[first]] if spare else [past[first]]:
                if place := track.locate_earlier(look):
                    return track.begin(look, place)

    def _end(self, track: Track, now: Look) -> None:
        track.stop(now)
        self.live.remove(track)
        if not self.page.has(track.line):
            self._cue_places.note(track)
        self._ended += [track] * (not track.template.by_edges)
        self._trace.note("ended", track, now.time)
        self._retire(track)


def _restless_since(track: Track, before: Look, lost: list[Track]) -> float:
    unsteady = (each for each in lost if each.start == before.time and each.duration < STEADY)
    earlier = (each.restless_since for each in unsteady if overlap(each.line, track.line) > SCRAP)
    return min(earlier, default=track.start)


def _changed(result: Assignment, looks: list[Look]) -> list[Track]:
    """The tracks that come, go or blink between the first and the last of some looks."""
    return [
        *(track for track in result.lost if track.is_abrupt(looks[-1]) and not track.front),
        *(track for track, earlier in result.born.items() if not earlier and track.is_abrupt(looks[0])),
        *(track for track in result.kept if track.blinks_in(looks)),
    ]


def _with_page(changed: list[Track], result: Assignment) -> list[Box]:
    """Their boxes. A page that has scrolled meanwhile can only be looked at whole."""
    boxes = [track.box for track in changed]
    page = [(track.box, seen.place.box) for track, seen in result.kept.items() if seen.place.scrolled]
    return [enclose(chain(boxes, *page))] if boxes and page else boxes


def _bands(boxes: Iterable[Box], area: Box) -> list[Box]:
    """The rows of `area` that the boxes lie in."""
    bands: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.top):
        band = area._replace(top=box.top, bottom=box.bottom)
        if bands and band.top < bands[-1].bottom + BAND_GAP:
            band = enclose([bands.pop(), band])
        bands.append(band)
    return bands
