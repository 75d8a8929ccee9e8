"""Gathering lines into blocks: the rows that a reader takes as one piece."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol, TypeVar

from overtext.assembly import wrapping
from overtext.assembly.likeness import Timed, meetings
from overtext.assembly.typography import Lettering, font_size
from overtext.boxes import are_level
from overtext.geometry import Box, enclose
from overtext.rectify import COLUMN_SHAPE
from overtext.results import runs_leftward

TOGETHER, TYPING = 0.3, 3.0
"""Seconds: within which two changes are one event, and for which a typed row may wait for the one above."""
MOSTLY, TYPED_SHARE = 0.7, 0.25
"""Share of their joint time for which the rows of a block both show, and the least if they are typed."""
SAME_SIZE, BANNER_SIZES = 1.35, 2.5
"""Ratios of font size: within one paragraph, and between a name and the title under it."""
WORD_GAP, ROW_GAP, WIDE_ROW_GAP = 2.0, 1.1, 1.9
"""Font sizes: beside a line, under it, and under one of the same size."""
INDENT, HANGING = 1.5, 3.5
"""Font sizes by which the edges or middles of aligned rows differ, and the starts of a wrapped sentence."""
PARAGRAPH_GAP = 0.35
"""Font sizes by which the gap before a new paragraph passes that between the rows of one."""
LONGEST_TITLE = 4
"""Rows that may be centred without being a list."""
RUBY_SIZE = 0.65
"""Of the font size of the line that it glosses."""
KANA, KANJI = re.compile(r"[\u3040-\u30ff]"), re.compile(r"[\u3400-\u9fff]")


class Row(Timed, Lettering, Protocol):
    def box_at(self, time: float) -> Box: ...


AnyRow = TypeVar("AnyRow", bound=Row)


@dataclass(eq=False)
class _Entry:
    row: Any
    start: float
    end: float
    size: float
    column: bool

    def box_at(self, time: float) -> Box:
        """As if its writing ran level."""
        box, quad = self.row.box_at(time), self.row.quad
        if self.column:
            return box.turned
        return box.grow(0, -max(0, round(box.height - math.dist(quad[1], quad[2])) // 2)) if quad else box


Tier = tuple[_Entry, ...]
"""Entries that stand side by side."""


def find_blocks(
    rows: Iterable[AnyRow], apart: Callable[[AnyRow, AnyRow], bool] | None = None
) -> list[list[AnyRow]]:
    """Every row in one block, in reading order. The blocks come by their start, and then from the top.

    `apart` tells of two rows that they differ in more than their places and times show.
    """
    entries = _entries(rows)
    pairs = [
        (one, other)
        for one, other in meetings(entries)
        if _are_together(one, other)
        and not (_glosses(one, other) or _glosses(other, one) or (apart and apart(one.row, other.row)))
    ]
    lines: dict[_Entry, Tier] = {entry: (entry,) for entry in entries}
    for one, other in pairs:
        if lines[one] != lines[other] and _is_beside(one, other):
            lines |= dict.fromkeys(joined := lines[one] + lines[other], joined)
    blocks = [
        [entry.row for line in paragraph for entry in _along(line)]
        for stack in _stacks(lines, pairs)
        for paragraph in _paragraphs(stack)
    ]
    return sorted(blocks, key=first_seen)


def furigana(rows: Iterable[AnyRow]) -> set[AnyRow]:
    """The rows of small kana that give the sound of the kanji under them."""
    pairs = (pair for both in meetings(_entries(rows)) for pair in (both, both[::-1]))
    return {small.row for small, base in pairs if _glosses(small, base) and _are_together(small, base)}


def show_together(one: Row, other: Row) -> bool:
    return _are_together(*_entries([one, other]))


def are_next_rows(one: Row, other: Row) -> bool:
    """Whether one stands right beside the other, or right over it."""
    first, second = _entries([one, other])
    gaps = _gap_under(first, second), _gap_under(second, first)
    return first.column == second.column and (_is_beside(first, second) or gaps != (None, None))


def is_column(row: Row) -> bool:
    return row.box.height > COLUMN_SHAPE * row.box.width and row.quad is not None


def _entries(rows: Iterable[Row]) -> list[_Entry]:
    return [_Entry(row, row.start, row.end, font_size(row), is_column(row)) for row in rows]


def first_seen(block: Sequence[Row]) -> tuple[float, int, int]:
    start = min(row.start for row in block)
    box = block[0].box_at(start)
    return start, box.top, -box.left if is_column(block[0]) else box.left


def _boxes(one: _Entry, other: _Entry) -> tuple[Box, Box]:
    time = (max(one.start, other.start) + min(one.end, other.end)) / 2
    return one.box_at(time), other.box_at(time)


def _are_together(one: _Entry, other: _Entry) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    joint = max(one.end, other.end) - min(one.start, other.start)
    typed = abs(one.end - other.end) < TOGETHER and abs(one.start - other.start) < TYPING
    if one.column != other.column or not (
        shared >= MOSTLY * joint or (typed and shared > TYPED_SHARE * joint)
    ):
        return False
    # They keep their distance, whether they stand or move.
    ends = max(one.start, other.start), min(one.end, other.end)
    offsets = [complex(*one.box_at(time).centre) - complex(*other.box_at(time).centre) for time in ends]
    return abs(offsets[0] - offsets[1]) < 2 * max(one.size, other.size)


def _ratio(one: _Entry, other: _Entry) -> float:
    return max(one.size, other.size) / min(one.size, other.size)


def _glosses(small: _Entry, base: _Entry) -> bool:
    text = (small.row.text or "").replace(" ", "")
    if not text or small.size > RUBY_SIZE * base.size or not KANJI.search(base.row.text or ""):
        return False
    gloss, box = _boxes(small, base)
    above = gloss.top < box.top and gloss.shared_rows(box) > -small.size
    # A lone small kana is easily taken for a letter.
    return (
        above
        and gloss.shared_columns(box) > 0
        and (len(text) < 2 or 2 * len(KANA.findall(text)) >= len(text))
    )


def _is_beside(one: _Entry, other: _Entry) -> bool:
    first, second = _boxes(one, other)
    gap = -first.shared_columns(second) / max(one.size, other.size)
    left = one if first.left < second.left else other
    is_alike = _ratio(one, other) <= SAME_SIZE or _is_bullet(left)
    return are_level(first, second) and is_alike and -WORD_GAP <= gap <= WORD_GAP


def _is_bullet(entry: _Entry) -> bool:
    return entry.row.text in wrapping.LONE_BULLETS


def _gap_under(upper: _Entry, lower: _Entry) -> float | None:
    """Font sizes between two rows, if one could be the next row of the other."""
    above, below = _boxes(upper, lower)
    if _is_bullet(upper) or _is_bullet(lower):
        return None
    size, ratio = max(upper.size, lower.size), _ratio(upper, lower)
    gap = (below.top - above.bottom) / size
    reach = WIDE_ROW_GAP if ratio <= SAME_SIZE else ROW_GAP
    lies_under = below.centre[1] > above.bottom and above.centre[1] < below.top
    return (
        gap
        if above.shared_columns(below) > 0 and lies_under and ratio <= BANNER_SIZES and gap <= reach
        else None
    )


def _are_aligned(upper: Tier, lower: Tier) -> bool:
    time = max(upper[0].start, lower[0].start)
    above, below = (enclose(entry.box_at(time) for entry in line) for line in (upper, lower))
    edges = above.left - below.left, above.centre[0] - below.centre[0], above.right - below.right
    size, (head, tail) = max(upper[0].size, lower[0].size), (_as_row(line, time) for line in (upper, lower))
    may_hang = head.is_marked or tail.text[:1].islower()
    return min(map(abs, edges)) < INDENT * size or (may_hang and abs(edges[0]) < HANGING * size)


def _as_row(line: Tier, time: float) -> wrapping.Row:
    text = " ".join(entry.row.text or "" for entry in _along(line))
    main = max(line, key=lambda entry: len(entry.row.text or ""))
    return wrapping.Row(enclose(entry.box_at(time) for entry in line), text, main.size)


def _stacks(lines: dict[_Entry, Tier], pairs: list[tuple[_Entry, _Entry]]) -> Iterator[list[Tier]]:
    """Lines, each the only one right under the last. A heading over two columns belongs to neither."""
    under: dict[Tier, dict[Tier, float]] = defaultdict(dict)
    over: dict[Tier, dict[Tier, float]] = defaultdict(dict)
    for pair in pairs:
        for upper, lower in (pair, pair[::-1]):
            if lines[upper] != lines[lower] and (gap := _gap_under(upper, lower)) is not None:
                under[lines[upper]][lines[lower]] = over[lines[lower]][lines[upper]] = gap

    def nearest(gaps: dict[Tier, float]) -> list[Tier]:
        return [line for line, gap in gaps.items() if gap < min(gaps.values()) + 0.5]

    below = {line: nearest(gaps) for line, gaps in under.items()}
    following = {
        line: near[0]
        for line, near in below.items()
        if len(near) == 1 and nearest(over[near[0]]) == [line] and _are_aligned(line, near[0])
    }
    later, placed = set(following.values()), set()
    # First those with none above them; then any others, should rows in motion have made a ring.
    for first in sorted(dict.fromkeys(lines.values()), key=later.__contains__):
        stack, line = [], first
        while line not in placed:
            placed.add(line)
            stack.append(line)
            line = following.get(line, line)
        if stack:
            yield stack


def _paragraphs(stack: list[Tier]) -> Iterator[list[Tier]]:
    """Two rows are a banner or a cue, and a few centred ones a title. Others may be a list, or prose."""
    rows = [_as_row(line, stack[0][0].start) for line in stack]
    middles = [row.box.centre[0] for row in rows]
    is_centred = max(middles) - min(middles) < rows[0].size
    if len(rows) > LONGEST_TITLE or (len(rows) > 2 and not is_centred):
        starts = list(wrapping.paragraph_starts(rows))
    else:
        gaps = [
            (lower.box.top - upper.box.bottom) / max(upper.size, lower.size)
            for upper, lower in pairwise(rows)
        ]
        starts = [
            index
            for index, (row, gap) in enumerate(zip(rows[1:], gaps, strict=True), 1)
            # A dash opens a line of dialogue.
            if (row.is_marked and row.text[0] not in "-–")
            or (gap > min(gaps) + PARAGRAPH_GAP and not row.text[:1].islower())
        ]
    return (stack[first:last] for first, last in pairwise([0, *starts, len(stack)]))


def _along(line: Sequence[_Entry]) -> list[_Entry]:
    leftward = runs_leftward("".join(entry.row.text or "" for entry in line))
    return sorted(line, key=lambda entry: entry.box_at(line[0].start).left, reverse=leftward)
