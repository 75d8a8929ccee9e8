"""What FFmpeg does not tell of an MPEG transport stream: holes, joins, and which streams go together.

The stream is a row of cells, each of which names the stream that it carries some of (ITU-T H.222.0).
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

SYNC_BYTE, CELL_BYTES = 0x47, 188
CELL_LAYOUTS = ((188, 0), (192, 4), (192, 0), (204, 0))
"""From one cell to the next, and where the first begins: plain, Blu-ray's either way round, with parity."""
TELLING_CELLS, HEAD_BYTES = 8, 2048
"""So many sync bytes at even steps are no chance. They fit in so many bytes, in any layout."""
LONGEST_LOOK = 2**23
"""Bytes. No two neighbouring frames lie further apart, and a programme's table comes round sooner."""
CONTENTS_ID, PROGRAMME_TABLE = 0, b"\2"
"""The stream that lists the programmes, and the first byte of the table that lists a programme's streams."""


class Cell(NamedTuple):
    stream_id: int
    counter: int
    """Each cell that carries some of a stream counts on from the last, modulo 16."""
    opens: bool
    """A packet or a table begins in it."""
    payload: bytes


class Stretch:
    """The cells from byte `start` up to the one at byte `end`, between two packets of a stream."""

    def __init__(self, path: Path, start: int, end: int, stream_id: int) -> None:
        data = _read(path, start, end - start + 8) if 0 <= end - start <= LONGEST_LOOK else b""
        in_step = (
            range(first, len(data) - 3, length)
            for length, first in CELL_LAYOUTS
            if set(data[first:-3:length]) == {SYNC_BYTE}
        )
        cells = list(_cells(data, next(in_step, range(0))))
        self._counts = [cell.counter for cell in cells if cell.stream_id == stream_id]
        self._contents = [cell.counter for cell in cells if cell.stream_id == CONTENTS_ID]

    @property
    def is_in_step(self) -> bool:
        """There are only whole cells, though some may be missing."""
        return bool(self._counts)

    @property
    def is_unbroken(self) -> bool:
        return self.is_in_step and all((later - count) % 16 <= 1 for count, later in pairwise(self._counts))

    @property
    def opens_a_file(self) -> bool:
        """It ends as a newly written file begins: with a list of programmes, and counting from zero."""
        return self._contents[-1:] == self._counts[-1:] == [0]


def is_transport_stream(path: Path) -> bool:
    return bool(_places(_read(path, 0, HEAD_BYTES)))


def apart_from(path: Path, stream_id: int, ids: set[int]) -> set[int]:
    """Those of the streams `ids` that belong to other programmes than this one does."""
    own: set[int] = set()
    others: set[int] = set()
    for programme in _programmes(path):
        (own if stream_id in programme else others).update(programme)
        if own and ids <= own | others:
            break
    return (ids & others) - own if own else set()


def _programmes(path: Path) -> Iterator[frozenset[int]]:
    """The ids of a programme's streams, each time that its table comes round near the start."""
    data = _read(path, 0, LONGEST_LOOK)
    tables: dict[int, bytes] = {}
    for cell in _cells(data, _places(data)):
        if cell.opens and cell.payload:
            tables[cell.stream_id] = cell.payload[1 + cell.payload[0] :]
        elif tables.get(cell.stream_id, b"").startswith(PROGRAMME_TABLE):
            tables[cell.stream_id] += cell.payload
        if listed := _listed(tables.get(cell.stream_id, b"")):
            del tables[cell.stream_id]
            yield listed


def _listed(table: bytes) -> frozenset[int]:
    """The streams in a programme's table (clause 2.4.4.8), once it is whole."""
    end = 3 + _low_bits(table, 1, 12)
    if not table.startswith(PROGRAMME_TABLE) or len(table) < end:
        return frozenset()
    ids, at = [], 12 + _low_bits(table, 10, 12)
    while at < end - 4:  # It ends in a checksum.
        ids.append(_low_bits(table, at + 1, 13))
        at += 5 + _low_bits(table, at + 3, 12)
    return frozenset(ids)


def _places(data: bytes) -> range:
    """Where the cells begin, in data that may begin within one."""
    rows = (range(first, len(data) - 3, length) for length, _ in CELL_LAYOUTS for first in range(length))
    head, syncs = data[:HEAD_BYTES], bytes([SYNC_BYTE] * TELLING_CELLS)
    return next((row for row in rows if head[row.start :: row.step][:TELLING_CELLS] == syncs), range(0))


def _cells(data: bytes, places: range) -> Iterator[Cell]:
    """Those that carry some of a stream."""
    for at in places:
        flags = data[at + 3]
        if flags & 0x10:
            body = data[at + 4 : at + CELL_BYTES]
            payload = body[1 + body[0] :] if flags & 0x20 and body else body
            yield Cell(_low_bits(data, at + 1, 13), flags & 0x0F, bool(data[at + 1] & 0x40), payload)


def _low_bits(data: bytes, at: int, count: int) -> int:
    """Of the two bytes from `at` on."""
    return int.from_bytes(data[at : at + 2]) % 2**count


def _read(path: Path, start: int, count: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(count)
