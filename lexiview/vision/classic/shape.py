"""A region's size, place and outline."""

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.compiling import njit
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions


def measure(planes: Planes, regions: Regions) -> Floats:
    """(regions, 6): area, x, y, boundary/area, convexity and moment of inertia.

    Lengths are in units of the photo's size, so none depends on its resolution.
    """
    features: Floats = _measure(regions.members.indptr, regions.members.indices, *planes.shape)
    return features


@njit(cache=True, nogil=True)
def _measure(starts: Ints, members: Ints, height: int, width: int) -> Floats:
    features = np.empty((len(starts) - 1, 6))
    owner = np.full((height + 1, width + 1), -1, np.int32)
    for region in range(len(features)):
        # On each line between two rows of pixels, how far the region reaches to either side.
        left, right = np.full(height + 1, width), np.zeros(height + 1, np.int64)
        sum_x = sum_y = sum_squares = boundary = 0
        for pixel in members[starts[region] : starts[region + 1]]:
            y, x = divmod(pixel, width)
            sum_x, sum_y, sum_squares = sum_x + x, sum_y + y, sum_squares + x * x + y * y
            # Pixels come in reading order, so shared sides are those above and to the left.
            owner[y + 1, x + 1] = region
            boundary += 4 - 2 * (owner[y, x + 1] == region) - 2 * (owner[y + 1, x] == region)
            for line in (y, y + 1):
                left[line], right[line] = min(left[line], x), max(right[line], x + 1)
        area = starts[region + 1] - starts[region]
        mean_x, mean_y = sum_x / area, sum_y / area
        lines = np.flatnonzero(right)
        hull = _area_under_hull(lines, right[lines]) + _area_under_hull(lines, -left[lines])
        features[region, 0] = area / (height * width)
        features[region, 1] = (mean_x + 0.5) / width
        features[region, 2] = (mean_y + 0.5) / height
        features[region, 3] = boundary / area * np.sqrt(height * width)
        features[region, 4] = area / hull
        # A pixel is a square, whose own moment is 1/6.
        features[region, 5] = (sum_squares / area - mean_x**2 - mean_y**2 + 1 / 6) / area
    return features


@njit(cache=True, nogil=True)
def _area_under_hull(xs: Ints, ys: Ints) -> float:
    """The integral of the upper convex hull of points whose `xs` increase."""
    hull, size = np.empty(len(xs), np.int64), 0
    for c in range(len(xs)):
        while size >= 2:
            a, b = hull[size - 2], hull[size - 1]
            if (ys[b] - ys[a]) * (xs[c] - xs[a]) > (ys[c] - ys[a]) * (xs[b] - xs[a]):
                break
            size -= 1
        hull[size] = c
        size += 1
    area = 0.0
    for i in range(1, size):
        area += (xs[hull[i]] - xs[hull[i - 1]]) * (ys[hull[i]] + ys[hull[i - 1]]) / 2
    return area
