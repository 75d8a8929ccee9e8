"""The three ways of following text through the frames: still, moving along a path, and as a ticker."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from overtext.boxes import are_level
from overtext.detection.ink.network import InkNetwork
from overtext.geometry import Box, enclose, move_quad
from overtext.masking.fades import LONGEST_FADE, fade_end, fade_start, opacity, strokes_in
from overtext.masking.sightings import Sighting
from overtext.masking.stencils import BLANK, Stencil, cut_stencil, stray_ink
from overtext.media import Pixels
from overtext.media.video import Frame
from overtext.results import Line, Span, Track

HORIZON = 12.0
"""Seconds of a still line from which its stencil is cut."""
SIGHTED_AT = 0.15, 0.4, 0.65, 0.9
"""Shares of that time. The last is late, for text that is typed."""
ENTRANCE = 0.2
"""Seconds at each end of a line in which it may pop or slide."""
SETTLED, STRAY = 0.8, 0.1
"""The opacity under which a frame of those is looked at, and the share of its ink that marks another pose."""
POSE_SLACK = 0.2
"""Line heights by which a pose is widened, to serve the frames beside it."""
MOVING_SECONDS = 0.4
"""Between the sightings of a moving line or a ticker."""
STRIDE = 0.3
"""Line heights by which a ticker's mask moves at a time, since each new mask must be encoded."""
SLIP = 2
"""Pixels by which a stencil may miss a line that has moved."""
OVERRUN = 1.5
"""Seconds for which moving text may show before and after its track, as it crosses the picture's edge."""
RUN_IN = 8.0
"""Seconds before and after its stories in which a ticker may slide. A scan knows one only by a long line."""
FAINTEST_LINE = 0.5
"""The network's confidence."""
FASTEST_TICKER, SLID = 0.6, 0.5
"""Widths of its band a second; and the correlation from which one sighting is another that has slid."""
LEAD = HORIZON + 2 * OVERRUN
"""Seconds. Once the frames are taken this far past a time, every follower knows its stamps for it."""


class Stamp(NamedTuple):
    """A stencil, and the pixels by which it has moved."""

    stencil: Stencil
    dx: int = 0
    dy: int = 0


class Follower(Protocol):
    watched: Span
    """The frames that it needs. It has stamps for no others."""

    def take(self, frame: Frame) -> None: ...

    def finish(self) -> None:
        """After the last frame that it needs."""

    def stamps(self, time: float) -> Iterator[Stamp]:
        """Asked for rising times."""


class Still:
    """Rows that come and go together. They have one stencil for all their time, so their mask is steady."""

    def __init__(self, rows: Sequence[Line], shown: Span, network: InkNetwork) -> None:
        self._rows, self._shown, self._network = rows, shown, network
        self._start, self._end = shown
        self.watched = Span(shown.start - LONGEST_FADE, shown.end + LONGEST_FADE)
        length = min(HORIZON, shown.end - shown.start)
        self._due = [shown.start + share * length for share in SIGHTED_AT]
        self._reach = min(LONGEST_FADE, length / 2)
        self._longest = max((row.box for row in rows), key=lambda box: box.area)
        self._sightings: list[Sighting] = []
        self._stencil: Stencil | None = None
        self._whole: list[Pixels] = []
        """The strokes of the sightings."""
        self._rising: list[tuple[float, Pixels]] = []
        self._falling: list[tuple[float, Pixels]] = []
        self._entrances: list[tuple[Span, Pixels, Sighting]] = []
        self._poses: list[tuple[Span, Stencil]] = []

    def take(self, frame: Frame) -> None:
        (start, end), time, until = self._shown, frame.time, frame.time + frame.duration
        shows, is_due = start <= time < end, bool(self._due) and self._due[0] < until
        rises, falls = time < start + self._reach, time >= end - self._reach
        if not (is_due or rises or falls):
            return
        strokes = strokes_in(frame.luma, self._longest)
        self._rising += [(time, strokes)] * rises
        self._falling += [(time, strokes)] * falls
        if shows and not start + ENTRANCE <= time < end - ENTRANCE:
            beside = Span(frame.spare.time if frame.spare else time, until)
            self._entrances.append((beside, strokes, self._sighting(frame)))
        if is_due and (shows or (time >= end and not self._sightings)):
            self._sightings.append(self._sighting(frame))
            self._whole.append(strokes)
            self._due = [due for due in self._due if due >= until and shows]
        if self._stencil is None and self._sightings and (not self._due or time >= end):
            self._cut()

    def finish(self) -> None:
        if self._stencil is None and self._sightings:
            self._cut()
        if self._stencil:
            self._end = fade_end(self._opacities(self._falling), self._end)
            self._add_poses(self._stencil)
        self._falling, self._whole = [], []

    def stamps(self, time: float) -> Iterator[Stamp]:
        if self._stencil and self._start <= time < self._end:
            yield Stamp(self._stencil)
            yield from (Stamp(stencil) for (start, end), stencil in self._poses if start <= time < end)

    def _cut(self) -> None:
        *earlier, last = self._sightings
        whole = last.completed()
        earlier = earlier if whole is last else [replace(each, rows=whole.rows) for each in earlier]
        self._stencil = cut_stencil([*earlier, whole])
        self._whole = [np.mean(self._whole, axis=0)]
        self._start = fade_start(self._opacities(self._rising), self._start)
        self._add_poses(self._stencil)
        self._due, self._sightings, self._rising = [], [], []

    def _add_poses(self, stencil: Stencil) -> None:
        """Where it pops or slides in or out, its glyphs are not where they rest."""
        for span, strokes, sighting in self._entrances:
            if opacity(strokes, self._whole[0]) < SETTLED and stray_ink(sighting, stencil) > STRAY:
                pose = cut_stencil([sighting], certain=False)
                self._poses.append((span, pose.grown(round(POSE_SLACK * sighting.size), sighting.bounds)))
        self._entrances = []

    def _opacities(self, frames: list[tuple[float, Pixels]]) -> list[tuple[float, float]]:
        return [(time, opacity(strokes, self._whole[0])) for time, strokes in frames]

    def _sighting(self, frame: Frame) -> Sighting:
        return Sighting.of(frame.planes, self._rows, self._network)


class _Seen(NamedTuple):
    time: float
    stencil: Stencil
    slide: int | None = None
    """Of a ticker: pixels to the right since the sighting before, if that could be measured."""


class Moving:
    """Each frame takes the stencils from before and after it, moved along the path.

    Together they serve a line that grows or turns, or that comes in over the picture's edge.
    """

    def __init__(self, track: Track, bounds: Box, network: InkNetwork) -> None:
        self._track, self._bounds, self._network = track, bounds, network
        before, after = (OVERRUN * self._is_crossing(*each) for each in ((track.start, -1), (track.end, 1)))
        self.watched = Span(track.start - before, track.end + after)
        self._seen: deque[_Seen] = deque()

    def take(self, frame: Frame) -> None:
        track, time = self._track, frame.time
        is_last = time + frame.duration >= self.watched.end
        is_due = not self._seen or is_last or time >= self._seen[-1].time + MOVING_SECONDS
        if is_due and time >= self.watched.start and (box := self._box(time)).intersect(self._bounds).area:
            dx, dy = np.subtract(box.centre, track.box.centre)
            row = Line(box, 1, quad=track.quad and move_quad(track.quad, dx, dy))
            sighting = Sighting.of(frame.planes, [row], self._network)
            stencil = cut_stencil([sighting], certain=track.start <= time < track.end)
            self._seen.append(_Seen(time, stencil.grown(SLIP, self._bounds)))

    def finish(self) -> None:
        pass

    def stamps(self, time: float) -> Iterator[Stamp]:
        for seen in _around(self._seen, time):
            dx, dy = np.subtract(self._box(time).centre, self._box(seen.time).centre).tolist()
            yield Stamp(seen.stencil, round(dx), round(dy))

    def _box(self, time: float) -> Box:
        """Past the ends of its path, it goes on as it went."""
        first, last = self._track.path[0].time, self._track.path[-1].time
        if first <= time <= last or first == last:
            return self._track.box_at(time)
        end, inner = (first, min(last, first + 1)) if time < first else (last, max(first, last - 1))
        box = self._track.box_at(end)
        moved = np.subtract(box.centre, self._track.box_at(inner).centre) * (time - end) / (end - inner)
        return box.shift(*map(round, moved.tolist()))

    def _is_crossing(self, time: float, way: int) -> bool:
        """Whether it is at the picture's edge then, and would be further out a moment before or after."""
        box, beyond = self._box(time), self._box(time + way * OVERRUN)
        reach = min(box.width, box.height)
        at_edge = not self._bounds.encloses(box.grow(reach, reach))
        return at_edge and beyond.share_inside(self._bounds) < box.share_inside(self._bounds)


class Ticker:
    """Each frame takes the stencils from before and after it, slid by as much as their ink has."""

    def __init__(self, box: Box, shown: Span, network: InkNetwork) -> None:
        self._row, self._network = Line(box, 1), network
        self._shown = Span(shown.start - OVERRUN, shown.end + OVERRUN)
        self.watched = Span(shown.start - RUN_IN, shown.end + RUN_IN)
        self._seen: deque[_Seen] = deque()
        self._last: Sighting | None = None
        self._passed: list[tuple[float, Sighting]] = []
        """The frames since the last one that was looked at."""
        self._slid: tuple[float, int, Stencil] | None = None
        """The latest stamp, with the time of its sighting and the pixels that it has slid since."""

    def take(self, frame: Frame) -> None:
        self._passed.append((frame.time, Sighting.of(frame.planes, [self._row], self._network)))
        if not self._seen or frame.time >= self._seen[-1].time + MOVING_SECONDS:
            self.finish()

    def finish(self) -> None:
        passed, self._passed = self._passed, []
        if not passed:
            return
        latest = self._look(*passed[-1])
        is_blank = not (latest.stencil.area.area or (self._seen and self._seen[-1].stencil.area.area))
        if latest.slide is None and not is_blank:
            # It has come, gone or jumped, so each frame speaks for itself.
            self._seen.extend(_Seen(time, self._stencil(each)) for time, each in passed[:-1])
        self._seen.append(latest)
        self._last = passed[-1][1]

    def stamps(self, time: float) -> Iterator[Stamp]:
        pair = _around(self._seen, time)
        if len(pair) < 2 or (slide := pair[1].slide) is None:
            yield from (Stamp(seen.stencil) for seen in pair if pair[0].time != time or seen is pair[0])
            return
        before, after = pair
        stride = max(1, round(STRIDE * self._row.box.height))
        moved = stride * round(slide * (time - before.time) / (after.time - before.time) / stride)
        if not self._slid or self._slid[:2] != (before.time, moved):
            self._slid = (
                before.time,
                moved,
                _between(before.stencil, after.stencil, moved, slide, stride // 2 + 1),
            )
        yield Stamp(self._slid[2])

    def _look(self, time: float, sighting: Sighting) -> _Seen:
        stencil, slide = self._stencil(sighting), None
        if self._last and stencil.area.area:
            reach = math.ceil(
                FASTEST_TICKER * sighting.zone.width * min(2 * MOVING_SECONDS, time - self._seen[-1].time)
            )
            before, after = (self._in_rows(each) for each in (self._last, sighting))
            scores = cv2.matchTemplate(np.pad(after, ((0, 0), (reach, reach))), before, cv2.TM_CCORR_NORMED)[
                0
            ]
            slide = int(scores.argmax()) - reach if scores.max() >= SLID else None
        is_ticker = slide or self._shown.start <= time < self._shown.end
        return _Seen(time, stencil, slide) if is_ticker else _Seen(time, BLANK)

    def _stencil(self, sighting: Sighting) -> Stencil:
        band = self._row.box
        if not (lines := [line for line in sighting.lines(FAINTEST_LINE) if are_level(line, band)]):
            return BLANK
        inked = enclose(lines)._replace(top=band.top, bottom=band.bottom)
        return cut_stencil([sighting], certain=False, inked=inked)

    def _in_rows(self, sighting: Sighting) -> Pixels:
        box, zone = self._row.box, sighting.zone
        return sighting.ink[box.intersect(zone).shift(-zone.left, -zone.top).slices][::2]


def _between(before: Stencil, after: Stencil, moved: int, slide: int, slack: int) -> Stencil:
    """A ticker's stencil when it has `moved` by a part of the `slide` from one sighting to the next."""
    # What slides stays within the band, as its plate does. A fixed label stays where it is.
    area = enclose(each.area for each in (before, after) if each.area.area)
    slid: Pixels = before.within(area.shift(-moved, 0)) | after.within(area.shift(slide - moved, 0))
    fixed: Pixels = before.within(area) & after.within(area)
    return Stencil(area, cv2.dilate(slid, np.ones((1, 2 * slack + 1), np.uint8)) | fixed)


def _around(seen: deque[_Seen], time: float) -> list[_Seen]:
    """The last up to `time` and the first after it, as far as there are any. Earlier ones are let go."""
    for _ in range(bisect_right(seen, time, key=lambda each: each.time) - 1):
        seen.popleft()
    return [seen[index] for index in range(min(len(seen), 1 + (bool(seen) and seen[0].time <= time)))]
