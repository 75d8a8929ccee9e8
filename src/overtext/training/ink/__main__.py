"""Rebuild the ink network. tools/rebuild-ink runs this."""

import logging
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
import typer

from overtext.detection.ink.network import MODEL
from overtext.training.ink.fitting import fit
from overtext.training.ink.network import export
from overtext.training.ink.shards import draw_shard, stored_backgrounds


def rebuild(
    work: Path,
    output: Path = MODEL,
    seed: int = 1,
    shards: int = 30,
    sheets: int = 1000,
    steps: int = 60_000,
    jobs: int = 1,
) -> None:
    """WORK holds the shards of drawn sheets, and the checkpoint from which a stopped run carries on."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    work.mkdir(parents=True, exist_ok=True)
    stored_backgrounds(work)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        paths = list(pool.map(partial(draw_shard, work, seed, sheets), range(shards)))
    # The order of a sum depends on the threads, and with it the model that a seed gives.
    torch.set_num_threads(1)
    checkpoint = work / f"checkpoint-{seed}-{shards}-{steps}.pt"
    export(fit(checkpoint, [np.load(path, mmap_mode="r") for path in paths], steps, seed), output)


if __name__ == "__main__":
    typer.run(rebuild)
