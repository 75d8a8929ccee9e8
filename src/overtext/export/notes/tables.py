"""Tables: rows of short lines that stand in columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from overtext.assembly.typography import width_in_ems
from overtext.assembly.wrapping import BULLET, LONE_BULLETS
from overtext.export.notes.placed import Placed, in_rows, row_baseline
from overtext.geometry import Box, enclose
from overtext.results import runs_leftward

FEWEST_CELLS = 6
"""Three rows of two, or two of three."""
WIDEST_STEP, SAME_SIZE = 4.0, 1.3
"""Font sizes from one row to the next, and the ratio of their sizes."""
MOST_ROWS = 24
"""More rows tell the columns no better."""
SHORT_CELL = 10
"""Ems. A table has a column of names or figures, which columns of prose do not."""
WRAPPED, SAME_PACE = 0.78, 1.15
"""Ratios to the rows' usual pitch: within which a row continues the cells above it, and is the next row."""
SAME_EDGE = 0.6
"""Font sizes."""

Row = list[Placed]
Column = tuple[int, int]
"""Its left and right edges."""


@dataclass(frozen=True)
class Table:
    box: Box
    rows: list[list[list[Placed]]]
    """For each row and each column, the lines of its cell."""


def take_tables(lines: Sequence[Placed]) -> tuple[list[Table], list[Placed]]:
    """The tables of a page, and its other lines."""
    rows = in_rows(
        line
        for line in lines
        if not line.quad and not BULLET.match(line.text) and line.text not in LONE_BULLETS
    )
    runs = [run for run in _runs(rows) if _is_table(run)]
    taken = {line for run in runs for row in run for line in row}
    return [_table(run) for run in runs], [line for line in lines if line not in taken]


def _runs(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Rows in succession, from one with several cells to the last that keeps to the same columns."""
    run: list[Row] = []
    for row in rows:
        if run and not _follows(run[-MOST_ROWS:], row):
            yield _trimmed(run)
            run = []
        if run or len(row) > 1:
            run.append(row)
    if run:
        yield _trimmed(run)


def _follows(run: list[Row], row: Row) -> bool:
    size, own = (
        median(line.size for each in run for line in each),
        max(row, key=lambda line: len(line.text)).size,
    )
    if (
        row_baseline(row) - row_baseline(run[-1]) > WIDEST_STEP * size
        or not 1 / SAME_SIZE < own / size < SAME_SIZE
    ):
        return False
    columns = _columns(run)
    if len(row) == 1:
        # All the cells of a row may have been taken for one line.
        keeps_pace = len(run) > 1 and row_baseline(row) - row_baseline(run[-1]) < SAME_PACE * median(
            _steps(run)
        )
        return len(_spanned(row[0], columns)) <= 1 or keeps_pace
    return 2 * sum(any(_are_aligned(line, other) for each in run for other in each) for line in row) > len(
        row
    )


def _steps(rows: Sequence[Row]) -> list[float]:
    return [row_baseline(lower) - row_baseline(upper) for upper, lower in pairwise(rows)]


def _trimmed(run: list[Row]) -> list[Row]:
    """A lone cell at the end is the table's only if it keeps the pace of its rows, and to one column."""
    steps, last = _steps(run), max(index for index, row in enumerate(run) if len(row) > 1)
    columns = _columns(run[: last + 1])
    while (
        0 < last < len(steps)
        and steps[last] < SAME_PACE * median(steps[:last])
        and len(_spanned(run[last + 1][0], columns)) == 1
    ):
        last += 1
    return run[: last + 1]


def _are_aligned(one: Placed, other: Placed) -> bool:
    first, second = one.box, other.box
    offsets = first.left - second.left, first.centre[0] - second.centre[0], first.right - second.right
    return min(map(abs, offsets)) < SAME_EDGE * one.size


def _columns(rows: Sequence[Row]) -> list[Column]:
    """A line that lies over two cells of another row spans columns, and says nothing of their edges."""
    partings = [
        (one.box.right, other.box.left)
        for row in rows[:: 1 + len(rows) // MOST_ROWS]
        for one, other in pairwise(row)
    ]
    columns: list[Column] = []
    for left, _, right, _ in sorted(line.box for row in rows for line in row):
        if any(left < end and start < right for end, start in partings):
            continue
        if columns and left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    return columns


def _spanned(line: Placed, columns: Sequence[Column]) -> list[int]:
    return [
        index
        for index, (left, right) in enumerate(columns)
        if min(right, line.box.right) - max(left, line.box.left)
        > min(line.size, line.box.width, right - left) / 2
    ]


def _is_table(rows: Sequence[Row]) -> bool:
    columns, several = _columns(rows), [row for row in rows if len(row) > 1]
    cells = [
        [line for row in several for line in row if index in _spanned(line, columns)]
        for index in range(len(columns))
    ]
    filled = [column for column in cells if len(column) > max(1, len(several) / 2)]
    return (
        len(filled) > 1
        and max(sizes := [median(line.size for line in column) for column in filled]) < SAME_SIZE * min(sizes)
        and sum(map(len, filled)) >= FEWEST_CELLS
        and 2 * len(several) > len(rows)
        and any(median(width_in_ems(line.text) for line in column) < SHORT_CELL for column in filled)
    )


def _table(rows: Sequence[Row]) -> Table:
    columns, steps = _columns(rows), _steps(rows)
    pitch = sorted(steps)[len(steps) * 2 // 3]
    grid: list[list[list[Placed]]] = []
    for index, row in enumerate(rows):
        # A heading's cells may wrap at the very pitch of the rows, but then a gap sets them off.
        usual = max(median(steps), *steps[1:2], 0) if index == 1 else pitch
        if not (index and steps[index - 1] < WRAPPED * usual and len(row) < len(columns)):
            grid.append([[] for _ in columns])
        for line in row:
            for column, cell in _cells(line, columns):
                grid[-1][column].append(cell)
    leftward = 2 * sum(runs_leftward(line.text) for line in rows[0]) > len(rows[0])
    return Table(
        enclose(line.box for row in rows for line in row), [row[::-1] if leftward else row for row in grid]
    )


def _cells(line: Placed, columns: Sequence[Column]) -> Iterator[tuple[int, Placed]]:
    """A line that spans columns is parted at the spaces which come nearest to their left edges."""
    nearest = min(range(len(columns)), key=lambda index: abs(sum(columns[index]) / 2 - line.box.centre[0]))
    first, *later = _spanned(line, columns) or [nearest]
    words = line.text.split(" ")
    scale = line.box.width / max(0.1, width_in_ems(line.text))
    starts = list(
        accumulate((width_in_ems(f"{word} ") * scale for word in words), initial=float(line.box.left))
    )
    cuts = [(first, 0)]
    for column in later if not runs_leftward(line.text) else ():
        word = min(range(len(words)), key=lambda index: abs(starts[index] - columns[column][0]))
        if word > cuts[-1][1] and abs(starts[word] - columns[column][0]) < 2 * line.size:
            cuts.append((column, word))
    for (column, start), (_, stop) in pairwise([*cuts, (0, len(words))]):
        yield column, Placed(line.track, line.box, " ".join(words[start:stop]))
