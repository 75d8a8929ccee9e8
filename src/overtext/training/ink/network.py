"""The ink network: a feature pyramid (Lin et al., 2017) of plain convolutions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from overtext.detection.ink.network import COLUMN, CORES, COVER, INK, MID_GREY


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, side: tuple[int, int] = (3, 3), stride: int = 1) -> None:
        super().__init__()
        # Muon takes only matrices.
        self.matrix = nn.Parameter(nn.init.orthogonal_(torch.empty(outputs, side[0] * side[1] * inputs)))
        self.norm = nn.BatchNorm2d(outputs)
        self.stride, self._padding = stride, (side[0] // 2, side[1] // 2)
        self._shape = outputs, *side, inputs

    @property
    def kernels(self) -> Tensor:
        return self.matrix.view(self._shape).permute(0, 3, 1, 2)

    def forward(self, features: Tensor) -> Tensor:
        return self.norm(functional.conv2d(features, self.kernels, None, self.stride, self._padding)).relu_()


class Network(nn.Module):
    """Channels come in sixteens, the blocks in which ONNX Runtime convolves. A name gives its stride."""

    def __init__(self) -> None:
        super().__init__()
        self.luma = nn.Parameter(nn.init.orthogonal_(torch.empty(32, 6 * 6 * 2)))
        self.chroma = nn.Conv2d(2, 32, 2, stride=2, bias=False)
        self.norm = nn.BatchNorm2d(32)
        self.down_8 = nn.Sequential(Layer(32, 32, stride=2), Layer(32, 32))
        self.down_16 = nn.Sequential(Layer(32, 64, stride=2), Layer(64, 64))
        self.down_32 = nn.Sequential(Layer(64, 64, stride=2), Layer(64, 64, (3, 5)))
        self.up_16 = Layer(64, 32)
        self.up_8 = Layer(32, 32)
        self.up_4 = nn.Sequential(
            nn.Conv2d(32, 32, 3, padding=1, groups=32, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True)
        )
        self.mix = Layer(32, 32, (1, 1))
        self.to_4 = nn.Conv2d(32, 32, 1)
        self.outputs = nn.Conv2d(32, COLUMN + 1, 1)
        # Few pixels are text, and a start that knows so spares the first steps.
        for part in (INK, CORES, COVER):
            nn.init.constant_(self.outputs.bias[part], -2)

    @property
    def kernels(self) -> Tensor:
        return self.luma.view(-1, 6, 6, 2).permute(0, 3, 1, 2)

    def forward(self, luma: Tensor, chroma: Tensor) -> Tensor:
        """From the bytes of `network_inputs`, with the channels first. `export` follows the same steps."""
        at_4 = functional.conv2d(luma.float() - MID_GREY, self.kernels, stride=4, padding=1)
        at_4 = self.norm(at_4 + self.chroma(chroma.float() - MID_GREY)).relu_()
        at_8 = self.down_8(at_4)
        at_16 = self.down_16(at_8)
        at_32 = doubled(self.down_32(at_16))[:, :, : at_16.shape[2], : at_16.shape[3]]
        at_8 = self.up_8(at_8 + doubled(self.up_16(at_16 + at_32)))
        return self.outputs(self.mix(self.up_4(at_4 + doubled(self.to_4(at_8)))))


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)
