"""The largest picture that Overtext will decode."""

from pathlib import Path

from overtext.errors import InputError

MAX_PIXELS = 16384 * 8192
"""Four times an 8K frame. A small file can declare far more, and exhaust the memory when decoded."""
MAX_SUBTITLE_PIXELS = 4096 * 4096
"""Of a subtitle stream's pictures: twice a 4K frame, and the most that VobSub can state."""


def check_pixels(width: int, height: int, source: Path | str, limit: int = MAX_PIXELS) -> None:
    if width * height > limit:
        raise InputError(
            f"{source}: {width} x {height} pixels is past the limit of {limit // 10**6} megapixels"
        )
