"""Writing an ONNX graph straight from a network's weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from lexiview.arrays import Array, Floats

MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
"""ImageNet's, by which both networks' inputs are standardised."""
_RUNTIME = "com.microsoft"
# Without VNNI, x86 adds pairs of byte products in 16 bits: 2 * 255 * 63 fits, and 127 would not.
_LARGEST_WEIGHT = 63


class Graph:
    """Collects nodes. Methods take and return the names of tensors."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = weights
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type[np.generic], shape: Sequence[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def model(self, *outputs: str) -> onnx.ModelProto:
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        return helper.make_model(
            helper.make_graph(self._nodes, "network", self._inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def after_norm(self, norm: str, layer: str) -> tuple[Floats, Floats]:
        """A linear layer with the gain and shift of the norm before it folded in.

        Without the norm's uneven gains, the layer's input rounds well.
        """
        (gain, shift), (matrix, bias) = self.pair(norm), self.pair(layer)
        return matrix * gain, bias + matrix @ shift

    def reshape(self, x: str, *shape: int) -> str:
        return self.add("Reshape", x, np.array(shape, np.int64))

    def cast(self, x: str, dtype: type[np.generic]) -> str:
        return self.add("Cast", x, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def gelu(self, x: str) -> str:
        return self.add("Gelu", x, domain=_RUNTIME)

    def attention(self, parts: Sequence[str], heads: int) -> str:
        """`parts` are the queries, keys and values, each (batch, tokens, width)."""
        return self.add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)

    def normalise(self, x: str, gain: Floats, shift: Floats, epsilon: float = 1e-6) -> str:
        return self.add("LayerNormalization", x, gain, shift, epsilon=epsilon)

    def standardise(self, x: str, width: int) -> str:
        """A layer norm whose gain and shift are left to `after_norm`."""
        return self.normalise(x, np.ones(width, np.float32), np.zeros(width, np.float32))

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
        peak = self.add("Max", self.add("ReduceMax", x, axes=[-1]), np.ones(1, np.float32))
        scaled = self.add("Div", x, peak)
        y = self.add("DynamicQuantizeMatMul", scaled, whole, step, domain=_RUNTIME)
        return self.add("Add", self.add("Mul", y, peak), bias)
