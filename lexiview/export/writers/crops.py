"""Crops by word: `crops/WORD/`, with each object as a PNG that is clear around it."""

from collections import Counter
from functools import partial

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.names import safe
from lexiview.naming import unique
from lexiview.render.text import write_csv
from lexiview.render.tints import crop


def write(job: Job) -> None:
    folders = unique([safe(word) for word in job.labels.class_names])
    with job.draft.open("crops.csv") as file:
        write_csv(file, [("file", "word", "image", "left", "top", "confidence", "corrected")])
        for rows in job.results(partial(_write_image, folders), "cropped"):
            write_csv(file, rows)


def _write_image(folders: list[str], item: Item) -> list[tuple[str | float, ...]]:
    pixels, rows = item.pixels(item.size), list[tuple[str | float, ...]]()
    counts = Counter[int]()
    for segment in item.segments:
        counts[segment.word] += 1
        name = f"crops/{folders[segment.word]}/{item.stem}-{counts[segment.word]}.png"
        item.save_picture(name, crop(pixels[segment.box], segment.mask))
        top, left = (side.start for side in segment.box)
        word, corrected = item.word(segment), int(segment.corrected)
        rows.append((name, word, item.name, left, top, segment.confidence, corrected))
    return rows
