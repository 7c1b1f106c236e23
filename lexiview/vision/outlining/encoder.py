"""SAM 2.1 tiny's image encoder, Hiera with a feature pyramid, as an ONNX graph.

The graph takes `pixels`, (1, 3, SIDE, SIDE) uint8, and gives the arrays of `grid.EMBEDDING` in
float16.
"""

import numpy as np
import onnx

from lexiview.arrays import Floats, Ints
from lexiview.vision.networks.graph import DEVIATION, MEAN, Graph
from lexiview.vision.outlining.grid import GRIDS, SIDE, token_places, token_rows

_BACKBONE = "vision_encoder.backbone."
_HEAD_WIDTH = 96
_WINDOWS = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))
"""For each stage, the side of each block's attention window; 0 is the whole grid."""


def build_encoder(weights: dict[str, Floats], quantised: bool) -> onnx.ModelProto:
    """With `quantised`, the large matrix products are in integers."""
    graph = _Encoder(weights)
    x = graph.embed(graph.input("pixels", np.uint8, [1, 3, SIDE, SIDE]))
    stages, block = [], 0
    for stage, windows in enumerate(_WINDOWS):
        for window in windows:
            name = f"{_BACKBONE}blocks.{block}."
            # Rounding costs the most accuracy in the first block, and on the shortcuts.
            x = graph.attend(x, name, stage, window, quantised and block > 0)
            x = graph.feed_forward(x, name, quantised and block > 0)
            block += 1
        stages.append(x)
    return graph.model(*(graph.cast(level, np.float16) for level in graph.pyramid(stages)))


def _windows(side: int, window: int) -> Ints:
    """(windows, tokens): the rows in each window. Padding is the row after the last."""
    rows = np.pad(token_rows(side), (0, -side % window), constant_values=side**2)
    count = len(rows) // window
    return np.sort(rows.reshape(count, window, count, window).swapaxes(1, 2).reshape(count**2, -1))


class _Encoder(Graph):
    """Between blocks, a tensor is (tokens, width)."""

    def embed(self, pixels: str) -> str:
        kernel, bias = self.pair(_BACKBONE + "patch_embed.projection")
        x = self.add("Sub", self.cast(pixels, np.float32), MEAN[:, None, None])
        x = self.add(
            "Conv", x, kernel / DEVIATION[:, None, None], bias, strides=[4, 4], pads=[3] * 4
        )
        # onnxruntime works the positions out once, as it loads the graph.
        side, repeats = GRIDS[0], GRIDS[0] // _WINDOWS[0][0]
        trained, size = self.weights[_BACKBONE + "pos_embed"], np.array([1, len(bias), side, side])
        overall = self.add("Resize", trained, "", "", size, mode="cubic")
        tile = self.weights[_BACKBONE + "pos_embed_window"]
        local = self.add("Tile", tile, np.array([1, 1, repeats, repeats]))
        x = self.add("Add", x, self.add("Add", overall, local))
        x = self.reshape(self.add("Transpose", x, perm=[0, 2, 3, 1]), side**2, -1)
        return self.add("Gather", x, token_places(side))

    def attend(self, x: str, name: str, stage: int, window: int, quantised: bool) -> str:
        """The first block of a later stage doubles the width, and pools its queries and `x`."""
        matrix, bias = self.after_norm(name + "layer_norm1", name + "attn.qkv")
        width, side = len(matrix) // 3, GRIDS[stage]
        y = self.standardise(x, matrix.shape[1])
        parts = [
            self.linear(y, m, b, quantised)
            for m, b in zip(np.split(matrix, 3), np.split(bias, 3), strict=True)
        ]
        keys = queries = _windows(side, window or side)
        if matrix.shape[1] < width:
            shortcut = self.after_norm(name + "layer_norm1", name + "proj")
            x = self.pool(self.linear(y, *shortcut, quantised=False), width)
            parts[0] = self.pool(parts[0], width)
            keys, queries = _windows(2 * side, window), _windows(side, window // 2)
        # The network was trained with zeros as padding, unmasked, which leaves just the bias.
        padding = self.weights[name + "attn.qkv.bias"].reshape(3, 1, width)
        if padded := queries.size > side**2:
            parts = [
                self.add("Gather", self.add("Concat", part, pad, axis=0), rows)
                for part, pad, rows in zip(parts, padding, (queries, keys, keys), strict=True)
            ]
        else:
            parts = [self.reshape(part, len(keys), -1, width) for part in parts]
        y = self.reshape(self.attention(parts, width // _HEAD_WIDTH), -1, width)
        if padded:
            y = self.add("Gather", y, np.argsort(queries, axis=None)[: side**2])
        return self.add("Add", x, self.linear(y, *self.pair(name + "attn.proj"), quantised))

    def feed_forward(self, x: str, name: str, quantised: bool) -> str:
        matrix, bias = self.after_norm(name + "layer_norm2", name + "mlp.proj_in")
        y = self.gelu(self.linear(self.standardise(x, matrix.shape[1]), matrix, bias, quantised))
        return self.add("Add", x, self.linear(y, *self.pair(name + "mlp.proj_out"), quantised))

    def pool(self, x: str, width: int) -> str:
        return self.add("ReduceMax", self.reshape(x, -1, 4, width), axes=[1], keepdims=0)

    def pyramid(self, stages: list[str]) -> list[str]:
        def lateral(stage: int) -> tuple[Floats, Floats]:
            kernel, bias = self.pair(f"vision_encoder.neck.convs.{3 - stage}")
            return kernel[:, :, 0, 0], bias

        levels = []
        for stage in 0, 1:
            # Two 1 × 1 convolutions in a row are one matrix.
            matrix, bias = lateral(stage)
            kernel, shift = self.pair(f"mask_decoder.conv_s{stage}")
            narrow = kernel[:, :, 0, 0]
            levels.append(self.linear(stages[stage], narrow @ matrix, narrow @ bias + shift, False))
        matrix, bias = lateral(3)
        top = self.linear(
            stages[3], matrix, bias + self.weights["no_memory_embedding"][0, 0], False
        )
        below = self.reshape(self.linear(stages[2], *lateral(2), False), -1, 4, len(bias))
        coarse = self.add("Add", below, self.reshape(top, -1, 1, len(bias)))
        return [*levels, self.reshape(coarse, -1, len(bias))]
