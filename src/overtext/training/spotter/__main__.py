"""Rebuild the spotter. tools/rebuild-spotter lists what this needs, and runs it."""

import logging
from pathlib import Path

import cv2
import torch
import typer

from overtext.detection.spotter import MODEL
from overtext.training.spotter.fitting import draw_shards, fit
from overtext.training.spotter.network import export


def rebuild(work: Path, output: Path = MODEL, seed: int = 1, shards: int = 18, steps: int = 24_000) -> None:
    """WORK holds the drawn tiles, 360 MB a shard, and the checkpoint from which a stopped run carries on."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # The order of a sum depends on the threads, and with it the model that a seed gives.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    export(fit(work, draw_shards(work, shards, seed), steps, seed), output)


if __name__ == "__main__":
    typer.run(rebuild)
