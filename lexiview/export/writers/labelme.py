"""labelme: in `images/`, each photo and a JSON file of its polygons."""

import json

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.polygons import through_pixels
from lexiview.pipeline.segmentation import Segment
from lexiview.sources.classes import IGNORED, REVIEWED

_FILE_VERSION = "5.5.0"


def write(job: Job) -> None:
    job.run(_write_image)


def _write_image(item: Item) -> None:
    shapes = []
    if item.doubtful:
        for _, corners in through_pixels(item.doubtful.numbers).each():
            shapes.append(_shape(IGNORED, corners, None, "doubtful"))
    for number, corners in through_pixels(item.segmentation.numbers).each():
        segment = item.segments[number - 1]
        shapes.append(_shape(item.word(segment), corners, number, _origin(item, segment)))
    document: dict[str, object] = {
        "version": _FILE_VERSION,
        "flags": {REVIEWED: True} if item.reviewed else {},
        "shapes": shapes,
        "imagePath": item.copy_photo("images"),
        "imageData": None,
        "imageHeight": item.size[1],
        "imageWidth": item.size[0],
    }
    item.draft.write(f"images/{item.stem}.json", json.dumps(document).encode())


def _shape(label: str, corners: list[float], group: int | None, origin: str) -> dict[str, object]:
    return {
        "label": label,
        "points": list(zip(corners[::2], corners[1::2], strict=True)),
        "group_id": group,
        "description": origin,
        "shape_type": "polygon",
        "flags": {},
    }


def _origin(item: Item, segment: Segment) -> str:
    if item.reviewed or segment.corrected:
        return "reviewed" if item.reviewed else "corrected"
    return f"model-labelled, confidence {segment.confidence:.2f}"
