"""Telling a hole in an MPEG transport stream from a pause in it. FFmpeg skips both without a word."""

from itertools import pairwise
from pathlib import Path

SYNC_BYTE = 0x47
CELL_LAYOUTS = ((188, 0), (192, 4), (192, 0), (204, 0))
"""A cell's length and where its header begins: plain, Blu-ray's either way round, and with parity."""
LONGEST_LOOK = 2**23
"""Bytes. No two neighbouring frames lie further apart."""


def is_unbroken(path: Path, start: int, end: int, stream_id: int) -> bool:
    """Whether the cells from byte `start` to the one at byte `end` are all there."""
    if end - start > LONGEST_LOOK:
        return False
    with path.open("rb") as file:
        file.seek(start)
        data = file.read(max(0, end - start) + 8)
    for length, first in CELL_LAYOUTS:
        headers = [data[at : at + 4] for at in range(first, len(data) - 3, length)]
        if all(header[0] == SYNC_BYTE for header in headers):
            # Each cell that carries some of the stream counts on from the last, modulo 16.
            counts = [h[3] & 0x0F for h in headers if (h[1] & 0x1F) << 8 | h[2] == stream_id and h[3] & 0x10]
            return all((later - count) % 16 <= 1 for count, later in pairwise(counts))
    return False
