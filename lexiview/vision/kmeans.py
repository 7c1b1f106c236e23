"""Seeded k-means in short steps, so that it can report progress and be cancelled."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress

BATCH = 2048
STEPS = 150
CANDIDATES = 16
"""How many points for each centre k-means++ chooses among."""

_STAGE = "Clustering regions into blobs"


def cluster(points: Floats, count: int, seed: int, progress: Progress) -> Floats:
    """(centres, d) float32 for (points, d): `count`, or as many as there are distinct points."""
    progress(_STAGE, 0, 0)
    rng = np.random.default_rng(seed)
    points = np.ascontiguousarray(points)
    distinct = _distinct_rows(points)
    if len(distinct) <= count:
        return points[distinct]
    steps = max(STEPS, STEPS * count // 1000)
    # BLAS would round differently for each thread count. scikit-learn's own threads do not.
    with threadpool_limits(1, "blas"):
        candidates = points[rng.permutation(distinct)[: max(CANDIDATES * count, BATCH)]]
        start = _spread_out(candidates, count, rng, progress)
        kmeans = MiniBatchKMeans(
            count, init=start, n_init=1, reassignment_ratio=0, compute_labels=False
        )
        kmeans.partial_fit(start)
        for step in range(steps):
            progress(_STAGE, step, steps)
            kmeans.partial_fit(points[rng.integers(len(points), size=BATCH)])
    centres: Floats = kmeans.cluster_centers_
    return centres


def _distinct_rows(points: Floats) -> Ints:
    rows = points.view(np.dtype((np.void, points.shape[1] * points.itemsize))).ravel()
    return np.unique(rows, return_index=True)[1]


def _spread_out(points: Floats, count: int, rng: np.random.Generator, progress: Progress) -> Floats:
    """k-means++. scikit-learn's runs for seconds with no way to stop it."""
    squares = np.square(points).sum(axis=1)
    distances = np.full(len(points), np.inf)
    chosen = [0]
    while len(chosen) < count:
        if len(chosen) % 8 == 0:
            progress(_STAGE, 0, 0)
        last = chosen[-1]
        to_last = squares + squares[last] - 2 * (points @ points[last])
        distances = np.minimum(distances, np.maximum(to_last, 1e-12))
        distances[last] = 0
        odds = np.cumsum(distances)
        chosen.append(int(np.searchsorted(odds, rng.random() * odds[-1], side="right")))
    return points[chosen]
