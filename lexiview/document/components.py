"""The loops over runs behind `objects.py`. No run may pass the end of a row."""

import numpy as np

from lexiview.arrays import Bools, Floats, Ints
from lexiview.compiling import njit
from lexiview.document.masks import DRAFTED, NOTHING, VOID


@njit(cache=True, nogil=True)
def connected(ends: Ints, kinds: Ints, width: int) -> Ints:
    """(runs,): the first run of each run's piece, by union-find."""
    first = np.arange(len(ends))
    above = 0
    for run in range(1, len(ends)):
        start = ends[run - 1]
        if start % width and kinds[run - 1] == kinds[run]:
            _join(first, run - 1, run)
        while start >= width:
            if ends[above] > start - width and kinds[above] == kinds[run]:
                _join(first, above, run)
            if ends[above] >= ends[run] - width:
                break
            above += 1
    for run in range(len(ends)):
        first[run] = first[first[run]]
    return first


@njit(cache=True, nogil=True)
def _join(first: Ints, one: int, other: int) -> None:
    while first[one] != one:
        first[one] = one = first[first[one]]
    while first[other] != other:
        first[other] = other = first[first[other]]
    first[max(one, other)] = min(one, other)


@njit(cache=True, nogil=True)
def grouped(ends: Ints, labels: Ints, width: int, stuff: Ints) -> tuple[Ints, Bools]:
    """(runs,) twice: the first run of each run's group, or -1; and whether that is a mere piece."""
    kinds, free = np.empty(len(ends), np.int64), np.empty(len(ends), np.bool_)
    for run in range(len(ends)):
        word, given = labels[run] >> 16, labels[run] & 0xFFFF
        is_stuff = False
        for each in stuff:
            is_stuff |= each == word
        free[run] = not is_stuff and not given & ~DRAFTED
        kinds[run] = word << 16 | (0 if free[run] or is_stuff else given)
    first, known, count = connected(ends, kinds, width), np.empty(len(ends), np.int64), 0
    for run in range(len(ends)):
        if kinds[run] >> 16 == NOTHING or kinds[run] >> 16 == VOID:
            first[run] = -1
        elif first[run] != run:
            first[run] = first[first[run]]
        elif not free[run]:
            known[count], place = run, 0
            while kinds[known[place]] != kinds[run]:
                place += 1
            first[run], count = known[place], max(count, place + 1)
    return first, free


@njit(cache=True, nogil=True)
def numbered(
    ends: Ints, labels: Ints, width: int, first: Ints, free: Bools, heads: Ints, specks: Floats
) -> Ints:
    """(runs,): objects. `heads` has each group's first run, by word and then from the top.

    A piece is a speck below `specks[0]` pixels and `specks[1]` of its word's largest group.
    """
    area, centre = np.zeros(len(ends)), np.zeros(len(ends), np.complex128)
    for run in range(len(ends)):
        if first[run] >= 0:
            length = ends[run] - (ends[run - 1] if run else 0)
            y, x = divmod(ends[run] - 1, width)
            area[first[run]] += length
            centre[first[run]] += length * complex(x - length / 2, y)
    objects, count, start = np.zeros(len(ends), np.int32), 0, 0
    while start < len(heads):
        stop, largest = start, 0.0
        while stop < len(heads) and labels[heads[stop]] >> 16 == labels[heads[start]] >> 16:
            largest, stop = max(largest, area[heads[stop]]), stop + 1
        kept = []
        for head in heads[start:stop]:
            centre[head] /= area[head]
            if not free[head] or area[head] >= min(specks[0], specks[1] * largest):
                objects[head] = count = count + 1
                kept.append(head)
        for head in heads[start:stop]:
            if not objects[head]:
                home = kept[0]
                for other in kept:
                    if abs(centre[other] - centre[head]) < abs(centre[home] - centre[head]):
                        home = other
                objects[head] = objects[home]
        start = stop
    for run in range(len(ends)):
        if first[run] >= 0:
            objects[run] = objects[first[run]]
    return objects


@njit(cache=True, nogil=True)
def measured(
    ends: Ints, objects: Ints, width: int, confidence: Floats, corrected: Bools
) -> tuple[Ints, Floats]:
    """(objects, 6): first run, last run, left, right, area and corrected; and mean confidences."""
    count = 0
    for number in objects:
        count = max(count, number)
    table, means = np.zeros((count, 6), np.int64), np.zeros(count)
    for run in range(len(ends)):
        if objects[run]:
            start = ends[run - 1] if run else 0
            row, left, length = table[objects[run] - 1], start % width, ends[run] - start
            if not row[4]:
                row[0], row[2] = run, left
            row[1], row[2], row[3] = run, min(row[2], left), max(row[3], left + length)
            row[4] += length
            row[5] |= corrected[run]
            means[objects[run] - 1] += confidence[run] * length
    for number in range(count):
        means[number] /= table[number, 4]
    return table, means
