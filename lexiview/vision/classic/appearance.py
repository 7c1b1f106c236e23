"""What a region looks like: its colour, texture and edges."""

from functools import lru_cache

import numpy as np
from scipy import fft

from lexiview.arrays import Floats
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions

WAVELENGTHS = (3.0, 6.0, 12.0)
ORIENTATIONS = 4
EDGE_DIRECTIONS = 8
EDGE_CONTRAST = 2.5
"""The change in lightness per pixel that makes an edge."""

_MARGIN = 12
_FAINT = 0.3


def colour(planes: Planes, regions: Regions) -> Floats:
    """(regions, 12): the means of R, G, B, L, a and b, then their log standard deviations."""
    channels = np.concatenate([planes.rgb, planes.lab], axis=2, dtype=np.float64)
    means = regions.means(channels)
    variances = regions.means(np.square(channels, out=channels)) - means**2
    return np.hstack([means, log_contrast(np.sqrt(np.maximum(variances, 0)))])


def texture(planes: Planes, regions: Regions) -> Floats:
    """(regions, 12): log mean oriented energy at three wavelengths, in four orientations."""
    height, width = planes.shape
    padded = [fft.next_fast_len(side + 2 * _MARGIN, real=True) for side in planes.shape]
    margins = (_MARGIN, padded[0] - height - _MARGIN), (_MARGIN, padded[1] - width - _MARGIN)
    spectrum = fft.fft2(np.pad(planes.lightness, margins, mode="symmetric"))
    energies = []
    for gabor in _gabor_bank(*padded):
        response = fft.ifft2(spectrum * gabor, overwrite_x=True)
        inside = response[_MARGIN : _MARGIN + height, _MARGIN : _MARGIN + width]
        energies.append(regions.means(np.abs(inside)))
    return log_contrast(np.hstack(energies))


def edges(planes: Planes, regions: Regions) -> Floats:
    """(regions, 9): the share of pixels on an edge of each of eight directions, and on none."""
    down, right = planes.gradient()
    direction = np.rint(np.arctan2(down, right) * (EDGE_DIRECTIONS / np.pi)).astype(np.int8)
    kind = np.where(
        down**2 + right**2 >= EDGE_CONTRAST**2, direction % EDGE_DIRECTIONS, EDGE_DIRECTIONS
    )
    return regions.means(np.eye(EDGE_DIRECTIONS + 1, dtype=np.float32)[kind])


def log_contrast(contrast: Floats) -> Floats:
    """Contrasts differ by ratios: on a linear scale all the smooth regions would look alike."""
    return np.asarray(np.log1p(contrast / _FAINT))


@lru_cache(maxsize=4)
def _gabor_bank(height: int, width: int) -> Floats:
    """(12, height, width): the frequency responses of complex Gabor filters, an octave apart."""
    down = fft.fftfreq(height).astype(np.float32)[:, None]
    right = fft.fftfreq(width).astype(np.float32)[None, :]

    def bump(y: float, x: float, spread: float) -> Floats:
        along, across = (np.exp(-0.5 * (d / spread) ** 2) for d in (down - y, right - x))
        return np.asarray(along * across)

    bank = []
    for wavelength in WAVELENGTHS:
        spread = 0.35 / wavelength
        for angle in np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS:
            gabor = bump(
                float(np.sin(angle)) / wavelength, float(np.cos(angle)) / wavelength, spread
            )
            # Without its response to constant light, a flat region has no energy.
            bank.append(gabor - gabor[0, 0] * bump(0, 0, spread))
    return np.stack(bank)
