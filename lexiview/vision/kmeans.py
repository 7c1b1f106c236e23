"""Seeded k-means in short steps, so that it can report progress and be cancelled."""

from typing import NamedTuple

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress

BATCH = 2048
STEPS = 300
PASSES = 30
"""Few points need fewer steps: no more than would see each this often."""
CANDIDATES = 16
"""How many points for each centre k-means++ chooses among."""

_STAGE = "Clustering regions into blobs"


class Clusters(NamedTuple):
    """A point x belongs to the cluster with the largest weights·x − offset."""

    weights: Floats
    """(clusters, d) float32."""
    offsets: Floats
    """(clusters,) float64."""


def cluster(points: Floats, count: int, whiten: bool, seed: int, progress: Progress) -> Clusters:
    """`count` clusters of centred (points, d), or as many as there are distinct points."""
    progress(_STAGE, 0, 0)
    # BLAS would round differently for each thread count. scikit-learn's own threads do not.
    with threadpool_limits(1, "blas"):
        distinct = _distinct_rows(points)
        stretch = _half_whitening(points) if whiten else np.eye(points.shape[1], dtype=np.float32)
        if whiten:
            points = np.asarray(points @ stretch, np.float32)
        if len(distinct) <= count:
            centres = points[distinct]
        else:
            centres = _kmeans(points, distinct, count, np.random.default_rng(seed), progress)
        return Clusters(centres @ stretch.T, np.square(centres, dtype=np.float64).sum(axis=1) / 2)


def _distinct_rows(points: Floats) -> Ints:
    """One index for each set of rows that differ by no more than rounding."""
    coarse = np.rint(points * 512).astype(np.int16, order="C")
    return np.unique(coarse.view(f"V{coarse[0].nbytes}"), return_index=True)[1]


def _half_whitening(points: Floats) -> Floats:
    """(d, d): scales each principal axis from its variance to the root of that.

    Four classic features measure brightness and twelve measure roughness, which would drown
    the two that measure hue. Full whitening would lift the noise as well.
    """
    variances, axes = np.linalg.eigh(points.T @ points / len(points))
    return np.asarray(axes / (variances + 0.05) ** 0.25, np.float32)


def _kmeans(
    points: Floats, distinct: Ints, count: int, rng: np.random.Generator, progress: Progress
) -> Floats:
    candidates = points[rng.permutation(distinct)[: max(CANDIDATES * count, BATCH)]]
    start = _spread_out(candidates, count, rng, progress)
    kmeans = MiniBatchKMeans(
        count, init=start, n_init=1, reassignment_ratio=0, compute_labels=False
    )
    # The first batch may not be smaller than the count, which BATCH may be.
    kmeans.partial_fit(start)
    steps = min(max(STEPS, STEPS * count // 1000), 20 + PASSES * len(points) // BATCH)
    for step in range(steps):
        progress(_STAGE, step, steps)
        kmeans.partial_fit(points[rng.integers(len(points), size=BATCH)])
    centres: Floats = kmeans.cluster_centers_
    return centres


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
