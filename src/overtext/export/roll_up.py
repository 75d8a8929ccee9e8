"""Roll-up captions, in which each line shows in two or three rows in turn."""

from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz import fuzz

from overtext.results import Track

ROLL_SECONDS = 0.7
"""The longest that a line takes to move up one row."""
ROLL_PACE = 20.0
"""Seconds. One line that moves up may only have been said again; two within this time are rolling."""
ALIKE_ABOVE = 90
"""Percent of likeness between two readings of one line."""


def without_rolled(tracks: Iterable[Track]) -> list[Track]:
    """Keep each line only in the row where it came in."""
    ordered = sorted(tracks, key=lambda track: track.start)
    recent: list[Track] = []
    rolled: list[Track] = []
    for track in ordered:
        recent = [each for each in recent if each.end > track.start - ROLL_SECONDS]
        if any(_has_rolled(each, track) for each in recent):
            rolled.append(track)
        recent.append(track)
    times = sorted({track.start for track in rolled})
    rolling = {time for pair in pairwise(times) if pair[1] - pair[0] < ROLL_PACE for time in pair}
    again = {id(track) for track in rolled if track.start in rolling}
    return [track for track in ordered if id(track) not in again]


def _has_rolled(before: Track, after: Track) -> bool:
    height, rise = before.box.height, before.box.top - after.box.top
    in_turn = after.start > before.end - ROLL_SECONDS and after.start > before.start
    moved_up = height / 2 < rise < 3 * height and abs(before.box.left - after.box.left) < height
    return in_turn and moved_up and fuzz.ratio(before.text or "", after.text or "") > ALIKE_ABOVE
