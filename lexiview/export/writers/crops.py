"""Crops by word: `crops/WORD/`, with each object as a PNG that is clear around it."""

import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

import numpy as np

from lexiview.arrays import Bools, Pixels
from lexiview.export.item import Item
from lexiview.export.job import Job
from lexiview.export.names import safe
from lexiview.naming import unique
from lexiview.pipeline.segmentation import Segment
from lexiview.render.text import write_csv

_LARGE = 2_000_000
"""Pixels. The crops of a larger photo are shared among the cores."""
_ROWS_AT_ONCE = 128


def write(job: Job) -> None:
    folders = unique([safe(word) for word in job.labels.class_names])
    with job.draft.open("crops.csv") as file, ThreadPoolExecutor(job.pool.count) as cores:
        write_csv(file, [("file", "word", "image", "left", "top", "confidence", "corrected")])
        for rows in job.results(partial(_write_image, folders, cores), "cropped"):
            write_csv(file, rows)


def _write_image(folders: list[str], cores: Executor, item: Item) -> list[tuple[str | float, ...]]:
    rows, counts = list[tuple[str | float, ...]](), Counter[int]()
    spread = cores.map if item.size[0] * item.size[1] > _LARGE else map
    decoding = spread(item.pixels, [item.size])
    for segment in item.segments:
        counts[segment.word] += 1
        name = f"crops/{folders[segment.word]}/{item.stem}-{counts[segment.word]}.png"
        item.pictures.append(name)
        top, left = (side.start for side in segment.box)
        word, corrected = item.word(segment), int(segment.corrected)
        rows.append((name, word, item.name, left, top, segment.confidence, corrected))
    (pixels,) = decoding

    def save(segment: Segment) -> None:
        picture = b"".join(_png(pixels[segment.box], segment.mask))
        item.draft.write(item.pictures[segment.number - 1], picture)

    list(spread(save, sorted(item.segments, key=lambda segment: -segment.area)))
    return rows


def _png(pixels: Pixels, inside: Bools) -> Iterator[bytes]:
    """Pillow tries every filter on every row, which takes longer than compressing them does."""
    height, width = inside.shape
    yield b"\x89PNG\r\n\x1a\n"
    yield _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    for top in range(0, height, _ROWS_AT_ONCE):
        part, shown = pixels[top : top + _ROWS_AT_ONCE], inside[top : top + _ROWS_AT_ONCE]
        rgba = np.full((len(part), width, 4), 255, np.uint8)
        for channel in range(3):
            rgba[..., channel] = part[..., channel]
        rgba.view(np.uint32)[..., 0] *= shown
        # Each row names the filter "sub", and then has each byte less that of the pixel before.
        flat, lines = rgba.reshape(len(part), -1), np.ones((len(part), 4 * width + 1), np.uint8)
        lines[:, 1:5], lines[:, 5:] = flat[:, :4], flat[:, 4:] - flat[:, :-4]
        last = packer.flush if top + _ROWS_AT_ONCE >= height else bytes
        yield _chunk(b"IDAT", packer.compress(lines.data) + last())
    yield _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)
