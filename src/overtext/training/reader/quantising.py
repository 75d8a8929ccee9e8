"""Rewriting the graphs of RapidOCR's networks and our heads so that their large products are taken in 8 bits.

Operators in the graph round the weights. For RapidOCR's, which are not ours to ship, ONNX
Runtime works that out as it loads. Each bias makes up for what that rounding does to an average input
(Nagel et al., "Data-Free Quantization Through Weight Equalization and Bias Correction", 2019).
Activations are scaled by their own range in each picture.
"""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import onnx
from onnx import ModelProto, NodeProto, helper, numpy_helper

from overtext import networks
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.reading.recogniser import FIRST_LOOK
from overtext.training.synthesis.frames import synthesise
from overtext.training.synthesis.materials import load_materials
from overtext.training.synthesis.mixture import lines

LEVELS = 63
"""To either side of zero. Without VNNI, a processor adds two products in 16 bits, which 127 overflows."""
MEASURED_PICTURES = 100
"""Lines or frames, over which the average inputs are taken."""
MEASURED_SIZE = 640, 352
"""Pixels of a frame, as the detector sees it in a scan."""
RUNTIME_DOMAIN = "com.microsoft"
"""ONNX Runtime's own operators."""
MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
"""Two 1 x 1 convolutions with a GELU between them. These are most of the work of RapidOCR's networks."""
LAST_LAYER = ["MatMul", "Add", "Softmax"]


def measured_strips(seed: int) -> list[Pixels]:
    drawn = islice(lines(load_materials().backgrounds, Random(f"{seed}/quantising")), MEASURED_PICTURES)
    return [FIRST_LOOK.cut(line.image, line.box).pixels for line in drawn]


def quantise_recogniser(strips: list[Pixels], path: Path) -> None:
    recogniser = onnx.load_from_string(networks.RECOGNISER.in_full())
    recogniser.graph.output.add().name = networks.TRUNK_OUTPUT
    _write_graph(recogniser, [networks.strip_tensor(strip) for strip in strips], path)


def quantise_detector(seed: int, path: Path) -> None:
    frames = synthesise(load_materials(), MEASURED_PICTURES, seed=seed)
    inputs = [networks.image_tensor(cv2.resize(frame.image, MEASURED_SIZE)) for frame in frames]
    _write_graph(onnx.load_from_string(networks.DETECTOR.in_full()), inputs, path)


def _write_graph(model: ModelProto, inputs: list[Pixels], path: Path) -> None:
    """It holds none of RapidOCR's weights."""
    nodes, means = _Rewriter(model, inputs).rewrite()
    for repeated in model.graph.initializer, model.graph.value_info, model.metadata_props:
        del repeated[:]
    with atomic_output(path, force=True) as partial:
        partial.write_bytes(_rewritten(model, nodes, means))


def quantise_heads(heads: ModelProto, strips: list[Pixels], path: Path) -> None:
    """Write them with their weights already rounded, at a byte each."""
    trunk = networks.Trunk(threads=1)
    content = _rewritten(heads, *_Rewriter(heads, [trunk(strip).features for strip in strips]).rewrite())
    with atomic_output(path, force=True) as partial:
        networks.save_folded(content, partial)


def _rewritten(model: ModelProto, nodes: list[NodeProto], means: dict[str, Pixels]) -> bytes:
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    constants = means | {"levels": np.float32(LEVELS), "least": np.float32(1e-8), "flat": np.array([-1])}
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))
    return model.SerializeToString()


class _Rewriter:
    def __init__(self, model: ModelProto, inputs: Sequence[Pixels]) -> None:
        self._model, self._inputs = model, inputs
        self._nodes: list[NodeProto] = []
        self._multiplied: list[str] = []
        """The tensors of the model that go into a product."""

    def rewrite(self) -> tuple[list[NodeProto], dict[str, Pixels]]:
        """The new nodes, and by name the average inputs that they need."""
        nodes = _without_copies(self._model)
        while nodes:
            kinds, first = [node.op_type for node in nodes], nodes.pop(0)
            if kinds[: len(MIXER)] == MIXER:
                self._mixer(first, *(nodes.pop(0) for _ in MIXER[1:]))
            elif kinds == LAST_LAYER:
                (rows, matrix), biased = first.input, nodes.pop(0)
                self._product(rows, rows, matrix, biased.input[1], biased.output[0])
            elif first.op_type == "Gemm":
                rows, weight, bias = first.input
                self._product(rows, rows, self._add("Transpose", weight), bias, first.output[0])
            else:
                self._nodes.append(first)
        return self._nodes, self._means()

    def _mixer(self, *nodes: NodeProto) -> None:
        """With the channels last, a 1 x 1 convolution is a product of matrices."""

        def convolve(rows: str, convolution: NodeProto, biased: NodeProto) -> str:
            matrix = self._add("Transpose", self._add("Flatten", convolution.input[1]))
            return self._product(
                rows, convolution.input[0], matrix, self._add("Reshape", biased.input[1], "flat")
            )

        wide = convolve(self._add("Transpose", nodes[0].input[0], perm=[0, 2, 3, 1]), *nodes[:2])
        narrow = convolve(self._add("FastGelu", wide, domain=RUNTIME_DOMAIN), *nodes[-2:])
        self._add("Transpose", narrow, result=nodes[-1].output[0], perm=[0, 3, 1, 2])

    def _product(self, rows: str, original: str, matrix: str, bias: str, result: str = "") -> str:
        """`original` is the model's own name for the rows. Each column of the matrix has its own scale."""
        add = self._add
        largest = add("ReduceMax", add("Abs", matrix), axes=[0], keepdims=0)
        scales = add("Div", add("Max", largest, "least"), "levels")
        rounded = add("Round", add("Div", matrix, scales))
        lost = add("MatMul", f"{original}/mean", add("Sub", matrix, add("Mul", rounded, scales)))
        self._multiplied.append(original)
        factors = rows, add("Cast", rounded, to=onnx.TensorProto.INT8), scales, "", add("Add", bias, lost)
        return add("DynamicQuantizeMatMul", *factors, result=result, domain=RUNTIME_DOMAIN)

    def _add(self, kind: str, *inputs: str, result: str = "", **attributes: Any) -> str:
        result = result or f"8-bit/{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def _means(self) -> dict[str, Pixels]:
        tapped, names = ModelProto(), list(dict.fromkeys(self._multiplied))
        tapped.CopyFrom(self._model)
        tapped.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
        session = networks.open_session(Path(tapped.graph.name), 1, content=tapped.SerializeToString())
        runs = (session.run(names, {tapped.graph.input[0].name: given}) for given in self._inputs)
        means = zip(*([_channel_means(tensor) for tensor in run] for run in runs), strict=True)
        return {f"{name}/mean": np.mean(each, axis=0) for name, each in zip(names, means, strict=True)}


def _channel_means(tensor: Pixels) -> Pixels:
    return tensor.mean((0, 2, 3) if tensor.ndim == 4 else tuple(range(tensor.ndim - 1)))


def _without_copies(model: ModelProto) -> list[NodeProto]:
    nodes, originals, outputs = [], dict[str, str](), {output.name for output in model.graph.output}
    for node in model.graph.node:
        node.input[:] = [originals.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            originals[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes
