"""Crops by word: `crops/WORD/`, with each object as a PNG that is clear around it."""

from collections import Counter
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.names import safe
from lexiview.export.png import crop_png
from lexiview.naming import unique
from lexiview.pipeline.segmentation import Segment
from lexiview.render.text import write_csv
from lexiview.render.tints import shown_pixels

_LARGE = 2_000_000
"""Pixels. The crops of a larger photo are shared among the cores."""


def write(job: Job) -> None:
    folders = unique([safe(word) for word in job.labels.class_names])
    with job.draft.open("crops.csv") as file, ThreadPoolExecutor(job.pool.count) as cores:
        write_csv(file, [("file", "word", "image", "left", "top", "confidence", "corrected")])
        for rows in job.results(partial(_write_image, folders, cores), "cropped"):
            write_csv(file, rows)


def _write_image(folders: list[str], cores: Executor, item: Item) -> list[tuple[str | float, ...]]:
    rows, counts = list[tuple[str | float, ...]](), Counter[int]()
    spread = cores.map if item.size[0] * item.size[1] > _LARGE else map
    decoding = spread(partial(shown_pixels, item.labels.dataset, item.image), [item.size])
    for segment in item.segments:
        counts[segment.word] += 1
        name = f"crops/{folders[segment.word]}/{item.stem}-{counts[segment.word]}.png"
        item.pictures.append(name)
        top, left = (side.start for side in segment.box)
        word, corrected = item.word(segment), int(segment.corrected)
        rows.append((name, word, item.name, left, top, segment.confidence, corrected))
    (pixels,) = decoding

    def save(segment: Segment) -> None:
        picture = crop_png(pixels[segment.box], segment.mask)
        item.draft.write(item.pictures[segment.number - 1], picture)

    list(spread(save, sorted(item.segments, key=lambda segment: -segment.area)))
    return rows
