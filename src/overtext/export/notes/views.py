"""The few moments at which a video must be looked at to see all its text.

Each is just before some line leaves or moves, so a slide that builds up is seen once, and whole.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz import fuzz

from overtext.boxes import moved_across
from overtext.export.notes.placed import Placed
from overtext.geometry import Box
from overtext.results import DOUBTFUL_BELOW, Span, Track, Waypoint
from overtext.text import squeezed

SHORTEST_REST, FADE = 0.45, 0.3
"""Seconds: in which a line can be read, and at each end of which another slide may show through."""
TREMOR = 0.15
"""Line heights."""
NEARBY = 3.0
"""Seconds within which a line that was glimpsed in a scroll comes to rest, or left it."""
ALIKE = 80
"""Percent of likeness from which a doubtful reading may be of the same line."""
LONGEST_TICK = 1.5
"""Seconds. A figure that stays for longer may be what a slide is there to show."""


class View(NamedTuple):
    time: float
    lines: list[Placed]


def views_of(tracks: Sequence[Track]) -> Iterator[View]:
    """In order of time. Lines are seen at rest if they ever are, since their places are surest then."""
    tracks = _without_ticks(tracks)
    rests = [(rest, track) for track in tracks for rest in _rests(track)]
    passing = _never_at_rest(tracks, [track for _, track in rests])
    # Within the first half of its way, so that each view of a rolling page overlaps the one before.
    in_motion = _fewest_times(Span(each.start, (each.start + each.end) / 2) for each in passing)
    shown: dict[float, list[Track]] = defaultdict(list)
    lives = [(Span(track.start, track.end - 1e-6), track) for track in tracks if track.text]
    for times, spans in (_fewest_times(rest for rest, _ in rests), rests), (in_motion, lives):
        for (start, end), track in spans:
            for time in times[bisect_left(times, start) : bisect_right(times, end)]:
                shown[time].append(track)
    for time in sorted(shown):
        each_once = {id(track): track for track in shown[time]}.values()
        yield View(time, [Placed(track, _box_at(track, time), track.text or "") for track in each_once])


def _box_at(track: Track, time: float) -> Box:
    """A path's boxes are rough. The track's own is tight, and only has to be carried along."""
    if not track.path:
        return track.box
    read_at = min(track.path, key=lambda point: abs(point.box.left - track.box.left)).box
    there = track.box_at(time)
    return track.box.shift(moved_across(read_at, there), round(there.centre[1] - track.box.centre[1]))


def _rests(track: Track) -> Iterator[Span]:
    """The stretches in which it holds still, less their ends."""
    path = [Waypoint(track.start, track.box_at(track.start)), *track.path]
    path.append(Waypoint(track.end, path[-1].box))
    since = path[0]
    for point, following in zip_longest(path, path[1:]):
        if following and math.dist(following.box.centre, since.box.centre) <= TREMOR * since.box.height:
            continue
        seconds = point.time - since.time
        if seconds >= SHORTEST_REST or track.start == track.end:
            margin = min(FADE, seconds / 3)
            yield Span(since.time + margin, point.time - margin)
        since = following


def _never_at_rest(tracks: Sequence[Track], resting: Sequence[Track]) -> list[Track]:
    """The lines that only pass by. Most that are glimpsed in a scroll are at rest in another track."""
    by_second: dict[int, list[str]] = defaultdict(list)
    for track in resting:
        for second in range(int(track.start - NEARBY), int(track.end + NEARBY) + 1):
            by_second[second].append(squeezed(track.text))
    rested = set(map(id, resting))
    return [
        track
        for track in tracks
        if track.text
        and id(track) not in rested
        and (track.confidence >= DOUBTFUL_BELOW or track.end - track.start >= 2 * SHORTEST_REST)
        and not any(_holds(other, squeezed(track.text)) for other in by_second[int(track.start)])
    ]


def _holds(whole: str, part: str) -> bool:
    return 2 * len(whole) >= len(part) and fuzz.partial_ratio(whole, part) >= ALIKE


def _fewest_times(spans: Iterable[Span]) -> list[float]:
    """With one in each span, as late as can be."""
    times: list[float] = []
    for start, end in sorted(spans, key=lambda span: span.end):
        if not times or times[-1] < start:
            times.append(end)
    return times


def _without_ticks(tracks: Sequence[Track]) -> list[Track]:
    """A clock or a counter changes by itself. The figures of a table come and go with its words."""
    worded = [track for track in tracks if any(map(str.isalpha, track.text or ""))]
    starts, ends = sorted(track.start for track in worded), sorted(track.end for track in worded)

    def is_among(times: list[float], time: float) -> bool:
        return bisect_left(times, time - FADE) < bisect_right(times, time + FADE)

    def is_tick(track: Track) -> bool:
        is_brief = ":" in (track.text or "") or track.end - track.start < LONGEST_TICK
        with_words = is_among(starts, track.start) and is_among(ends, track.end)
        return is_brief and not any(map(str.isalpha, track.text or "")) and not with_words

    return [track for track in tracks if track.start == track.end or not is_tick(track)]
