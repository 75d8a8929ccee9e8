"""Dropping second sights of a line that was followed already."""

from collections import defaultdict
from collections.abc import Sequence

from overtext.assembly.likeness import may_be_one, meetings
from overtext.boxes import OUTLINE
from overtext.text import squeezed
from overtext.tracklets import Origin, Tracklet

SLACK = 0.3
"""Seconds by which a duplicate may outlast its line."""
MOSTLY = 0.6
"""Share of a duplicate's time, or of its box, that its line covers."""
NEARLY_ALL = 0.85
"""Share of its time for which a line that only steps from place to place is at rest."""
SCRAP = 1 / 3
"""Share of a line's area."""


def without_loose_copies(lines: Sequence[Tracklet]) -> list[Tracklet]:
    """Where its strokes have timed a line to the frame, a moving track of it could only blur those times."""
    covered: dict[Tracklet, list[float]] = defaultdict(list)
    for pair in meetings(lines):
        for loose, exact in (pair, pair[::-1]):
            crisp = exact.origin != Origin.MOVING and not exact.ink.is_dull
            whole = 2 * len(exact.text or "") >= len(loose.text or "")
            nested = max(_inside(*pair), _inside(*pair[::-1])) > MOSTLY
            if loose.origin == Origin.MOVING and crisp and whole and nested and _are_sized(*pair):
                covered[loose].append(_shared_time(loose, exact) / loose.duration)
    # A sign that moves and rests by turns is better told by its one moving track.
    copies = {
        line
        for line, shares in covered.items()
        if max(shares) > MOSTLY or sum(shares) > (NEARLY_ALL if line.travels else MOSTLY)
    }
    return [line for line in lines if line not in copies]


def without_duplicates(lines: Sequence[Tracklet]) -> list[Tracklet]:
    """A recoloured half of a line, or a blurred glimpse of a moving one, can pass for a line of its own."""
    dropped: set[int] = set()
    for pair in meetings(lines):
        lesser, greater = sorted(pair, key=_trust)
        if _repeats(lesser, greater):
            dropped.add(id(lesser))
        elif _repeats(greater, lesser):
            dropped.add(id(greater))
    return [line for line in lines if id(line) not in dropped]


def _are_sized(one: Tracklet, other: Tracklet) -> bool:
    """Whether neither is a scrap of the other."""
    return min(one.box.area, other.box.area) > SCRAP * max(one.box.area, other.box.area)


def _trust(line: Tracklet) -> tuple[bool, float]:
    return line.origin == Origin.STILL, line.reading.confidence


def _shared_time(one: Tracklet, other: Tracklet) -> float:
    return min(one.end, other.end) - max(one.start, other.start)


def _inside(line: Tracklet, other: Tracklet) -> float:
    """The least share of its box, early, midway and late in their joint time. A line may only be passing."""
    start, end = max(line.start, other.start), min(line.end, other.end)
    times = (start + part * (end - start) for part in (1 / 4, 2 / 4, 3 / 4))
    return min(line.box_at(time).share_inside(other.box_at(time).grow(OUTLINE, OUTLINE)) for time in times)


def _repeats(line: Tracklet, other: Tracklet) -> bool:
    if not other.text or line.origin == Origin.STORY or not (inside := _inside(line, other)):
        return False
    one, whole = squeezed(line.text), squeezed(other.text)
    if other.origin == Origin.STORY:
        # The first words of a ticker are followed as a line, until there are enough to show what it is.
        return (line.origin == Origin.MOVING or line.typed) and (
            inside > 1 / 2 or (line.travels and one[:-1] in whole)
        )
    if _shared_time(line, other) < min(MOSTLY * line.duration, line.duration - SLACK):
        return False
    alike = one in whole or (len(one) <= len(whole) + 1 and may_be_one(line, other))
    return bool(one) and alike and inside > 1 / 2
