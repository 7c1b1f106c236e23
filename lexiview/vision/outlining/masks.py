"""From the decoder's coarse logits to a mask of any size."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from lexiview.arrays import Bools, Floats

_SPECK_CELLS, _SPECK_SHARE = 32, 0.01
_CATMULL_ROM = np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2
"""From (t³, t², t, 1) to the weights of four rows, at t of the way from the second to the third."""


@dataclass(frozen=True, eq=False)
class Outline:
    logits: Floats
    """(256, 256), stretched over the photo; positive inside the object."""
    score: float
    """The network's estimate of the mask's IoU with the object, from 0 to 1."""

    def mask(self, size: tuple[int, int]) -> Bools:
        """(height, width), for a `size` of (width, height): where bicubic logits are positive.

        Between two rows of logits, only the columns that the border crosses are interpolated.
        """
        width, height = size
        mask = np.zeros((height, width), np.bool_)
        rows = np.flatnonzero((self.logits > 0).any(axis=1))
        if not len(rows):
            return mask
        # Band n lies between the logits' rows n - 1 and n, and is drawn from padded[n : n + 4].
        first, last = rows[0], rows[-1] + 1
        padded = np.pad(self.logits, ((2, 2), (0, 0)), mode="edge")[first : last + 4]
        image = Image.fromarray(padded).resize((width, len(padded)), Image.Resampling.BICUBIC)
        wide = np.asarray(image)
        inside = wide > 0
        bands, offsets = np.divmod((np.arange(height) + 0.5) * len(self.logits) / height + 0.5, 1)
        weights = (np.vander(offsets, 4) @ _CATMULL_ROM).astype(np.float32)
        starts = np.searchsorted(bands, np.arange(first, last + 2))
        for n, band in enumerate(map(slice, starts[:-1], starts[1:])):
            mask[band] = inside[n + 1]
            crossed = np.flatnonzero((inside[n : n + 4] != inside[n]).any(axis=0))
            mask[band, crossed] = weights[band] @ wide[n : n + 4, crossed] > 0
        return mask


def despeckled(logits: Floats) -> Floats:
    """Without the crumbs and pinholes that the network leaves where it is unsure."""
    logits, least = logits.copy(), min(_SPECK_CELLS, _SPECK_SHARE * np.count_nonzero(logits > 0))
    for sign in (1, -1):
        pieces = ndimage.label(sign * logits > 0)[0]
        specks = np.bincount(pieces.ravel()) < least
        logits[specks[pieces] & (pieces > 0)] *= -1
    return logits
