"""A mask as polygons: one for each connected part, with its holes bridged to its outline.

Corners are pixels of the mask, and the pixels on an edge belong to it. That is how OpenCV and
Pillow fill a polygon, and so how YOLO trainers and labelme read one.
"""

import numpy as np
from numba import njit
from scipy.spatial import KDTree
from skimage.measure import approximate_polygon

from lexiview.arrays import Array, Bools, Ints

_SLACK = 0.015
"""An edge may stray by this share of a part's area over its perimeter."""
# Sides of a pixel, clockwise. A walk along one side heads towards the next.
_LEFT, _TOP, _RIGHT, _BOTTOM = range(4)
_DOWN = (0, -1, 0, 1)
_ACROSS = (-1, 0, 1, 0)
# A pixel's flags. The four below these mark the sides that have been walked.
_INSIDE, _SLIT_ABOVE = 16, 32


def polygons(mask: Bools, box: tuple[slice, slice]) -> list[Ints]:
    """Each is (corners, 2): x and y in the image, of which `mask` covers `box`."""
    cells = np.pad(mask * np.uint8(_INSIDE), 1)
    origin = box[1].start - 1, box[0].start - 1
    return [_simplified(_walk(cells, y, x, _LEFT)) + origin for y, x in _open_holes(cells)]


def one_polygon(mask: Bools, box: tuple[slice, slice]) -> Ints:
    """For a format that has one for each object: the parts, joined by the shortest bridges."""
    whole, *parts = polygons(mask, box)
    for part in parts:
        gaps, nearest = KDTree(whole).query(part)
        there, here = int(gaps.argmin()), int(nearest[gaps.argmin()])
        whole = np.concatenate([whole[: here + 1], part[there:], part[: there + 1], whole[here:]])
    return whole


def _simplified(ring: Ints) -> Ints:
    closed = np.concatenate([ring, ring[:1]])
    x, y = closed.T
    area = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
    tolerance = _SLACK * area / max(np.hypot(np.diff(x), np.diff(y)).sum(), 1)
    if tolerance > 0.5:
        ring = approximate_polygon(closed, tolerance)[:-1]
    # Readers want three corners, even of a dot or a line.
    return ring if len(ring) >= 3 else np.resize(ring, (3, 2))


@njit(cache=True, nogil=True)
def _open_holes(cells: Array) -> list[tuple[int, int]]:
    """Cut a slit of no width from each hole to the border on its left. Gives each part's start."""
    starts = []
    for y in range(1, cells.shape[0] - 1):
        for x in range(1, cells.shape[1] - 1):
            if not cells[y, x]:
                continue
            if not cells[y, x - 1] and not cells[y, x] & 1 << _LEFT:
                _walk(cells, y, x, _LEFT)
                starts.append((y, x))
            if not cells[y, x + 1] and not cells[y, x] & 1 << _RIGHT:
                _walk(cells, y, x, _RIGHT)
                along = x
                while cells[y, along] and cells[y - 1, along]:
                    cells[y, along] |= _SLIT_ABOVE
                    along -= 1
    return starts


@njit(cache=True, nogil=True)
def _walk(cells: Array, y: int, x: int, side: int) -> Ints:
    """Follow a border from one side of a pixel until it closes. Gives (corners, 2) x and y."""
    start = y, x, side
    corners = [x, y]
    heading = 0, 0
    while True:
        cells[y, x] |= 1 << side
        before = y, x
        ahead = (side + 1) % 4
        if _closed(cells, y, x, ahead):
            side = ahead
        else:
            y, x = y + _DOWN[ahead], x + _ACROSS[ahead]
            if not _closed(cells, y, x, side):
                y, x, side = y + _DOWN[side], x + _ACROSS[side], (side + 3) % 4
            step = y - before[0], x - before[1]
            if step != heading and heading != (0, 0):
                corners.extend([before[1], before[0]])
            heading = step
        if (y, x, side) == start:
            return np.array(corners).reshape(-1, 2)


@njit(cache=True, nogil=True)
def _closed(cells: Array, y: int, x: int, side: int) -> bool:
    beyond = cells[y + _DOWN[side], x + _ACROSS[side]]
    below = cells[y, x] if side == _TOP else beyond
    return bool(not beyond or (side in (_TOP, _BOTTOM) and below & _SLIT_ABOVE))
