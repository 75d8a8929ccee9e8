"""How exactly `overtext mask` covers what was drawn, and what it costs beside `overtext scan`.

    python benchmarks/masks.py [--seed N] [--clips N] [--keep FOLDER]

Each clip has a look drawn at random. Its truth is the difference between its clean and its burned frames.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from films import FILMS, Film, burn
from runs import run

SECONDS = 10
DRAWN_FROM = 10
"""Levels of luma. A pixel that the text changes by less looks the same."""
EDGES = {
    "outline": (False, "\\bord2"),
    "thick outline": (False, "\\bord4"),
    "shadow": (False, "\\bord0.5\\shad2"),
    "glow": (False, "\\bord3\\blur3"),
    "plate": (True, "\\bord5"),
    "glass": (True, "\\bord5\\3a&H70&"),
}
"""Whether it is a plate, and its tags."""


def looks(count: int, seed: int) -> Iterator[Film]:
    chance = random.Random(seed)
    for number in range(count):
        film, edge = chance.choice(FILMS), list(EDGES)[number % len(EDGES)]
        plate, tags = EDGES[edge]
        news, fade = number % 5 == 4, chance.choice([0, 0, 0.2, 0.4])
        yield replace(
            film,
            name=", ".join([f"{number} {edge}", *["fading"] * bool(fade), *["news"] * news]),
            size=chance.choice([(640, 360), (854, 480), (1280, 720)]),
            colour=(0, 0, 0) if plate else chance.choice([(255, 255, 255), (255, 240, 0), (130, 255, 130)]),
            plate=plate,
            tags=tags + chance.choice(["", "\\b1", "\\i1"]),
            fade=fade,
            logo=chance.random() < 0.4,
            news=news,
            quality=chance.randint(21, 29),
        )


def pixels(mask: Path, drawn: Path) -> np.ndarray:
    """How many were drawn, how many masked, and how many both."""
    counts = np.zeros(3)
    with av.open(mask) as masks, av.open(drawn) as differences:
        for ours, difference in zip(masks.decode(video=0), differences.decode(video=0), strict=True):
            masked, truth = ours.to_ndarray() > 0, difference.to_ndarray()[: ours.height] > DRAWN_FROM
            counts += [np.count_nonzero(each) for each in (truth, masked, truth & masked)]
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clips", type=int, default=12)
    parser.add_argument("--keep", type=Path, help="a folder in which the clips serve again")
    asked, totals = parser.parse_args(), np.zeros(5)

    def report(name: str, drawn: float, masked: float, both: float, masking: float, scanning: float) -> None:
        print(
            f"| {name} | {both / drawn:.3f} | {masked / drawn:.2f} | {masking / scanning:.2f} |", flush=True
        )

    print("| Clip | Covered | Area, over that drawn | Processor time, over a scan's |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for number, film in enumerate(looks(asked.clips, asked.seed)):
            clip = (asked.keep or Path(scratch)) / f"{asked.seed}-{number}.mp4"
            drawn, mask = clip.with_suffix(".drawn.mkv"), clip.with_suffix(".mask.mkv")
            if not clip.exists():
                burn(film, clip, seed=asked.seed, seconds=SECONDS, drawn=drawn)
            commands = ("mask", clip, "--force"), ("scan", clip)
            costs = [run(sys.executable, "-m", "overtext", *each, "--jobs", 1).processor for each in commands]
            report(film.name, *(figures := [*pixels(mask, drawn), *costs]))
            totals += figures
    report("All", *totals)


if __name__ == "__main__":
    main()
