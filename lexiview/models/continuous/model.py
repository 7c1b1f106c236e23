"""Predicting with the continuous model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.models.continuous.bags import Bags, make_bags, smoothed
from lexiview.models.continuous.presence import Presence
from lexiview.models.data import Images
from lexiview.models.interface import UNLABELLED, Model, RegionLabels

SHORTLIST = 16
"""How many words compete for an image's regions, besides its keywords and the taught words."""
CHUNK = 256

_RARITY = 0.3
"""Scores are divided by a word's frequency to this power, which gives rare words their turn."""
_EVIDENCE, _INTERCEPT = np.array([2.23, 4.78]), -4.5
"""A logistic regression on `evidence`, by `python -m benchmarks.constants images`."""


@dataclass(frozen=True)
class Reading:
    """What the model makes of a few images, before it weighs their regions."""

    images: slice
    regions: slice
    presence: Floats
    """(images, words that can be keywords)."""
    bags: Bags


@dataclass(frozen=True, eq=False)
class ContinuousModel(Model, Presence):
    """`words` are the training keywords, and then any that only people's examples have."""

    weights: Floats
    """(words + 1, dimensions + 1): each word's weights on a region's vector, then its bias.

    The last row, which UNLABELLED indexes, is NULL's.
    """
    anchors: Floats
    """(some, dimensions + 1) float16: training regions, whose labels teaching tries to keep."""
    has_examples: Bools
    """(words,)."""
    affinity: float
    gate: float
    unlabelled: float = 0.5
    """A region gets no word if its words together are less likely than this."""

    def leaving(self, unlabelled: float | None) -> Self:
        """This model with the user's `unlabelled` setting, if there is one."""
        return self if unlabelled is None else replace(self, unlabelled=unlabelled)

    def image_scores(self, images: Images) -> Floats:
        scores = np.zeros((len(images), len(self.words)))

        def of_keywords(rows: slice, chunk: Images) -> None:
            if len(chunk.areas):
                log_odds = self.evidence(chunk) @ _EVIDENCE + _INTERCEPT
                scores[rows, : len(self.frequency)] = special.expit(log_odds)

        list(images.in_chunks(CHUNK, of_keywords))
        # Only its best region can speak for a word that is no keyword.
        for reading in self.read(images) if self.is_new.any() else ():
            bags = reading.bags
            peaks = (bags.probabilities(self.weights) * bags.filled[:, None]).max(axis=2)
            scores[reading.images, self.is_new] = self._by_word(peaks, bags.words)[:, self.is_new]
        scores[np.diff(images.starts) == 0] = 0
        scores *= self._rarity
        return scores

    def region_scores(self, images: Images) -> Floats:
        """p(word | region). What a row lacks of 1 is NULL's."""
        scores = np.zeros((len(images.areas), len(self.words)))
        for reading in self.read(images):
            bags = reading.bags
            p = bags.probabilities(self.weights).swapaxes(1, 2)[bags.filled]
            scores[reading.regions] = self._by_word(p, bags.words[np.nonzero(bags.filled)[0]])
        return scores

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        labels = np.empty(len(images.areas), np.int32)
        confidence = np.empty(len(images.areas), np.float32)
        for reading in self.read(images, keywords):
            bags = reading.bags
            p = bags.probabilities(self.weights)
            if bags.keywords.any():
                # Nobody could have tagged a photo with a word that only examples have.
                untaggable = np.append(self.is_new, False)[bags.words]
                tagged = bags.keywords.sum(axis=1) > 0
                p[tagged] = bags.aligned(p, untaggable)[tagged]
            best = bags.best(p, self.unlabelled)
            labels[reading.regions] = np.take_along_axis(bags.words, best, 1)[bags.filled]
            confidence[reading.regions] = np.take_along_axis(p, best[:, None], 1)[:, 0][bags.filled]
        return RegionLabels(labels, confidence)

    def read(self, images: Images, keywords: Sparse | None = None) -> Iterator[Reading]:
        """The bags are float64, so that padding, which varies by chunk, changes no label."""

        def read(rows: slice, chunk: Images) -> Reading | None:
            if not len(chunk.areas):
                return None
            features = chunk.features()
            presence = self.presence(chunk, features)
            gates, given = self.gates(presence), np.zeros((len(chunk), len(self.words)), bool)
            if keywords is not None:
                given[keywords[rows].nonzero()] = True
            vectors = self.regions(chunk, features).astype(float)
            bags = make_bags(chunk, vectors, gates, given, SHORTLIST, self.has_examples)
            listed = np.take_along_axis(np.pad(gates, ((0, 0), (0, 1))), bags.words, axis=1)
            bags = replace(bags, offsets=bags.offsets + np.where(bags.keywords, 0, listed))
            regions = slice(images.starts[rows.start], images.starts[rows.stop])
            return Reading(rows, regions, presence, smoothed(bags, self.affinity))

        return filter(None, images.in_chunks(CHUNK, read))

    def gates(self, presence: Floats) -> Floats:
        """(images, words): added to the logits, as a word that is in the image is likelier."""
        log_odds = 1.8 * np.arcsinh(10 * presence) - 2.8
        gates = np.zeros((len(presence), len(self.words)), np.float32)
        gates[:, : presence.shape[1]] = -self.gate * np.log1p(np.exp(-log_odds))
        gates[:, ~self.is_keyword] = np.where(self.has_examples[~self.is_keyword], 0, -np.inf)
        return gates

    @cached_property
    def is_keyword(self) -> Bools:
        return np.pad(self.frequency > 0, (0, len(self.words) - len(self.frequency)))

    @cached_property
    def is_new(self) -> Bools:
        """The words that only examples have."""
        return self.has_examples & ~self.is_keyword

    @cached_property
    def _rarity(self) -> Floats:
        """(words,): 1 for the rarest words, and 0 for one that nothing has taught."""
        frequency = np.pad(self.frequency, (0, len(self.words) - len(self.frequency)))
        rarest = frequency.min(where=self.is_keyword, initial=frequency.max(initial=1))
        return np.where(
            self.is_keyword, np.maximum(frequency / rarest, 1) ** -_RARITY, self.has_examples
        )

    def _by_word(self, values: Floats, words: Ints) -> Floats:
        """(rows, words) from (rows, places) values and their words."""
        spread = np.zeros((len(values), len(self.words) + 1))
        np.put_along_axis(spread, words, values, axis=1)
        return spread[:, :UNLABELLED]
