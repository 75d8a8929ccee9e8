"""Fitting the network to drawn sheets. A run carries on where it was stopped."""

import logging
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from overtext.detection.ink.network import (
    CELL,
    COLUMN,
    CORES,
    COVER,
    EDGE_UNIT,
    EDGES,
    INK,
    RULE,
    by_cell,
    centred,
    ink_odds,
)
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.training.ink.network import Network
from overtext.training.ink.shards import batch
from overtext.training.muon import Muon

BATCH_TILES = 12
SAVING_STEPS = 500
MATRIX_RATE, OTHER_RATE = 0.008, 0.004
"""Learning rates of Muon and of AdamW."""
WARMING, COOLING = 0.01, 0.8
"""Shares of the run in which the rates rise from nothing, and fall to nothing."""
LOSS_WEIGHTS = {"ink": 7.0, "cores": 5.0, "cover": 0.3, "edges": 0.6, "column": 0.1}
LOWEST_LINE = 8
"""Pixels. An error in a line's edges counts as a share of its height, or of this."""

log = logging.getLogger(__name__)


def fit(checkpoint: Path, broad: list[Pixels], hard: list[Pixels], steps: int, seed: int) -> Network:
    """The `hard` shards join the `broad` ones after the first third of the steps."""
    torch.manual_seed(seed)
    network = Network().to(memory_format=torch.channels_last)
    matrices = [each for each in network.parameters() if each.ndim == 2]
    others = [each for each in network.parameters() if each.ndim != 2]
    tuners = [
        Muon(matrices, lr=MATRIX_RATE, weight_decay=0.02),
        torch.optim.AdamW(others, lr=OTHER_RATE, betas=(0.9, 0.99)),
    ]
    done, history = 0, []
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip([network, *tuners], states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        shards = broad + hard if 3 * step > steps else broad
        losses = _losses(network, batch(shards, BATCH_TILES, Random(f"{seed} {step}")))
        torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        history.append([loss.item() for loss in losses.values()])
        pace = min(1, step / steps / WARMING, (1.003 - step / steps) / COOLING)
        for tuner, rate in zip(tuners, (MATRIX_RATE, OTHER_RATE), strict=True):
            for group in tuner.param_groups:
                group["lr"] = rate * pace
            tuner.step()
            tuner.zero_grad()
        if step % SAVING_STEPS == 0 or step == steps:
            with atomic_output(checkpoint, force=True) as partial:
                torch.save((step, [part.state_dict() for part in (network, *tuners)]), partial)
            log.info("step %d of %d: losses %s", step, steps, np.mean(history[-SAVING_STEPS:], 0).round(4))
    return network.eval()


def _losses(network: Network, tiles: dict[str, Pixels]) -> dict[str, Tensor]:
    def cells(name: str, side: int) -> Pixels:
        return by_cell(tiles[name], side)

    def shares(name: str, side: int) -> Tensor:
        return torch.from_numpy(cells(name, side)[..., 0, :]) / 255

    outputs = network(*(torch.from_numpy(tiles[name]).permute(0, 3, 1, 2) for name in ("luma", "chroma")))
    ends = [part.stop for part in (INK, RULE, CORES, COVER, EDGES)]
    own, rule, cores, cover, edges, column = outputs.permute(0, 2, 3, 1).split(
        np.diff([0, *ends, COLUMN + 1]).tolist(), 3
    )
    colours = (torch.from_numpy(centred(cells(*each))) for each in (("luma", CELL), ("chroma", CELL // 2)))
    ink, true_cores = ink_odds(own, rule, *colours), shares("cores", CELL // 2)
    weights = torch.from_numpy(tiles["weights"]).float()
    on_core = (true_cores.sum(3) > 0) & (weights[..., 0] > 0)
    true_edges, is_column = torch.from_numpy(tiles["edges"])[on_core].float().split(2, 1)
    heights = true_edges.sum(1, keepdim=True).clamp(min=LOWEST_LINE)
    say = weights[on_core] / (weights[on_core].sum() + 1)
    entropy = functional.binary_cross_entropy_with_logits
    return {
        "ink": entropy(ink, shares("ink", CELL), weights),
        "cores": entropy(cores, true_cores, weights),
        # Even a faint shadow or a plate of glass counts as covering.
        "cover": entropy(cover, (4 * shares("cover", CELL // 2)).clamp(max=1), weights),
        "edges": ((EDGE_UNIT * edges[on_core] - true_edges).abs() / heights * say).sum(),
        "column": entropy(column[on_core], is_column, say, reduction="sum"),
    }
