"""A page as a reader takes it in: its title, then its paragraphs, points, tables and listings in order."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import median

from overtext.assembly import wrapping
from overtext.assembly.blocks import find_blocks, is_column
from overtext.export.notes.listings import Listing, take_listings
from overtext.export.notes.placed import Placed, in_rows
from overtext.export.notes.tables import Table, take_tables
from overtext.geometry import Box, enclose
from overtext.results import runs_leftward

LARGER = 1.12
"""Ratio of font sizes, between a title and the text under it."""
LONE_TITLE = 0.05
"""Share of the frame's height. Smaller text with nothing under it is a banner."""
MOST_LINES = 120
"""More than a screen holds."""
TITLE_ZONE, COVER_ZONE, TITLE_ROWS = 0.24, 0.65, 4
"""Shares of the frame's height within which a title begins, under other text or not; and its most rows."""
SAME_EDGE, MARK_WIDTH, DEEPEST_STEP = 0.6, 0.8, 4.0
"""Font sizes: between the edges of points of one level, from a bullet to its text, and to the next level."""


@dataclass(frozen=True)
class Paragraph:
    rows: list[list[Placed]]
    level: int = 0
    """Of a point in a list, from 1."""

    @property
    def box(self) -> Box:
        return enclose(line.box for row in self.rows for line in row)

    @property
    def texts(self) -> list[str]:
        return [" ".join(line.text for line in row) for row in self.rows]

    @property
    def size(self) -> float:
        return _usual_size([line for row in self.rows for line in row])

    @property
    def is_marked(self) -> bool:
        return wrapping.is_marked(self.texts[0])

    @property
    def is_doubtful(self) -> bool:
        return any(line.is_doubtful for row in self.rows for line in row)


Part = Paragraph | Table | Listing


@dataclass(frozen=True)
class Outline:
    title: Paragraph | None
    parts: list[Part]


def outline_of(lines: Sequence[Placed], height: int) -> Outline:
    """`height` is the frame's."""
    listings, rest = take_listings(lines)
    rest = [line for line in rest if line.text.strip()]
    title = _title(list(_paragraphs(rest)), lines, height)
    titled = {line for row in title.rows for line in row} if title else set()
    tables, rest = take_tables([line for line in rest if line not in titled])
    parts: list[Part] = [*listings, *tables, *_paragraphs(rest)]
    leftward = 2 * sum(runs_leftward(line.text) for line in lines) > len(lines)
    ordered = [
        part for group in _with_margins_apart(parts, title) for part in _in_order(group, leftward=leftward)
    ]
    return Outline(title, _with_levels(ordered, leftward=leftward))


def _usual_size(lines: Sequence[Placed]) -> float:
    return median(line.size for line in lines for _ in line.text or " ")


def _paragraphs(lines: Sequence[Placed]) -> Iterator[Paragraph]:
    """A block may be a name over its title, or a title over its first point. Each is a paragraph."""
    for block in (block for stretch in _stretches(lines) for block in find_blocks(stretch)):
        if is_column(block[0]):
            yield Paragraph([[line] for line in block])
            continue
        rows = [sorted(row, key=block.index) for row in in_rows(block)]
        shapes = [wrapping.Row((one := Paragraph([row])).box, one.texts[0], one.size) for row in rows]
        starts = [index for index, pair in enumerate(pairwise(shapes), 1) if wrapping.surely_parts(*pair)]
        yield from (Paragraph(rows[first:last]) for first, last in pairwise([0, *starts, len(rows)]))


def _stretches(lines: Sequence[Placed]) -> list[Sequence[Placed]]:
    """A page that has scrolled far is parted at wide gaps, as blocks are sought among all pairs of lines."""
    if len(lines) <= MOST_LINES:
        return [lines]
    ordered, quarter = sorted(lines, key=lambda line: line.box.top), len(lines) // 4
    cut = max(range(quarter, 3 * quarter), key=lambda at: ordered[at].box.top - ordered[at - 1].box.bottom)
    return _stretches(ordered[:cut]) + _stretches(ordered[cut:])


def _title(paragraphs: Sequence[Paragraph], lines: Sequence[Placed], height: int) -> Paragraph | None:
    """The largest text near the top, if it stands out from the rest."""
    first = min((line.box.top for line in lines), default=0)
    candidates = [
        each
        for each in paragraphs
        if each.box.top < (COVER_ZONE if each.box.top - first < 2 * each.size else TITLE_ZONE) * height
        and len(each.rows) <= TITLE_ROWS
        and sum(map(str.isalpha, "".join(each.texts))) > 1
        and not is_column(each.rows[0][0])
    ]
    if not candidates:
        return None
    largest = max(each.size for each in candidates)
    # A bar of tabs may be about as large, but has single words.
    title = max(
        (each for each in candidates if each.size * LARGER > largest), key=lambda each: each.box.width
    )
    body = [line for line in lines if line.text and not any(line in row for row in title.rows)]
    has_siblings = title.is_marked and any(
        other is not title and other.is_marked and other.size * LARGER > title.size for other in paragraphs
    )
    least = LARGER * _usual_size(body) if body else LONE_TITLE * height
    return title if title.size > least and not has_siblings else None


def _with_margins_apart(parts: Sequence[Part], title: Paragraph | None) -> list[list[Part]]:
    """The head of a page, its body and its foot. A header or a page number would else pass for a column."""

    def is_stray(band: list[Part]) -> bool:
        others = [other.box for other in parts if not any(other is part for part in band)]
        return not any(other.shared_columns(part.box) > other.width / 2 for other in others for part in band)

    bands = _apart(parts, _down)
    first = sum(band[0].box.bottom <= title.box.top for band in bands) if title else 0
    first = first or int(len(bands) > 1 and (is_stray(bands[0]) or isinstance(bands[1][0], Listing)))
    last = len(bands) - (len(bands) > first and is_stray(bands[-1]))
    return [list(chain(*group)) for group in (bands[:first], bands[first:last], bands[last:])]


def _in_order(parts: Sequence[Part], *, leftward: bool) -> list[Part]:
    """Column by column where white space parts them, and else from the top down."""
    if len(columns := _apart(parts, _across)) > 1:
        groups = columns[::-1] if leftward else columns
    else:
        groups = []
        for band in _apart(parts, _down):
            # The gaps between the points of two columns may line up by chance.
            if groups and len(_apart([*groups[-1], *band], _across)) > 1:
                groups[-1] += band
            else:
                groups.append(band)
    if len(groups) < 2:
        return sorted(parts, key=lambda part: (part.box.top, part.box.left))
    return [part for group in groups for part in _in_order(group, leftward=leftward)]


def _down(box: Box) -> tuple[int, int]:
    return box.top, box.bottom


def _across(box: Box) -> tuple[int, int]:
    return box.left, box.right


def _apart(parts: Sequence[Part], extent: Callable[[Box], tuple[int, int]]) -> list[list[Part]]:
    groups: list[list[Part]] = []
    reached = 0
    for part in sorted(parts, key=lambda part: extent(part.box)):
        start, stop = extent(part.box)
        if groups and start < reached:
            groups[-1].append(part)
            reached = max(reached, stop)
        else:
            groups.append([part])
            reached = stop
    return groups


def _with_levels(parts: Sequence[Part], *, leftward: bool) -> list[Part]:
    """Paragraphs that follow each other down a column, each near the margin of the last, may be a list."""

    def margin(paragraph: Paragraph) -> float:
        box = enclose(line.box for line in paragraph.rows[0])
        return -box.right if leftward else box.left

    runs: list[list[Part]] = []
    for part in parts:
        last = runs[-1][-1] if runs else None
        if (
            isinstance(part, Paragraph)
            and isinstance(last, Paragraph)
            and last.box.top < part.box.top
            and abs(margin(part) - margin(last)) < 2 * DEEPEST_STEP * part.size
        ):
            runs[-1].append(part)
        else:
            runs.append([part])
    levelled: list[Part] = []
    for run in runs:
        paragraphs = [part for part in run if isinstance(part, Paragraph)]
        levelled += _levelled(paragraphs, list(map(margin, paragraphs))) if paragraphs else run
    return levelled


def _levelled(paragraphs: Sequence[Paragraph], margins: Sequence[float]) -> Iterator[Paragraph]:
    """A small bullet is often not read. Its text is a point all the same, if it is indented within a list."""
    slack = SAME_EDGE * median(each.size for each in paragraphs)
    marked = [margin for each, margin in zip(paragraphs, margins, strict=True) if each.is_marked]
    middles = [each.box.centre[0] for each in paragraphs]
    is_centred = 2 * sum(abs(middle - median(middles)) < slack for middle in middles) > len(middles)
    is_stepped = (
        len(paragraphs) > 2
        and not is_centred
        and margins[0] < min(margins) + slack < max(margins) - slack / 2
    )
    outermost = min(marked) + slack / 2 if marked else -math.inf if is_stepped else math.inf
    edges: list[float] = []
    for each, margin in zip(paragraphs, margins, strict=True):
        if not each.is_marked and (
            margin < outermost or (marked and margin > max(marked) + DEEPEST_STEP * each.size)
        ):
            edges = []
            yield each
            continue
        edge = margin - MARK_WIDTH * each.size * (not each.is_marked)
        edges = [outer for outer in edges if outer < edge - slack] + [edge]
        yield replace(each, level=len(edges))
