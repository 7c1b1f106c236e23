"""The codebook, which turns a region's features into blobs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import pairwise

import numpy as np

from lexiview.arrays import Array, Bools, Floats, Ints
from lexiview.errors import LexiViewError
from lexiview.progress import Progress
from lexiview.vision.recipe import DESCRIPTOR_WIDTHS, Recipe

PAPER_BLOBS = 500
PAPER_IMAGES = 4500
SHAPE_WEIGHT = 0.5
"""A region's outline depends on where the cuts fell, so it counts for less than its looks."""

_SAMPLE_VALUES = 24_000_000
"""k-means sees at most this many numbers, unless it would then have too few regions a blob."""
_CHUNK_VALUES = 500_000
_FURTHEST = 32.0
"""In standard deviations."""
_GRAIN = 2.0**16


def default_blob_count(regions: int, images: int) -> int:
    """Blobs for classic features: the papers' 500, and fewer on a small training set."""
    by_images = PAPER_BLOBS * (images / PAPER_IMAGES) ** 0.5
    return max(1, min(PAPER_BLOBS, round(by_images), max(regions // 4, min(regions, 8))))


def learned_blob_count(regions: int, words: int) -> int:
    """Blobs for learned features: three a word, as far as the training regions can fill them.

    Held-out keywords cannot choose instead: they favour blobs so fine that "grass beside a cow"
    is one, which annotates the photo well and labels the grass wrongly.
    """
    wanted = min(max(3 * words, 24), 2000)
    return min(wanted, max(regions // 12, min(regions, 8), 1))


@dataclass(frozen=True, eq=False)
class Codebook:
    """One or more sets of k-means centres, each over its own run of the feature columns."""

    mean: Floats
    """(d,): subtracted from the features."""
    scale: Floats
    """(d,): what they are then divided by."""
    unit_length: Bools
    """(): whether they are then scaled to length 1."""
    weights: Floats
    """(blobs, d) float32, with 0 outside the columns of a blob's own codebook."""
    offsets: Floats
    """(blobs,): the centre nearest to a point x has the largest weights·x − offset."""
    blob_starts: Ints
    """(codebooks + 1,)."""
    kept: Bools
    """(blobs,)."""

    @classmethod
    def fit(cls, features: Floats, recipe: Recipe, blobs: int, progress: Progress) -> "Codebook":
        """Cluster the training regions' (regions, d) features into at most `blobs` a codebook."""
        from lexiview.vision.kmeans import cluster

        if not len(features):
            raise LexiViewError("There are no training regions to make blobs from.")
        recipe = recipe.resolved()
        width = features.shape[1]
        most = max(_SAMPLE_VALUES // width, 4 * blobs)
        if len(features) > most:
            chosen = np.random.default_rng(recipe.seed).choice(len(features), most, replace=False)
            features = features[np.sort(chosen)]
        learned = recipe.features == "dinov2"
        mean = features.mean(axis=0, dtype=np.float64)
        scale = np.ones(width) if learned else _spread(features)
        if "shape" in (recipe.descriptors or ()):
            scale[: DESCRIPTOR_WIDTHS["shape"]] /= SHAPE_WEIGHT
        points = _normalise(features, mean, scale, learned)

        widths = [DESCRIPTOR_WIDTHS[name] for name in recipe.descriptors or ()]
        columns = np.cumsum([0, *widths] if recipe.separate_codebooks else [0, width])
        books, offsets = [], []
        for first, last in pairwise(columns):
            found = cluster(points[:, first:last], blobs, not learned, recipe.seed, progress)
            books.append(np.pad(found.weights, ((0, 0), (first, width - last))))
            offsets.append(found.offsets)
        starts = np.cumsum([0, *map(len, books)])
        weights, kept = np.vstack(books), np.ones(starts[-1], bool)
        return cls(mean, scale, np.array(learned), weights, np.hstack(offsets), starts, kept)

    @property
    def blob_count(self) -> int:
        """Over all codebooks. Dropped blobs keep their numbers, and count."""
        return len(self.kept)

    def assign(self, features: Floats) -> Ints:
        """(regions, codebooks) int32: each region's nearest blobs, or -1 for a dropped one."""
        assigned = np.empty((len(features), len(self.blob_starts) - 1), np.int32)
        weights = _whole_numbers(self.weights).T
        step = _CHUNK_VALUES // max(weights.shape)
        for start in range(0, len(features), step):
            rows = slice(start, start + step)
            points = _normalise(features[rows], self.mean, self.scale, self.unit_length)
            nearness = _whole_numbers(points) @ weights
            nearness -= self.offsets * _GRAIN**2
            for book, (first, last) in enumerate(pairwise(self.blob_starts)):
                assigned[rows, book] = first + nearness[:, first:last].argmax(axis=1)
        assigned[~self.kept[assigned]] = -1
        return assigned

    def keeping(self, kept: Bools) -> "Codebook":
        """This codebook with only the blobs marked in (blobs,) `kept`."""
        return replace(self, kept=self.kept & kept)

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Codebook":
        return cls(**arrays)


def _spread(features: Floats) -> Floats:
    """Each column's standard deviation; 1 where that is only rounding, so that it stays small."""
    deviation = features.std(axis=0, dtype=np.float64)
    return np.where(deviation > 1e-3, deviation, 1.0)


def _normalise(features: Floats, mean: Floats, scale: Floats, unit_length: bool | Bools) -> Floats:
    points = np.array(features, np.float32, order="C")
    points -= mean.astype(np.float32)
    points /= scale.astype(np.float32)
    if unit_length:
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
    return np.clip(points, -_FURTHEST, _FURTHEST, out=points)


def _whole_numbers(points: Floats) -> Floats:
    """Scaled to integers whose dot products float64 holds exactly.

    BLAS sums in an order that varies with the batch and the threads. Without rounding error
    that order cannot matter, so a region's blob depends on the region alone.
    """
    return np.asarray(np.rint(points * np.float32(_GRAIN)), np.float64)
