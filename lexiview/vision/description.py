"""What analysing one photo gives."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats, Ints


@dataclass(frozen=True)
class Description:
    regions: Ints
    """(height, width) int16 at the analysed size: each pixel's region, or -1 for none.

    Regions count from 0 in reading order, and each owns at least one pixel. Where regions
    overlap, as corner patches do, a pixel shows one of them.
    """
    features: Floats
    """(regions, d) float32, within the range of float16, in which projects store them."""
    summary: Floats
    """(e,) float32: a feature of the whole photo, stored likewise. May be empty."""


def in_reading_order(labels: Ints) -> Ints:
    """Renumber (height, width) labels from 0, in the order in which a row scan meets them."""
    flat = labels.ravel().astype(np.int32)
    runs = flat[np.flatnonzero(np.diff(flat, prepend=-1))]
    present, first = np.unique(runs, return_index=True)
    number = np.zeros(present[-1] + 1, np.int32)
    number[present[np.argsort(first)]] = np.arange(len(present))
    return number[labels]
