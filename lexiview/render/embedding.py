"""Laying points out in the plane, or in a row, so that like stands by like."""

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.progress import Progress

MOST_POINTS = 2000
_NEIGHBOURS = 12
_STEPS, _EARLY_STEPS, _EXAGGERATION = 300, 80, 6


def plane(points: Floats, progress: Progress) -> Floats:
    """(points, 2) from 0 to 1: t-SNE, on equal affinities between nearest neighbours.

    scikit-learn's runs for seconds with no way to pause it for the slider, or to stop it.
    """
    count = len(points)
    if count < 4:
        return np.array([[0.5, 0.2], [0.2, 0.8], [0.8, 0.8]])[:count]
    nearest = np.argsort(_distances(points), axis=1)[:, 1 : 1 + min(_NEIGHBOURS, count // 4)]
    wanted = np.zeros((count, count), np.float32)
    np.put_along_axis(wanted, nearest, 1 / (2 * nearest.size), axis=1)
    wanted += wanted.T
    places = np.random.default_rng(0).normal(0, 0.01, (count, 2)).astype(np.float32)
    velocity = np.zeros_like(places)
    for step in range(_STEPS):
        progress("Mapping the blobs", step, _STEPS)
        closeness = 1 / (1 + _distances(places))
        pull = wanted * (_EXAGGERATION if step < _EARLY_STEPS else 1)
        forces = (pull - closeness / (closeness.sum() - count)) * closeness
        gradient = forces.sum(axis=1)[:, None] * places - forces @ places
        velocity = 0.8 * velocity - count / _EXAGGERATION * gradient
        places += velocity
    # Halfway to ranks along each axis, so that no stray island squeezes the rest.
    scaled = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    return np.asarray((scaled + places.argsort(axis=0).argsort(axis=0) / (count - 1)) / 2)


def seriation(points: Floats) -> Ints:
    """An order of the points: the leaves of their average-linkage tree."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    return leaves_list(linkage(points, "average")) if len(points) > 2 else np.arange(len(points))


def _distances(points: Floats) -> Floats:
    """Squared."""
    squares = np.square(points).sum(axis=1)
    return np.asarray(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))
