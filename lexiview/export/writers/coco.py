"""COCO: `images/` and `annotations.json`, with a run-length mask for each word of each image."""

import json
from typing import Any

import numpy as np
from pycocotools import mask as rle

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.pipeline.colours import hex_colour
from lexiview.version import __version__


def write(job: Job) -> None:
    labels = job.labels
    info = {"description": job.description, "version": __version__, "lexiview": job.record}
    categories = [
        {"id": number, "name": word, "supercategory": word, "color": hex_colour(colour)}
        for number, (word, colour) in enumerate(zip(labels.words, labels.colours, strict=True), 1)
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
    width, height = item.size
    image = {
        "id": item.row + 1,
        "file_name": item.copy_photo("images").name,
        "width": width,
        "height": height,
        "source": item.name,
        "split": "test" if item.is_test else "train",
        "keywords": item.labels.project.keywords[item.row],
    }
    # One pass finds the runs of every word, down the columns as COCO counts them.
    flat = item.word_map.ravel("F")
    ends = np.append(np.flatnonzero(flat[1:] != flat[:-1]) + 1, flat.size)
    starts = np.append(0, ends[:-1])
    words, annotations = flat[starts], []
    for segment in item.segments:
        own = words == segment.word
        if not own.any():
            continue
        edges = np.stack([starts[own], ends[own]], axis=1).ravel()
        counts = np.trim_zeros(np.diff(edges, prepend=0, append=flat.size), "b")
        mask = rle.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
        annotations.append(
            {
                "id": segment.number,
                "image_id": item.row + 1,
                "category_id": segment.word + 1,
                "segmentation": {"size": [height, width], "counts": mask["counts"].decode()},
                "area": int(counts[1::2].sum()),
                "bbox": rle.toBbox(mask).astype(int).tolist(),
                "iscrowd": 0,
                "score": segment.confidence,
                "corrected": segment.corrected,
            }
        )
    return image, annotations
