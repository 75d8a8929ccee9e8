"""Putting the tracklets of one line back together: across seams, dropouts, and words added one by one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import dist

from overtext.assembly.likeness import best_read, may_be_one, say_the_same
from overtext.boxes import OUTLINE, are_level, lies_in
from overtext.results import Waypoint
from overtext.text import squeezed
from overtext.tracklets import Origin, Segment, Tracklet, has_travelled

DROPOUT, DROPOUT_FRAMES = 0.06, 1.5
"""Seconds and frames, at most. One lost frame is a fault of the tape; cues are two or more apart."""
MOVING_DROPOUT = 2.0
"""Seconds for which a sign may be covered, blurred or overlooked."""
JERK = 0.5
"""Seconds of its usual motion by which a sign may be off its course."""
SLIVER = 0.4
"""Seconds. So short a piece that cannot be read is the line beside it, being disturbed."""
POP = 0.15
"""Seconds in which a word that pops in grows to its size."""
REVEAL_STEP = 1.0
"""Seconds for which a line may wait for its next word. After longer, more words make another line."""
SAME_EDGE = 0.2
"""Line heights: an outline may or may not be within a box."""
SCRAP = 1 / 3
"""Share of a line's characters."""
LOGO_OUTLASTS = 5
"""Times as long as a sign takes to pass it."""
VOTERS = 8
"""The latest pieces of a sign, which tell what it says by now."""

Chain = list[Tracklet]


def join_seams(segments: Sequence[Segment]) -> list[Tracklet]:
    """Two neighbours that see a line in one place at the moment of their seam see the same line."""
    closed: list[Tracklet] = []
    crossing: list[Tracklet] = []
    for segment in segments:
        arrivals, seam = [], segment.start
        for line in (each for each in segment.tracklets if each.origin != Origin.STORY):
            fits = {each: _fit_at(each, line, seam) for each in crossing if line.start < seam}
            if fits and fits[before := max(fits, key=fits.__getitem__)]:
                crossing.remove(before)
                line = _grown(before, line) if _completes(before, line) else merged([before, line])
            arrivals.append(line)
        closed += crossing + [line for line in arrivals if line.end <= segment.end]
        crossing = [line for line in arrivals if line.end > segment.end]
    return closed + crossing


def link_still(lines: Iterable[Tracklet], frame_rate: float) -> list[Tracklet]:
    """Join the tracklets that follow each other at once, in one place, and are plainly one line."""
    lines, dropout = list(lines), min(DROPOUT, DROPOUT_FRAMES / frame_rate)

    def resumes(chain: Chain, line: Tracklet) -> bool:
        return line.start - chain[-1].end <= dropout and (
            _completes(chain[-1], line) or _resumes(chain[-1], line)
        )

    def adds_words(chain: Chain, line: Tracklet) -> bool:
        brisk = chain[-1].duration < REVEAL_STEP and abs(line.start - chain[-1].end) < DROPOUT
        return brisk and _extends(chain[-1], line)

    still = (line for line in lines if line.origin != Origin.MOVING)
    whole = [_resumed(chain) for chain in _chains(still, resumes, DROPOUT)]
    # Centred text shifts as it grows, so its pixels cannot vouch for it; several steps in a row can.
    revealed = (
        [_grown(chain[0], chain[-1])] if len(chain) + chain[-1].typed > 2 else chain
        for chain in _chains(whole, adds_words, DROPOUT)
    )
    return [line for chain in revealed for line in chain] + [
        each for each in lines if each.origin == Origin.MOVING
    ]


def link_moving(lines: Iterable[Tracklet]) -> list[Tracklet]:
    """Join the pieces of each sign, which is lost and found again as it moves, rests or is covered."""

    def goes_on(chain: Chain, line: Tracklet) -> bool:
        last = max(chain, key=lambda piece: piece.end)
        loose = Origin.MOVING in (line.origin, last.origin)
        short, long = sorted((line, last), key=lambda piece: len(piece.text or ""))
        if long.origin == Origin.STILL and len(short.text or "") < SCRAP * len(long.text or ""):
            return False  # A cue in front of a sign may be read with the few letters that show beside it.
        is_logo = short.origin == Origin.STILL and short.duration > LOGO_OUTLASTS * long.duration
        if is_logo and not say_the_same(short.text, long.text, 0):
            return False  # A sign may be read with the logo that it passes.
        is_near = loose and (_takes_up_course(last, line) or _is_a_jerk_away(last, line))
        return is_near and may_be_one(best_read(chain[-VOTERS:]), line)

    # A piece that is misread starts a chain of its own, which a later piece may show to be the same sign.
    for _ in range(2):
        lines = [merged(chain) for chain in _chains(lines, goes_on, MOVING_DROPOUT)]
    return list(lines)


def merged(pieces: Sequence[Tracklet]) -> Tracklet:
    """One line from its pieces, in the order of their starts."""
    if len(pieces) == 1:
        return pieces[0]
    path: list[Waypoint] = []
    for piece in pieces:
        points = piece.path or (Waypoint(piece.start, piece.box), Waypoint(piece.end, piece.box))
        path += [point for point in points if not path or point.time > path[-1].time]
    longest = max(pieces, key=lambda piece: piece.duration)
    return replace(
        best_read(pieces),
        start=pieces[0].start,
        end=max(piece.end for piece in pieces),
        ink=longest.ink,
        origin=longest.origin,
        path=tuple(path) if has_travelled(path) else (),
        parallax=longest.parallax,
        typed=pieces[0].typed,
    )


def _chains(
    lines: Iterable[Tracklet], follows: Callable[[Chain, Tracklet], bool], gap: float
) -> Iterator[Chain]:
    """Add each line to the latest chain that it `follows`, of those that ended within `gap` seconds."""
    recent: list[tuple[float, Chain]] = []
    for line in sorted(lines, key=lambda line: (line.start, line.box)):
        yield from (chain for end, chain in recent if end < line.start - gap)
        recent = sorted((each for each in recent if each[0] >= line.start - gap), key=lambda each: -each[0])
        for index, (end, chain) in enumerate(recent):
            if follows(chain, line):
                chain.append(line)
                recent[index] = max(end, line.end), chain
                break
        else:
            recent.append((line.end, [line]))
    yield from (chain for _, chain in recent)


def _fit_at(before: Tracklet, after: Tracklet, seam: float) -> float:
    one, other = before.box_at(seam), after.box_at(seam)
    nested = are_level(one, other) and are_level(one.turned, other.turned)
    loose = Origin.MOVING in (before.origin, after.origin)
    return (
        one.iou(other)
        if nested and (not loose or may_be_one(before, after) or before.text == after.text)
        else 0
    )


def _resumes(before: Tracklet, after: Tracklet) -> bool:
    pops_in = before.duration < POP and lies_in(before.box, after.box)
    if before.box.iou(after.box) < 0.5 and not pops_in:
        return False
    if before.text and after.text:
        return say_the_same(before.text, after.text, min(before.reading.confidence, after.reading.confidence))
    unreadable = before.reading.unreadable or after.reading.unreadable
    return unreadable and min(before.duration, after.duration) < SLIVER


def _extends(before: Tracklet, after: Tracklet) -> bool:
    """Whether `after` has the words of `before`, whose last glyph may have been half drawn, and more."""
    if not lies_in(before.box, after.box):
        return False
    one, other = squeezed(before.text), squeezed(after.text)
    confidence = min(before.reading.confidence, after.reading.confidence)
    return 0 < len(one) < len(other) and say_the_same(one, other[: len(one)], confidence)


def _completes(before: Tracklet, after: Tracklet) -> bool:
    """Whether words were added while the first ones stayed just where they were."""
    # While a line is typed, a dash or a quote at its start may be overlooked.
    slack = max(OUTLINE, (1 if before.typed else SAME_EDGE) * after.box.height)
    anchored = min(abs(before.box.left - after.box.left), abs(before.box.right - after.box.right)) <= slack
    unfinished = before.typed or before.duration < REVEAL_STEP
    return anchored and unfinished and _extends(before, after)


def _grown(first: Tracklet, whole: Tracklet) -> Tracklet:
    return replace(whole, start=first.start, end=max(first.end, whole.end), typed=True)


def _resumed(chain: Chain) -> Tracklet:
    whole = max(
        (index for index in range(1, len(chain)) if _completes(*chain[index - 1 : index + 1])), default=0
    )
    return _grown(chain[0], merged(chain[whole:])) if whole else merged(chain)


def _is_a_jerk_away(before: Tracklet, after: Tracklet) -> bool:
    """Whether a camera that is as unsteady as the two show may have carried the one to the other."""
    if (gap := after.start - before.end) < -JERK or not (before.travels or after.travels):
        return False
    way = sum(dist(a.box.centre, b.box.centre) for each in (before, after) for a, b in pairwise(each.path))
    reach = way / (before.duration + after.duration) * (min(max(0, gap), 2 * JERK) + JERK)
    return dist(before.box_at(before.end).centre, after.box_at(after.start).centre) < reach


def _takes_up_course(before: Tracklet, after: Tracklet) -> bool:
    """Whether `after` is where `before` was heading. Rows of credits share a course, but not a place."""
    gap, first = after.start - before.end, after.box_at(after.start)
    expected = before.box_at(after.start)
    if gap > 0 and before.travels:
        since = max(before.start, before.end - 1)
        origin, share = before.box_at(since), gap / (before.end - since)
        expected = expected.shift(
            *(round((b - a) * share) for a, b in zip(origin.centre, expected.centre, strict=True))
        )
    drift = round(max(0, gap) * expected.height) if before.travels or after.travels else 0
    return max(first.share_inside(expected.grow(2 * drift, drift)), expected.share_inside(first)) > 0.5
