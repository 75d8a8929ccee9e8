"""The heads as an ONNX model that takes one line at a time."""

import io

import onnx
import torch
from torch import Tensor, nn

from overtext.media import Pixels
from overtext.training.reader.network import Heads

OPSET = 17


class _OneLine(nn.Module):
    def __init__(self, heads: Heads, scale: Pixels) -> None:
        super().__init__()
        self.heads, (self.mean, self.deviation) = heads, torch.from_numpy(scale)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        states, verdicts = self.heads(
            (features - self.mean) / self.deviation, torch.ones_like(features[:, :1])
        )
        return self.heads.symbols(states), verdicts[0]


def export(heads: Heads, scale: Pixels) -> onnx.ModelProto:
    """`scale` holds the mean and the deviation by which the features were standardised."""
    torch.onnx.export(
        _OneLine(heads, scale).eval(),
        (torch.zeros(40, scale.shape[1]),),
        traced := io.BytesIO(),
        input_names=["features"],
        output_names=["logits", "verdicts"],
        dynamic_axes={"features": {0: "steps"}, "logits": {0: "outputs"}},
        opset_version=OPSET,
        dynamo=False,
    )
    return onnx.load_from_string(traced.getvalue())
