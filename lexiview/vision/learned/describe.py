"""One photo's regions, their DINOv2 features, and a summary of the whole."""

import numpy as np
from PIL import Image

from lexiview.arrays import Floats, Ints, Pixels
from lexiview.vision.description import Description, in_reading_order
from lexiview.vision.learned.borders import draw_regions
from lexiview.vision.learned.grouping import group_patches
from lexiview.vision.learned.network import prepare, run_network

__all__ = ["LONG_SIDE", "VERSION", "describe", "patch_grid", "prepare"]

VERSION = 2
"""Stored with each description. Raise it whenever `describe` gives something else."""
LONG_SIDE = 512
_MOST_PATCHES = 672
_FEWEST_PATCHES = 64
_FINEST_PATCH = 8
"""In the photo's pixels. Enlarging a small photo further shows the network nothing new."""
_PATCHES_A_GROUP = 14
_FEWEST_GROUPS = 16
_HSV_LEVELS = (12, 5, 5)
_WEIGHTS = (1.0, 0.3, 1.0, 0.6)
"""Of the parts of a summary."""


def describe(pixels: Pixels) -> Description:
    """Analyse (height, width, 3) pixels. Safe to call from several threads at once."""
    grid = patch_grid(*pixels.shape[:2])
    tokens = _unit(run_network(pixels, grid))
    whole, patches = tokens[0], tokens[1:].reshape(*grid, -1)
    count = max(grid[0] * grid[1] // _PATCHES_A_GROUP, _FEWEST_GROUPS)
    regions = in_reading_order(draw_regions(pixels, patches, group_patches(patches, count)))
    features = _unit(_pool(patches, regions))
    edges = features[np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])]
    # The continuous model compares regions with the first two, to tell subject from backdrop.
    parts = whole, edges.mean(axis=0), features.mean(axis=0), _colours(pixels)
    summary = [weight * _unit(part) for weight, part in zip(_WEIGHTS, parts, strict=True)]
    return Description(
        regions.astype(np.int16), features, np.concatenate(summary, dtype=np.float32)
    )


def patch_grid(height: int, width: int) -> tuple[int, int]:
    """The (rows, columns) of patches in which the network sees a photo."""
    count = min(max(height * width / _FINEST_PATCH**2, _FEWEST_PATCHES), _MOST_PATCHES)
    side = (height * width / count) ** 0.5
    return max(round(height / side), 1), max(round(width / side), 1)


def _pool(patches: Floats, regions: Ints) -> Floats:
    """(regions, d): the sum, over each region's pixels, of the patch that the pixel is in."""
    (height, width), (rows, columns) = regions.shape, patches.shape[:2]
    row, column = np.arange(height) * rows // height, np.arange(width) * columns // width
    cells = row[:, None] * columns + column
    count = int(regions.max()) + 1
    cover = np.bincount((cells * count + regions).ravel(), minlength=rows * columns * count)
    return np.asarray(
        cover.reshape(-1, count).T.astype(np.float32) @ patches.reshape(rows * columns, -1)
    )


def _colours(pixels: Pixels) -> Floats:
    """A damped histogram of hue, saturation and value, which the network learnt to ignore."""
    levels = np.asarray(Image.fromarray(pixels).convert("HSV")) * np.array(_HSV_LEVELS) >> 8
    bins = np.ravel_multi_index(tuple(levels.reshape(-1, 3).T), _HSV_LEVELS)
    return np.asarray(np.bincount(bins, minlength=int(np.prod(_HSV_LEVELS))) ** 0.4)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
