"""SAM 2.1 tiny's prompt encoder and mask decoder, as one ONNX graph.

| Input | Is |
|---|---|
| Those of `grid.EMBEDDING` | The encoder's outputs |
| `places` | (n, 2): each prompt's x and y, from 0 to 1 |
| `kinds` | (n,): 0 outside, 1 inside, 2 a box's top left corner, 3 its bottom right |
| `previous` | (GRIDS[0], GRIDS[0]): an earlier mask's logits |
| `has_previous` | (1,): 1, or 0 to ignore them |

It gives four masks' logits, (4, GRIDS[0], GRIDS[0]), and their predicted IoUs, (4,). The first mask
is trained for prompts with one meaning; the rest are three readings of a single click.
"""

import numpy as np
import onnx

from lexiview.arrays import Floats
from lexiview.vision.networks.graph import Graph
from lexiview.vision.outlining.grid import EMBEDDING, GRIDS, token_places, token_rows

_WIDTH = 256
_HEADS = 8
_MASKS = 4
_TRANSFORMER = "mask_decoder.transformer."


def build_decoder(weights: dict[str, Floats], quantised: bool) -> onnx.ModelProto:
    """With `quantised`, the products over the image's tokens are in integers."""
    graph = _Decoder(weights, quantised)
    fine, middle, coarse = (
        graph.cast(graph.input(name, np.float16, shape), np.float32)
        for name, shape in EMBEDDING.items()
    )
    image = graph.reshape(graph.add("Add", coarse, graph.embed_previous()), 1, -1, _WIDTH)
    tokens, image = graph.transform(graph.embed_prompts(), image)
    image = graph.upscale(image, "upscale_conv1", middle)
    image = graph.gelu(graph.normalise(image, *graph.pair("mask_decoder.upscale_layer_norm")))
    image = graph.gelu(graph.upscale(image, "upscale_conv2", fine))
    filters = [graph.head(tokens, 2 + n, f"output_hypernetworks_mlps.{n}") for n in range(_MASKS)]
    logits = graph.add("Gemm", graph.add("Concat", *filters, axis=0), image, transB=1)
    scores = graph.add("Sigmoid", graph.head(tokens, 1, "iou_prediction_head"))
    return graph.model(
        graph.add("Gather", logits, token_rows(GRIDS[0]), axis=1), graph.reshape(scores, _MASKS)
    )


class _Decoder(Graph):
    def __init__(self, weights: dict[str, Floats], quantised: bool) -> None:
        super().__init__(weights)
        self.quantised = quantised

    def layer(self, x: str, name: str, over_image: bool = False) -> str:
        return self.linear(x, *self.pair(name), self.quantised and over_image)

    def position(self, places: str | Floats, name: str) -> str:
        """(n, 256) Fourier features of (n, 2) places."""
        frequencies = self.weights[f"{name}.positional_embedding"]
        centred = self.add("Sub", places, np.array(0.5, np.float32))
        angles = self.add("MatMul", centred, 4 * np.pi * frequencies)
        return self.add("Concat", self.add("Sin", angles), self.add("Cos", angles), axis=1)

    def embed_prompts(self) -> str:
        """(1, 7 + n, 256): the output tokens, the prompts, and the token that ends them."""
        places = self.input("places", np.float32, ["prompts", 2])
        kinds = self.input("kinds", np.int64, ["prompts"])
        prompts = self.add(
            "Add",
            self.position(places, "prompt_encoder.shared_embedding"),
            self.add("Gather", self.weights["prompt_encoder.point_embed.weight"], kinds),
        )
        names = "obj_score_token", "iou_token", "mask_tokens"
        outputs = np.vstack([self.weights[f"mask_decoder.{name}.weight"] for name in names])
        end = self.weights["prompt_encoder.not_a_point_embed.weight"]
        return self.reshape(self.add("Concat", outputs, prompts, end, axis=0), 1, -1, _WIDTH)

    def embed_previous(self) -> str:
        """(tokens, 256), to add to the image."""
        name = "prompt_encoder.mask_embed."
        x = self.reshape(self.input("previous", np.float32, [GRIDS[0]] * 2), -1)
        x = self.add("Gather", x, token_places(GRIDS[0]))
        for n in 1, 2:
            kernel, bias = self.pair(f"{name}conv{n}")
            matrix = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
            x = self.linear(self.reshape(x, -1, matrix.shape[1]), matrix, bias, False)
            x = self.gelu(self.normalise(x, *self.pair(f"{name}layer_norm{n}")))
        given = self.input("has_previous", np.float32, [1])
        kernel, bias = self.pair(name + "conv3")
        absent = self.weights["prompt_encoder.no_mask_embed.weight"][0]
        shift = self.add("Add", self.add("Mul", given, bias - absent), absent)
        return self.add("Gemm", self.add("Mul", x, given), kernel[:, :, 0, 0].T, shift)

    def transform(self, prompts: str, image: str) -> tuple[str, str]:
        """The two-way transformer: tokens and image attend to each other. Both are returned."""
        side = GRIDS[2]
        y, x = np.divmod(token_places(side), side)
        centres = (np.stack([x, y], axis=1).astype(np.float32) + 0.5) / side
        positions = self.position(centres, "shared_image_embedding")

        def attend(name: str, query: str, key: str, value: str) -> str:
            from_image, to_image = "image_to" in name, "to_image" in name
            parts = [
                self.layer(query, f"{name}.q_proj", from_image),
                self.layer(key, f"{name}.k_proj", to_image),
                self.layer(value, f"{name}.v_proj", to_image),
            ]
            return self.layer(self.attention(parts, _HEADS), f"{name}.o_proj", from_image)

        def update(x: str, change: str | None, norm: str) -> str:
            # An Add would be fused with the norm, into a kernel that takes seven times as long.
            x = self.add("Sum", x, change) if change else x
            return self.normalise(x, *self.pair(norm), epsilon=1e-5)

        def placed(tokens: str) -> str:
            return self.add("Add", tokens, prompts)

        tokens = prompts
        for n in 0, 1:
            name = f"{_TRANSFORMER}layers.{n}."
            own = placed(tokens) if n else tokens
            change = attend(name + "self_attn", own, own, tokens)
            tokens = update(change, tokens if n else None, name + "layer_norm1")
            keys = self.add("Add", image, positions)
            change = attend(name + "cross_attn_token_to_image", placed(tokens), keys, image)
            tokens = update(tokens, change, name + "layer_norm2")
            hidden = self.add("Relu", self.layer(tokens, name + "mlp.proj_in"))
            tokens = update(tokens, self.layer(hidden, name + "mlp.proj_out"), name + "layer_norm3")
            change = attend(name + "cross_attn_image_to_token", keys, placed(tokens), tokens)
            image = update(image, change, name + "layer_norm4")
        keys = self.add("Add", image, positions)
        change = attend(_TRANSFORMER + "final_attn_token_to_image", placed(tokens), keys, image)
        return update(tokens, change, _TRANSFORMER + "layer_norm_final_attn"), image

    def upscale(self, image: str, name: str, detail: str) -> str:
        """A 2 × 2 transposed convolution, plus the encoder's features on that finer grid."""
        kernel, bias = self.pair(f"mask_decoder.{name}")
        matrix = kernel.transpose(2, 3, 1, 0).reshape(-1, len(kernel))
        finer = self.linear(image, matrix, np.tile(bias, 4), self.quantised)
        return self.add("Add", self.reshape(finer, -1, len(bias)), detail)

    def head(self, tokens: str, token: int, name: str) -> str:
        """(1, outputs): three layers on one token."""
        x = self.add("Gather", tokens, np.array(token), axis=1)
        for layer in "proj_in", "layers.0":
            x = self.add("Relu", self.layer(x, f"mask_decoder.{name}.{layer}"))
        return self.layer(x, f"mask_decoder.{name}.proj_out")
