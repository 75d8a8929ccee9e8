"""The heads as an ONNX model that takes one line at a time."""

import io

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from overtext.media import Pixels
from overtext.training.reader.network import Heads

OPSET = 17
SMALLEST_HALVED = 1000
"""Weights in a tensor from which it is stored in 16 bits."""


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
    model = onnx.load_from_string(traced.getvalue())
    for tensor in model.graph.initializer:
        if (weights := numpy_helper.to_array(tensor)).size > SMALLEST_HALVED:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
    return model
