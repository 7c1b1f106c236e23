"""COCO: `images/`, `annotations.json`, and a file for each side of the split in `annotations/`."""

from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from typing import Any

from msgspec.json import encode
from pycocotools import mask as rle

from lexiview.document.masks import Runs, Size
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.polygons import along_edges
from lexiview.pipeline.segmentation import Segment, Segmentation
from lexiview.version import __version__

_IDS_PER_IMAGE = 100_000


def write(job: Job) -> None:
    labels, words = job.labels, job.labels.vocabulary.words
    info = {"description": job.description, "version": __version__, "lexiview": job.record}
    categories = [
        {"id": number, "name": name, "supercategory": name, "color": words[number].colour}
        for number, name in enumerate(labels.class_names)
        if name
    ]
    head = b'{"info":%b,\n"licenses":[],\n"categories":%b,\n"annotations":['
    names = {"": "annotations.json"}
    names |= {side: f"annotations/instances_{side}.json" for side in set(job.sides)}
    images, begun = defaultdict[str, list[bytes]](list), set[str]()
    # The files are written piece by piece, so that no mask outlives its image's turn.
    with ExitStack() as stack:
        files = {key: stack.enter_context(job.draft.path(names[key]).open("wb")) for key in names}
        for file in files.values():
            file.write(head % (encode(info), encode(categories)))
        described = job.results(partial(_describe, job.run_lengths))
        for (image, annotations), side in zip(described, job.sides, strict=True):
            for key in ("", side):
                images[key].append(image)
                if annotations:
                    files[key].write(b",\n"[key not in begun :] + annotations)
                    begun.add(key)
        for key, file in files.items():
            file.write(b'],\n"images":[\n%b]}\n' % b",\n".join(images[key]))


def _describe(run_lengths: bool, item: Item) -> tuple[bytes, bytes]:
    """The image, and its annotations with commas between, as JSON."""
    (width, height), number = item.size, int(item.labels.dataset.listing.ids[item.image])
    image = {
        "id": number,
        "file_name": item.copy_photo("images"),
        "width": width,
        "height": height,
        "source": item.name,
        "split": "test" if item.is_test else "train",
        "keywords": item.labels.dataset.keywords[item.image],
        "reviewed": item.reviewed,
    }
    annotations = _annotations(item.segmentation, number, run_lengths)
    if item.doubtful:
        # COCO scores nothing inside a crowd.
        for crowd in _annotations(item.doubtful, number, run_lengths):
            crowd["id"] += len(item.segments)
            annotations.append(crowd | {"iscrowd": 1, "ignore": 1})
    return encode(image), encode(annotations)[1:-1]


def _annotations(labelled: Segmentation, image: int, run_lengths: bool) -> list[dict[str, Any]]:
    segments, size = labelled.segments, labelled.runs.size
    shapes: list[Any] = [_run_lengths(each, size) if run_lengths else [] for each in segments]
    if segments and not run_lengths:
        for number, polygon in along_edges(labelled.numbers).each():
            shapes[number - 1].append(polygon)
    return [
        {
            "id": image * _IDS_PER_IMAGE + segment.number,
            "image_id": image,
            "category_id": segment.word,
            "segmentation": shape,
            "area": segment.area,
            "bbox": (across.start, down.start, across.stop - across.start, down.stop - down.start),
            "iscrowd": 0,
            "score": segment.confidence,
            "corrected": segment.corrected,
        }
        for segment, shape in zip(segments, shapes, strict=True)
        for down, across in [segment.box]
    ]


def _run_lengths(segment: Segment, size: Size) -> dict[str, Any]:
    """COCO counts down the columns, and begins outside the mask."""
    (width, height), (rows, columns) = size, segment.box
    runs = Runs.of_patch(segment.mask.T, rows.start, columns.start, (height, width))
    counts = [0] * bool(runs.values[0]) + runs.lengths.tolist()
    encoded = rle.frPyObjects({"size": [height, width], "counts": counts}, height, width)
    return {"size": [height, width], "counts": encoded["counts"].decode()}
