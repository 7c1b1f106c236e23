"""Objects as polygons: one for each connected part, with its holes bridged to its outline.

There are two conventions. pycocotools takes the pixels whose centres are inside a polygon, so an
outline along the pixels' edges is exact. OpenCV and Pillow, and so YOLO trainers and labelme, take
the pixels on its border too, so there the corners are pixels of the object.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lexiview.arrays import Array, Ints
from lexiview.compiling import njit
from lexiview.document.masks import Runs

_SLACK = 0.015
"""A simplified border may stray by this share of a part's area over its perimeter."""
# Sides of a pixel, clockwise. A walk along one side heads towards the next.
_LEFT, _TOP, _RIGHT, _BOTTOM = range(4)
_DOWN = (0, -1, 0, 1)
_ACROSS = (-1, 0, 1, 0)
# A pixel's flags. The four below these mark the sides that have been walked.
_INSIDE, _SLIT_ABOVE = 16, 32
# The passes over an object's runs. The last wipes it.
_PAINT, _SLIT, _OUTLINE = range(3)


class Polygons(NamedTuple):
    corners: Ints
    """x, y, x, y and so on, of one polygon after another."""
    ends: list[int]
    """Where each polygon stops in `corners`."""
    objects: list[int]
    """The object that each is a part of, in ascending order."""

    def each(self, numbers: Array | None = None) -> Iterator[tuple[int, list[Any]]]:
        """Each polygon's object and corners, or its share of `numbers`, which stand for them."""
        flat = (self.corners if numbers is None else numbers).ravel().tolist()
        for number, (start, stop) in zip(self.objects, pairwise([0, *self.ends]), strict=True):
            yield number, flat[start:stop]


def along_edges(objects: Runs) -> Polygons:
    """Exact. `objects` has numbers from 1, or 0, and no run passes the end of a row."""
    corners, ends, numbers = _traced(objects, True)
    return Polygons(corners, ends.tolist(), numbers)


def through_pixels(objects: Runs) -> Polygons:
    """Small parts are exact, and large ones simplified."""
    corners, ends, numbers = _traced(objects, False)
    kept = np.empty(len(corners) + 4 * len(ends), np.int64)
    count = _simplify(corners, ends, kept, np.empty(len(corners) + 1, np.int64))
    return Polygons(kept[:count], ends.tolist(), numbers)


def _traced(objects: Runs, edges: bool) -> tuple[Ints, Ints, list[int]]:
    (width, height), count = objects.size, len(objects.ends)
    cells = np.zeros((height + 2, width + 2), np.uint8)
    # Each end of a run gives two turns, each turn two corners, and a part one corner more.
    corners, parts = np.empty(18 * count, np.int64), np.empty((2, count), np.int64)
    order = objects.values.argsort(kind="stable")
    found = _trace(objects.ends, objects.values, order, edges, cells, corners, parts)
    ends = parts[0, :found]
    return corners[: ends[-1] if found else 0], ends, parts[1, :found].tolist()


def one_each(parts: Polygons) -> Polygons:
    """For a format with one polygon for an object: its parts, joined by the shortest bridges."""
    if len(parts.objects) == len(set(parts.objects)):
        return parts
    wholes: dict[int, Ints] = {}
    for number, (start, stop) in zip(parts.objects, pairwise([0, *parts.ends]), strict=True):
        part = parts.corners[start:stop]
        if (whole := wholes.get(number)) is not None:
            here, there = _nearest(whole, part)
            part = np.concatenate(
                [whole[: here + 2], part[there:], part[: there + 2], whole[here:]]
            )
        wholes[number] = part
    ends = np.cumsum([len(whole) for whole in wholes.values()]).tolist()
    return Polygons(np.concatenate(list(wholes.values())), ends, list(wholes))


@njit(cache=True, nogil=True)
def _nearest(one: Ints, other: Ints) -> tuple[int, int]:
    best = 2**62, 0, 0
    for i in range(0, len(one), 2):
        for j in range(0, len(other), 2):
            gap = (one[i] - other[j]) ** 2 + (one[i + 1] - other[j + 1]) ** 2
            if gap < best[0]:
                best = gap, i, j
    return best[1], best[2]


@njit(cache=True, nogil=True)
def _trace(
    ends: Ints, objects: Ints, order: Ints, edges: bool, cells: Array, corners: Ints, parts: Ints
) -> int:
    """Fills `corners`, and `parts` with each polygon's end and object. Gives their number."""
    width, start, used, found = cells.shape[1] - 2, 0, np.int64(0), 0
    for stop in range(1, len(order) + 1):
        number = objects[order[start]]
        if stop < len(order) and objects[order[stop]] == number:
            continue
        for step in range(4 if number else 0):
            for place in range(start, stop):
                run = order[place]
                y, right = (ends[run] - 1) // width + 1, (ends[run] - 1) % width + 1
                left = (ends[run - 1] % width if run else 0) + 1
                is_start = not cells[y, left - 1] and cells[y, left] >> _LEFT & 1 == step - _SLIT
                if step == _SLIT:
                    if is_start:
                        _walk(cells, y, left, np.int64(_LEFT), edges, corners, used)
                    # A side that no walk has reached is that of a hole.
                    if not cells[y, right + 1] and not cells[y, right] >> _RIGHT & 1:
                        _walk(cells, y, right, np.int64(_RIGHT), edges, corners, used)
                        while cells[y, right] and cells[y - 1, right]:
                            cells[y, right] |= _SLIT_ABOVE
                            right -= 1
                elif step != _OUTLINE:
                    for x in range(left, right + 1):
                        cells[y, np.uint64(x)] = _INSIDE * (step == _PAINT)
                elif is_start:
                    used = _walk(cells, y, left, np.int64(_LEFT), edges, corners, used)
                    parts[0, found], parts[1, found], found = used, number, found + 1
        start = stop
    return found


@njit(cache=True, nogil=True)
def _walk(cells: Array, y: int, x: int, side: Any, edges: bool, corners: Ints, used: Any) -> Any:
    """Follow a border from one side of a pixel until it closes, and flip the mark of each side.

    Its corners go after the `used` numbers of `corners`. Gives how many are then used.
    """
    first_y, first_x, first_side, heading = y, x, side, 0
    while True:
        cells[y, x] ^= 1 << side
        old_y, old_x, old_side, ahead = y, x, side, (side + 1) & 3
        if _closed(cells, y, x, ahead):
            side = ahead
        else:
            y, x = y + _DOWN[ahead], x + _ACROSS[ahead]
            if not _closed(cells, y, x, side):
                y, x, side = y + _DOWN[side], x + _ACROSS[side], (side + 3) & 3
        step, closes = 3 * (y - old_y) + x - old_x, (y, x, side) == (first_y, first_x, first_side)
        if side != old_side if edges else (step and step != heading) or (closes and not heading):
            corners[used] = old_x - 1 + (edges and _TOP <= old_side <= _RIGHT)
            corners[used + 1] = old_y - 1 + (edges and old_side >= _RIGHT)
            used, heading = used + 2, step
        if closes:
            return used


@njit(cache=True, nogil=True)
def _closed(cells: Array, y: int, x: int, side: int) -> bool:
    beyond = cells[y + _DOWN[side], x + _ACROSS[side]]
    below = cells[y, x] if side == _TOP else beyond
    return bool(beyond == 0) | bool(side & 1 and below & _SLIT_ABOVE)


@njit(cache=True, nogil=True)
def _simplify(corners: Ints, ends: Ints, kept: Ints, targets: Ints) -> int:
    """Douglas and Peucker's method. Moves `ends` to suit `kept`, and gives its used length."""
    start, used = np.int64(0), 0
    for part in range(len(ends)):
        stop, area, length, known = ends[part], 0.0, 0.0, used
        for n in range(start, stop, 2):
            m = n + 2 if n + 2 < stop else start
            area += (corners[n] * corners[m + 1] - corners[m] * corners[n + 1]) / 2
            length += math.hypot(corners[m] - corners[n], corners[m + 1] - corners[n + 1])
        tolerance = _SLACK * abs(area) / (length + 1e-9)
        here, depth, targets[0] = start, 0, stop
        while depth >= 0:
            there = targets[depth] if tolerance > 0.5 else here + 2
            stray = _farthest(corners, here, there, there if there < stop else start, tolerance)
            if stray:
                depth += 1
                targets[depth] = stray
            else:
                kept[used], kept[used + 1] = corners[here], corners[here + 1]
                used, here, depth = used + 2, there, depth - (there == targets[depth])
        # Readers want three corners, even of a dot or a line.
        while used < known + 6:
            kept[used], used = kept[used - 2], used + 1
        ends[part], start = used, stop
    return used


@njit(cache=True, nogil=True)
def _farthest(corners: Ints, start: Any, stop: Any, end: Any, tolerance: float) -> int:
    """The corner before `stop` that strays most from the line from `start` to `end`, or 0."""
    across, down = corners[end] - corners[start], corners[end + 1] - corners[start + 1]
    worst, farthest = tolerance * tolerance, 0
    for n in range(start + 2, stop, 2):
        dx, dy = corners[n] - corners[start], corners[n + 1] - corners[start + 1]
        along = (dx * across + dy * down) / (across * across + down * down + 1e-9)
        along = min(max(along, 0.0), 1.0)
        x, y = dx - along * across, dy - along * down
        if x * x + y * y > worst:
            worst, farthest = x * x + y * y, n
    return farthest
