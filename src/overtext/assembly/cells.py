"""Parting a row of a table or a terminal into its cells, which pass for one line if they are near."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from overtext.assembly.likeness import meetings
from overtext.assembly.typography import font_size, width_in_ems
from overtext.assembly.wrapping import is_marked
from overtext.geometry import Box
from overtext.results import Waypoint, runs_leftward
from overtext.style import Gaps
from overtext.tracklets import Origin, Tracklet

PLAIN_GROUND, LEAST_ROWS = 0.5, 4
"""The plainness of a page's ground, and the lines of one size that it has. A cue keeps its wide spaces."""
SAME_SIZE = 1.25
"""Ratio of font sizes."""
WIDE, NARROWEST = 1.65, 0.55
"""A gap between cells is so many of the page's spaces, and at least so many ems."""
ASTRAY = 0.15
"""Share of a line's width by which a gap may lie off the place where its text has a space."""


def with_cells_apart(lines: Sequence[Tracklet]) -> list[Tracklet]:
    printed = [
        line
        for line in lines
        if line.text and line.ink.plainness > PLAIN_GROUND and line.origin != Origin.STORY and not line.quad
    ]
    sizes = {line: font_size(line) for line in printed}
    own = {line: [(stop - start) * line.box.width for start, stop in _spaces(line)] for line in printed}
    company: dict[Tracklet, list[Tracklet]] = defaultdict(list)
    for pair in meetings(printed):
        for line, other in pair, pair[::-1]:
            if 1 / SAME_SIZE < sizes[line] / sizes[other] < SAME_SIZE:
                company[line].append(other)
    cells = {}
    for line, others in company.items():
        if len(others) + 1 >= LEAST_ROWS:
            # In a table, most gaps may be between cells.
            spaces = sorted(width for each in (line, *others) for width in own[each]) or [0]
            cells[line] = list(_cells(line, max(WIDE * spaces[len(spaces) // 3], NARROWEST * sizes[line])))
    return [cell for line in lines for cell in cells.get(line, [line])]


def _spaces(line: Tracklet) -> Gaps:
    """The gap for each space of its text, if they can be told: the widest ones."""
    count = (line.text or "").count(" ")
    inner = (gap for gap in line.gaps if gap[0] > 0 and gap[1] < 1)
    widest = sorted(inner, key=lambda gap: gap[0] - gap[1])[:count]
    return tuple(sorted(widest)) if len(widest) == count and not runs_leftward(line.text or "") else ()


def _inked(line: Tracklet) -> tuple[float, float]:
    """Where its glyphs begin and end, as shares of its box, which leaves room for a faint mark."""
    text, (first, last) = line.text or "", (line.gaps[0], line.gaps[-1]) if line.gaps else ((0, 0), (1, 1))
    left = first[1] if first[0] == 0 and text[:1].isalnum() else 0
    right = last[0] if last[1] == 1 and text[-1:].isalnum() else 1
    return (left, right) if left < right else (0, 1)


def _cells(line: Tracklet, wider_than: float) -> Iterator[Tracklet]:
    words = (line.text or "").split(" ")
    begins, ends = _inked(line)
    cuts = [(0, 0.0, begins)]
    for count, (start, stop) in enumerate(_spaces(line), 1):
        expected = width_in_ems(" ".join(words[:count])) / width_in_ems(" ".join(words))
        is_wide = (stop - start) * line.box.width > wider_than and not (
            count == 1 and is_marked(line.text or "")
        )
        if is_wide and start - ASTRAY < expected < stop + ASTRAY:
            cuts.append((count, start, stop))
    for (first, _, left), (last, right, _) in pairwise([*cuts, (len(words), ends, 1.0)]):
        before, after = round(left * line.box.width), round((1 - right) * line.box.width)
        yield replace(
            line,
            box=_trimmed(line.box, before, after),
            path=tuple(Waypoint(time, _trimmed(box, before, after)) for time, box in line.path),
            reading=replace(line.reading, text=" ".join(words[first:last])),
            gaps=(),
        )


def _trimmed(box: Box, before: int, after: int) -> Box:
    left = min(box.left + before, box.right - 1)
    return box._replace(left=left, right=max(left + 1, box.right - after))
