"""Crops by word: `crops/WORD/`, with each connected patch as a PNG that is clear around it."""

from functools import partial

import numpy as np
from scipy import ndimage

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.names import apart, safe
from lexiview.render.text import write_csv
from lexiview.render.tints import crop


def write(job: Job) -> None:
    folders = apart([safe(word) for word in job.labels.words])
    with job.draft.open("crops.csv") as file:
        write_csv(file, [("file", "word", "image", "left", "top", "confidence", "corrected")])
        for rows in job.results(partial(_write_image, folders), "cropped"):
            write_csv(file, rows)


def _write_image(folders: list[str], item: Item) -> list[tuple[str | float, ...]]:
    pixels, rows = item.pixels(item.size), list[tuple[str | float, ...]]()
    for segment, box, mask in item.masks():
        patches = ndimage.label(mask, output=np.uint16)[0]
        for patch, part in enumerate(ndimage.find_objects(patches), 1):
            name = f"crops/{folders[segment.word]}/{item.stem}-{patch}.png"
            item.save_picture(name, crop(pixels[box][part], patches[part] == patch))
            top, left = (box[n].start + part[n].start for n in (0, 1))
            corrected = int(segment.corrected)
            rows.append((name, segment.name, item.name, left, top, segment.confidence, corrected))
    return rows
