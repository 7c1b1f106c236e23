"""The two spaces that the model works in: one of regions, and one of whole images."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Sparse
from lexiview.models.data import Features, Images
from lexiview.models.gaussian import Rounded, similarity, unit

_SHARPNESS = 1.0
_LANDMARKS = 256
_DIMENSIONS = 128
_FEW_IMAGES = 100
"""Fewer than this cannot tell which dimensions other photos will need, so all are kept."""


@dataclass(frozen=True, eq=False)
class Spaces:
    mean: Floats
    deviation: Floats
    """(d,), like `mean`: of the regions' features."""
    landmarks: Floats
    """(landmarks, d). Measurements are embedded by their likeness to these. Empty for a network."""
    origin: Floats
    axes: Floats
    """(embedding, dimensions): principal axes, about `origin`."""
    context: float
    summary_mean: Floats
    """(e,)."""

    def regions(self, images: Images, features: Features) -> Floats:
        """(regions, dimensions) float32 unit vectors."""
        vectors = Rounded(self.axes.T).dot(self.embed(features.regions) - self.origin)
        vectors -= self.context * (averaging(images) @ vectors)[images.owners]
        return unit(vectors)

    def images(self, images: Images, features: Features) -> Floats:
        """(images, some) unit vectors: the summaries, or without them, the regions' means."""
        if len(self.summary_mean):
            return unit(features.summaries - self.summary_mean)
        return unit(averaging(images) @ self.regions(images, features))

    def embed(self, regions: Floats) -> Floats:
        if not len(self.landmarks):
            return regions
        directions = unit((regions - self.mean) / self.deviation)
        return similarity(Rounded(self.landmarks).dot(directions), _SHARPNESS)


def learn_spaces(images: Images, context: float, random: np.random.Generator) -> Spaces:
    """From a sample of the training images that is small enough to read at once."""
    features = images.features()
    regions = features.regions
    mean, deviation = regions.mean(axis=0), regions.std(axis=0)
    # A feature that only varies by rounding must not be blown up.
    deviation[deviation <= 1e-4 * np.abs(mean)] = np.inf
    # A network's features are unit vectors; any others are measurements in mixed units.
    measured = not np.allclose(np.linalg.norm(regions[:100], axis=1), 1, atol=0.01)
    chosen = regions[random.permutation(len(regions))[: _LANDMARKS * measured]]
    landmarks, summary_mean = unit((chosen - mean) / deviation), features.summaries.mean(axis=0)
    spaces = Spaces(mean, deviation, landmarks, mean, mean, context, summary_mean)
    embedded = spaces.embed(regions)
    origin = embedded.mean(axis=0)
    centred = embedded - origin
    variances, axes = np.linalg.eigh(centred.T @ centred)
    if measured:
        # Similarities square the kernel's spectrum, and a few axes would drown the rest.
        axes /= (np.abs(variances) + 1e-6 * variances[-1] + 1e-12) ** 0.3
    kept = axes if len(images) < _FEW_IMAGES else axes[:, -_DIMENSIONS:]
    return replace(spaces, origin=origin, axes=np.ascontiguousarray(kept))


def averaging(images: Images) -> Sparse:
    """(images, regions): multiplying by it takes each image's mean over its regions."""
    weights = 1 / np.diff(images.starts)[images.owners].astype(np.float32)
    shape = len(images), len(weights)
    return sparse.csr_array((weights, np.arange(len(weights)), images.starts), shape=shape)
