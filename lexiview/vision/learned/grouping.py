"""Grouping a photo's patches into regions by Ward's method."""

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.compiling import njit


def group_patches(patches: Floats, count: int) -> Ints:
    """(rows, columns): at most `count` connected groups of (rows, columns, d) patch features."""
    rows, columns, width = patches.shape
    cells = np.arange(rows * columns).reshape(rows, columns)
    left = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
    right = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
    means, roots = patches.reshape(-1, width).astype(np.float32), cells.ravel().copy()
    sizes, linked_at = np.ones(len(means), np.float32), np.full(len(means), -1)
    _merge(means, sizes, roots, left, right, np.empty(len(left)), linked_at, count)
    return np.unique(roots, return_inverse=True)[1].reshape(rows, columns)


@njit(cache=True, nogil=True, fastmath=True)
def _cost(means: Floats, sizes: Floats, a: int, b: int) -> float:
    """The squared error that merging two groups adds."""
    distance = np.float32(0)
    for k in range(means.shape[1]):
        distance += (means[a, k] - means[b, k]) ** 2
    return float(distance * sizes[a] * sizes[b] / (sizes[a] + sizes[b]))


@njit(cache=True, nogil=True)
def _merge(
    means: Floats, sizes: Floats, roots: Ints, left: Ints, right: Ints, costs: Floats,
    linked_at: Ints, count: int,
) -> None:  # fmt: skip
    """Merge along the cheapest edge, left[e] to right[e], until `count` groups remain.

    Plain loops on given arrays, since Numba takes seconds to compile NumPy's expressions.
    """
    for e in range(len(costs)):
        costs[e] = _cost(means, sizes, left[e], right[e])
    for step in range(len(means) - count):
        cheapest = 0
        for e in range(len(costs)):
            if costs[e] < costs[cheapest]:
                cheapest = e
        kept, gone = left[cheapest], right[cheapest]
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        for k in range(means.shape[1]):
            means[kept, k] += share * (means[gone, k] - means[kept, k])
        sizes[kept] += sizes[gone]
        for patch in range(len(roots)):
            roots[patch] = kept if roots[patch] == gone else roots[patch]
        linked_at[kept] = step
        for e in range(len(costs)):
            a, b = roots[left[e]], roots[right[e]]
            if costs[e] == np.inf or (a != kept and b != kept):
                continue
            other = a + b - kept
            left[e], right[e] = kept, other
            # One edge to each neighbour is enough.
            costs[e] = np.inf if linked_at[other] == step else _cost(means, sizes, kept, other)
            linked_at[other] = step
