"""True masks, which only ever score a model."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lexiview.arrays import Bools, Ints
from lexiview.corpus.files import find_file, read_text
from lexiview.corpus.keywords import normalise
from lexiview.errors import LexiViewError

NOT_SCORED = -1
BACKGROUND = "background"


def read_classes(folder: Path) -> tuple[str, ...]:
    """The lines of `folder`'s classes.txt, if it has one."""
    path = find_file(folder, "classes.txt")
    return tuple(map(normalise, read_text(path).rstrip().splitlines())) if path else ()


def load_mask(mask: Path | str, size: tuple[int, int]) -> Ints:
    """(height, width) int16 numbers into `Corpus.classes`, and -1 where a pixel is not scored.

    `size` is the upright photo's (width, height).
    """
    classes = _draw(mask) if isinstance(mask, str) else _read_png(mask)
    if classes.shape[::-1] != tuple(size):
        raise LexiViewError(
            f"{'COCO annotations' if isinstance(mask, str) else mask}: the mask is "
            f"{classes.shape[1]} × {classes.shape[0]}, "
            f"but the upright photo is {size[0]} × {size[1]}."
        )
    return classes


def shapes_text(size: tuple[int, int], shapes: Sequence[tuple[int, Any]]) -> str:
    """An `Entry.mask` of (class, COCO segmentation), drawn in order over class 0."""
    return json.dumps({"size": size, "shapes": shapes}, separators=(",", ":"))


def _read_png(path: Path) -> Ints:
    try:
        with Image.open(path) as image:
            values = np.asarray(image)
    except OSError as error:
        raise LexiViewError(f"{path}: {error}") from error
    if values.ndim == 3:
        if values.shape[2] > 2 and (values[..., 1:3] != values[..., :1]).any():
            raise LexiViewError(f"{path}: a mask must hold class numbers, but this holds colours.")
        values = values[..., 0]
    # 255 is an ordinary class in a 16-bit mask, which is what a long list of classes needs.
    void = 255 if values.dtype.itemsize == 1 else 65535
    classes = values.astype(np.int16)
    classes[values == void] = NOT_SCORED
    return classes


def _draw(text: str) -> Ints:
    drawing = json.loads(text)
    width, height = drawing["size"]
    classes = np.zeros((height, width), np.int16)
    for number, segmentation in drawing["shapes"]:
        classes[_covered(segmentation, width, height)] = number
    return classes


def _covered(segmentation: Any, width: int, height: int) -> Bools:
    from pycocotools import mask as rle

    if isinstance(segmentation, list):
        segmentation = rle.merge(rle.frPyObjects(segmentation, height, width))
    elif isinstance(segmentation["counts"], list):
        segmentation = rle.frPyObjects(segmentation, height, width)
    return np.asarray(rle.decode(segmentation), bool)
