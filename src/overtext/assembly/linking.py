"""Putting tracklets of one line back together: across seams, dropouts, and words added one by one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from overtext.results import DOUBTFUL_BELOW, Waypoint
from overtext.tracking.segment import Segment, Tracklet, digits, squeezed

DROPOUT = 0.06
"""Seconds, at most. One lost frame is a fault of the tape; subtitlers leave two or more between cues."""
MOVING_DROPOUT = 2.0
"""Seconds. A moving line that was lost is only found again by the next sweep."""
SLIVER = 0.4
"""Seconds. So short a piece, next to a line that is nearly the same, is that line being disturbed."""
REVEAL_STEP = 1.0
"""Seconds for which a line may wait for its next word."""


def join_seams(segments: Sequence[Segment]) -> list[Tracklet]:
    """Two neighbours that see a line in one place at the moment of their seam see the same line."""
    closed: list[Tracklet] = []
    open_lines: list[Tracklet] = []
    for segment in segments:
        arrivals = []
        for tracklet in segment.tracklets:
            crossing = (line for line in open_lines if _on_one_seam(line, tracklet, segment.start))
            if before := max(crossing, key=lambda line: line.last_box.iou(tracklet.first_box), default=None):
                open_lines.remove(before)
                tracklet = _merged(before, tracklet)
            arrivals.append(tracklet)
        closed += open_lines + [line for line in arrivals if line.end <= segment.end]
        open_lines = [line for line in arrivals if line.end > segment.end]
    return closed + open_lines


def link(tracklets: Iterable[Tracklet], frame_rate: float) -> list[Tracklet]:
    """Join tracklets that follow each other in one place and are plainly one line."""
    closed: list[Tracklet] = []
    chains: list[list[Tracklet]] = []
    dropout = min(DROPOUT, 1.5 / frame_rate)
    for tracklet in sorted(tracklets, key=lambda tracklet: (tracklet.start, tracklet.box)):
        for chain in [chain for chain in chains if chain[-1].end < tracklet.start - MOVING_DROPOUT]:
            chains.remove(chain)
            closed += _revealed(chain)
        near = [
            chain
            for chain in chains
            if chain[-1].path or tracklet.path or chain[-1].box.shared_rows(tracklet.box) > 0
        ]
        for chain in near:
            if _same_line(chain[-1], tracklet, dropout):
                chain[-1] = _merged(chain[-1], tracklet)
                break
        else:
            if longer := next((chain for chain in near if _adds_words(chain[-1], tracklet)), None):
                longer.append(tracklet)
            else:
                chains.append([tracklet])
    return closed + [tracklet for chain in chains for tracklet in _revealed(chain)]


def _on_one_seam(before: Tracklet, after: Tracklet, seam: float) -> bool:
    if before.story or after.story or after.start >= seam:
        return False
    one, other = before.box_at(seam), after.box_at(seam)
    same_row = one.shared_rows(other) > 0.6 * min(one.height, other.height)
    return same_row and one.shared_columns(other) > 0.6 * min(one.width, other.width)


def _same_line(before: Tracklet, after: Tracklet, dropout: float) -> bool:
    gap, one, other = after.start - before.end, squeezed(before.text), squeezed(after.text)
    if before.travels or after.travels:
        return bool(one) and _goes_on(before, after) and _nearly(one, other, before, after)
    if gap > dropout or before.last_box.iou(after.first_box) < 0.5:
        return False
    if not one or not other:
        return gap < 0 or (
            (before.unreadable or after.unreadable) and min(before.duration, after.duration) < SLIVER
        )
    completed = before.overgrown and other.startswith(one) and abs(before.box.left - after.box.left) <= 2
    return completed or _nearly(one, other, before, after)


def _goes_on(before: Tracklet, after: Tracklet) -> bool:
    """Whether `after` takes up the course of a moving line. Rows of credits share one, but not a place."""
    gap = after.start - before.end
    if gap < 0:
        return before.box_at(after.start).iou(after.first_box) > 0.5
    expected = before.last_box.shift(*_coasted(before, gap))
    slack = 0 if before.rolls else before.box.height
    return (
        gap < MOVING_DROPOUT and expected.grow(before.box.height, slack).intersect(after.first_box).area > 0
    )


def _nearly(one: str, other: str, before: Tracklet, after: Tracklet) -> bool:
    """Equal, or alike where one reading is not to be trusted. Otherwise two sure readings are two lines."""
    weakest = min(before, after, key=lambda tracklet: tracklet.confidence)
    disturbed = before.overgrown or before.travels or weakest.duration < SLIVER or weakest.confidence < 0.7
    too_brief = min(before.duration, after.duration) < SLIVER and len(one) >= 10 and not before.travels
    unsure = too_brief or (weakest.confidence < DOUBTFUL_BELOW and disturbed)
    alike = Levenshtein.normalized_similarity(one, other) >= 0.7
    alike &= digits(before.text or "") == digits(after.text or "")
    return one == other or (alike and unsure)


def _coasted(tracklet: Tracklet, seconds: float) -> tuple[int, int]:
    if len(tracklet.path) < 2:
        return 0, 0
    (since, origin), (until, target) = tracklet.path[-2:]
    share = seconds / max(until - since, 0.5)
    return round((target.left - origin.left) * share), round((target.top - origin.top) * share)


def _merged(before: Tracklet, after: Tracklet) -> Tracklet:
    def trust(tracklet: Tracklet) -> tuple[bool, bool, float]:
        # Where a line has grown, only the wider tracklet has all its words.
        whole = tracklet.box.width > 0.9 * max(before.box.width, after.box.width) and not (
            tracklet.overgrown and squeezed(after.text)[:-1] == squeezed(tracklet.text)
        )
        return whole, tracklet.duration >= SLIVER, tracklet.confidence * min(tracklet.duration, 2.0) ** 0.02

    path: tuple[Waypoint, ...] = ()
    if before.path or after.path:
        later = after.path or (Waypoint(after.start, after.box),)
        earlier = before.path or (Waypoint(before.start, before.box), Waypoint(before.end, before.box))
        path = (*(point for point in earlier if point.time < later[0].time), *later)
    return replace(
        max(before, after, key=trust),
        start=before.start,
        end=max(before.end, after.end),
        path=path,
        guessed=before.guessed and after.guessed,
        overgrown=after.overgrown,
    )


def _adds_words(before: Tracklet, after: Tracklet) -> bool:
    one, other = squeezed(before.text), squeezed(after.text)
    return (
        abs(after.start - before.end) < DROPOUT
        and before.duration < REVEAL_STEP
        and before.box.share_inside(after.box.grow(3, 3)) > 0.8
        and 0 < len(one) < len(other)
        and other.startswith(one)
    )


def _revealed(chain: list[Tracklet]) -> list[Tracklet]:
    """Centred text shifts as it grows, so its pixels cannot vouch for it; several steps in a row can."""
    return [replace(chain[-1], start=chain[0].start)] if len(chain) > 2 else chain
