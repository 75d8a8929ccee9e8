"""Joining the pieces of one row, which were followed apart since they differ in colour or came in turn."""

from collections.abc import Sequence
from dataclasses import replace

from overtext.assembly.blocks import TYPING
from overtext.assembly.likeness import meetings
from overtext.boxes import share_a_font
from overtext.geometry import Box, enclose
from overtext.reading.languages import is_wide
from overtext.results import Waypoint, runs_leftward
from overtext.tracklets import Origin, Tracklet

WIDEST_SPACE, NARROWEST_SPACE = 0.8, 0.2
"""Line heights between two words. Further apart, they are a label and what it stands beside."""
SAME_END = 0.1
"""Seconds. The pieces of a row go together, even in a fade."""
SHORTEST_SHARE = 0.5
"""Of the longer piece's time. A word that comes later still is no part of the row."""
X_HEIGHT = 0.5
"""Share of a row with ascenders and tails that its lowest letters span, at the least."""


def with_rows_whole(lines: Sequence[Tracklet]) -> list[Tracklet]:
    joined_into: dict[Tracklet, Tracklet] = {}

    def row_of(piece: Tracklet) -> Tracklet:
        return row_of(joined_into[piece]) if piece in joined_into else piece

    for pair in meetings(line for line in lines if line.text and not line.quad):
        if _adjoin(*pair) and len({*(rows := [row_of(piece) for piece in pair])}) > 1:
            whole = _joined(*sorted(rows, key=lambda row: _last_box(row).left))
            joined_into |= {row: whole for row in rows if row != whole}
    return list(dict.fromkeys(map(row_of, lines)))


def _last_box(line: Tracklet) -> Box:
    return line.box_at(line.end)


def _adjoin(earlier: Tracklet, later: Tracklet) -> bool:
    if abs(earlier.end - later.end) > SAME_END or later.start - earlier.start > TYPING:
        return False
    if later.duration < SHORTEST_SHARE * earlier.duration or Origin.STORY in (earlier.origin, later.origin):
        return False
    # A coloured keyword comes with its row. Filmed text beside a cue does not.
    if earlier.ink.is_bold != later.ink.is_bold and later.start - earlier.start > SAME_END:
        return False
    places = ((earlier.box_at(time), later.box_at(time)) for time in (later.start, later.end))
    return all(
        _may_share_a_font(one, other)
        and -one.shared_columns(other) < WIDEST_SPACE * max(one.height, other.height)
        for one, other in places
    )


def _may_share_a_font(one: Box, other: Box) -> bool:
    """A word such as "so" has neither ascenders nor tails, and lies amid the rows of one that has both."""
    low, tall = sorted((one, other), key=lambda box: box.height)
    amid = tall.top < low.top and low.bottom < tall.bottom and low.height > X_HEIGHT * tall.height
    return amid or share_a_font(one, other)


def _joined(left: Tracklet, right: Tracklet) -> Tracklet:
    boxes = _last_box(left), _last_box(right)
    main = max(left, right, key=lambda piece: _last_box(piece).width)
    gap = -boxes[0].shared_columns(boxes[1]) / main.box.height
    if boxes[1].right <= boxes[0].right:
        # The reader looks a little past the ends of a line, so it has made what it could of these.
        return main
    head, tail = (piece.text or "" for piece in (left, right))
    if runs_leftward(head + tail):
        head, tail = tail, head
    pitch = main.box.width / main.box.height / len(main.text or " ")
    # Only the glyphs that lie in both boxes were read twice.
    doubled = round(-gap / pitch) + 1 if gap < -NARROWEST_SPACE else 0
    shared = max(count for count in range(min(doubled, len(tail)) + 1) if head.endswith(tail[:count]))
    unspaced = shared or gap <= 0 or (is_wide(head[-1]) and is_wide(tail[0]))
    confidence = left.reading.confidence * right.reading.confidence
    text = head + ("" if unspaced else " ") + tail[shared:]
    before, after = boxes[0].left - _last_box(main).left, enclose(boxes).right - _last_box(main).right

    def widened(box: Box) -> Box:
        return box._replace(left=box.left + before, right=box.right + after)

    whole = enclose(boxes)
    blanks = [
        (box.left + start * box.width, box.left + stop * box.width)
        for piece, box in zip((left, right), boxes, strict=True)
        for start, stop in piece.gaps
        if start > 0 and stop < 1
    ] + [(boxes[0].right, boxes[1].left)] * (gap > 0)
    return replace(
        main,
        gaps=tuple(
            sorted(((a - whole.left) / whole.width, (b - whole.left) / whole.width) for a, b in blanks)
        ),
        start=min(left.start, right.start),
        box=widened(main.box),
        path=tuple(Waypoint(time, widened(box)) for time, box in main.path),
        reading=replace(main.reading, text=text, confidence=confidence),
    )
