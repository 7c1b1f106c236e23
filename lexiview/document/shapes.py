"""What a brush stroke or a polygon covers. Points are in pixels, whose centres lie at halves."""

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.document.masks import Runs, Size


def stroke(points: Floats, radius: float, size: Size) -> Runs:
    """Discs along the (n, 2) path, so close together that its edge is smooth."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    stops = np.append(np.arange(0, along[-1], max(radius / 5, 0.4)), along)
    x, y = (np.interp(stops, along, axis)[:, None] for axis in points.T)
    rows = np.floor(y) + np.arange(-np.ceil(radius), np.ceil(radius) + 1)
    reach = np.sqrt(np.maximum(radius**2 - (rows + 0.5 - y) ** 2, 0))
    return _spans(rows.ravel().astype(int), (x - reach).ravel(), (x + reach).ravel(), size)


def polygon(points: Floats, size: Size) -> Runs:
    """Filled by the even-odd rule."""
    crossings = []
    for (x0, y0), (x1, y1) in zip(points, np.roll(points, -1, axis=0), strict=True):
        first, last = np.clip(np.ceil(np.sort([y0, y1]) - 0.5), 0, size[1])
        rows = np.arange(first, last)
        crossings.append([rows, x0 + (rows + 0.5 - y0) * (x1 - x0) / ((y1 - y0) or 1)])
    rows, x = np.hstack(crossings)
    order = np.lexsort((x, rows))
    return _spans(rows[order][::2].astype(int), x[order][::2], x[order][1::2], size)


def _spans(rows: Ints, lefts: Floats, rights: Floats, size: Size) -> Runs:
    """The union of spans of rows, which may overlap and may leave the photo."""
    width, height = size
    starts, stops = (
        rows * width + np.clip(np.ceil(x - 0.5), 0, width).astype(int) for x in (lefts, rights)
    )
    kept = (stops > starts) & (rows >= 0) & (rows < height)
    # Sorted apart, the starts and the stops still pair up into the same union.
    starts, stops = np.sort(starts[kept]), np.sort(stops[kept])
    stops[:-1] = np.minimum(stops[:-1], starts[1:])
    ends = np.append(np.stack([starts, stops], axis=1), width * height)
    return Runs(size, ends, np.arange(len(ends)) % 2 == 1).merged()
