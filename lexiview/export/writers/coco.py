"""COCO: `images/` and `annotations.json`, with a run-length mask for each object."""

import json
from typing import Any

from pycocotools import mask as rle

from lexiview.document.masks import Runs, Size
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.pipeline.segmentation import Segment
from lexiview.version import __version__

_IDS_PER_IMAGE = 100_000


def write(job: Job) -> None:
    labels = job.labels
    info = {"description": job.description, "version": __version__, "lexiview": job.record}
    words = labels.vocabulary.words
    categories = [
        {"id": number, "name": name, "supercategory": name, "color": words[number].colour}
        for number, name in enumerate(labels.class_names)
        if name
    ]
    images, comma = [], ""
    # The file is written piece by piece, so that no mask outlives its image's turn.
    with job.draft.open("annotations.json") as file:
        file.write(f'{{"info": {json.dumps(info)},\n"licenses": [],\n')
        file.write(f'"categories": {json.dumps(categories)},\n"annotations": [')
        for image, annotations in job.results(_describe):
            images.append(json.dumps(image))
            for annotation in annotations:
                file.write(f"{comma}\n{json.dumps(annotation)}")
                comma = ","
        file.write('],\n"images": [')
        file.writelines(f"{',' * bool(place)}\n{image}" for place, image in enumerate(images))
        file.write("]}\n")


def _describe(item: Item) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    (width, height), number = item.size, int(item.labels.dataset.listing.ids[item.image])
    image = {
        "id": number,
        "file_name": item.copy_photo("images").name,
        "width": width,
        "height": height,
        "source": item.name,
        "split": "test" if item.is_test else "train",
        "keywords": item.labels.dataset.keywords[item.image],
        "reviewed": item.reviewed,
    }
    annotations = [
        {
            "id": number * _IDS_PER_IMAGE + segment.number,
            "image_id": number,
            "category_id": segment.word,
            "segmentation": _run_lengths(segment, item.size),
            "area": segment.area,
            "bbox": [
                columns.start,
                rows.start,
                columns.stop - columns.start,
                rows.stop - rows.start,
            ],
            "iscrowd": 0,
            "score": segment.confidence,
            "corrected": segment.corrected,
        }
        for segment in item.segments
        for rows, columns in [segment.box]
    ]
    return image, annotations


def _run_lengths(segment: Segment, size: Size) -> dict[str, Any]:
    """COCO counts down the columns, and begins outside the mask."""
    (width, height), (rows, columns) = size, segment.box
    runs = Runs.of_patch(segment.mask.T, rows.start, columns.start, (height, width))
    counts = [0] * bool(runs.values[0]) + runs.lengths.tolist()
    encoded = rle.frPyObjects({"size": [height, width], "counts": counts}, height, width)
    return {"size": [height, width], "counts": encoded["counts"].decode()}
