"""The cells of a table that aligning regions to their images' keywords has to compare."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.models.data import Images


@dataclass(frozen=True, eq=False)
class Position:
    """The nth keyword of each region's image, for the regions whose image has so many."""

    words: Ints
    cells: Ints
    """In the flattened table: that word's cell for each blob of each region."""
    blob_counts: Ints | None
    """None if every region has one blob."""

    def values(self, table: Floats) -> Floats:
        """For each region, the mean of its cells."""
        cells: Floats = table.take(self.cells)
        if self.blob_counts is None:
            return cells
        region = np.repeat(np.arange(len(self.words)), self.blob_counts)
        sums = np.bincount(region, cells, len(self.words))
        return np.asarray(sums / np.maximum(self.blob_counts, 1))


@dataclass(frozen=True, eq=False)
class Candidates:
    keywords: Sparse
    regions: Ints
    """Those of tagged images, most keywords first, so that each position covers a prefix."""
    positions: list[Position]


_latest: "WeakKeyDictionary[Images, Candidates]" = WeakKeyDictionary()


def candidates(images: Images, keywords: Sparse) -> Candidates:
    """Kept with the images, since every α aligns them to the same keywords."""
    if (known := _latest.get(images)) and known.keywords is keywords:
        return known
    counts = np.diff(keywords.indptr)
    rows = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    regions, sizes = images.regions_of(rows), np.diff(images.starts)[rows]
    first, blobs = np.repeat(keywords.indptr[rows], sizes), images.region_blobs[regions]
    positions = []
    for position in range(counts.max(initial=0)):
        count = sizes[counts[rows] > position].sum()
        words, each = keywords.indices[first[:count] + position], np.diff(blobs.indptr[: count + 1])
        cells = np.repeat(words, each) * blobs.shape[1] + blobs.indices[: blobs.indptr[count]]
        positions.append(Position(words, cells, None if (each == 1).all() else each))
    found = _latest[images] = Candidates(keywords, regions, positions)
    return found
