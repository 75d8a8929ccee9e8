"""One resumable run: other processes draw shards while this one learns from those that are done."""

import logging
import math
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean

import torch

from overtext.files import atomic_output
from overtext.reading.alphabets import NETWORKS
from overtext.training.reader import fitting
from overtext.training.reader.network import Heads
from overtext.training.reader.shards import feature_scale, load_shard, make_shard
from overtext.training.synthesis.mixture import shares_of

logger = logging.getLogger(__name__)

ROUND_SHARDS = 4
"""Their lines are shuffled together. A checkpoint follows each round."""
DRAWN_BY = 0.75
"""Share of the run after which the last shard is in use."""


def rounds(shards: int, passes: float, seed: int) -> list[list[int]]:
    """The shards of each round: of those drawn so far, mostly the ones that were used least."""
    rng, uses, planned = Random(seed), [0] * shards, []
    count = math.ceil(shards * passes / ROUND_SHARDS)
    for index in range(count):
        drawn = min(shards, ROUND_SHARDS + math.ceil(shards * index / (DRAWN_BY * count)))
        chosen = sorted(range(drawn), key=lambda shard: rng.expovariate(1) * (0.3 + uses[shard]) ** 3)
        planned.append(chosen[:ROUND_SHARDS])
        for shard in planned[-1]:
            uses[shard] += 1
    return planned


def fit_heads(folder: Path, network: str, *, shards: int, passes: float, seed: int, jobs: int) -> Heads:
    """Carries on from the checkpoint in `folder`, if there is one."""
    shares = shares_of(network)
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    # This halves the time on a processor that has bfloat16, and is ignored on any other.
    torch.backends.mkldnn.matmul.fp32_precision = "bf16"
    torch.manual_seed(seed)
    heads = Heads(feature_scale(folder, seed).shape[1])
    tuners, checkpoint, done = fitting.optimisers(heads), folder / "checkpoint.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((heads, *tuners), states, strict=True):
            part.load_state_dict(state)
    planned = rounds(shards, passes, seed)
    pool = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        needed = sorted({shard for chosen in planned[done:] for shard in chosen})
        drawing = {shard: pool.submit(make_shard, folder, shares, seed, shard) for shard in needed}
        for index in range(done, len(planned)):
            samples = [sample for shard in planned[index] for sample in load_shard(drawing[shard].result())]
            Random(f"{seed}/round {index}").shuffle(samples)
            torch.manual_seed(seed + index)
            batches = fitting.batches(samples)
            losses = [
                fitting.step(
                    heads,
                    tuners,
                    fitting.loss_of(heads, batch, NETWORKS[network]),
                    (index + number / len(batches)) / len(planned),
                )
                for number, batch in enumerate(batches)
            ]
            logger.info("round %d of %d: loss %.2f", index + 1, len(planned), fmean(losses))
            with atomic_output(checkpoint, force=True) as partial:
                torch.save([index + 1, *(part.state_dict() for part in (heads, *tuners))], partial)
    finally:
        pool.shutdown(cancel_futures=True)
    return heads.eval()
