"""Sets of pixels to be described, and the simplest way to make them: a grid."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse


@dataclass(frozen=True)
class Regions:
    map: Ints
    """(height, width) int16: the region that each pixel shows, or -1."""
    members: Sparse
    """(regions, pixels) float32: 1 for each pixel of a region. Regions may overlap."""

    @classmethod
    def of_partition(cls, labels: Ints) -> "Regions":
        """From (height, width) labels that use every number from 0 to their largest."""
        size = labels.size
        by_pixel = sparse.csc_array(
            (
                np.ones(size, np.float32),
                labels.ravel().astype(np.int32),
                np.arange(size + 1, dtype=np.int32),
            )
        )
        return cls(labels.astype(np.int16), by_pixel.tocsr())

    def __len__(self) -> int:
        return int(self.members.shape[0])

    def means(self, planes: Floats) -> Floats:
        """(regions, channels): each region's mean of (height, width, channels) values."""
        sums = self.members @ planes.reshape(self.map.size, -1)
        return np.asarray(sums / np.diff(self.members.indptr)[:, None])


def grid(shape: tuple[int, int], rows: int, columns: int) -> Regions:
    """Equal blocks, turned on their side for a portrait photo; fewer if pixels run out."""
    height, width = shape
    if height > width:
        rows, columns = columns, rows
    rows, columns = min(rows, height), min(columns, width)
    row = np.arange(height) * rows // height
    column = np.arange(width) * columns // width
    return Regions.of_partition(row[:, None] * columns + column)
