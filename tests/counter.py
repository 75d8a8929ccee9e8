"""A clip whose every frame shows its own number, so that a test can tell which picture it was given."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from clips import write_clip
from PIL import Image

WIDTH, HEIGHT, RATE, FRAMES = 160, 96, 25, 200
BITS = 8
TEXTURE = np.random.default_rng(0).integers(60, 200, (HEIGHT // 4, (WIDTH + FRAMES) // 4 + 1), np.uint8)


def picture(number: int) -> np.ndarray:
    """The top quarter holds the number in binary, over a moving texture with a red bottom left corner."""
    grey = np.kron(TEXTURE, np.ones((4, 4), np.uint8))[:, number : number + WIDTH].copy()
    grey[: HEIGHT // 4] = np.repeat([255 * (number >> bit & 1) for bit in range(BITS)], WIDTH // BITS)
    rgb = np.dstack([grey] * 3)
    rgb[-HEIGHT // 4 :, : WIDTH // 4] = (220, 20, 20)
    return rgb


def number_in(luma: np.ndarray) -> int:
    height, width = luma.shape
    return sum(
        int(luma[height // 8, (2 * bit + 1) * width // (2 * BITS)] > 128) << bit for bit in range(BITS)
    )


def make_counter(path: Path, numbers: Iterable[int] = range(FRAMES), **encoding) -> Path:
    frames = ((number / RATE, Image.fromarray(picture(number))) for number in numbers)
    return write_clip(path, frames, rate=RATE, **encoding)


def overwrite(path: Path, damaged: Path, at: float, share: float, *, noise: bool = False) -> Path:
    """Copy a file, with `share` of its bytes from `at` on zeroed, as a failed download leaves them."""
    data = bytearray(path.read_bytes())
    start, count = int(at * len(data)), int(share * len(data))
    data[start : start + count] = np.random.default_rng(0).bytes(count) if noise else bytes(count)
    damaged.write_bytes(data)
    return damaged


def without_tables(source, target, stream_id):
    """Only the cells of one stream of a TS, as when it is cut out of a broadcast."""
    data = source.read_bytes()
    cells = (data[at : at + 188] for at in range(0, len(data), 188))
    target.write_bytes(b"".join(cell for cell in cells if int.from_bytes(cell[1:3]) & 0x1FFF == stream_id))
    return target


def cut_off(path: Path, short: Path, share: float) -> Path:
    data = path.read_bytes()
    short.write_bytes(data[: int(share * len(data))])
    return short
