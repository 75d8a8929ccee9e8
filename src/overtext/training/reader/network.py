"""The network on top of the frozen trunk: a shared body, and for each script its columns of the output."""

from typing import Any

import torch
from torch import Tensor, nn

from overtext.reading.alphabets import CLASSES, SYMBOLS

WIDTH = 288
BLOCKS = 6
REACH = 3
"""Steps to either side that one block sees. Lines of a batch lie this far apart."""
SEES_WHOLE_LINE = (2, 4)
"""Blocks that are also given the line's mean, which tells its font, size and script."""
OUTPUTS_PER_STEP = 2
"""A Thai or Vietnamese letter is three symbols in a dozen pixels."""


def _along(steps: Tensor, kernels: Tensor) -> Tensor:
    """Convolve each channel along the steps with its own row of `kernels`."""
    image, weight = steps[None, None].permute(0, 3, 1, 2), kernels[:, None, None]
    return nn.functional.conv2d(image, weight, padding=(0, REACH), groups=WIDTH).permute(0, 2, 3, 1)[0, 0]


class _Along(torch.autograd.Function):
    """PyTorch's own gradient of this convolution takes longer on a CPU than all the rest of a step."""

    @staticmethod
    def forward(context: Any, steps: Tensor, kernels: Tensor) -> Tensor:
        context.save_for_backward(steps, kernels)
        return _along(steps, kernels)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        steps, kernels = context.saved_tensors
        padded = nn.functional.pad(steps, (0, 0, REACH, REACH))
        taps = [(padded[tap : tap + len(steps)] * gradient).sum(0) for tap in range(2 * REACH + 1)]
        return _along(gradient, kernels.flip(1)), torch.stack(taps, 1)


class Block(nn.Module):
    def __init__(self, *, whole_line: bool) -> None:
        super().__init__()
        self.along = nn.Parameter(0.25 * torch.randn(WIDTH, 2 * REACH + 1))
        self.norm = nn.LayerNorm(WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.context = nn.Linear(WIDTH, WIDTH, bias=False) if whole_line else None
        with torch.no_grad():
            self.along[:, REACH] += 1
            self.narrow.weight *= 0.3

    def forward(self, steps: Tensor, inside: Tensor, members: Tensor, means: Tensor) -> Tensor:
        mixed = (_Along.apply if self.training else _along)(steps * inside, self.along)
        if self.context is not None:
            mixed = mixed + members @ self.context(means @ steps)
        return steps + self.narrow(torch.relu(self.widen(self.norm(mixed))))


class Heads(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.enter = nn.Linear(features, WIDTH)
        self.blocks = nn.ModuleList(Block(whole_line=index in SEES_WHOLE_LINE) for index in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.split = nn.Linear(WIDTH, OUTPUTS_PER_STEP * 192)
        self.symbols = nn.Linear(192, len(SYMBOLS))
        self.describe = nn.Linear(WIDTH, 192)
        self.verdicts = nn.Linear(192, len(CLASSES) + 1)
        with torch.no_grad():
            self.symbols.bias[0] = 5

    def forward(self, features: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        """Lines lie end to end, and `members` has a column for each, with ones at its steps.

        Gives what `symbols` turns into logits, and for each line the logits of its class and of italics.
        """
        inside, means = members.sum(1, keepdim=True), (members / members.sum(0)).T
        steps = self.enter(features)
        for block in self.blocks:
            steps = block(steps, inside, members, means)
        steps = self.norm(steps)
        verdicts = self.verdicts(means @ torch.relu(self.describe(steps)))
        return torch.relu(self.split(steps)).reshape(-1, self.symbols.in_features), verdicts
