"""Overlay pictures: `overlays/`, with each photo's regions tinted and labelled."""

from dataclasses import replace

import numpy as np

from lexiview.arrays import Pixels
from lexiview.document.masks import words_of
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.render.painting import FILL, labelled
from lexiview.render.tints import Pieces, shown_pixels, shown_size, word_tints

CHANGE = "resized, with regions tinted and labelled"
# A small photo is enlarged, so that its labels have room.
_SHORTEST, _LONGEST = 640, 2048


def write(job: Job) -> None:
    job.run(_write_image, CHANGE)


def overlay(item: Item, long_side: int) -> tuple[Pixels, Pixels]:
    """The photo at this size, plain and then with its overlay."""
    dataset = item.labels.dataset
    size = shown_size(dataset, item.image, long_side)
    pixels = shown_pixels(dataset, item.image, size)
    pieces = Pieces.of(dataset, item.image, item.labels.mask(item.image), size)
    tints = word_tints(item.labels, pieces)
    if item.only is not None:
        words = words_of(item.labels.decide(item.image, pieces.regions, pieces.given).labels)
        kept = np.isin(words, list(item.only))
        tints = replace(
            tints, groups=np.where(kept, tints.groups, -1), corrected=tints.corrected & kept
        )
    return pixels, labelled(pixels, pieces.map, tints, FILL)


def _write_image(item: Item) -> None:
    long_side = min(max(*item.size, _SHORTEST), _LONGEST)
    item.save_jpeg(f"overlays/{item.stem}.jpg", overlay(item, long_side)[1])
