"""Fitting the model of `overtext.tracking.change` on drawn pairs, as the ink network sees them."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from overtext.detection.ink.lines import find_lines
from overtext.detection.ink.network import InkMap, InkNetwork
from overtext.files import atomic_output
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes
from overtext.tracking.change import HEIGHT, MARGIN, layers
from overtext.tracking.looks import Patch
from overtext.tracking.track import BORN_ABOVE
from overtext.training.reader.exporting import OPSET
from overtext.training.synthesis.layout import set_type
from overtext.training.synthesis.sequences import Clip, draw_sequence

LINES_PER_SEQUENCE = 0.2
FOUND_WHOLE = 0.7
"""Intersection over union. Only a line that the network finds gets a track."""
HELD_OUT = 0.07
BATCH, PASSES, RATE = 32, 12, 0.008


class Pair(NamedTuple):
    layers: Pixels
    kind: str
    is_same: bool


class Comparison(nn.Module):
    """It finds the worst difference along the line, and weighs that against the line as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(
            *(nn.Conv2d(8, 16, 2, stride=2), nn.BatchNorm2d(16), nn.ReLU()),
            *(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.BatchNorm2d(32), nn.ReLU()),
            *(nn.Conv2d(32, 32, 3, padding=1), nn.BatchNorm2d(32), nn.ReLU()),
        )
        self.verdict = nn.Sequential(nn.Linear(66, 48), nn.ReLU(), nn.Linear(48, 1))

    def forward(self, layers: Tensor) -> Tensor:
        """The log odds of being the same."""
        old, new, span = layers[:, 0:4:2], layers[:, 1:4:2], layers[:, 4:]
        both, apart = old * new, old - new
        features = self.local(
            torch.cat(
                [
                    old[:, :1],
                    new[:, :1],
                    apart[:, :1].abs(),
                    apart[:, 1:].abs(),
                    old[:, 1:].abs(),
                    new[:, 1:].abs(),
                    both[:, 1:],
                    span,
                ],
                1,
            )
        )
        products = [(each * span).sum((2, 3)) for each in (both, old * old, new * new)]
        correlations = products[0] / ((products[1] * products[2]).sqrt() + 1)
        return self.verdict(
            torch.cat([features.amax((2, 3)) / 3, features.mean((2, 3)), 6 * correlations - 4], 1)
        )[:, 0]


def draw_sequences(backgrounds: list[Pixels], count: int, seed: int) -> Iterator[Clip]:
    rng = Random(seed)
    case = set_type(round(LINES_PER_SEQUENCE * count), rng)
    return (draw_sequence(case, backgrounds, rng) for _ in range(count))


def pairs_of(drawn: Iterable[Clip], network: InkNetwork) -> Iterator[Pair]:
    for sequence in drawn:
        maps = [network(Planes.of(frame)) for frame in sequence.earlier]
        found = [
            line.box for line in find_lines(maps[0], BORN_ABOVE) if line.box.iou(sequence.box) > FOUND_WHOLE
        ]
        for box in found[:1]:
            margin = min(round(MARGIN * box.height), box.left, maps[0].width - box.right)
            window = box.grow(margin, 0)
            stacks = zip(*(_patch(each, window) for each in maps), strict=True)
            template = Patch(*(np.mean(stack, axis=0).round().astype(np.uint8) for stack in stacks))
            for kind, is_same, frame in sequence.later:
                stack = layers(template, _patch(network(Planes.of(frame)), window), box.height, margin)
                yield Pair(stack.astype(np.float16), kind, is_same)


def fit_change(pairs: list[Pair], output: Path, seed: int) -> dict[str, float]:
    """Save the model as `output`. Returns the share of each kind of held-out pair that it gets wrong."""
    torch.manual_seed(seed)
    rng, split, model = Random(seed), round(len(pairs) * (1 - HELD_OUT)), Comparison()
    batches = [batch for _ in range(PASSES) for batch in _batches(pairs[:split], rng)]
    tuner = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        tuner, RATE, total_steps=len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for batch in batches:
        truth = torch.tensor([float(pair.is_same) for pair in batch])
        functional.binary_cross_entropy_with_logits(model(_stacked(batch, rng)), truth).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        tuner.step()
        tuner.zero_grad()
        schedule.step()
    _export(model.eval(), output)
    wrong: dict[str, list[bool]] = {}
    for pair in pairs[split:]:
        wrong.setdefault(pair.kind, []).append(
            (model(torch.from_numpy(pair.layers[None]).float()).item() > 0) != pair.is_same
        )
    return {kind: round(sum(each) / len(each), 3) for kind, each in sorted(wrong.items())}


def _patch(seen: InkMap, window: Box) -> Patch:
    return Patch(seen.ink(window), seen.luma[*window.slices, 0])


def _batches(pairs: list[Pair], rng: Random) -> list[list[Pair]]:
    """Each of about one width, in a random order."""
    ordered = sorted(pairs, key=lambda pair: pair.layers.shape[2] * rng.uniform(0.9, 1.1))
    batches = [ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH)]
    return rng.sample(batches, len(batches))


def _stacked(batch: list[Pair], rng: Random) -> Tensor:
    """Padded to one width, shifted and flipped. Which way up a change lies does not matter."""
    width = 8 * (max(pair.layers.shape[2] for pair in batch) // 8 + 2)
    stack = np.zeros((len(batch), HEIGHT, width, len(batch[0].layers)), np.float32)
    for row, pair in zip(stack, batch, strict=True):
        left, flipped = rng.randrange(4), pair.layers[:, :: rng.choice([1, -1]), :: rng.choice([1, -1])]
        row[:, left : left + flipped.shape[2]] = flipped.transpose(1, 2, 0)
    return torch.from_numpy(stack).permute(0, 3, 1, 2)


def _export(model: Comparison, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(model, nn.Sigmoid()).eval(),
        (torch.zeros(1, 5, HEIGHT, 4 * HEIGHT),),
        traced := io.BytesIO(),
        input_names=["layers"],
        dynamic_axes={"layers": {2: "height", 3: "width"}},
        opset_version=OPSET,
        dynamo=False,
    )
    with atomic_output(path, force=True) as partial:
        partial.write_bytes(traced.getvalue())
