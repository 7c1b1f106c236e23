"""YOLO segmentation: photos and polygons under `train` and `val`, and a `data.yaml`."""

import json

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.polygons import one_polygon


def write(job: Job) -> None:
    sides = {_side(is_test) for is_test in job.dataset.is_test[job.images].tolist()}
    with job.draft.open("data.yaml") as file:
        file.write(f"# {job.description}\n")
        for side in ("train", "val"):
            file.write(f"{side}: images/{side if side in sides else min(sides)}\n")
        file.write(f"nc: {len(job.classes)}\nnames:\n")
        for number, word in enumerate(job.classes):
            # Quoted, so that words such as "no" and "007" stay words.
            file.write(f"  {number}: {json.dumps(word, ensure_ascii=False)}\n")
    if len(sides) == 1:
        job.draft.notes.append(f"data.yaml gives images/{min(sides)} as both train and val.")
    job.run(_write_image)


def _write_image(item: Item) -> None:
    side = _side(item.is_test)
    item.copy_photo(f"images/{side}")
    with item.draft.open(f"labels/{side}/{item.stem}.txt") as file:
        for segment in item.segments:
            # A quarter in, a corner keeps its pixel whether a reader rounds or truncates.
            shares = ((one_polygon(segment.mask, segment.box) + 0.25) / item.size).ravel().tolist()
            file.write(f"{segment.word - 1} {' '.join(map('{:.6f}'.format, shares))}\n")


def _side(is_test: bool) -> str:
    return "val" if is_test else "train"
