"""One photo to its regions and features, by any recipe.

Each kind of features brings slow imports, so it is loaded only when a recipe asks for it.
"""

from pathlib import Path

from lexiview.arrays import Pixels
from lexiview.progress import Progress, silent
from lexiview.vision.description import Description
from lexiview.vision.recipe import Recipe


def long_side(recipe: Recipe) -> int:
    """The size to which larger photos are reduced before `describe`."""
    if recipe.features == "classic":
        from lexiview.vision.classic import describe as classic

        return classic.LONG_SIDE
    from lexiview.vision.learned import describe as learned

    return learned.LONG_SIDE


def version(recipe: Recipe) -> int:
    """Rises whenever `describe` changes its result, so that old and new features never mix."""
    if recipe.features == "classic":
        from lexiview.vision.classic import describe as classic

        return classic.VERSION
    from lexiview.vision.learned import describe as learned

    return learned.VERSION


def prepare(recipe: Recipe, weights: Path | None, progress: Progress) -> None:
    """Once for a build, with progress: fetch the network, or compile the kernels."""
    if recipe.features == "classic":
        from lexiview.vision.classic import describe as classic

        classic.prepare(recipe, progress)
    else:
        from lexiview.vision.learned import describe as learned

        learned.prepare(weights, progress)


def describe(pixels: Pixels, recipe: Recipe, weights: Path | None = None) -> Description:
    """Analyse (height, width, 3) pixels. Deterministic, and meant for a pool of threads."""
    if recipe.features == "classic":
        from lexiview.vision.classic import describe as classic

        return classic.describe(pixels, recipe)
    from lexiview.vision.learned import describe as learned

    # A cluster's worker has a cache of its own to fill. After that, this only looks for a file.
    learned.prepare(weights, silent)
    return learned.describe(pixels)
