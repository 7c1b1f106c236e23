"""Models that are a table of words by blobs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.models.data import Images, spans
from lexiview.models.interface import UNLABELLED, Model, RegionLabels

TIE = 1e-6
"""Table values within this relative distance count as equal."""

DEFAULT_UNLABELLED = 0.1
"""An aligned keyword explains a region if it has this share of the region's best score."""

_CHUNK = 256


@dataclass(frozen=True, eq=False)
class TableModel(Model):
    table: Floats
    """(words, blobs) float32. The column of a blob that training never saw is 0."""
    unlabelled: float = DEFAULT_UNLABELLED
    precedence: Floats | None = None
    """(words, blobs): among a blob's tied words, the larger value here wins."""

    def leaving(self, unlabelled: float | None) -> Self:
        """This model with the user's `unlabelled` setting, if there is one."""
        return self if unlabelled is None else replace(self, unlabelled=unlabelled)

    @cached_property
    def by_blob(self) -> Floats:
        """(blobs, words) float64, the layout that scoring reads."""
        return np.ascontiguousarray(self.table.T, dtype=np.float64)

    @cached_property
    def peaks(self) -> Floats:
        """(blobs,): each blob's largest value."""
        return np.asarray(self.table.max(axis=0))

    @cached_property
    def dominant(self) -> tuple[Ints, Ints]:
        """(word, blob) pairs where the word attains the blob's maximum, sorted by word."""
        floor = np.where(self.peaks > 0, self.peaks * np.float32(1 - TIE), np.inf)
        words, blobs = np.divmod(np.flatnonzero(self.table >= floor), self.table.shape[1])
        return words, blobs

    @cached_property
    def dominant_blobs(self) -> Ints:
        """(words,): the number of blobs that are dominant for each word."""
        return np.bincount(self.dominant[0], minlength=len(self.words))

    @cached_property
    def blob_words(self) -> Ints:
        """(blobs,): each blob's best word, or UNLABELLED."""
        words, blobs = self.dominant
        rank = np.zeros(len(words)) if self.precedence is None else self.precedence[words, blobs]
        order = np.lexsort((words, -rank, blobs))
        seen, first = np.unique(blobs[order], return_index=True)
        best = np.full(self.table.shape[1], UNLABELLED)
        best[seen] = words[order][first]
        return best

    def image_scores(self, images: Images) -> Floats:
        return _mean_rows(images.blob_counts, self.by_blob)

    def region_scores(self, images: Images) -> Floats:
        return _mean_rows(images.region_blobs, self.by_blob)

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        blobs = images.region_blobs
        if np.diff(blobs.indptr).max(initial=0) <= 1:
            free = self._label_single_blobs(blobs)
        else:
            free = self._label_several_blobs(images)
        return free if keywords is None else self._align(images, keywords, free)

    def _label_single_blobs(self, region_blobs: Sparse) -> RegionLabels:
        has_blob = np.diff(region_blobs.indptr) > 0
        words = np.full(len(has_blob), UNLABELLED, np.int32)
        confidence = np.zeros(len(has_blob), np.float32)
        words[has_blob] = self.blob_words[region_blobs.indices]
        confidence[has_blob] = self.peaks[region_blobs.indices]
        return RegionLabels(words, confidence)

    def _label_several_blobs(self, images: Images) -> RegionLabels:
        words, confidence = [], []
        for _, chunk in images.chunks(_CHUNK):
            scores = _mean_rows(chunk.region_blobs, self.by_blob)
            peaks = scores.max(axis=1)
            best = (scores >= peaks[:, None] * (1 - TIE)).argmax(axis=1)
            words.append(np.where(peaks > 0, best, UNLABELLED).astype(np.int32))
            confidence.append(peaks.astype(np.float32))
        return RegionLabels(np.concatenate(words), np.concatenate(confidence))

    def _align(self, images: Images, keywords: Sparse, free: RegionLabels) -> RegionLabels:
        """Give regions the best of their image's keywords, one keyword position at a time."""
        first = keywords.indptr[images.owners]
        count = keywords.indptr[images.owners + 1] - first
        best = np.full(len(count), UNLABELLED, np.int32)
        best_score = np.zeros(len(count), np.float32)
        best_rank = np.zeros(len(count), np.float32)
        regions = np.flatnonzero(count)
        for position in range(count.max(initial=0)):
            regions = regions[count[regions] > position]
            words = keywords.indices[first[regions] + position]
            score = _mean_cells(self.table, images.region_blobs, regions, words)
            wins = score > best_score[regions] * (1 + TIE)
            if self.precedence is not None:
                rank = _mean_cells(self.precedence, images.region_blobs, regions, words)
                wins |= (score >= best_score[regions] * (1 - TIE)) & (rank > best_rank[regions])
                best_rank[regions[wins]] = rank[wins]
            best[regions[wins]] = words[wins]
            best_score[regions[wins]] = score[wins]
        best[best_score < self.unlabelled * (1 - TIE) * free.confidence] = UNLABELLED
        return RegionLabels(
            np.where(count > 0, best, free.words), np.where(count > 0, best_score, free.confidence)
        )


def _mean_rows(counts: Sparse, by_blob: Floats) -> Floats:
    scores: Floats = counts @ by_blob
    scores /= np.maximum(counts.sum(axis=1), 1)[:, None]
    return scores


def _mean_cells(table: Floats, region_blobs: Sparse, regions: Ints, words: Ints) -> Floats:
    """For each region, the mean of table[its word, k] over its blobs k."""
    first, last = region_blobs.indptr[regions], region_blobs.indptr[regions + 1]
    if len(region_blobs.indices) == region_blobs.shape[0] and (last - first == 1).all():
        return np.asarray(table[words, region_blobs.indices[first]])
    pair = np.repeat(np.arange(len(regions)), last - first)
    cells = table[words[pair], region_blobs.indices[spans(first, last)]]
    return np.asarray(np.bincount(pair, cells, len(regions)) / np.maximum(last - first, 1))
