"""The two spaces that the model works in: one of regions, and one of whole images."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Sparse
from lexiview.models.continuous.kernel import principal_axes, similarity, unit
from lexiview.models.data import Features, Images

_SHARPNESS = 0.5
_LANDMARKS = 1024
_DIMENSIONS = 160
_CONTEXT = 0.25
"""The share of its image's mean that is taken from each region.

A network's features of grass also tell of the cow on it, and would earn the cow's word.
"""


@dataclass(frozen=True, eq=False)
class Spaces:
    mean: Floats
    deviation: Floats
    """(d,), like `mean`: of the regions' features."""
    landmarks: Floats
    """(landmarks, d)."""
    axes: Floats
    """(landmarks, dimensions)."""
    origin: Floats
    """(dimensions,)."""
    summary_mean: Floats
    """(e,)."""

    def regions(self, images: Images, features: Features) -> Floats:
        """(regions, dimensions) unit vectors, in the precision of `features`."""
        directions = _directions(images, (features.regions - self.mean) / self.deviation)
        near = similarity(directions, self.landmarks, _SHARPNESS)
        return unit(near @ self.axes - self.origin)

    def images(self, images: Images, features: Features) -> Floats:
        """(images, some) unit vectors: the summaries, or without them, the regions' means."""
        if len(self.summary_mean):
            return unit(features.summaries - self.summary_mean)
        return unit(averaging(images) @ self.regions(images, features))


def learn_spaces(images: Images, random: np.random.Generator) -> Spaces:
    """From a sample of the training images that is small enough to read at once."""
    features = images.features()
    mean, deviation = features.regions.mean(axis=0), features.regions.std(axis=0)
    # A feature that only varies by rounding must not be blown up.
    deviation[deviation <= 1e-4 * np.abs(mean)] = np.inf
    if is_embedding(features.regions):
        # It has its own sense of which dimensions matter.
        deviation[:] = 1
    directions = _directions(images, (features.regions - mean) / deviation)
    landmarks = directions[random.permutation(len(directions))[:_LANDMARKS]]
    gram = similarity(landmarks, landmarks, _SHARPNESS)
    axes, origin = principal_axes(gram, _DIMENSIONS)
    return Spaces(mean, deviation, landmarks, axes, origin, features.summaries.mean(axis=0))


def is_embedding(regions: Floats) -> bool:
    """Whether features are a network's unit vectors, and not measurements in mixed units."""
    return np.allclose(np.linalg.norm(regions, axis=1), 1, atol=0.01)


def _directions(images: Images, standardised: Floats) -> Floats:
    return unit(standardised - _CONTEXT * (averaging(images) @ standardised)[images.owners])


def averaging(images: Images) -> Sparse:
    """(images, regions): multiplying by it takes each image's mean over its regions."""
    weights = 1 / np.diff(images.starts)[images.owners].astype(np.float32)
    shape = len(images), len(weights)
    return sparse.csr_array((weights, np.arange(len(weights)), images.starts), shape=shape)
