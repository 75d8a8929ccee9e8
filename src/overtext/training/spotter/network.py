"""The spotter's network: a feature pyramid (Lin et al., 2017) of plain convolutions."""

import io
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from overtext.detection.spotter import COARSEST_CELL
from overtext.files import atomic_output
from overtext.training.heads.exporting import OPSET

MIDDLE_LOG_HEIGHT = 4.0


class _Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, *, side: int = 3, stride: int = 1) -> None:
        super().__init__()
        # Muon takes only matrices.
        self.matrix = nn.Parameter(nn.init.orthogonal_(torch.empty(outputs, side * side * inputs)))
        self.norm = nn.BatchNorm2d(outputs)
        self._shape, self._stride, self._padding = (outputs, side, side, inputs), stride, side // 2

    def forward(self, features: Tensor) -> Tensor:
        kernels = self.matrix.view(self._shape).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(features, kernels, None, self._stride, self._padding)).relu_()


class Network(nn.Module):
    """Channels come in sixteens, the blocks in which ONNX Runtime convolves."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _Layer(3, 16, stride=2), _Layer(16, 16, stride=2), _Layer(16, 32, stride=2), _Layer(32, 32)
        )
        self.middle = nn.Sequential(_Layer(32, 48, stride=2), _Layer(48, 48))
        self.coarse = nn.Sequential(_Layer(48, 48, stride=2), _Layer(48, 48), _Layer(48, 48))
        self.middle_again = _Layer(48, 32)
        self.fine_again = nn.Sequential(_Layer(32, 32, side=1), _Layer(32, 16))
        self.verdict = nn.Conv2d(16, 2, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """For each cell, the log odds of text and the log of its height, from planes less `MID_GREY`."""
        fine = self.fine(planes)
        middle = self.middle(fine)
        middle = self.middle_again(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        verdict = self.verdict(self.fine_again(fine + functional.interpolate(middle, scale_factor=2))).float()
        return verdict[:, :1], verdict[:, 1:] + MIDDLE_LOG_HEIGHT


class _Probable(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        odds, log_heights = self.network(planes)
        return odds.sigmoid(), log_heights


def export(network: Network, path: Path) -> None:
    torch.onnx.export(
        _Probable(network).eval(),
        (torch.zeros(1, 3, COARSEST_CELL, COARSEST_CELL),),
        traced := io.BytesIO(),
        input_names=["planes"],
        output_names=["probabilities", "log_heights"],
        dynamic_axes={"planes": {2: "height", 3: "width"}},
        opset_version=OPSET,
        dynamo=False,
    )
    with atomic_output(path, force=True) as partial:
        partial.write_bytes(traced.getvalue())
