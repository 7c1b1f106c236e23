"""Predicting with the continuous model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.models.continuous.presence import Presence
from lexiview.models.data import Features, Images
from lexiview.models.interface import UNLABELLED, Model, RegionLabels

SHORTLIST = 40
"""The words that compete for an image's regions, unless it has more keywords than that."""

_RARITY = 0.5
"""Scores are divided by a word's frequency to this power, which gives rare words their turn."""
_MAX_POOLING = 0.34
"""The weight of the regions' evidence in a word's log odds; see `Presence.log_odds`."""
_AFFINITY = 5.0
"""Regions of one image share their evidence, with weight exp(_AFFINITY * (cosine - 1))."""
_RIVAL = 0.3
"""An aligned keyword explains a region if it has this share of the best word's probability."""
_LIFT = 0.8
"""How fully an aligned keyword's best region is raised to certainty, from 0 to 1."""
_CHUNK = 256


@dataclass(frozen=True)
class _Reading:
    """What the model makes of one image."""

    image: int
    regions: slice
    scores: Floats
    """(words,)."""
    words: Ints
    """(places,): the shortlist, with NULL last."""
    keywords: Bools
    """(places,)."""
    p: Floats
    """(regions, places): p(word | region)."""


@dataclass(frozen=True, eq=False)
class ContinuousModel(Model, Presence):
    weights: Floats
    """(words + 1, dimensions + 1): each word's weights on a region's vector, then its bias.

    The last row, which UNLABELLED indexes, is NULL's.
    """
    null_share: float
    """NULL's share of a training image's labels, from 0 to 1."""

    @property
    def unlabelled(self) -> float:
        """The value of the `unlabelled` option that gives this model."""
        return self.null_share

    def image_scores(self, images: Images) -> Floats:
        scores = np.zeros((len(images), len(self.words)))
        for reading in self._readings(images, None):
            scores[reading.image] = reading.scores
        return scores

    def region_scores(self, images: Images) -> Floats:
        """p(word | region). What a row lacks of 1 is NULL's."""
        scores = np.zeros((len(images.areas), len(self.words) + 1))
        for reading in self._readings(images, None):
            scores[reading.regions, reading.words] = reading.p
        return scores[:, :-1]

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        labels = np.empty(len(images.areas), np.int32)
        confidence = np.empty(len(images.areas), np.float32)
        for reading in self._readings(images, keywords):
            p = reading.p
            best = self._align(reading) if reading.keywords.any() else _best(p)
            labels[reading.regions] = reading.words[best]
            confidence[reading.regions] = p[np.arange(len(p)), best]
        return RegionLabels(labels, confidence)

    @cached_property
    def _rarity(self) -> Floats:
        """(words,): 1 for the rarest words, and 0 for one that no training image has."""
        seen = self.frequency > 0
        relative = np.maximum(self.frequency, 1) / self.frequency[seen].min()
        return np.asarray(seen * relative**-_RARITY)

    def _readings(self, images: Images, keywords: Sparse | None) -> Iterator[_Reading]:
        """One for each image that has regions."""
        for rows, chunk, features in _chunks(images):
            presence = self.presence(chunk, features)
            log_odds = self.log_odds(presence)
            given = np.zeros(presence.shape) if keywords is None else keywords[rows].toarray()
            vectors = self.regions(chunk, features)
            for row in np.flatnonzero(np.diff(chunk.starts)):
                words = shortlist(presence[row], given[row], SHORTLIST)
                listed, tagged = words[:-1], given[row, words[:-1]] > 0
                p, null = self._translate(vectors[chunk.starts[row] : chunk.starts[row + 1]], words)

                # A word that fits some region is likelier to be in the image...
                pooled = np.zeros(len(self.words))
                pooled[listed] = (p * (1 - null)).max(axis=0)
                chance = special.expit(log_odds[row] + _MAX_POOLING * np.log(pooled + 1e-3))
                # ...and a word that is in the image is likelier to be a region's.
                p *= np.where(tagged, 1, np.sqrt(chance[listed])) * self._rarity[listed]
                p *= (1 - null) / np.maximum(p.sum(axis=1, keepdims=True), 1e-300)

                image = rows.start + row
                yield _Reading(
                    image,
                    slice(*images.starts[image : image + 2]),
                    chance * self._rarity,
                    words,
                    np.append(tagged, False),
                    np.hstack([p, null]),
                )

    def _translate(self, vectors: Floats, words: Ints) -> tuple[Floats, Floats]:
        """One image's p(word | region, not NULL), and its (regions, 1) p(NULL | region)."""
        shared = special.softmax(_AFFINITY * vectors @ vectors.T, axis=1) @ vectors
        logits = shared @ self.weights[words, :-1].T + self.weights[words, -1]
        null = special.softmax(logits, axis=1)[:, -1:] * (self.null_share > 0)
        return special.softmax(logits[:, :-1], axis=1), null

    def _align(self, reading: _Reading) -> Ints:
        """Each region's place in the shortlist: a keyword's, or NULL's if none explains it."""
        p = reading.p
        # Each keyword is somewhere in the image, however faint the evidence for a rare one.
        own = np.where(reading.keywords, p / (p.max(axis=0) + 1e-300) ** _LIFT, -1)
        rival = np.maximum(p[:, -1], min(10 * self.null_share, _RIVAL) * p.max(axis=1))
        return np.where(own.max(axis=1) < rival, UNLABELLED, own.argmax(axis=1))


def _best(p: Floats) -> Ints:
    """Each region's place in the shortlist: NULL's only if it outweighs all words together."""
    return np.where(p[:, -1] > 0.5, UNLABELLED, p[:, :-1].argmax(axis=1))


def shortlist(presence: Floats, given: Floats, length: int) -> Ints:
    """An image's keywords and likeliest other words, by id, and then UNLABELLED for NULL."""
    length = min(max(length, int(np.count_nonzero(given))), len(given))
    likeliest = np.argpartition(np.where(given > 0, -np.inf, -presence), length - 1)[:length]
    return np.append(np.sort(likeliest), UNLABELLED)


def _chunks(images: Images) -> Iterator[tuple[slice, Images, Features]]:
    """In float64, so that rounding, which varies with a chunk's size, changes no label."""
    for rows, chunk in images.chunks(_CHUNK):
        if len(chunk.areas):
            stored = chunk.features()
            yield (
                rows,
                chunk,
                Features(stored.regions.astype(float), stored.summaries.astype(float)),
            )
