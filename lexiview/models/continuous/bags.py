"""A few images as bags of regions, padded to one size, each with the words that compete for it."""

from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Bools, Floats, Ints
from lexiview.models.data import Images
from lexiview.models.gaussian import softmax
from lexiview.models.interface import UNLABELLED

_RIVAL = 0.3
"""How much the words that are no keywords count, beside NULL, against an aligned label."""


@dataclass(frozen=True)
class Bags:
    vectors: Floats
    """(images, slots, dimensions + 1): each region's vector and a 1, and then rows of 0."""
    filled: Bools
    """(images, slots): where there is a region. Indexing by it gives the regions in order."""
    words: Ints
    """(images, places): the shortlist, with UNLABELLED last, for NULL."""
    offsets: Floats
    """(images, places): added to the logits. -inf where a place is only padding."""
    keywords: Bools
    """(images, places)."""

    def probabilities(self, weights: Floats) -> Floats:
        """(images, places, slots): p(word | region), from (words + 1, dimensions + 1) weights."""
        logits = weights[self.words] @ self.vectors.swapaxes(1, 2)
        logits += self.offsets[..., None]
        return softmax(logits, axis=1)

    def aligned(self, p: Floats, allowed: Bools | None = None) -> Floats:
        """Like `p`, given that each keyword is somewhere in its image, and no other word is.

        A keyword is measured against its own best region, however faint the evidence there.
        The (images, places) that are `allowed` may be there too.
        """
        peaks = (p * self.filled[:, None]).max(axis=2)
        others = np.zeros_like(self.keywords) if allowed is None else allowed
        factors = np.where(self.keywords, 1 / np.maximum(peaks, 1e-20), others)
        result = p * factors[..., None]
        result[:, -1] = p[:, -1] + _RIVAL * (p * (factors == 0)[..., None])[:, :-1].sum(axis=1)
        return np.asarray(result / result.sum(axis=1, keepdims=True))

    @staticmethod
    def best(p: Floats, least: float) -> Ints:
        """(images, slots): the best word's place, or NULL's if all words have under `least`."""
        null = p.shape[1] - 1
        if not null:
            return np.zeros(p[:, 0].shape, int)
        return np.asarray(np.where(1 - p[:, null] < least, null, p[:, :null].argmax(axis=1)))


def make_bags(
    images: Images,
    vectors: Floats,
    presence: Floats,
    keywords: Bools,
    length: int,
    always: Bools | bool = False,
) -> Bags:
    """A shortlist is the keywords, the words that are `always` listed, and `length` others.

    Those are the highest in `presence`, which is (images, words), like `keywords`.
    """
    sizes = np.diff(images.starts)
    filled = np.arange(sizes.max()) < sizes[:, None]
    padded = np.zeros((*filled.shape, vectors.shape[1] + 1), vectors.dtype)
    padded[filled, :-1], padded[..., -1] = vectors, filled

    given = keywords | always
    lengths = np.minimum(given.sum(axis=1) + length, given.shape[1])[:, None]
    rank, width = np.where(given, -np.inf, -presence), int(lengths.max())
    words = np.argpartition(rank, width - 1, axis=1)[:, :width]
    words = np.take_along_axis(words, np.lexsort([words, np.take_along_axis(rank, words, 1)]), 1)
    offsets = np.where(np.arange(width) < lengths, 0, -np.inf).astype(vectors.dtype)
    last = (0, 0), (0, 1)
    return Bags(
        padded,
        filled,
        np.pad(words, last, constant_values=UNLABELLED),
        np.pad(offsets, last),
        np.pad(np.take_along_axis(keywords, words, axis=1), last),
    )


def smoothed(bags: Bags, affinity: float) -> Bags:
    """With each region replaced by a mean of the regions like it in its image."""
    vectors = bags.vectors
    likeness = affinity * (vectors @ vectors.swapaxes(1, 2))
    weights = softmax(np.where(bags.filled[..., None], likeness, -1e4), axis=1)
    weights *= bags.filled[:, None]
    return replace(bags, vectors=weights.swapaxes(1, 2) @ vectors)
