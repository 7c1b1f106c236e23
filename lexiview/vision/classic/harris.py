"""Square patches around the strongest Harris corners."""

import numpy as np
from scipy import ndimage, sparse

from lexiview.arrays import Floats
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions

PATCHES = 24
"""As many as the default grid has blocks."""
WEAKEST = 1e-3
"""The least response that makes a corner, as a share of the photo's strongest."""


def patches(planes: Planes) -> Regions:
    """Patches as large as a 24-block grid's. Where they overlap, the nearest corner shows."""
    height, width = planes.shape
    reach = round(np.sqrt(height * width / PATCHES) / 2)
    shown = np.full(planes.shape, -1, np.int16)
    nearest = np.full(planes.shape, np.inf)
    members = []
    for region, (y, x) in enumerate(sorted(_corners(planes, reach))):
        rows = np.arange(max(y - reach, 0), min(y + reach + 1, height))[:, None]
        columns = np.arange(max(x - reach, 0), min(x + reach + 1, width))
        window = np.s_[rows[0, 0] : rows[-1, 0] + 1, columns[0] : columns[-1] + 1]
        distance = (rows - y) ** 2 + (columns - x) ** 2
        shown[window][distance < nearest[window]] = region
        nearest[window] = np.minimum(distance, nearest[window])
        members.append((rows * width + columns).ravel())
    starts = np.cumsum([0, *map(len, members)], dtype=np.int32)
    pixels = np.concatenate(members, dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(len(pixels), np.float32), pixels, starts), shape=(len(members), shown.size)
    )
    return Regions(shown, matrix)


def _corners(planes: Planes, spacing: int) -> list[tuple[int, int]]:
    """(y, x) of the strongest corners more than `spacing` apart, or the centre if there is none."""
    response = _response(planes)
    floor = max(float(WEAKEST * response.max()), 1e-4)
    response[response < ndimage.maximum_filter(response, 3)] = 0
    corners: list[tuple[int, int]] = []
    while len(corners) < PATCHES and response.max() >= floor:
        y, x = divmod(int(response.argmax()), planes.shape[1])
        corners.append((y, x))
        response[max(y - spacing, 0) : y + spacing + 1, max(x - spacing, 0) : x + spacing + 1] = 0
    return corners or [(planes.shape[0] // 2, planes.shape[1] // 2)]


def _response(planes: Planes) -> Floats:
    # skimage's corner_harris pads with black, which makes a corner of each corner of the frame.
    down, right = planes.gradient()
    yy, xx, xy = (ndimage.gaussian_filter(p, 1.5) for p in (down**2, right**2, down * right))
    response: Floats = yy * xx - xy**2 - 0.05 * (yy + xx) ** 2
    return response
