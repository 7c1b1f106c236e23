"""DINOv2-small as an ONNX graph, written straight from its weights.

The graph takes `patches`, (1, rows, columns, 14 * 14 * 3) RGB values from 0 to 255, and gives
the tokens, (1, 1 + rows * columns, 384), with the class token first.
"""

import numpy as np
import onnx

from lexiview.arrays import Floats
from lexiview.vision.learned import PATCH
from lexiview.vision.networks.graph import DEVIATION, MEAN, Graph

_WIDTH = 384
_BLOCKS = 12
_HEADS = 6
_ATTENTION_PARTS = ("query", "key", "value")
_TRAINED_GRID = 37


def build_graph(weights: dict[str, Floats], quantised: bool) -> onnx.ModelProto:
    """With `quantised`, the large matrix products are in integers."""
    graph = _Dinov2(weights)
    x = graph.embed(graph.input("patches", np.float32, [1, "rows", "columns", 3 * PATCH**2]))
    for block in range(_BLOCKS):
        # Rounding in the first block costs far more accuracy than in any other.
        x = graph.block(x, f"encoder.layer.{block}.", quantised and block > 0)
    return graph.model(graph.normalise(x, *graph.pair("layernorm")))


class _Dinov2(Graph):
    def embed(self, patches: str) -> str:
        kernel, bias = self.pair("embeddings.patch_embeddings.projection")
        matrix = (kernel.transpose(0, 2, 3, 1) / DEVIATION).reshape(_WIDTH, -1)
        centred = self.add("Sub", patches, np.tile(MEAN, PATCH**2))
        x = self.linear(centred, matrix, bias, quantised=False)
        positions = self.weights["embeddings.position_embeddings"]
        grid = positions[0, 1:].reshape(_TRAINED_GRID, -1)
        tall = self.add("MatMul", self.bicubic(patches, axis=1), grid)
        tall = self.reshape(tall, -1, _TRAINED_GRID, _WIDTH)
        x = self.add("Add", x, self.add("MatMul", self.bicubic(patches, axis=2), tall))
        x = self.reshape(x, 1, -1, _WIDTH)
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
            return self.linear(normalised, *self.after_norm(name + norm, name + layer), quantised)

        def residual(y: str, layer: str, scale: str, by_token: bool = False) -> str:
            matrix, bias = self.pair(name + layer)
            gain = self.weights[f"{name}{scale}.lambda1"]
            y = self.linear(y, matrix * gain[:, None], bias * gain, quantised, by_token)
            return self.add("Add", x, y)

        y = self.standardise(x, _WIDTH)
        parts = [after_norm(y, "norm1", f"attention.attention.{p}") for p in _ATTENTION_PARTS]
        y = self.attention(parts, _HEADS)
        x = residual(y, "attention.output.dense", "layer_scale1")
        y = after_norm(self.standardise(x, _WIDTH), "norm2", "mlp.fc1")
        return residual(self.gelu(y), "mlp.fc2", "layer_scale2", True)
