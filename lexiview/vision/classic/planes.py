"""A photo in the forms that several steps share, each computed once."""

import numpy as np
from scipy import ndimage

from lexiview.arrays import Floats, Pixels
from lexiview.compiling import njit

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)
_STEPS = 4096
_SHARES = np.arange(_STEPS + 2) / _STEPS
_ROOTS = np.where(_SHARES > 0.008856, np.cbrt(_SHARES), 7.787 * _SHARES + 16 / 116)


class Planes:
    def __init__(self, pixels: Pixels) -> None:
        self.rgb = np.array(pixels, order="C")
        """(height, width, 3) uint8. A copy, so that kernels always meet one array type."""
        self.lab: Floats = _to_lab(self.rgb)
        """(height, width, 3) float32 CIELAB."""
        self.lightness = np.ascontiguousarray(self.lab[..., 0])
        """(height, width) float32, from 0 to 100."""
        self.shape: tuple[int, int] = pixels.shape[:2]

    def gradient(self) -> tuple[Floats, Floats]:
        """The change in lightness per pixel, downwards and rightwards."""
        return ndimage.sobel(self.lightness, 0) / 8, ndimage.sobel(self.lightness, 1) / 8


@njit(cache=True, nogil=True)
def _to_lab(rgb: Pixels) -> Floats:
    """sRGB to CIELAB under D65, with tables in place of the two costly powers."""
    lab = np.empty(rgb.shape, np.float32)
    for y in range(rgb.shape[0]):
        for x in range(rgb.shape[1]):
            r, g, b = _LINEAR[rgb[y, x, 0]], _LINEAR[rgb[y, x, 1]], _LINEAR[rgb[y, x, 2]]
            fx, fy, fz = _root(0, r, g, b), _root(1, r, g, b), _root(2, r, g, b)
            lab[y, x, 0] = 116 * fy - 16
            lab[y, x, 1] = 500 * (fx - fy)
            lab[y, x, 2] = 200 * (fy - fz)
    return lab


@njit(cache=True, nogil=True)
def _root(axis: int, r: float, g: float, b: float) -> float:
    place = (_TO_XYZ[axis, 0] * r + _TO_XYZ[axis, 1] * g + _TO_XYZ[axis, 2] * b) * _STEPS
    step = int(place)
    return float(_ROOTS[step] + (place - step) * (_ROOTS[step + 1] - _ROOTS[step]))
