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
    roots = _merge(patches.reshape(-1, width).astype(np.float32), left, right, count)
    return np.unique(roots, return_inverse=True)[1].reshape(rows, columns)


@njit(cache=True, nogil=True, fastmath=True)
def _cost(means: Floats, sizes: Floats, a: int, b: int) -> float:
    """The squared error that merging two groups adds."""
    distance = np.float32(0)
    for k in range(means.shape[1]):
        distance += (means[a, k] - means[b, k]) ** 2
    return float(distance * sizes[a] * sizes[b] / (sizes[a] + sizes[b]))


@njit(cache=True, nogil=True)
def _merge(means: Floats, left: Ints, right: Ints, count: int) -> Ints:
    """Merge along the cheapest edge, left[e] to right[e], until `count` groups remain."""
    sizes = np.ones(len(means), np.float32)
    roots = np.arange(len(means))
    costs = np.array([_cost(means, sizes, left[e], right[e]) for e in range(len(left))])
    linked_at = np.full(len(means), -1)
    for step in range(len(means) - count):
        cheapest = costs.argmin()
        kept, gone = left[cheapest], right[cheapest]
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        means[kept] += share * (means[gone] - means[kept])
        sizes[kept] += sizes[gone]
        roots[roots == gone] = kept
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
    return roots
