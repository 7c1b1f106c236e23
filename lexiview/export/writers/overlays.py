"""Overlay pictures: `overlays/`, with each photo's regions tinted and labelled."""

from lexiview.arrays import Pixels
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.render.painting import FILL, labelled
from lexiview.render.tints import shown_regions, shown_size, word_tints

CHANGE = "resized, with regions tinted and labelled"
# A small photo is enlarged, so that its labels have room.
_SHORTEST, _LONGEST = 640, 2048


def write(job: Job) -> None:
    job.run(_write_image, CHANGE)


def overlay(item: Item, long_side: int) -> tuple[Pixels, Pixels]:
    """The photo at this size, plain and then with its overlay."""
    project = item.labels.project
    size = shown_size(project, item.row, long_side)
    pixels, regions = item.pixels(size), shown_regions(project, item.row, size)
    return pixels, labelled(pixels, regions, word_tints(item.labels, item.row), FILL)


def _write_image(item: Item) -> None:
    long_side = min(max(*item.size, _SHORTEST), _LONGEST)
    item.save_picture(f"overlays/{item.stem}.jpg", overlay(item, long_side)[1])
