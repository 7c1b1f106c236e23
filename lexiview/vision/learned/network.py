"""DINOv2-small: preparing it once, and running it on a photo."""

from pathlib import Path

import numpy as np
from PIL import Image

from lexiview.arrays import Floats, Pixels
from lexiview.progress import Progress
from lexiview.vision.learned import PATCH
from lexiview.vision.networks.network import Network
from lexiview.vision.networks.weights import FILE, Weights

WEIGHTS = Weights(
    "DINOv2",
    "facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    megabytes=88,
    advice="Use --features classic, which needs no download, or --weights FOLDER, where the "
    f"folder holds {FILE}.",
    in_top_folder=True,
)
_NETWORK = Network("dinov2-small", 2, WEIGHTS, "lexiview.vision.learned.graph:build_graph")


def prepare(weights: Path | None, progress: Progress) -> None:
    """Make sure that the network is in the cache. `weights` is a folder to take it from."""
    _NETWORK.prepare(weights, progress)


def cut_patches(pixels: Pixels, grid: tuple[int, int]) -> Floats:
    """The graph's input: the photo, stretched to a whole number of (rows, columns) of patches."""
    rows, columns = grid
    image = Image.fromarray(pixels).resize(
        (columns * PATCH, rows * PATCH), Image.Resampling.BICUBIC
    )
    tiles = np.asarray(image).reshape(rows, PATCH, columns, -1).swapaxes(1, 2)
    return tiles.reshape(1, rows, columns, -1).astype(np.float32)


def run_network(pixels: Pixels, grid: tuple[int, int]) -> Floats:
    """(1 + rows * columns, 384): the class token, and then each patch's.

    Integer scales are shared by all that passes through at once, so photos go one at a time.
    """
    tokens: Floats = _NETWORK.run(patches=cut_patches(pixels, grid))[0][0]
    return tokens
