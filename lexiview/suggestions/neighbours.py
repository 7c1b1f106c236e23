"""Nearest neighbours by cosine: exact for thousands of vectors, and by an inverted file beyond."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints
from lexiview.models.gaussian import unit
from lexiview.progress import Progress, silent

_EXACT = 6000
"""The most vectors that every query is compared with."""
_CELL = 400
_PROBES = 8
_BLOCK = 2_000_000
"""Entries in the largest temporary matrix."""
_STAGE = "Finding look-alikes"


def blocks(count: int, width: int) -> Iterator[slice]:
    """Runs of rows, short enough that a matrix of `width` columns for each stays small."""
    step = max(_BLOCK // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, count, step))


def _largest(values: Floats, count: int) -> tuple[Ints, Floats]:
    """(rows, at most `count`): the columns of each row's largest values, and those, descending."""
    count = min(count, values.shape[1])
    columns = np.argpartition(values, -count, axis=1)[:, -count:]
    best = np.take_along_axis(values, columns, axis=1)
    order = np.argsort(-best, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(best, order, axis=1)


def nearest(
    vectors: Floats, queries: Ints, among: Ints, count: int, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """(queries, count): each query's nearest other rows `among` those given, and their cosines.

    Where there are too few, the rest are the query itself with a cosine of -1.
    """
    found = np.repeat(queries[:, None], count, axis=1)
    cosines = np.full(found.shape, -1, np.float32)
    cells = _cells(vectors, queries, among) if len(among) else []
    for done, (askers, members) in enumerate(cells):
        progress(_STAGE, done, len(cells))
        candidates = vectors[members].T
        for block in blocks(len(askers), len(members)):
            rows = askers[block]
            new = vectors[queries[rows]] @ candidates
            new[queries[rows, None] == members] = -2
            columns, best = _largest(new, count)
            kept, cosines[rows] = _largest(np.hstack([cosines[rows], best]), count)
            found[rows] = np.take_along_axis(np.hstack([found[rows], members[columns]]), kept, 1)
    return found, cosines


def _cells(vectors: Floats, queries: Ints, among: Ints) -> list[tuple[Ints, Ints]]:
    """Parts of `among`, each with the places in `queries` of those who search it."""
    if len(among) <= _EXACT:
        return [(np.arange(len(queries)), among)]
    count = len(among) // _CELL
    sample = np.random.default_rng(0).permutation(among)[: 40 * count]
    centres = vectors[sample[:count]]
    for _ in range(4):
        centres = unit(_probe(vectors, sample, centres, 1) @ vectors[sample])
    members, askers = _probe(vectors, among, centres, 1), _probe(vectors, queries, centres, _PROBES)
    # Thousands of copies of one photo fall in one cell, and need not all meet.
    return [
        (asking, among[inside[:_EXACT]])
        for asking, inside in zip(_rows(askers), _rows(members), strict=True)
        if len(inside)
    ]


def _probe(vectors: Floats, rows: Ints, centres: Floats, count: int) -> sparse.csr_array:
    """(centres, rows): 1 for each of a row's `count` nearest centres."""
    runs = blocks(len(rows), max(centres.shape))
    chosen = np.concatenate([_largest(vectors[rows[run]] @ centres.T, count)[0] for run in runs])
    starts = np.arange(0, chosen.size + 1, chosen.shape[1])
    ones = np.ones(chosen.size, np.float32)
    return sparse.csc_array((ones, chosen.ravel(), starts), (len(centres), len(rows))).tocsr()


def _rows(matrix: sparse.csr_array) -> list[Ints]:
    return np.split(matrix.indices, matrix.indptr[1:-1])
