"""Telling a whole Matroska file from one that is cut off. FFmpeg ends both without a word."""

from pathlib import Path

CUES = b"\x1c\x53\xbb\x6b"
"""Begins the index, which is written when all the frames have been."""
TRAILER_BYTES = 48
"""The most that the last block's own fields take after its data."""


def is_finished(path: Path, read_to: int) -> bool:
    """Whether the index follows at once on the packet that ends at byte `read_to`."""
    with path.open("rb") as file:
        file.seek(read_to)
        return CUES in file.read(TRAILER_BYTES)
