"""Drawing the tiles once, and fitting the network to them. Both carry on where they were stopped."""

import logging
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from overtext.detection.spotter import CELL, MID_GREY, planes
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.training.spotter.backgrounds import load_backgrounds
from overtext.training.spotter.drawing import HEIGHT, UNSURE, WIDTH, draw_tile, set_type
from overtext.training.spotter.network import Network

SHARD_TILES, SHARD_LINES = 1500, 600
BATCH_TILES = 10
SAVING_STEPS = 500
MATRIX_RATE, OTHER_RATE = 0.02, 0.006
"""Learning rates of Muon and of AdamW."""
WARMING, COOLING = 0.01, 0.7
"""Shares of the run in which the rates rise from nothing, and fall to nothing."""
LEAST_COVER = 0.3
"""Share of a cell. The lowest row covers this much of some cell. With less, either answer will do."""
PLAIN_HEIGHT = 14
"""Pixels. The cells of higher rows count for less, or a few huge letters would outweigh all small print."""
TEXT_WEIGHT, HEIGHT_WEIGHT = 2.0, 0.5
"""Of a missed cell and of an octave of error in its height, where a cell without text has 1."""
ALARM_WEIGHT = 2.0
"""What a cell without text gains if it is taken for text. The few that are teach the most."""
_SHARD = np.dtype(
    [("planes", "u1", (HEIGHT, WIDTH, 3)), ("heights", "f4", (1, HEIGHT // CELL, WIDTH // CELL))]
)

log = logging.getLogger(__name__)


def draw_shards(work: Path, count: int, seed: int) -> list[Pixels]:
    backgrounds = cache(load_backgrounds)
    paths = [work / f"tiles-{seed}-{index}.npy" for index in range(count)]
    for path in (path for path in paths if not path.exists()):
        rng, shard = Random(path.stem), np.empty(SHARD_TILES, _SHARD)
        type_ = set_type(SHARD_LINES, rng)
        for index in range(SHARD_TILES):
            picture, heights = draw_tile(type_, backgrounds(), rng)
            shard[index] = planes(picture).transpose(1, 2, 0), _by_cell(heights)
        with atomic_output(path, force=True) as partial, partial.open("wb") as file:
            np.save(file, shard)
        log.info("drew %s", path.name)
    return [np.load(path, mmap_mode="r") for path in paths]


def _by_cell(heights: Pixels) -> Pixels:
    cells = heights.reshape(HEIGHT // CELL, CELL, WIDTH // CELL, CELL)
    covered = (cells > 0).mean(axis=(1, 3)) >= LEAST_COVER
    return np.where(covered, cells.max(axis=(1, 3)), UNSURE * cells.any(axis=(1, 3)))


def fit(work: Path, shards: list[Pixels], steps: int, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network()
    matrices = [each for each in network.parameters() if each.ndim == 2]
    tuners = [
        torch.optim.Muon(matrices, lr=MATRIX_RATE, weight_decay=0.03, ns_steps=4),
        torch.optim.AdamW([p for p in network.parameters() if p.ndim != 2], lr=OTHER_RATE, fused=True),
    ]
    checkpoint, done = work / f"checkpoint-{seed}-{len(shards)}-{steps}.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip([network, *tuners], states, strict=True):
            part.load_state_dict(state)
    losses = []
    for step in range(done + 1, steps + 1):
        loss = _loss(network, *_batch(shards, Random(f"{seed} {step}")))
        loss.backward()
        losses.append(loss.item())
        pace = min(1, step / steps / WARMING, (1.005 - step / steps) / COOLING)
        for tuner, rate in zip(tuners, (MATRIX_RATE, OTHER_RATE), strict=True):
            tuner.param_groups[0]["lr"] = rate * pace
            tuner.step()
            tuner.zero_grad()
        if step % SAVING_STEPS == 0 or step == steps:
            with atomic_output(checkpoint, force=True) as partial:
                torch.save((step, [part.state_dict() for part in (network, *tuners)]), partial)
            log.info("step %d of %d: loss %.4f", step, steps, np.mean(losses[-SAVING_STEPS:]))
    return network


def _batch(shards: list[Pixels], rng: Random) -> tuple[Tensor, Tensor]:
    tiles = [rng.choice(shards)[rng.randrange(SHARD_TILES)] for _ in range(BATCH_TILES)]
    inputs, heights = (
        torch.from_numpy(np.stack([tile[name] for tile in tiles])) for name in _SHARD.fields or ()
    )
    return inputs.permute(0, 3, 1, 2).bfloat16() - MID_GREY, heights


def _loss(network: Network, inputs: Tensor, heights: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        odds, log_heights = network(inputs)
    is_text, sizes = heights > 0, heights.clamp(min=1)
    weights = is_text * TEXT_WEIGHT * (PLAIN_HEIGHT / sizes) ** 0.7
    alarms = (heights == 0) * (1 + ALARM_WEIGHT * odds.detach().sigmoid())
    wrong = functional.binary_cross_entropy_with_logits(odds, is_text.float(), weights + alarms)
    return wrong + HEIGHT_WEIGHT / TEXT_WEIGHT * (weights * (log_heights - sizes.log2()).abs()).mean()
