"""Where to begin in an untagged folder: varied photos, and groups of look-alikes."""

import heapq
from collections.abc import Sequence

import numpy as np

from lexiview.arrays import Floats
from lexiview.progress import Progress, silent
from lexiview.suggestions.looks import Looks
from lexiview.suggestions.neighbours import nearest

_SAMPLE = 2000
_LARGEST_GROUP = 24
_ALIKE = {True: 0.55, False: 0.7}
"""The least cosine with a group's first photo, by whether the features are learned."""


def varied_photos(looks: Looks, count: int, seen: Sequence[int] = ()) -> list[int]:
    """Up to `count` photos, each typical of many that those before it, and those `seen`, are not.

    This is greedy facility location, on a sample of a large folder.
    """
    random = np.random.default_rng(0)
    unseen = np.setdiff1d(np.flatnonzero(looks.known), seen)
    images = np.sort(random.permutation(unseen)[:_SAMPLE])
    covered = np.zeros(len(images), np.float32)
    if len(seen):
        covered = _cover(nearest(looks.vectors, images, np.asarray(seen), 1)[1][:, 0])
    covers = _cover(looks.vectors[images] @ looks.vectors[images].T)
    # Gains only fall, so a stale one is a bound, and few need to be computed again.
    heap = [(-np.inf, row) for row in range(len(images))]
    chosen: list[int] = []
    while heap and len(chosen) < count:
        _, row = heapq.heappop(heap)
        entry = -float(np.maximum(covers[row] - covered, 0).sum()), row
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            chosen.append(int(images[row]))
            covered = np.maximum(covered, covers[row])
    return chosen


def _cover(cosines: Floats) -> Floats:
    return np.maximum(cosines, 0) ** 2


def look_alikes(
    looks: Looks, among: Sequence[int] | None = None, progress: Progress = silent
) -> list[list[int]]:
    """Disjoint groups of 2 to 24 photos, the largest first. A photo unlike any other is in none.

    Each starts with its most typical photo, and ends with the most doubtful.
    """
    images = np.flatnonzero(looks.known)
    if among is not None:
        images = np.intersect1d(images, np.asarray(among, int))
    found, cosines = nearest(looks.vectors, images, images, _LARGEST_GROUP - 1, progress)
    alike = cosines >= _ALIKE[looks.learned]
    free = np.ones(len(looks.vectors), bool)
    groups = []
    for row in np.argsort(-(cosines * alike).sum(axis=1), kind="stable"):
        if free[images[row]]:
            group = [int(images[row]), *found[row, alike[row] & free[found[row]]].tolist()]
            if len(group) > 1:
                free[group] = False
                groups.append(group)
    return sorted(groups, key=len, reverse=True)
