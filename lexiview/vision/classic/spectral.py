"""The best normalized cut of a small graph, after Shi and Malik.

Ncut(A, B) = cut(A, B) / volume(A) + cut(A, B) / volume(B)

LAPACK's dense eigensolvers would take most of a photo's time, and round differently with each
thread count. Nodes in reading order give a banded matrix, on which inverse iteration is quick.
"""

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.compiling import njit

_SHIFT = 1e-6
"""Makes the Laplacian invertible."""
_ITERATIONS = 16


@njit(cache=True, nogil=True)
def best_cut(
    graph: Floats, areas: Floats, nodes: Ints, smallest: float
) -> tuple[float, Ints, Ints]:
    """The cost of the cheapest cut of `nodes`, and its two sides in rising order.

    `graph` is (n, n), symmetric, with a positive diagonal. Neither side's share of the (n,)
    `areas` is below `smallest`; if no cut allows that, the cost is infinite.
    """
    count = len(nodes)
    weights, degrees, band = np.empty((count, count)), np.zeros(count), 0
    for i in range(count):
        for j in range(count):
            weights[i, j] = graph[nodes[i], nodes[j]]
            degrees[i] += weights[i, j]
            if weights[i, j] > 0:
                band = max(band, i - j)
    order = np.argsort(_second_eigenvector(weights, degrees, band))

    total_volume, total_area = degrees.sum(), areas[nodes].sum()
    moved = np.zeros(count, np.bool_)
    best, best_size, cut, volume, area = np.inf, 0, 0.0, 0.0, 0.0
    for size in range(1, count):
        i = order[size - 1]
        for j in range(max(i - band, 0), min(i + band + 1, count)):
            if j != i:
                cut += -weights[i, j] if moved[j] else weights[i, j]
        moved[i], volume, area = True, volume + degrees[i], area + areas[nodes[i]]
        cost = cut / volume + cut / (total_volume - volume)
        if cost < best and min(area, total_area - area) >= smallest:
            best, best_size = cost, size
    moved[order[best_size:]] = False
    return best, nodes[moved], nodes[~moved]


@njit(cache=True, nogil=True)
def _second_eigenvector(weights: Floats, degrees: Floats, band: int) -> Floats:
    """The y of (D − W)·y = λ·D·y with the smallest λ, the constant vector aside."""
    count = len(degrees)
    cholesky = np.zeros((count, count))
    for i in range(count):
        first = max(i - band, 0)
        for j in range(first, i + 1):
            rest = (1 + _SHIFT) * degrees[i] * (i == j) - weights[i, j]
            for k in range(first, j):
                rest -= cholesky[i, k] * cholesky[j, k]
            cholesky[i, j] = np.sqrt(rest) if i == j else rest / cholesky[j, j]

    # Any start will do that has no symmetry to share with the graph.
    y: Floats = np.sin(np.arange(count) ** 2.0)
    for _ in range(_ITERATIONS):
        y -= (degrees * y).sum() / degrees.sum()
        y *= degrees / max(np.abs(y).max(), 1e-300)
        for i in range(count):
            for k in range(max(i - band, 0), i):
                y[i] -= cholesky[i, k] * y[k]
            y[i] /= cholesky[i, i]
        for i in range(count - 1, -1, -1):
            y[i] /= cholesky[i, i]
            for k in range(max(i - band, 0), i):
                y[k] -= cholesky[i, k] * y[i]
    return y
