"""The ink network: a feature pyramid (Lin et al., 2017) of plain convolutions."""

import io
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from overtext.detection.ink.network import COLUMN, CORES, COVER, INK, MID_GREY, STRIDE
from overtext.files import atomic_output
from overtext.training.reader.exporting import OPSET


class _Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, side: tuple[int, int] = (3, 3), stride: int = 1) -> None:
        super().__init__()
        # Muon takes only matrices.
        self.matrix = nn.Parameter(nn.init.orthogonal_(torch.empty(outputs, side[0] * side[1] * inputs)))
        self.norm = nn.BatchNorm2d(outputs)
        self._shape, self._stride, self._padding = (
            (outputs, *side, inputs),
            stride,
            (side[0] // 2, side[1] // 2),
        )

    def forward(self, features: Tensor) -> Tensor:
        kernels = self.matrix.view(self._shape).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(features, kernels, None, self._stride, self._padding)).relu_()


class Network(nn.Module):
    """Channels come in sixteens, the blocks in which ONNX Runtime convolves. A name gives its stride."""

    def __init__(self) -> None:
        super().__init__()
        self.luma = nn.Parameter(nn.init.orthogonal_(torch.empty(32, 6 * 6 * 2)))
        self.chroma = nn.Conv2d(2, 32, 2, stride=2, bias=False)
        self.norm = nn.BatchNorm2d(32)
        self.down_8 = nn.Sequential(_Layer(32, 32, stride=2), _Layer(32, 32))
        self.down_16 = nn.Sequential(_Layer(32, 64, stride=2), _Layer(64, 64))
        self.down_32 = nn.Sequential(_Layer(64, 64, stride=2), _Layer(64, 64, (3, 5)))
        self.up_16 = _Layer(64, 32)
        self.up_8 = _Layer(32, 32)
        self.up_4 = nn.Sequential(
            nn.Conv2d(32, 32, 3, padding=1, groups=32, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True)
        )
        self.mix = _Layer(32, 32, (1, 1))
        self.to_4 = nn.Conv2d(32, 32, 1)
        self.outputs = nn.Conv2d(32, COLUMN + 1, 1)
        # Few pixels are text, and a start that knows so spares the first steps.
        for part in (INK, CORES, COVER):
            nn.init.constant_(self.outputs.bias[part], -2)

    def forward(self, luma: Tensor, chroma: Tensor) -> Tensor:
        """From bytes, as `network_inputs` gives them."""
        kernels = self.luma.view(-1, 6, 6, 2).permute(0, 3, 1, 2)
        at_4 = functional.conv2d(luma.float() - MID_GREY, kernels, stride=4, padding=1)
        at_4 = self.norm(at_4 + self.chroma(chroma.float() - MID_GREY)).relu_()
        at_8 = self.down_8(at_4)
        at_16 = self.down_16(at_8)
        at_32 = _doubled(self.down_32(at_16))[:, :, : at_16.shape[2], : at_16.shape[3]]
        at_8 = self.up_8(at_8 + _doubled(self.up_16(at_16 + at_32)))
        return self.outputs(self.mix(self.up_4(at_4 + _doubled(self.to_4(at_8)))))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


def export(network: Network, path: Path) -> None:
    sides = {2: "height", 3: "width"}, {2: "half_height", 3: "half_width"}
    torch.onnx.export(
        network,
        tuple(torch.zeros(1, 2, side, side, dtype=torch.uint8) for side in (4 * STRIDE, 2 * STRIDE)),
        traced := io.BytesIO(),
        input_names=["luma", "chroma"],
        output_names=["outputs"],
        dynamic_axes=dict(zip(("luma", "chroma"), sides, strict=True)),
        opset_version=OPSET,
        dynamo=False,
    )
    with atomic_output(path, force=True) as partial:
        partial.write_bytes(traced.getvalue())
