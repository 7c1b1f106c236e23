"""Models that are a table of words by blobs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.caching import cached_property
from lexiview.models.candidates import candidates
from lexiview.models.data import Images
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
        return self._mean_columns(images.blob_counts)

    def region_scores(self, images: Images) -> Floats:
        return self._mean_columns(images.region_blobs)

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        blobs = images.region_blobs
        if np.diff(blobs.indptr).max(initial=0) <= 1:
            free = self._label_single_blobs(blobs)
        else:
            free = self._label_several_blobs(images)
        return free if keywords is None else self._align(images, keywords, free)

    def shrink(self) -> None:
        """Free `by_blob`, which is twice the table's size and is made again when needed."""
        vars(self).pop("by_blob", None)

    def _mean_columns(self, counts: Sparse) -> Floats:
        if 8 * counts.nnz < self.table.shape[1]:
            # A few images need only their own blobs' columns.
            runs = counts.data, np.arange(counts.nnz), counts.indptr
            columns = self.table.take(counts.indices, axis=1).T.astype(np.float64, "C")
            scores = sparse.csr_array(runs, (counts.shape[0], counts.nnz)) @ columns
        else:
            scores = counts @ self.by_blob
        scores /= np.maximum(counts.sum(axis=1), 1)[:, None]
        return np.asarray(scores)

    def _label_single_blobs(self, region_blobs: Sparse) -> RegionLabels:
        has_blob = np.diff(region_blobs.indptr) > 0
        blobs = np.full(len(has_blob), -1)
        blobs[has_blob] = region_blobs.indices
        words = np.append(self.blob_words, UNLABELLED).astype(np.int32)
        return RegionLabels(words.take(blobs), np.append(self.peaks, np.float32(0)).take(blobs))

    def _label_several_blobs(self, images: Images) -> RegionLabels:
        words, confidence = [], []
        for _, chunk in images.chunks(_CHUNK):
            scores = self._mean_columns(chunk.region_blobs)
            peaks = scores.max(axis=1)
            best = (scores >= peaks[:, None] * (1 - TIE)).argmax(axis=1)
            words.append(np.where(peaks > 0, best, UNLABELLED).astype(np.int32))
            confidence.append(peaks.astype(np.float32))
        return RegionLabels(np.concatenate(words), np.concatenate(confidence))

    def _align(self, images: Images, keywords: Sparse, free: RegionLabels) -> RegionLabels:
        """Give regions the best of their image's keywords, one keyword position at a time."""
        found = candidates(images, keywords)
        best = np.full(len(found.regions), UNLABELLED, np.int32)
        best_score, best_rank = np.zeros((2, len(best)), np.float32)
        for position in found.positions:
            n, score = len(position.words), position.values(self.table)
            wins = score > best_score[:n] * (1 + TIE)
            if self.precedence is not None:
                rank = position.values(self.precedence)
                wins |= (score >= best_score[:n] * (1 - TIE)) & (rank > best_rank[:n])
                best_rank[:n] = np.where(wins, rank, best_rank[:n])
            # Arithmetic, because a choice by so random a mask is mispredicted half of the time.
            best[:n] += wins * (position.words - best[:n])
            np.maximum(best_score[:n], score, out=best_score[:n])
        floor = self.unlabelled * (1 - TIE) * free.confidence[found.regions]
        free.words[found.regions] = np.where(best_score < floor, UNLABELLED, best)
        free.confidence[found.regions] = best_score
        return free
