"""Code and terminals: lines in a monospaced font, set back on their grid of rows and columns."""

import cmath
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from overtext.assembly.blocks import is_column
from overtext.assembly.monospace import (
    BEARING,
    EVIDENCE,
    MISREAD,
    SHORTEST,
    SLIP,
    are_monospaced,
    columns_of,
    is_measurable,
    misfit,
    pitch_of,
)
from overtext.export.notes.placed import Placed, in_rows, row_baseline
from overtext.geometry import Box, enclose

MOST_BLANK, WIDEST_PITCH = 5, 3.4
"""Rows between two parts of one listing, and columns from row to row."""
SMALLER = 0.75
"""Ratio of font sizes."""
PITCHES_TRIED = 40
LINE_NUMBER = re.compile(r"\d{1,6}")


@dataclass(frozen=True)
class Listing:
    box: Box
    rows: list[str]
    doubtful: list[int]
    """Rows, from 1."""


def take_listings(lines: Sequence[Placed]) -> tuple[list[Listing], list[Placed]]:
    """The listings of a page, and its other lines."""
    listings, rest = [], list(lines)
    while found := next(_monospaced(rest), None):
        core, pitch = found
        own = _with_neighbours(core, rest, pitch)
        box = enclose(line.box for line in own)
        rest = _without(rest, own)
        numbers = [line for line in rest if _is_gutter(line, box, pitch)]
        gutters = list(filter(is_column, numbers))
        if gutters or len(numbers) >= EVIDENCE:
            own, rest = own + _without(numbers, gutters), _without(rest, numbers)
        listings.append(_set(own, gutters, pitch))
    return listings, rest


def _without(lines: Sequence[Placed], others: Sequence[Placed]) -> list[Placed]:
    unwanted = set(others)
    return [line for line in lines if line not in unwanted]


def _monospaced(lines: Sequence[Placed]) -> Iterator[tuple[list[Placed], float]]:
    """Each run of lines whose widths show one pitch, with that pitch."""
    long = list(filter(is_measurable, lines))
    while len(long) >= EVIDENCE:
        pitches = sorted({pitch_of([line]) for line in long[:: 1 + len(long) // PITCHES_TRIED]})
        fits = ([line for line in long if abs(misfit(line, pitch)) < SLIP] for pitch in pitches)
        fitting = max(fits, key=lambda fit: sum(len(line.text) for line in fit), default=[])
        if len(fitting) < EVIDENCE:
            return
        for run in _runs(fitting, pitch := pitch_of(fitting)):
            box = enclose(line.box for line in run)
            # The lines that fit were chosen for it, so those among them that do not have a say too.
            if are_monospaced([line for line in long if box.holds(line.box.centre)], pitch):
                yield run, pitch
        long = _without(long, fitting)


def _runs(lines: Sequence[Placed], pitch: float) -> list[list[Placed]]:
    runs: list[list[Placed]] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        if runs and line.box.top - runs[-1][-1].box.bottom < 2 * MOST_BLANK * pitch:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _with_neighbours(core: list[Placed], lines: Sequence[Placed], pitch: float) -> list[Placed]:
    """With the short and the misread lines that stand among those which fit, or next to them."""
    own, tallest = list(core), max(line.box.height for line in core)
    size = median(line.size for line in core)
    others = [
        line for line in _without(lines, core) if not is_column(line) and line.box.height < 1.5 * tallest
    ]
    while True:
        box = enclose(line.box for line in own)
        reach = box.grow(round(SHORTEST * pitch), round(2 * WIDEST_PITCH * pitch))
        joining = [
            line
            for line in others
            if reach.shared_rows(line.box) > 0
            and line.box.left >= reach.left
            and (
                (abs(misfit(line, pitch)) < 2 * SLIP and not _is_smaller(line, size))
                or (box.shared_rows(line.box) > 0 and box.shared_columns(line.box) > 0)
                or (line.is_doubtful and abs(misfit(line, pitch)) < 2 * MISREAD * len(line.text))
            )
        ]
        if not joining:
            return own
        own, others = own + joining, _without(others, joining)


def _is_smaller(line: Placed, size: float) -> bool:
    """A short word of a menu fits any pitch. The size of lone marks cannot be told."""
    return sum(map(str.isalpha, line.text)) > 1 and line.size < SMALLER * size


def _is_gutter(column: Placed, box: Box, pitch: float) -> bool:
    """Whether it holds an editor's line numbers, which are often read as one upright line."""
    beside = box.left - 4 * SHORTEST * pitch < column.box.left < box.left + SHORTEST * pitch
    return (
        beside
        and column.box.shared_rows(box) > 0
        and 2 * sum(map(str.isdigit, column.text)) >= len(column.text)
    )


def _set(lines: Sequence[Placed], gutters: Sequence[Placed], pitch: float) -> Listing:
    rows = in_rows(lines)
    steps = [row_baseline(lower) - row_baseline(upper) for upper, lower in pairwise(rows)] or [pitch]
    least = sorted(steps)[len(steps) // 4]
    leading = median(step for step in steps if step < 1.4 * least)
    leading /= math.ceil(leading / (WIDEST_PITCH * pitch))
    numbered: dict[int, list[Placed]] = {(number := 0): rows[0]}
    for row, step in zip(rows[1:], steps, strict=False):
        number += round(step / leading)
        numbered[number] = sorted([*numbered.get(number, ()), *row], key=lambda line: line.box.left)
    edge = _gutter_edge(numbered, gutters, pitch)
    pieces = {
        number: found
        for number, row in numbered.items()
        if (found := [past for line in row if (past := _past(line, edge, pitch))])
    }
    lefts = [left for row in pieces.values() for left, _ in row] or [0]
    margin = min(lefts)
    # The grid lies where most lines begin, since a first glyph may leave some of its column free.
    phase = cmath.phase(sum(cmath.exp(2j * math.pi * (left - margin) / pitch) for left in lefts))
    origin = margin + phase / (2 * math.pi) * pitch
    # A box that is a little too wide must not indent all the rest by one column. Code indents by even steps.
    worded = Counter(
        round((left - origin) / pitch)
        for row in pieces.values()
        for left, piece in row
        if len(piece.text) > 2
    )
    odd = sum(count for column, count in worded.items() if column % 2)
    origin += pitch * (worded[1] > 0 and (not worded[0] or odd > EVIDENCE * (worded.total() - odd)))
    texts, doubtful = [], []
    for number in range(min(pieces, default=0), max(pieces, default=-1) + 1):
        text, reached = "", 0
        for left, piece in pieces.get(number, ()):
            column = round((left - origin) / pitch)
            # What a misreading has lost of one piece is not made up with spaces before the next.
            text += " " * max(0, column - reached) + piece.text
            reached = max(column + 1, round((piece.box.right - origin) / pitch - BEARING))
        texts.append(text.rstrip())
        doubtful += [len(texts)] * any(piece.is_doubtful for _, piece in pieces.get(number, ()))
    return Listing(enclose(line.box for line in lines), texts, doubtful)


def _gutter_edge(rows: dict[int, list[Placed]], gutters: Sequence[Placed], pitch: float) -> float:
    """Where an editor's line numbers end. They count the rows, and nothing else stands among them."""
    heads = {number: found for number, row in rows.items() if (found := LINE_NUMBER.match(row[0].text))}
    offsets = {number: int(found[0]) - number for number, found in heads.items()}
    [(usual, count)] = Counter(offsets.values()).most_common(1) or [(0, 0)]
    ends = [
        rows[number][0].box.left + len(heads[number][0]) * pitch
        for number in heads
        if offsets[number] == usual
    ]
    ends = [float(column.box.right) for column in gutters] or (ends if count >= EVIDENCE else [])
    if not ends:
        return -math.inf
    edge = median(ends)
    within = [number for number, row in rows.items() if row[0].box.left < edge - pitch / 2]
    return edge if sum(number not in heads for number in within) <= len(within) / 5 else -math.inf


def _past(line: Placed, edge: float, pitch: float) -> tuple[float, Placed] | None:
    """A line without the number before it, and where it begins."""
    if line.box.left >= edge:
        return line.box.centre[0] - (1 - BEARING) / 2 * pitch if len(line.text) == 1 else line.box.left, line
    text = LINE_NUMBER.sub("", line.text, count=1).lstrip() if line.text[:1].isdigit() else line.text
    if line.box.right < edge + pitch or not text:
        return None
    return max(edge, line.box.right - (columns_of(text) - BEARING) * pitch), Placed(
        line.track, line.box, text
    )
