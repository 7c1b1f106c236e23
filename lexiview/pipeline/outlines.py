"""Outlining objects in a project's photos, in the pixels of the upright original."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexiview.errors import LexiViewError
from lexiview.pipeline.album import Album
from lexiview.progress import Progress, silent

if TYPE_CHECKING:
    from lexiview.vision.outlining import Embedding, Outline


def embed(album: Album, image: int, progress: Progress = silent) -> "Embedding":
    """The slow half, which serves any number of outlines. It may download the network."""
    from lexiview.vision import outlining

    album.check(image)
    pixels = album.photo(image, outlining.LONG_SIDE)
    outlining.prepare(progress)
    return outlining.encode(pixels)


def outline(
    embedding: "Embedding",
    size: tuple[int, int],
    points: Iterable[Sequence[float]],
    box: Sequence[float] | None,
) -> "Outline":
    """A point is (x, y, inside), and a box (left, top, right, bottom)."""
    from lexiview.vision import outlining

    width, height = size
    try:
        clicks = [((x + 0.5) / width, (y + 0.5) / height, bool(inside)) for x, y, inside in points]
        left, top, right, bottom = np.divide(size * 2 if box is None else box, size * 2).tolist()
    except (TypeError, ValueError) as error:
        raise LexiViewError(
            "A point is (x, y, inside), and a box is (left, top, right, bottom)."
        ) from error
    if not all(0 <= x <= 1 + 1 / width and 0 <= y <= 1 + 1 / height for x, y, _ in clicks):
        raise LexiViewError(f"A point lies outside the photo, which is {width} × {height}.")
    return outlining.outline(embedding, clicks, None if box is None else (left, top, right, bottom))
