"""An image as it is shown: its photo and regions, or tiles where a corpus has only blobs."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary, ref

import numpy as np
from PIL import Image

from lexiview.arrays import Array, Bools, Floats, Ints, Pixels
from lexiview.document.masks import (
    DRAFTED,
    NOTHING,
    UNDECIDED,
    VOID,
    Mask,
    Size,
    objects_of,
    words_of,
)
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.render.colours import blob_colours, ramp
from lexiview.render.overlay import Tints
from lexiview.vision.resize import resize_regions

_BLANK = 128
CORRECTED_MARK = "✎"


def shown_size(dataset: Dataset, image: int, long_side: int) -> tuple[int, int]:
    """(width, height) of an image scaled, up or down, to this long side."""
    width, height = dataset.listing.size(image) if dataset.has_photos else (3, 2)
    scale = long_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def shown_pixels(dataset: Dataset, image: int, size: tuple[int, int]) -> Pixels:
    """(height, width, 3): the photo at exactly this size, or plain grey if there is none."""
    if not dataset.has_photos:
        return blank(size)
    if (pixels := dataset.album.photo(image, max(size))).shape[1::-1] == size:
        return pixels
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC))


def blank(size: tuple[int, int]) -> Pixels:
    return np.full((*size[::-1], 3), _BLANK, np.uint8)


@dataclass(frozen=True, eq=False)
class Pieces:
    """An image cut along its regions and along its mask, so that each piece has one label."""

    image: int
    map: Ints
    """(height, width): each pixel's piece, or -1."""
    regions: Ints
    """(pieces,): the region within the image, or -1."""
    given: Ints
    """(pieces,): the label in the mask."""

    @classmethod
    def of(cls, dataset: Dataset, image: int, mask: Mask | None, size: Size) -> "Pieces":
        span = dataset.span(image)
        regions = np.arange(span.stop - span.start)
        given = np.full(len(regions), UNDECIDED)
        if not dataset.has_photos:
            given = mask.runs.at(regions) if mask else given
            return cls(image, _tiles(len(regions), size), regions, given)
        # Cut at no more than the original's size, so that the pixels are those of an export.
        cut = min(size, dataset.listing.size(image), key=max)
        pieces = resize_regions(dataset.album.regions(image), cut)
        if mask:
            runs = mask.runs
            labels, which = np.unique(runs.values, return_inverse=True)
            cells = (pieces.astype(np.int32) + 1) * len(labels) + runs.having(which).array(cut)
            used = np.bincount(cells.ravel()) > 0
            pieces = (np.cumsum(used) - 1).astype(np.int32).take(cells)
            regions, which = np.divmod(np.flatnonzero(used), len(labels))
            regions, given = regions - 1, labels[which]
        return cls(image, resize_regions(pieces, size), regions, given)

    def having(self, values: Array, otherwise: float) -> Array:
        """(pieces,), from a value for each of the image's regions."""
        return np.asarray(np.append(values, otherwise)[self.regions])


def _tiles(count: int, size: tuple[int, int]) -> Ints:
    regions = np.full(size[::-1], -1, np.int16)
    columns = max(1, math.ceil(math.sqrt(count * 1.3)))
    rows = max(1, math.ceil(count / columns))
    width, height, gap = size[0] / columns, size[1] / rows, size[0] / 120
    for region in range(count):
        row, column = divmod(region, columns)
        top, bottom = round(row * height + gap), round((row + 1) * height - gap)
        left, right = round(column * width + gap), round((column + 1) * width - gap)
        regions[top:bottom, left:right] = region
    return regions


_last_tints = WeakKeyDictionary[Pieces, tuple[ref[Labels], object, Tints]]()
"""Scrolling paints the same thumbnails again and again, and α leaves many as they were."""


def word_tints(labels: Labels, pieces: Pieces) -> Tints:
    """Corrections are hatched and marked until their image is reviewed."""
    known = _last_tints.get(pieces)
    if known and known[0]() is labels:
        return known[2]
    inputs = ref(labels.document), labels.drafted(pieces.image)[0].tobytes()
    tints = known[2] if known and known[1] == inputs else _word_tints(labels, pieces)
    _last_tints[pieces] = ref(labels), inputs, tints
    return tints


def _word_tints(labels: Labels, pieces: Pieces) -> Tints:
    image, dataset, vocabulary = pieces.image, labels.dataset, labels.vocabulary
    decided = labels.decide(image, pieces.regions, pieces.given)
    words, things = words_of(decided.labels), objects_of(decided.labels)
    words[words == VOID] = NOTHING
    marked = decided.corrected & (not labels.document.of(image).reviewed)
    texts = [
        f"{vocabulary.names[word]}{f' {CORRECTED_MARK}' * mark}" if word else ""
        for word, mark in zip(words.tolist(), marked.tolist(), strict=True)
    ]
    things *= (things != DRAFTED) & (words[:, None] != vocabulary.stuff).all(axis=1)
    groups = np.where(words > 0, (words.astype(np.int64) << 17) + 2 * things + marked, -1)
    if not dataset.has_photos:
        blobs = dataset.analysis.blobs[dataset.span(image), 0].tolist()
        texts = [f"{text or '–'}\nblob {blob}" for text, blob in zip(texts, blobs, strict=True)]
        groups = np.arange(len(words))
    colours = np.where(words[:, None] > 0, vocabulary.colours[words], np.uint8(_BLANK + 40))
    return Tints(colours, groups, marked, texts)


def blob_tints(dataset: Dataset, pieces: Pieces, corrected: Bools) -> Tints:
    blobs = pieces.having(dataset.analysis.blobs[dataset.span(pieces.image), 0], -1)
    return Tints(blob_colours(blobs), blobs, corrected, [f"blob {b}" for b in blobs.tolist()])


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
