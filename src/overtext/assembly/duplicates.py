"""Dropping second tracklets of a line that was followed already."""

from collections.abc import Sequence

from overtext.results import DOUBTFUL_BELOW
from overtext.tracking.segment import Tracklet, squeezed

SLACK = 0.3
"""Seconds by which an echo may outlast its line."""
TALLER = 1.3
"""Times a line's height. A row that repeats part of its neighbour is not taller than this."""


def without_duplicates(lines: Sequence[Tracklet]) -> list[Tracklet]:
    """A recoloured half of a line, or a blurred glimpse of a moving one, can pass for a line of its own."""
    kept: list[Tracklet] = []
    showing: list[Tracklet] = []
    for line in sorted(lines, key=lambda line: line.start):
        showing = [other for other in showing if other.end > line.start]
        near = [other for other in showing if _meet(line, other)]
        if any(_echoes(line, other) for other in near):
            continue
        if echoes := [other for other in near if _echoes(other, line)]:
            kept, showing = ([each for each in group if each not in echoes] for group in (kept, showing))
        kept.append(line)
        showing.append(line)
    stories = [line for line in kept if line.story]
    return [line for line in kept if not (line.travels and any(_is_part(line, story) for story in stories))]


def _meet(one: Tracklet, other: Tracklet) -> bool:
    return not (one.story or other.story) and bool(
        one.path or other.path or one.box.shared_rows(other.box) > 0
    )


def _echoes(line: Tracklet, other: Tracklet) -> bool:
    if not other.text or line.start < other.start - SLACK or line.end > other.end + SLACK:
        return False
    time = (line.start + line.end) / 2
    inside = line.box_at(time).share_inside(other.box_at(time).grow(4, 4))
    unsure = line.confidence < min(DOUBTFUL_BELOW, other.confidence)
    if line.text and squeezed(line.text) in squeezed(other.text):
        # Tall scenery that touches a line is read with a margin, which takes in that line's words.
        borrowed = unsure and inside > 0 and line.box.height > TALLER * other.box.height
        return inside > 0.5 or borrowed
    return unsure and line.box.height < 2 * other.box.height and inside > (0.3 if other.travels else 0.6)


def _is_part(line: Tracklet, story: Tracklet) -> bool:
    """The first words of a ticker are followed as a line, until there are enough to show what it is."""
    in_band = line.box.shared_rows(story.box) > line.box.height / 2 and line.start < story.end
    return in_band and squeezed(line.text)[:-1] in squeezed(story.text)
