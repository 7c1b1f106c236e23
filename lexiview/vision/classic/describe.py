"""A photo's regions and features by a classic recipe."""

from collections.abc import Callable

import numpy as np

from lexiview.arrays import Floats, Pixels
from lexiview.progress import Progress
from lexiview.vision.classic import appearance, faces, harris, ncut, shape
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions, grid
from lexiview.vision.description import Description
from lexiview.vision.recipe import Recipe, grid_shape

VERSION = 1
LONG_SIDE = 320

_CUTTERS: dict[str, Callable[[Planes], Regions]] = {"ncut": ncut.cut, "harris": harris.patches}
_DESCRIPTORS: dict[str, Callable[[Planes, Regions], Floats]] = {
    "shape": shape.measure,
    "colour": appearance.colour,
    "texture": appearance.texture,
    "edge": appearance.edges,
    "faces": faces.count,
}


def prepare(recipe: Recipe, progress: Progress) -> None:
    """Compile the recipe's kernels, or load them from the cache, by analysing a small pattern."""
    pattern = (np.indices((48, 64, 3))[1] * 4).astype(np.uint8)
    # Compiling cannot be interrupted, so it is done a part at a time.
    parts = [Recipe("classic", "grid1", (name,)) for name in recipe.resolved().descriptors or ()]
    for done, part in enumerate([*parts, recipe]):
        progress("Preparing the features", done, len(parts) + 1)
        describe(pattern, part)


def describe(pixels: Pixels, recipe: Recipe) -> Description:
    recipe = recipe.resolved()
    assert recipe.regions and recipe.descriptors
    planes = Planes(pixels)
    if recipe.regions in _CUTTERS:
        regions = _CUTTERS[recipe.regions](planes)
    else:
        regions = grid(planes.shape, *grid_shape(recipe.regions))
    features = [_DESCRIPTORS[name](planes, regions) for name in recipe.descriptors]
    return Description(regions.map, np.hstack(features, dtype=np.float32), np.empty(0, np.float32))
