"""Rebuild the ink network, and the change model that compares what it sees. tools/rebuild-ink runs this."""

import logging
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
import torch
import typer

from overtext.detection.ink import network
from overtext.tracking import change
from overtext.training.ink.change import draw_sequences, fit_change, pairs_of
from overtext.training.ink.exporting import export
from overtext.training.ink.fitting import fit
from overtext.training.ink.shards import batch, draw_shard
from overtext.training.synthesis.backgrounds import stored_backgrounds
from overtext.training.synthesis.recipes import BROAD, HARD

HARD_SHARE = 0.4
"""Hard shards for each broad one."""
MEASURED_TILES = 400
"""In which the ranges of the network's layers are measured."""


def rebuild(
    work: Path,
    output: Path = network.MODEL,
    change_output: Path = change.MODEL,
    seed: int = 1,
    shards: int = 30,
    sheets: int = 1000,
    steps: int = 60_000,
    sequences: int = 4500,
    jobs: int = 1,
) -> None:
    """WORK holds the shards of drawn sheets, and the checkpoint from which a stopped run carries on."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    work.mkdir(parents=True, exist_ok=True)
    stored_backgrounds(work)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        recipes = [BROAD] * shards + [HARD] * math.ceil(HARD_SHARE * shards)
        paths = pool.map(partial(draw_shard, work, seed, sheets), recipes, range(len(recipes)))
        drawn = [np.load(path, mmap_mode="r") for path in paths]
    # The order of a sum depends on the threads, and with it the model that a seed gives.
    torch.set_num_threads(1)
    checkpoint = work / f"checkpoint-{seed}-{shards}-{steps}.pt"
    fitted = fit(checkpoint, drawn[:shards], drawn[shards:], steps, seed)
    export(fitted, batch(drawn, MEASURED_TILES, Random(seed)), output)
    pairs = pairs_of(
        draw_sequences(stored_backgrounds(work), sequences, seed), network.InkNetwork(model=output)
    )
    logging.info(
        "share of held-out pairs that are judged wrongly: %s", fit_change(list(pairs), change_output, seed)
    )


if __name__ == "__main__":
    typer.run(rebuild)
