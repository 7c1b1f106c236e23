"""One photo's regions, their DINOv2 features, and a summary of the whole."""

import numpy as np

from lexiview.arrays import Floats, Pixels
from lexiview.vision.description import Description
from lexiview.vision.learned.borders import draw_regions
from lexiview.vision.learned.grouping import group_patches
from lexiview.vision.learned.network import prepare, run_network

__all__ = ["LONG_SIDE", "describe", "patch_grid", "prepare"]

LONG_SIDE = 512
_MOST_PATCHES = 672
_FEWEST_PATCHES = 64
_FINEST_PATCH = 8
"""In the photo's pixels. Enlarging a small photo further shows the network nothing new."""
_REGIONS = 16


def describe(pixels: Pixels) -> Description:
    """Analyse (height, width, 3) pixels. Safe to call from several threads at once."""
    grid = patch_grid(*pixels.shape[:2])
    tokens = run_network(pixels, grid)
    patches = _unit(tokens[-1, 1:]).reshape(*grid, -1)
    groups = group_patches(patches, _REGIONS)
    drawn = draw_regions(pixels, patches, groups)

    present, first_pixel = np.unique(drawn.astype(np.uint8), return_index=True)
    order = present[np.argsort(first_pixel)]
    numbers = np.zeros(_REGIONS, np.int16)
    numbers[order] = np.arange(len(order))
    features = _unit(np.array([patches[groups == group].mean(axis=0) for group in order]))
    parts = _unit(np.array([tokens[-1, 0], tokens[-1, 1:].mean(axis=0)]))
    return Description(numbers[drawn], features, _unit(parts.ravel()))


def patch_grid(height: int, width: int) -> tuple[int, int]:
    """The (rows, columns) of patches in which the network sees a photo."""
    count = min(max(height * width / _FINEST_PATCH**2, _FEWEST_PATCHES), _MOST_PATCHES)
    side = (height * width / count) ** 0.5
    return max(round(height / side), 1), max(round(width / side), 1)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
