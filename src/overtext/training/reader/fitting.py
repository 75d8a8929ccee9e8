"""Fitting the heads by CTC (Graves et al., 2006), on features that were stored once."""

import re
from collections.abc import Container, Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from overtext.reading.alphabets import ALPHABETS, CLASSES, COLUMNS, SCENERY, to_symbols
from overtext.training.muon import Muon
from overtext.training.reader.network import OUTPUTS_PER_STEP, REACH, Heads
from overtext.training.reader.shards import LEVELS_PER_DEVIATION, Sample

BATCH_STEPS = 4096
"""Steps in a batch: about 55 lines. One size for all spares the libraries' caches."""
MATRIX_RATE, OTHER_RATE = 0.008, 0.003
"""Learning rates of Muon and of AdamW."""
WEIGHT_DECAY = 0.05
WARMING, COOLING = 0.01, 0.6
"""Shares of the run in which the rates rise from nothing, and fall to nothing."""
DROPPED_CHANNELS = 0.05
ILLEGIBLE = 12
"""Nats. The loss of a line grows ever more slowly past this, since some drawn lines cannot be read."""
_INDEX = {
    head: {symbol: index for index, symbol in enumerate(symbols)} for head, symbols in ALPHABETS.items()
}


def optimisers(heads: Heads) -> list[torch.optim.Optimizer]:
    """Muon (Jordan et al., 2024) for the inner matrices, which it fits in far fewer steps."""
    inner = {
        name: p
        for name, p in heads.named_parameters()
        if p.ndim == 2 and not re.search("sym|ver|along", name)
    }
    rest = [p for name, p in heads.named_parameters() if name not in inner]
    return [
        Muon(inner.values(), lr=MATRIX_RATE, weight_decay=WEIGHT_DECAY),
        torch.optim.AdamW(rest, lr=OTHER_RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def batches(samples: Sequence[Sample]) -> list[list[Sample]]:
    filled: list[list[Sample]] = [[]]
    room = BATCH_STEPS
    for sample in samples:
        if len(sample.features) > room:
            filled.append([])
            room = BATCH_STEPS
        filled[-1].append(sample)
        room -= len(sample.features) + REACH
    # Muon takes a full stride on however few lines.
    whole = filled[:-1] if room > BATCH_STEPS / 2 and len(filled) > 1 else filled
    return [sorted(batch, key=lambda sample: sample.script) for batch in whole]


def forward(heads: Heads, batch: list[Sample]) -> tuple[list[Tensor], Tensor]:
    """For each line, the states from which its symbols follow; and the lines' verdicts."""
    features = np.zeros((BATCH_STEPS, batch[0].features.shape[1]), np.int8)
    members = torch.zeros(BATCH_STEPS, len(batch))
    sizes, at = [], 0
    for line, sample in enumerate(batch):
        steps = len(sample.features)
        features[at : at + steps], members[at : at + steps, line] = sample.features, 1
        sizes += [OUTPUTS_PER_STEP * steps, OUTPUTS_PER_STEP * min(REACH, BATCH_STEPS - at - steps)]
        at += steps + REACH
    kept = functional.dropout(torch.ones(features.shape[1]), DROPPED_CHANNELS, heads.training)
    inputs = torch.from_numpy(features).float().mul_(kept / LEVELS_PER_DEVIATION)
    states, verdicts = heads(inputs, members)
    pieces = states.split([*sizes, len(states) - sum(sizes)])
    return list(pieces[:-1:2]), verdicts


def log_probabilities(heads: Heads, states: Tensor, head: str) -> Tensor:
    columns = torch.tensor(COLUMNS[head])
    weight, bias = heads.symbols.weight[columns], heads.symbols.bias[columns]
    return functional.linear(states, weight, bias).log_softmax(-1)


def loss_of(heads: Heads, batch: list[Sample], own_heads: Container[str]) -> Tensor:
    """The mean over the lines of minus the log probability of their class, slant and, if read here, text."""
    states, verdicts = forward(heads, batch)
    classes = torch.tensor([CLASSES.index(sample.script) for sample in batch])
    slants = torch.tensor([float(sample.italic) for sample in batch])
    total = functional.cross_entropy(verdicts[:, :-1], classes, reduction="sum")
    total = total + functional.binary_cross_entropy_with_logits(verdicts[:, -1], slants, reduction="sum") / 2
    for script, group in groupby(zip(batch, states, strict=True), lambda pair: pair[0].script):
        head = "Latn" if script == SCENERY else script
        if head not in own_heads:
            continue
        samples, own = zip(*group, strict=True)
        lengths = [len(each) for each in own]
        logs = log_probabilities(heads, torch.cat(own), head).split(lengths)
        for sample, log in zip(samples, logs, strict=True):
            target = torch.tensor(
                [_INDEX[head][symbol] for symbol in to_symbols(sample.text, head)], dtype=torch.long
            )
            nats = functional.ctc_loss(
                log, target, (len(log),), (len(target),), reduction="sum", zero_infinity=True
            )
            total = total + ILLEGIBLE * torch.log1p(nats / ILLEGIBLE)
    return total / len(batch)


def step(heads: Heads, tuners: list[torch.optim.Optimizer], loss: Tensor, progress: float) -> float:
    """Learn from one batch's loss, at `progress` from 0 to 1 through the run, and give that loss."""
    loss.backward()
    torch.nn.utils.clip_grad_norm_(heads.parameters(), 20.0, foreach=True)
    for tuner in tuners:
        for group in tuner.param_groups:
            group["lr"] = tuner.defaults["lr"] * min(
                1, (progress + 1e-4) / WARMING, (1.005 - progress) / COOLING
            )
        tuner.step()
        tuner.zero_grad()
    return loss.item()
