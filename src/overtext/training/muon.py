"""The Muon optimiser (Jordan et al., 2024): momentum, made orthogonal before each step.

PyTorch's own works in bfloat16, which doubles the time of a step on a processor without that.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
ITERATIONS = 4
COEFFICIENTS = 3.4445, -4.775, 2.0315
"""Of the published quintic that drives every singular value towards 1."""


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], *, lr: float, weight_decay: float) -> None:
        # Matrices of one shape take their step together.
        by_shape: dict[torch.Size, list[Tensor]] = {}
        for matrix in matrices:
            by_shape.setdefault(matrix.shape, []).append(matrix)
        super().__init__(
            [{"params": each} for each in by_shape.values()], {"lr": lr, "weight_decay": weight_decay}
        )

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            matrices = group["params"]
            gradients, state = torch.stack([matrix.grad for matrix in matrices]), self.state[matrices[0]]
            velocity = state.setdefault("velocity", torch.zeros_like(gradients)).lerp_(
                gradients, 1 - MOMENTUM
            )
            directions = _orthogonal(gradients.lerp(velocity, MOMENTUM))
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_sub_(matrices, directions.unbind(), alpha=group["lr"])


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT.contiguous()
    a, b, c = COEFFICIENTS
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices
