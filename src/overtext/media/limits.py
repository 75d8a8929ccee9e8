"""The largest picture that Overtext will decode."""

from pathlib import Path

from overtext.errors import InputError

MAX_PIXELS = 16384 * 8192
"""Four times an 8K frame. A small file can declare far more, and exhaust the memory when decoded."""


def check_pixels(width: int, height: int, source: Path | str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{source}: {width} x {height} pixels is past the limit of {MAX_PIXELS // 10**6} megapixels"
        )
