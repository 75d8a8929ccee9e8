"""How exactly lines are read once they are found, and whether confidence means what it says.

    python benchmarks/reading.py [LINES]

The lines are drawn as for training, but in font families and over pictures that no model has seen, and with a
seed of their own. It needs what tools/rebuild-heads needs, except PyTorch.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import sys
import time
from itertools import pairwise
from random import Random
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from overtext import Options
from overtext.reading import Reader, Reading
from overtext.reading.alphabets import HEADS, UNREAD_SCRIPTS
from overtext.reading.engines import load_reader
from overtext.reading.languages import script_of_line
from overtext.reading.look_alikes import same
from overtext.training.reader.judging import draw, unseen_lines
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.lines import Drawn, draw_scenery
from overtext.training.synthesis.materials import load_materials
from overtext.training.synthesis.texts import make_line
from overtext.training.synthesis.words import LANGUAGES

BANDS = 0, 0.3, 0.6, 0.8, 0.9, 0.97, 1.001


def is_exact(line: Drawn, reading: Reading) -> bool:
    return same(reading.text or "") == same(line.text)


def by_script(results: list[tuple[Drawn, Reading]]) -> None:
    print("Head  Lines  Right script  Exact  Character errors  Right slant")
    for head in HEADS:
        own = [(line, reading) for line, reading in results if line.script == head]
        script = fmean(reading.script == script_of_line(line.text, head) for line, reading in own)
        errors = sum(Levenshtein.distance(same(reading.text or ""), same(line.text)) for line, reading in own)
        print(
            f"{head} {len(own):6} {script:13.3f} {fmean(is_exact(*pair) for pair in own):6.3f}"
            f" {errors / sum(len(line.text) for line, _ in own):17.3f}"
            f" {fmean(line.italic == reading.italic for line, reading in own):12.3f}"
        )


def calibration(results: list[tuple[Drawn, Reading]]) -> None:
    print("\nConfidence   Lines  Mean confidence  Exact")
    for low, high in pairwise(BANDS):
        band = [
            (line, reading) for line, reading in results if reading.text and low <= reading.confidence < high
        ]
        stated, exact = (
            fmean(reading.confidence for _, reading in band),
            fmean(is_exact(*pair) for pair in band),
        )
        print(f"{low:.2f} to {high:.2f} {len(band):5} {stated:16.3f} {exact:6.3f}")


def not_for_reading(reader: Reader, count: int, rng: Random) -> None:
    backgrounds = load_materials(held_out=True).backgrounds
    scripts = (rng.choice(UNREAD_SCRIPTS) for _ in range(count))
    foreign = [
        draw(
            make_line(LANGUAGES[script], rng.randint(3, 30), rng),
            LANGUAGES[script],
            backgrounds,
            {Shelf.TRAINING: 1},
            rng,
        )
        for script in scripts
    ]
    scenery = [draw_scenery(backgrounds, rng) for _ in range(count)]
    print("\nStrips                Count  Reported as unreadable  Written as text")
    for name, lines in ("scripts with no head", foreign), ("scenery", scenery):
        readings = [reader.read([line.image], line.box) for line in lines if line]
        reported, written = fmean(r.unreadable for r in readings), fmean(bool(r.text) for r in readings)
        print(f"{name:20} {len(readings):6} {reported:23.3f} {written:16.3f}")


def main(count: int = 1500) -> None:
    reader, rng = load_reader(Options()), Random("benchmark")
    lines = list(unseen_lines(count, rng, {Shelf.HELD_OUT: 1}))
    began = time.process_time()
    results = [(line, reader.read([line.image], line.box)) for line in lines]
    print(f"{1000 * (time.process_time() - began) / count:.0f} ms of CPU a line\n")
    by_script(results)
    calibration(results)
    not_for_reading(reader, count // 10, rng)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
