"""labelme: in `images/`, each photo and a JSON file of its polygons."""

import json

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.polygons import polygons

_FILE_VERSION = "5.5.0"


def write(job: Job) -> None:
    job.run(_write_image)


def _write_image(item: Item) -> None:
    photo = item.copy_photo("images")
    shapes = [
        {
            "label": item.word(segment),
            "points": polygon.tolist(),
            "group_id": segment.number,
            "description": (
                "reviewed"
                if item.reviewed
                else "corrected"
                if segment.corrected
                else f"model-labelled, confidence {segment.confidence:.2f}"
            ),
            "shape_type": "polygon",
            "flags": {},
        }
        for segment in item.segments
        for polygon in polygons(segment.mask, segment.box)
    ]
    document: dict[str, object] = {
        "version": _FILE_VERSION,
        "flags": {"reviewed": True} if item.reviewed else {},
        "shapes": shapes,
        "imagePath": photo.name,
        "imageData": None,
        "imageHeight": item.size[1],
        "imageWidth": item.size[0],
    }
    with item.draft.open(f"images/{item.stem}.json") as file:
        file.write(json.dumps(document))
