"""One short vector for each photo, whatever its features and however many regions it has."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.arrays import Bools, Floats
from lexiview.models.data import Features, Images
from lexiview.models.gaussian import similarity, unit
from lexiview.progress import Progress, silent

_PHOTOS = 1024
_REGIONS = 50_000
"""Like `_PHOTOS`: the most that are read at once."""
_LANDMARKS = 256
_DIMENSIONS = 64
_SHARPNESS = 6.0
_WHITENING = 0.3
"""Classic features mostly measure brightness and roughness, so their strongest axes are damped."""


@dataclass(frozen=True, eq=False)
class Looks:
    vectors: Floats
    """(images, at most 64) float32 unit vectors, or 0 for a photo with nothing to go by."""
    learned: bool
    """Whether they come from a network, whose likenesses deserve more trust."""

    @property
    def known(self) -> Bools:
        return np.asarray(self.vectors.any(axis=1))


def looks_of(images: Images, progress: Progress = silent) -> Looks:
    """Reads every photo's features once. It depends on no keyword, so keep it with the analysis."""
    analysed = np.flatnonzero(np.diff(images.starts))
    if images.read_features is None or not len(analysed):
        return Looks(np.zeros((len(images), 1), np.float32), False)
    random = np.random.default_rng(0)
    size = min(_PHOTOS, max(_REGIONS // int(np.diff(images.starts).max()), 1))
    sample = images.take(np.sort(random.permutation(analysed)[:size]))
    features = sample.features()
    learned = features.summaries.shape[1] > 0
    pool = _summaries if learned else _SoftHistogram(features.regions, random)
    pooled = pool(sample, features)
    # A few photos' own mean would make any two of them opposites.
    mean = pooled.sum(axis=0) / (len(pooled) + 2)
    axes = _principal_axes(pooled - mean, 0 if learned else _WHITENING, random)
    vectors = np.zeros((len(images), axes.shape[1]), np.float32)
    for rows, chunk in images.take(analysed).chunks(size):
        progress("Comparing photos", rows.start, len(analysed))
        vectors[analysed[rows]] = unit((pool(chunk, chunk.features()) - mean) @ axes)
    return Looks(vectors, learned)


def _summaries(images: Images, features: Features) -> Floats:
    return features.summaries


class _SoftHistogram:
    """How much of a photo looks like each of some regions, for features without a summary."""

    def __init__(self, regions: Floats, random: np.random.Generator) -> None:
        self.mean = regions.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.deviation = regions.std(axis=0) + 1e-3 * np.abs(self.mean) + 1e-6
        self.landmarks = self._directions(regions[random.permutation(len(regions))[:_LANDMARKS]])

    def __call__(self, images: Images, features: Features) -> Floats:
        near = similarity(self._directions(features.regions) @ self.landmarks.T, _SHARPNESS)
        runs = images.areas.astype(np.float32), np.arange(len(near)), images.starts
        return unit(np.sqrt(sparse.csr_array(runs, shape=(len(images), len(near))) @ near))

    def _directions(self, regions: Floats) -> Floats:
        return unit((regions - self.mean) / self.deviation)


def _principal_axes(centred: Floats, whitening: float, random: np.random.Generator) -> Floats:
    """(d, some): the leading axes, by subspace iteration."""
    basis = random.standard_normal((len(centred), min(_DIMENSIONS, *centred.shape)), np.float32)
    basis = np.asarray(np.linalg.qr(centred.T @ (centred @ (centred.T @ basis))).Q)
    projected = centred @ basis
    variances, turn = np.linalg.eigh(projected.T @ projected)
    return np.asarray(basis @ turn / (variances + 0.01 * variances[-1] + 1e-9) ** whitening)
