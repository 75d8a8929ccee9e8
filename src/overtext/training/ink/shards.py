"""Drawn sheets, stored once, and the batches of tiles that are cut from them."""

import logging
from pathlib import Path
from random import Random

import cv2
import numpy as np

from overtext.detection.ink.network import CELL, network_inputs
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.media.planes import Planes
from overtext.training.synthesis.backgrounds import stored_backgrounds
from overtext.training.synthesis.layout import set_type
from overtext.training.synthesis.recipes import Recipe
from overtext.training.synthesis.sheets import HEIGHT, WIDTH, draw_sheet

LINES_PER_SHEET = 0.5
TILE = 224, 128
"""Pixels. Each view of a sheet is another part of it."""
STRIDES = {"luma": 1, "chroma": 2, "ink": 1, "cores": 2, "cover": 2, "edges": CELL, "weights": CELL}
_SHEET = np.dtype(
    [
        (
            name,
            "f2" if stride == CELL else "u1",
            (HEIGHT // stride, WIDTH // stride, {"chroma": 2, "edges": 3}.get(name, 1)),
        )
        for name, stride in STRIDES.items()
    ]
)

log = logging.getLogger(__name__)


def draw_shard(work: Path, seed: int, sheets: int, recipe: Recipe, number: int) -> Path:
    """Depends only on the seed and the number. One that exists is kept."""
    path = work / f"sheets-{seed}-{number}.npy"
    if not path.exists():
        cv2.setNumThreads(0)
        rng, shard = Random(path.stem), np.empty(sheets, _SHEET)
        case = set_type(round(LINES_PER_SHEET * sheets), rng, recipe)
        for index in range(sheets):
            picture, answers = draw_sheet(case, stored_backgrounds(work), recipe, rng)
            luma, *chroma = Planes.of(picture)
            cover = cv2.resize(answers.cover, None, fx=0.5, fy=0.5)
            layers = (
                luma,
                np.dstack(chroma),
                answers.ink,
                answers.cores,
                cover,
                answers.edges,
                answers.weights,
            )
            shard[index] = tuple(map(np.atleast_3d, layers))
        with atomic_output(path, force=True) as partial, partial.open("wb") as file:
            np.save(file, shard)
        log.info("drew %s", path.name)
    return path


def batch(shards: list[Pixels], count: int, rng: Random) -> dict[str, Pixels]:
    """Arrays of tiles by rows, columns and channels."""
    tiles = [_tile(shard[rng.randrange(len(shard))], rng) for shard in rng.choices(shards, k=count)]
    return {name: np.stack([tile[name] for tile in tiles]) for name in STRIDES}


def _tile(sheet: np.void, rng: Random) -> dict[str, Pixels]:
    left, top = (
        CELL * rng.randint(0, (side - cut) // CELL) for side, cut in zip((WIDTH, HEIGHT), TILE, strict=True)
    )
    tile = {
        name: sheet[name][top // by : (top + TILE[1]) // by, left // by : (left + TILE[0]) // by]
        for name, by in STRIDES.items()
    }
    # Other hues make a few hundred backgrounds go further, and some video uses the full range of levels.
    blue, red = cv2.split(tile["chroma"])
    blue, red = rng.choice([(blue, red), (blue, red), (red, blue), (~blue, ~red), (blue, ~red)])
    gain = rng.choice([1, rng.uniform(0.8, 1.17)])
    luma = cv2.addWeighted(tile["luma"], gain, tile["luma"], 0, 128 * (1 - gain))
    return tile | dict(zip(("luma", "chroma"), network_inputs(Planes(luma, blue, red)), strict=True))
