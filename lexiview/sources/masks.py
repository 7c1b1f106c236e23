"""True masks, which only ever score a model."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexiview.arrays import Bools, Ints
from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError
from lexiview.photos.opening import open_image
from lexiview.sources.files import find_file, read_text

NOT_SCORED = -1
BACKGROUND = "background"


def read_classes(folder: Path, *names: str) -> tuple[str, ...]:
    """The lines of the first of the files `names` that `folder` has."""
    path = find_file(folder, *names)
    return tuple(map(normalise, read_text(path).rstrip().splitlines())) if path else ()


def load_mask(mask: Path | str, size: tuple[int, int]) -> Ints:
    """(height, width) int16 numbers into `Corpus.classes`, and -1 where a pixel is not scored.

    `size` is the upright photo's (width, height).
    """
    if isinstance(mask, str):
        drawing = json.loads(mask)
        _check_size("COCO annotations", drawing["size"], size)
        return _draw(drawing["shapes"], size)
    classes = read_index_image(mask)
    _check_size(mask, classes.shape[::-1], size)
    return classes


def shapes_text(size: tuple[int, int], shapes: Sequence[tuple[int, Any]]) -> str:
    """An `Entry.mask` of (class, COCO segmentation), drawn in order over class 0."""
    return json.dumps({"size": size, "shapes": shapes}, separators=(",", ":"))


def read_index_image(path: Path) -> Ints:
    """(height, width) int16 values of a palette, 8-bit or 16-bit image; -1 for the highest."""
    with open_image(path) as image:
        values = np.asarray(image)
    if values.ndim == 3:
        if values.shape[2] > 2 and (values[..., 1:3] != values[..., :1]).any():
            raise LexiViewError(f"{path}: a mask must hold class numbers, but this holds colours.")
        values = values[..., 0]
    # 255 is an ordinary class in a 16-bit mask, which is what a long list of classes needs.
    void = 255 if values.dtype.itemsize == 1 else 65535
    classes = values.astype(np.int16)
    classes[values == void] = NOT_SCORED
    return classes


def _check_size(mask: object, found: Sequence[int], wanted: tuple[int, int]) -> None:
    if tuple(found) != tuple(wanted):
        raise LexiViewError(
            f"{mask}: the mask is {found[0]} × {found[1]}, "
            f"but the upright photo is {wanted[0]} × {wanted[1]}."
        )


def _draw(shapes: list[tuple[int, Any]], size: tuple[int, int]) -> Ints:
    classes = np.zeros(size[::-1], np.int16, order="F")  # the order of COCO's runs
    try:
        for number, segmentation in shapes:
            classes[_covered(segmentation, size)] = number
    except (KeyError, TypeError, ValueError) as error:
        raise LexiViewError(f"COCO annotations: a segmentation is not valid ({error}).") from error
    return np.ascontiguousarray(classes)


def _covered(segmentation: Any, size: tuple[int, int]) -> Bools:
    from pycocotools import mask as rle

    width, height = size
    if isinstance(segmentation, list):
        # pycocotools walks along each edge, so a wild corner would take all the memory.
        if not all(abs(value) <= 10 * max(size) for polygon in segmentation for value in polygon):
            raise ValueError("a corner lies far outside the photo")
        segmentation = rle.merge(rle.frPyObjects(segmentation, height, width))
    _check_size("COCO annotations", segmentation["size"][::-1], size)
    if isinstance(runs := segmentation["counts"], list):
        if sum(runs) != width * height or min(runs) < 0:
            raise ValueError("its runs do not fill the photo")
        segmentation = rle.frPyObjects(segmentation, height, width)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # from NumPy 2
        return np.asarray(rle.decode(segmentation), bool)
