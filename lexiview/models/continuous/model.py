"""Predicting with the continuous model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.models.continuous.kernel import similarity
from lexiview.models.continuous.spaces import IMAGE_SHARPNESS, Spaces
from lexiview.models.data import Features, Images
from lexiview.models.interface import UNLABELLED, Model, RegionLabels

SHORTLIST = 40
"""The words that compete for an image's regions, unless it has more keywords than that."""

_RARITY = 0.3
"""Scores are divided by a word's frequency to this power, which gives rare words their turn."""
_CHUNK = 256


@dataclass(frozen=True, eq=False)
class ContinuousModel(Model, Spaces):
    exemplars: Floats
    """(exemplars, some): training images in the space of images."""
    coefficients: Floats
    """(exemplars, words): turns similarities to the exemplars into the chance of each word."""
    frequency: Ints
    """(words,)."""
    weights: Floats
    """(words + 1, dimensions + 1): each word's weights on a region's vector, then its bias.

    The last row, which UNLABELLED indexes, is NULL's.
    """
    unlabelled: float
    """NULL's share of what a training image says, from 0 to 1."""

    def image_scores(self, images: Images) -> Floats:
        scores = np.zeros((len(images), len(self.words)))
        for rows, chunk, features in _read(images):
            scores[rows] = self._presence(chunk, features)
        # A softplus keeps the order of the regression's small and negative values.
        scores = np.logaddexp(0, 100 * scores) / 100 * self._rarity
        return np.asarray(scores * (np.diff(images.starts) > 0)[:, None])

    def region_scores(self, images: Images) -> Floats:
        scores = np.zeros((len(images.areas), len(self.words) + 1))
        for _, regions, words, p in self._probabilities(images, None):
            scores[regions, words] = p
        return scores[:, :-1]

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        labels = np.empty(len(images.areas), np.int32)
        confidence = np.empty(len(images.areas), np.float32)
        for said, regions, words, p in self._probabilities(images, keywords):
            best = self._align(p, said) if said.any() else p.argmax(axis=1)
            labels[regions] = words[best]
            confidence[regions] = p[np.arange(len(p)), best]
        return RegionLabels(labels, confidence)

    @cached_property
    def _rarity(self) -> Floats:
        """(words,): 1 for the rarest words, and 0 for one that no training image has."""
        seen = self.frequency > 0
        relative = np.maximum(self.frequency, 1) / self.frequency[seen].min()
        return np.asarray(seen * relative**-_RARITY)

    def _presence(self, images: Images, features: Features) -> Floats:
        """(images, words): about the chance that an image has each word."""
        near = similarity(self.images(images, features), self.exemplars, IMAGE_SHARPNESS)
        return np.asarray(near @ self.coefficients)

    def _probabilities(
        self, images: Images, keywords: Sparse | None
    ) -> Iterator[tuple[Bools, slice, Ints, Floats]]:
        """For each image with regions: which of its shortlist are keywords, its regions, the
        shortlist, with NULL last, and (regions, shortlist) p(word | region)."""
        for rows, chunk, features in _read(images):
            presence = self._presence(chunk, features)
            given = np.zeros(presence.shape) if keywords is None else keywords[rows].toarray()
            vectors = self.regions(chunk, features)
            offset = images.starts[rows.start]
            for image in np.flatnonzero(np.diff(chunk.starts)):
                length = max(SHORTLIST, int(np.count_nonzero(given[image])))
                words = shortlist(presence[image], given[image], length)
                said = np.append(given[image, words[:-1]], 0) > 0
                first, last = chunk.starts[image : image + 2]
                weights = self.weights[words]
                logits = vectors[first:last] @ weights[:, :-1].T + weights[:, -1]
                if self.unlabelled == 0:
                    logits[:, -1] = -np.inf
                yield said, slice(offset + first, offset + last), words, special.softmax(logits, 1)

    def _align(self, p: Floats, said: Bools) -> Ints:
        """Each region's place in the shortlist: a keyword's, or NULL's if none explains it."""
        best = (p * said).argmax(axis=1)
        rival = np.maximum(p[:, -1], min(10 * self.unlabelled, 0.3) * p.max(axis=1))
        return np.where((p * said).max(axis=1) < rival, UNLABELLED, best)


def shortlist(presence: Floats, given: Floats, length: int) -> Ints:
    """An image's keywords and likeliest other words, by id, and then UNLABELLED for NULL."""
    likeliest = np.argsort(np.where(given > 0, -np.inf, -presence), kind="stable")[:length]
    return np.append(np.sort(likeliest), UNLABELLED)


def _read(images: Images) -> Iterator[tuple[slice, Images, Features]]:
    """In float64, so that rounding, which varies with a chunk's size, changes no label."""
    for rows, chunk in images.chunks(_CHUNK):
        if len(chunk.areas):
            stored = chunk.features()
            yield (
                rows,
                chunk,
                Features(stored.regions.astype(float), stored.summaries.astype(float)),
            )
