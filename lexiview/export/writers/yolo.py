"""YOLO segmentation: photos and polygons under `train` and `val`, and a `data.yaml`."""

import json

from msgspec.json import encode

from lexiview.export.item import Item
from lexiview.export.job import Job, side_of
from lexiview.export.polygons import one_each, through_pixels
from lexiview.naming import amount


def write(job: Job) -> None:
    sides = set(job.sides)
    with job.draft.open("data.yaml") as file:
        file.write(f"# {job.description}\n")
        for side in ("train", "val"):
            file.write(f"{side}: images/{side if side in sides else min(sides)}\n")
        file.write("names:\n")
        for number, word in enumerate(job.classes):
            # Quoted, so that words such as "no" and "007" stay words.
            file.write(f"  {number}: {json.dumps(word, ensure_ascii=False)}\n")
    if len(sides) == 1:
        job.draft.notes.append(f"data.yaml gives images/{min(sides)} as both train and val.")
    if doubtful := sum(job.results(_write_image)):
        job.draft.notes.append(
            f"YOLO cannot mark pixels to ignore, so in {amount(doubtful, 'image')} the doubtful "
            "ones are background."
        )


def _write_image(item: Item) -> bool:
    """Tells whether any pixel is doubtful."""
    side, segments = side_of(item.is_test), item.segments
    item.copy_photo(f"images/{side}")
    polygons = one_each(through_pixels(item.segmentation.numbers))
    # A quarter in, a corner keeps its pixel whether a reader rounds or truncates.
    shares = ((polygons.corners.reshape(-1, 2) + 0.25) / item.size).round(6)
    rows = [
        b"%d %b\n" % (segments[number - 1].word - 1, encode(corners)[1:-1])
        for number, corners in polygons.each(shares)
    ]
    item.draft.write(f"labels/{side}/{item.stem}.txt", b"".join(rows).replace(b",", b" "))
    return item.segmentation.has_doubt
