"""Drawing annotations that are shapes, each as its own tool would.

An `Entry.mask` of shapes is the JSON `{"size": [width, height], "shapes": [...]}`. A shape is
`[class, outline]`, or `[class, outline, object]` where it is not an object of its own. Later
shapes lie over earlier ones, and the rest is class 0. An outline is one of:

    a COCO segmentation     polygons or run lengths
    {"box": [x, y, width, height]}
    {"box": [x, y, width, height], "runs": [...]}      CVAT's runs, along the box's rows
    {"shape_type": ..., "points": [[x, y], ...]}       a labelme shape
"""

import base64
import io
import math
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from PIL import Image, ImageDraw

from lexiview.arrays import Bools, Ints
from lexiview.document.masks import Size
from lexiview.errors import LexiViewError
from lexiview.sources.files import read_bytes

NOT_SCORED = -1
Patch = tuple[int, int, Bools]
"""Left, top, and the pixels that a shape covers from there."""


def shapes_text(size: Size, shapes: Sequence[tuple[Any, ...]]) -> str:
    return msgspec.json.encode({"size": size, "shapes": shapes}).decode()


def check_size(mask: object, found: Sequence[int], wanted: Size) -> None:
    if tuple(found) != tuple(wanted):
        raise LexiViewError(
            f"{mask}: the mask is {found[0]} × {found[1]}, "
            f"but the upright photo is {wanted[0]} × {wanted[1]}."
        )


def draw_shapes(text: str, size: Size) -> tuple[Ints, Ints]:
    drawing = msgspec.json.decode(text)
    check_size("The annotations", drawing["size"], size)
    return _draw(drawing["shapes"], size, "The annotations")


def draw_yolo(path: Path, size: Size) -> tuple[Ints, Ints]:
    """YOLO's class n is n + 1 here. Smaller objects lie over larger ones, and all over boxes."""
    boxes, polygons = [], []
    try:
        for row in filter(None, map(bytes.split, read_bytes(path).splitlines())):
            # An odd last number is a confidence.
            points = np.array(row[1 : len(row) - 1 + len(row) % 2], float).reshape(-1, 2) * size
            if len(points) == 2:
                boxes.append((NOT_SCORED, {"box": [*(points[0] - points[1] / 2), *points[1]]}))
            else:
                corners = np.minimum(np.floor(points + 0.01), np.subtract(size, 1))
                number = int(float(row[0].lstrip(b"\xef\xbb\xbf"))) + 1
                polygons.append((np.ptp(points, axis=0).prod(), number, corners))
    except (OSError, ValueError) as error:
        raise LexiViewError(f"{path}: this is not a YOLO file ({error}).") from error
    polygons.sort(key=lambda polygon: -polygon[0])
    outlines = [(n, {"shape_type": "polygon", "points": corners}) for _, n, corners in polygons]
    return _draw([*boxes, *outlines], size, path)


def _draw(shapes: Iterable[Sequence[Any]], size: Size, subject: object) -> tuple[Ints, Ints]:
    classes, objects = np.zeros(size[::-1], np.int16), np.zeros(size[::-1], np.int32)
    count = 0
    try:
        for number, outline, *stated in shapes:
            count += number > 0 and not stated
            left, top, covered = _covered(outline, size)
            covered = covered[max(-top, 0) :, max(-left, 0) :]
            left, top = max(left, 0), max(top, 0)
            window = np.s_[top : top + covered.shape[0], left : left + covered.shape[1]]
            covered = covered[: classes[window].shape[0], : classes[window].shape[1]]
            classes[window][covered] = number
            objects[window][covered] = (stated[0] if stated else count) if number > 0 else 0
    except (LookupError, TypeError, ValueError, OverflowError, OSError) as error:
        raise LexiViewError(f"{subject}: a shape is not valid ({error}).") from error
    return classes, objects


def _covered(outline: Any, size: Size) -> Patch:
    if isinstance(outline, list) or "counts" in outline:
        return _coco(outline, size)
    if "shape_type" in outline:
        return _labelme(outline, size)
    x, y, width, height = _near(outline["box"], size).tolist()
    shape = round(y + height) - round(y), round(x + width) - round(x)
    if "runs" not in outline:
        return round(x), round(y), np.broadcast_to(True, shape)
    if sum(runs := outline["runs"]) != width * height or width * height > size[0] * size[1]:
        raise ValueError("its runs do not fill its box")
    return round(x), round(y), np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(shape)


def _near(values: Any, size: Size) -> Any:
    """Drawing walks along each edge, so a wild corner would take all the memory."""
    array = np.asarray(values, float)
    if not (np.abs(array) <= 10 * max(size)).all():
        raise ValueError("a corner lies far outside the photo")
    return array


def _coco(segmentation: Any, size: Size) -> Patch:
    from pycocotools import mask as rle

    width, height = size
    if isinstance(segmentation, list):
        polygons = segmentation if isinstance(segmentation[0], list) else [segmentation]
        polygons = [_near(polygon, size).ravel().tolist() for polygon in polygons]
        if not (polygons := [polygon for polygon in polygons if len(polygon) >= 6]):
            return 0, 0, np.zeros((0, 0), bool)
        # Nothing lies beyond the furthest corner, so the rest of the photo need not be decoded.
        width, height = (
            min(
                max(math.ceil(max(max(polygon[axis::2]) for polygon in polygons)), 0) + 1,
                size[axis],
            )
            for axis in (0, 1)
        )
        segmentation = rle.merge(rle.frPyObjects(polygons, height, width))
    else:
        check_size("The annotations", segmentation["size"][::-1], size)
    if isinstance(runs := segmentation["counts"], list):
        if sum(runs) != width * height or min(runs) < 0:
            raise ValueError("its runs do not fill the photo")
        segmentation = rle.frPyObjects(segmentation, height, width)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # from NumPy 2
        left, top, across, down = map(int, rle.toBbox(segmentation))
        covered = rle.decode(segmentation)[top : top + down, left : left + across]
    return left, top, np.ascontiguousarray(covered, bool)


def _labelme(shape: Any, size: Size) -> Patch:
    """The pixels on an edge belong to the shape."""
    kind, points = shape["shape_type"], _near(shape["points"], size)
    if kind == "mask":
        with Image.open(io.BytesIO(base64.b64decode(shape["mask"])), formats=["PNG"]) as picture:
            if picture.width > size[0] + 1 or picture.height > size[1] + 1:
                raise ValueError("it is larger than the photo")
            return int(points[0, 0]), int(points[0, 1]), np.asarray(picture.convert("L")) > 0
    if kind == "circle":
        radius = math.dist(*points)
        points = np.array([points[0] - radius, points[0] + radius])
    low, high = points.min(axis=0), points.max(axis=0)
    origin = np.clip(np.floor(low), 0, size).astype(int)
    width, height = (np.clip(np.ceil(high) + 1, origin, size).astype(int) - origin).tolist()
    canvas = Image.new("1", (width, height))
    pen = ImageDraw.Draw(canvas)
    if kind in ("circle", "rectangle"):
        box = [*(low - origin).tolist(), *(high - origin).tolist()]
        (pen.ellipse if kind == "circle" else pen.rectangle)(box, fill=1)
    else:
        corners = (points - origin).ravel().tolist()
        pen.polygon(corners, fill=1)
        pen.line(corners + corners[:2], fill=1)
    return int(origin[0]), int(origin[1]), np.asarray(canvas).reshape(height, width)
