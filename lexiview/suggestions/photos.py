"""Photos to leave out: blank ones and copies. Pixels decide, so every analysis agrees."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import fft, sparse

from lexiview.arrays import Bools, Floats, Pixels
from lexiview.models.gaussian import unit
from lexiview.progress import Progress, silent
from lexiview.suggestions.neighbours import blocks, nearest

_SIDE = 16
_BLANK = 5
"""In levels of 255: the furthest that a blank photo strays from smooth shading."""
_ALIKE = 0.8
_CANDIDATES = 6
_BANDS = 12
_WAVES = fft.dct(np.eye(_SIDE, dtype=np.float32), axis=0, norm="ortho")[:_BANDS]
_FREQUENCY = np.hypot(*np.indices((_BANDS, _BANDS), np.float32))
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)
_MIRROR = np.resize(np.array([1, -1], np.float32), _BANDS)
"""Mirroring a photo negates its odd frequencies."""


class Duplicate(NamedTuple):
    image: int
    original: int
    """An earlier photo, which is itself no duplicate."""
    likeness: float
    """From 0.8 to 1: about 1 for a copy, and less for a crop or the next frame."""


def miniature(pixels: Pixels) -> Pixels:
    """(16, 16, 3), from a photo at any size. The functions below take a stack of these."""
    return np.asarray(Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))


def blank_photos(miniatures: Pixels) -> list[int]:
    """The photos of one colour or a smooth shade, as from a lens cap or a failed scan."""
    return np.flatnonzero(_is_blank(miniatures)).tolist()


def duplicate_photos(miniatures: Pixels, progress: Progress = silent) -> list[Duplicate]:
    """Copies of earlier photos, also if resized, retouched, mirrored, turned or slightly cropped.

    Blank photos are left to `blank_photos`.
    """
    images = np.flatnonzero(~_is_blank(miniatures))
    if len(images) < 2:
        return []
    runs = blocks(len(miniatures), miniatures[0].size)
    spectra = np.concatenate([_spectra(miniatures[run]) for run in runs])
    found = nearest(_keys(spectra), images, images, _CANDIDATES, progress)[0]
    alike = np.zeros(found.shape, bool)
    for run in blocks(len(images), _CANDIDATES * _BANDS**2):
        alike[run] = _likeness(spectra[images[run], None], spectra[found[run]]) >= _ALIKE
    ends = images[alike.nonzero()[0]], found[alike]
    links = sparse.csr_array((alike[alike], ends), shape=(len(spectra),) * 2)
    links += links.T
    partners = np.split(links.indices, links.indptr[1:-1])
    free = np.ones(len(spectra), bool)
    duplicates: list[Duplicate] = []
    for original in np.flatnonzero(np.diff(links.indptr)).tolist():
        reached = [original] if free[original] else []
        free[original] = False
        # Each must be like the original itself, or a slow pan would be one photo's copies.
        while reached:
            near = np.unique(np.concatenate([partners[image] for image in reached]))
            near = near[free[near]]
            likeness = _likeness(spectra[original], spectra[near])
            reached = near[likeness >= _ALIKE].tolist()
            free[reached] = False
            values = likeness[likeness >= _ALIKE].tolist()
            duplicates += map(Duplicate, reached, [original] * len(reached), values)
    return sorted(duplicates)


def _is_blank(miniatures: Pixels) -> Bools:
    parabolas = np.linalg.qr(np.vander(np.linspace(-1, 1, _SIDE, dtype=np.float32), 3)).Q
    smooth = (parabolas @ parabolas.T).astype(np.float32)
    blank = np.zeros(len(miniatures), bool)
    for run in blocks(len(miniatures), 3 * _SIDE**2):
        planes = np.moveaxis(miniatures[run], 3, 1).astype(np.float32, order="C")
        blank[run] = np.abs(planes - smooth @ planes @ smooth).max(axis=(1, 2, 3)) < _BLANK
    return blank


def _spectra(miniatures: Pixels) -> Floats:
    """(images, bands, bands), of length 1: DCTs, flattened so that no horizon or frame prevails."""
    spectra = _WAVES @ (miniatures @ _LUMA) @ _WAVES.T * _FREQUENCY
    # The signed root, but linear near 0, where there is only rounding error.
    spectra /= np.sqrt(np.abs(spectra) + 1)
    return unit(spectra.reshape(len(spectra), -1)).reshape(spectra.shape)


def _keys(spectra: Floats) -> Floats:
    """Unit vectors that stay the same when a photo is mirrored or turned."""
    rows, columns = np.triu_indices(_BANDS)
    return unit(np.abs(spectra[:, rows, columns]) + np.abs(spectra[:, columns, rows]))


def _likeness(first: Floats, second: Floats) -> Floats:
    """The cosine of spectra, in the best of the eight ways to mirror and turn a photo."""
    signs = np.stack([np.ones_like(_MIRROR), _MIRROR])
    ways = [signs @ (turned * second) @ signs.T for turned in (first, first.swapaxes(-1, -2))]
    return np.asarray(np.max(ways, axis=(0, -1, -2)).clip(max=1))
