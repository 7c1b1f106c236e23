"""DINOv2-small as an ONNX graph, written straight from its weights.

The graph takes `patches`, (1, rows, columns, 14 * 14 * 3) RGB values from 0 to 255, and gives
`tokens`, (1, 1 + rows * columns, 384), with the class token first.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from lexiview.arrays import Array, Floats
from lexiview.vision.learned import PATCH

_WIDTH = 384
_BLOCKS = 12
_HEADS = 6
_ATTENTION_PARTS = ("query", "key", "value")
_TRAINED_GRID = 37
_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
_RUNTIME = "com.microsoft"
# Without VNNI, x86 adds pairs of byte products in 16 bits: 2 * 255 * 63 fits, and 127 would not.
_LARGEST_WEIGHT = 63


def build_graph(weights: dict[str, Floats], quantised: bool) -> onnx.ModelProto:
    """With `quantised`, the large matrix products are in integers."""
    graph = _Graph(weights)
    x = graph.embed("patches")
    for block in range(_BLOCKS):
        # Rounding in the first block costs far more accuracy than in any other.
        x = graph.block(x, f"encoder.layer.{block}.", quantised and block > 0)
    graph.normalise(x, *graph.pair("layernorm"))
    graph.nodes[-1].output[0] = "tokens"
    real = onnx.TensorProto.FLOAT
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "dinov2-small",
            [helper.make_tensor_value_info("patches", real, [1, "rows", "columns", 3 * PATCH**2])],
            [helper.make_tensor_value_info("tokens", real, [1, "count", _WIDTH])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )


class _Graph:
    """Collects nodes. Methods take and return the names of tensors."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def embed(self, patches: str) -> str:
        kernel, bias = self.pair("embeddings.patch_embeddings.projection")
        matrix = (kernel.transpose(0, 2, 3, 1) / _DEVIATION).reshape(_WIDTH, -1)
        centred = self.add("Sub", patches, np.tile(_MEAN, PATCH**2))
        x = self.linear(centred, matrix, bias, quantised=False)
        positions = self.weights["embeddings.position_embeddings"]
        grid = positions[0, 1:].reshape(_TRAINED_GRID, -1)
        tall = self.add("MatMul", self.bicubic(patches, axis=1), grid)
        tall = self.add("Reshape", tall, np.array([-1, _TRAINED_GRID, _WIDTH]))
        x = self.add("Add", x, self.add("MatMul", self.bicubic(patches, axis=2), tall))
        x = self.add("Reshape", x, np.array([1, -1, _WIDTH]))
        first = self.weights["embeddings.cls_token"] + positions[:, :1]
        return self.add("Concat", first, x, axis=1)

    def bicubic(self, patches: str, axis: int) -> str:
        """The matrix that stretches the trained positions to one axis of the photo's grid.

        Resizing the positions themselves would take a fifth of the network's time.
        """
        length = self.add("Shape", patches, start=axis, end=axis + 1)
        size = self.add("Concat", length, np.array([_TRAINED_GRID]), axis=0)
        identity = np.eye(_TRAINED_GRID, dtype=np.float32)
        return self.add("Resize", identity, "", "", size, mode="cubic")

    def block(self, x: str, name: str, quantised: bool) -> str:
        def after_norm(normalised: str, norm: str, layer: str) -> str:
            # The norm's uneven gains go into the matrix, which leaves an input that rounds well.
            (gain, shift), (matrix, bias) = self.pair(name + norm), self.pair(name + layer)
            return self.linear(normalised, matrix * gain, bias + matrix @ shift, quantised)

        def residual(y: str, layer: str, scale: str, by_token: bool = False) -> str:
            matrix, bias = self.pair(name + layer)
            gain = self.weights[f"{name}{scale}.lambda1"]
            y = self.linear(y, matrix * gain[:, None], bias * gain, quantised, by_token)
            return self.add("Add", x, y)

        plain = np.ones(_WIDTH, np.float32), np.zeros(_WIDTH, np.float32)
        y = self.normalise(x, *plain)
        parts = [after_norm(y, "norm1", f"attention.attention.{p}") for p in _ATTENTION_PARTS]
        y = self.add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=_HEADS)
        x = residual(y, "attention.output.dense", "layer_scale1")
        y = after_norm(self.normalise(x, *plain), "norm2", "mlp.fc1")
        return residual(self.add("Gelu", y, domain=_RUNTIME), "mlp.fc2", "layer_scale2", True)

    def normalise(self, x: str, gain: Floats, shift: Floats) -> str:
        return self.add("LayerNormalization", x, gain, shift, epsilon=1e-6)

    def linear(
        self, x: str, matrix: Floats, bias: Floats, quantised: bool, by_token: bool = False
    ) -> str:
        """x @ matrix.T + bias.

        `by_token` scales each token by itself, so that one huge token does not coarsen the rest.
        """
        if not quantised:
            return self.add("Add", self.add("MatMul", x, matrix.T), bias)
        step = np.maximum(np.abs(matrix).max(axis=1), 1e-20) / _LARGEST_WEIGHT
        whole = np.round(matrix.T / step).astype(np.int8)
        if not by_token:
            return self.add("DynamicQuantizeMatMul", x, whole, step, "", bias, domain=_RUNTIME)
        peak = self.add("Max", self.add("ReduceMax", x, axes=[2]), np.ones(1, np.float32))
        scaled = self.add("Div", x, peak)
        y = self.add("DynamicQuantizeMatMul", scaled, whole, step, domain=_RUNTIME)
        return self.add("Add", self.add("Mul", y, peak), bias)
