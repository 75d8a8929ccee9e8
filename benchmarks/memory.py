"""Whether time grows in proportion to a film's length, and memory not at all.

    python benchmarks/memory.py

The film is 1080p, under a logo that never leaves.
"""

import tempfile
from pathlib import Path

import runs
from films import FILMS, burn, repeat


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        minute = Path(scratch, "minute.mp4")
        burn(next(film for film in FILMS if film.logo), minute, seed=1)
        short, long = (runs.subtitles(repeat(minute, times, Path(scratch, "film.mp4"))) for times in (3, 30))
    print(f"3 minutes: {short.seconds:.0f} s, {short.megabytes:.0f} MB")
    print(f"30 minutes: {long.seconds:.0f} s, {long.megabytes:.0f} MB")
    print(f"time x{long.seconds / short.seconds:.1f}, memory x{long.megabytes / short.megabytes:.2f}")


if __name__ == "__main__":
    main()
