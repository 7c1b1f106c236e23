"""An image as it is shown: its photo and regions, or tiles where a corpus has only blobs."""

import math

import numpy as np
from PIL import Image

from lexiview.arrays import Bools, Floats, Ints, Pixels
from lexiview.pipeline.colours import blob_colours, ramp
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.project import Project
from lexiview.render.overlay import Tints
from lexiview.vision.resize import resize_regions

_BLANK = 128
CORRECTED_MARK = "✎"


def shown_size(project: Project, image: int, long_side: int) -> tuple[int, int]:
    """(width, height) of an image scaled, up or down, to this long side."""
    width, height = project.listing.sizes[image].tolist() if project.has_photos else (3, 2)
    scale = long_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def shown_pixels(project: Project, image: int, size: tuple[int, int]) -> Pixels:
    """(height, width, 3): the photo at exactly this size, or plain grey if there is none."""
    if not project.has_photos:
        return blank(size)
    photo = Image.fromarray(project.photo(image, max(size)))
    return np.asarray(photo.resize(size, Image.Resampling.BICUBIC))


def blank(size: tuple[int, int]) -> Pixels:
    return np.full((*size[::-1], 3), _BLANK, np.uint8)


def shown_regions(project: Project, image: int, size: tuple[int, int]) -> Ints:
    """(height, width): each pixel's region within the image, or -1."""
    if project.has_photos:
        return resize_regions(project.regions(image), size)
    starts = project.images.starts
    return _tiles(int(starts[image + 1] - starts[image]), size)


def _tiles(count: int, size: tuple[int, int]) -> Ints:
    regions = np.full(size[::-1], -1, np.int16)
    columns = max(1, math.ceil(math.sqrt(count * 1.3)))
    rows = max(1, math.ceil(count / columns))
    width, height, gap = size[0] / columns, size[1] / rows, size[0] / 120
    for region in range(count):
        row, column = divmod(region, columns)
        top, bottom = round(row * height + gap), round((row + 1) * height - gap)
        regions[top:bottom, round(column * width + gap) : round((column + 1) * width - gap)] = (
            region
        )
    return regions


def word_tints(labels: Labels, image: int) -> Tints:
    span = labels.span(image)
    words, corrected = labels.region_words[span], labels.corrected[span]
    texts = [
        f"{labels.words[word]}{f' {CORRECTED_MARK}' * mark}" if word >= 0 else ""
        for word, mark in zip(words.tolist(), corrected.tolist(), strict=True)
    ]
    groups = np.where(words >= 0, 2 * words + corrected, -1)
    if not labels.project.has_photos:
        blobs = labels.project.analysis.blobs[span, 0].tolist()
        texts = [f"{text or '–'}\nblob {blob}" for text, blob in zip(texts, blobs, strict=True)]
        groups = np.arange(len(words))
    colours = np.where(words[:, None] >= 0, labels.colours[words], np.uint8(_BLANK + 40))
    return Tints(colours, groups, corrected, texts)


def blob_tints(labels: Labels, image: int) -> Tints:
    span = labels.span(image)
    blobs = labels.project.analysis.blobs[span, 0]
    texts = [f"blob {blob}" for blob in blobs.tolist()]
    return Tints(blob_colours(blobs), blobs, labels.corrected[span], texts)


def magnitude_tints(values: Floats, corrected: Bools, texts: list[str]) -> Tints:
    """Each region apart, coloured by a value from 0 to 1."""
    return Tints(ramp(values), np.arange(len(values)), corrected, texts)


def crop(pixels: Pixels, inside: Bools) -> Pixels:
    """(height, width, 4): the smallest box round a mask, transparent outside it."""
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    if not len(rows):
        return np.zeros((1, 1, 4), np.uint8)
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return np.dstack([pixels[box], inside[box] * np.uint8(255)])
