"""The fitted ink network as an ONNX model in 8-bit arithmetic, with its channels last.

ONNX Runtime's own quantiser gives a graph that is no faster than the original: it loses in transposing,
rescaling and resizing all that the products gain.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from overtext.detection.ink.network import MID_GREY
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.training.ink.network import Layer, Network, doubled
from overtext.training.reader.exporting import OPSET
from overtext.training.reader.quantising import LEVELS, RUNTIME_DOMAIN

IR_VERSION = 8
"""Of ONNX's file format. The oldest runtime that Overtext allows must be able to read it."""
CLIPPED = 1e-5
"""Share of a layer's values that may lie past either end of its range, which leaves finer steps."""
DAMPING = 1e-3
"""Share of the inputs' mean square that is added to each one's, so that no rounding is made up for wildly."""


class _Bytes(NamedTuple):
    """A tensor of the graph, in which a value is `scale` times its byte's distance from `zero`."""

    name: str
    scale: float
    zero: int
    values: Tensor
    """What the unrounded network has there for the sample tiles, with the channels first."""


def export(network: Network, tiles: dict[str, Pixels], path: Path) -> None:
    """The ranges of its layers are those that they have in the `tiles`."""
    graph = _Graph()
    with torch.no_grad():
        at_4 = _first_layer(graph, network, tiles)
        at_8 = graph.layers(at_4, network.down_8)
        at_16 = graph.layers(at_8, network.down_16)
        at_32 = graph.cut_to(at_16, graph.doubled(graph.layers(at_16, network.down_32)))
        above = graph.doubled(graph.layers(graph.sum(at_16, at_32), [network.up_16]))
        at_8 = graph.layers(graph.sum(at_8, above), [network.up_8])
        above = graph.doubled(graph.convolved(at_8, network.to_4.weight, network.to_4.bias, relu=False))
        at_4 = graph.convolved(graph.sum(at_4, above), *_folded(network.up_4[0].weight, network.up_4[1]))
        graph.finish(graph.layers(at_4, [network.mix]), network.outputs)
    with atomic_output(path, force=True) as partial:
        partial.write_bytes(graph.serialised())


def _first_layer(graph: "_Graph", network: Network, tiles: dict[str, Pixels]) -> _Bytes:
    """The fast kernels want their channels in fours, so pixels that lie side by side count as one."""

    def paired(features: Tensor) -> Tensor:
        return torch.cat([features[..., 0::2], features[..., 1::2]], 1)

    parts = []
    for name, kernels, stride, rim in (
        ("luma", network.kernels, 4, 1),
        ("chroma", network.chroma.weight, 2, 0),
    ):
        values = torch.from_numpy(tiles[name]).permute(0, 3, 1, 2).float() - MID_GREY
        rows = graph.add("Reshape", name, [1, 0, -1])
        if rim:
            rows = graph.add("Pad", rows, [0, rim, 2 * rim] * 2, np.uint8(MID_GREY))
        pairs = graph.add("Reshape", rows, [1, 0, -1, 4])
        given = _Bytes(pairs, 1, MID_GREY, paired(functional.pad(values, [rim] * 4)))
        kernels, bias = _folded(kernels, network.norm)
        parts.append(
            graph.convolved(given, paired(kernels), bias * rim, (stride, stride // 2), pad=False, relu=False)
        )
    return graph.sum(*parts, relu=True)


def _folded(kernels: Tensor, norm: nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    """The kernels and the biases of a convolution that does the work of the normalisation after it too."""
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    return kernels * gain.view(-1, 1, 1, 1), norm.bias - norm.running_mean * gain


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a tensor, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(
            helper.make_node(kind, names, [name := f"{kind}/{len(self._nodes)}"], **attributes)
        )
        return name

    def layers(self, given: _Bytes, layers: Sequence[Layer]) -> _Bytes:
        for layer in layers:
            given = self.convolved(given, *_folded(layer.kernels, layer.norm), (layer.stride,) * 2)
        return given

    def convolved(
        self,
        given: _Bytes,
        kernels: Tensor,
        bias: Tensor,
        stride: tuple[int, int] = (1, 1),
        *,
        pad: bool = True,
        relu: bool = True,
    ) -> _Bytes:
        padding = [side // 2 * pad for side in kernels.shape[2:]]
        groups = given.values.shape[1] // kernels.shape[1]
        values = functional.conv2d(given.values, kernels, bias, stride, padding, groups=groups)
        result = _ranged(values.relu() if relu else values)
        weights, scales = _rounded(kernels, given.values if groups == 1 else None)
        inputs = (*_operand(given), weights, scales, np.int8(0), *_operand(result)[1:])
        biases = np.rint(bias.numpy() / scales / given.scale).astype(np.int32)
        shape = {"strides": stride, "pads": 2 * padding, "group": groups, "channels_last": 1}
        return result._replace(name=self.add("QLinearConv", *inputs, biases, domain=RUNTIME_DOMAIN, **shape))

    def sum(self, one: _Bytes, other: _Bytes, *, relu: bool = False) -> _Bytes:
        values = one.values + other.values
        result = _ranged(values.relu() if relu else values)
        inputs = (*_operand(one), *_operand(other), *_operand(result)[1:])
        return result._replace(name=self.add("QLinearAdd", *inputs, domain=RUNTIME_DOMAIN))

    def doubled(self, given: _Bytes) -> _Bytes:
        """By copying whole pixels and then whole rows, which is ten times as fast as Resize."""
        wide = self.add("Concat", given.name, given.name, axis=3)
        both = self.add("Concat", wide, wide, axis=2)
        shape = self.add("Mul", self.add("Shape", given.name), [1, 2, 2, 1])
        return given._replace(name=self.add("Reshape", both, shape), values=doubled(given.values))

    def cut_to(self, model: _Bytes, given: _Bytes) -> _Bytes:
        height, width = model.values.shape[2:]
        name = self.add("Slice", given.name, [0, 0, 0, 0], self.add("Shape", model.name))
        return given._replace(name=name, values=given.values[..., :height, :width])

    def finish(self, given: _Bytes, last: nn.Conv2d) -> None:
        """The outputs are not rounded: a rule's slope multiplies their errors."""
        weights, scales = _rounded(last.weight, given.values)
        name, scale, zero = _operand(given)
        inputs = name, weights[..., 0, 0].T, scale, scales, zero, "", last.bias.numpy()
        self.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)
        self._nodes[-1].output[0] = "outputs"

    def serialised(self) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.UINT8, [1, f"{name} rows", f"{name} columns", 2])
            for name in ("luma", "chroma")
        ]
        outputs = [helper.make_tensor_value_info("outputs", TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "ink", inputs, outputs, self._constants)
        sets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=sets, ir_version=IR_VERSION).SerializeToString()

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant/{len(self._constants)}"))
        return self._constants[-1].name


def _operand(given: _Bytes) -> tuple[str, np.float32, np.uint8]:
    return given.name, np.float32(given.scale), np.uint8(given.zero)


def _ranged(values: Tensor) -> _Bytes:
    """As yet with no name. Where no value is negative, the byte's own floor does the work of a ReLU."""
    low, high = np.quantile(values.numpy(), [CLIPPED, 1 - CLIPPED])
    scale = float(high - min(low, 0)) / 255
    return _Bytes("", scale, round(-min(low, 0) / scale), values)


def _rounded(kernels: Tensor, inputs: Tensor | None) -> tuple[Pixels, Pixels]:
    """Whole numbers, and a scale for each kernel.

    Given their `inputs`, the weights that are still to be rounded make up for the error of each that has
    been (Frantar et al., "GPTQ", 2023).
    """
    matrix = kernels.flatten(1).double()
    scales = matrix.abs().amax(1).clamp(min=1e-8) / LEVELS
    matrix /= scales[:, None]
    moments = torch.eye(matrix.shape[1]).double()
    if inputs is not None:
        patches = (functional.unfold(tile, kernels.shape[2:], padding=1).double() for tile in inputs)
        squares = sum((each @ each.T for each in patches), 0 * moments)
        moments = squares + DAMPING * squares.diag().mean() * moments
    for column, shares in enumerate(torch.linalg.cholesky(moments.inverse(), upper=True)):
        error = matrix[:, column] - matrix[:, column].round().clamp(-LEVELS, LEVELS)
        matrix -= torch.outer(error, shares / shares[column])
    return matrix.round().view(kernels.shape).numpy().astype(np.int8), scales.float().numpy()
