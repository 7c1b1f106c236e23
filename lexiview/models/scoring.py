"""Annotation metrics: precision, recall and average precision for each word, and their means."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexiview.arrays import Bools, Floats, Ints, Sparse
from lexiview.models.interface import UNLABELLED

ANNOTATION_LENGTH = 5


def best_words(scores: Floats, count: int = ANNOTATION_LENGTH) -> tuple[Ints, Floats]:
    """The best words of each row and their scores, both (rows, at most count).

    Ties go to the lower word id. A row of zeros, which is an image with no known blob, gets
    UNLABELLED throughout.
    """
    remaining = scores.copy()
    rows = np.arange(len(scores))
    words = np.empty((len(scores), min(count, scores.shape[1])), np.int32)
    for place in range(words.shape[1]):
        words[:, place] = remaining.argmax(axis=1)
        remaining[rows, words[:, place]] = -np.inf
    values = np.take_along_axis(scores, words, axis=1)
    words[~values.any(axis=1)] = UNLABELLED
    return words, values


@dataclass(frozen=True)
class WordMetrics:
    """Counts over the test images, each (words,)."""

    relevant: Ints
    predicted: Ints
    correct: Ints

    @classmethod
    def of(cls, annotations: Ints, truth: Sparse) -> "WordMetrics":
        """From (images, 5) predicted word ids and the (images, words) true keywords."""
        count = truth.shape[1]
        return cls(
            np.bincount(truth.indices, minlength=count),
            np.bincount(annotations[annotations >= 0], minlength=count),
            np.bincount(annotations[hits(annotations, truth)], minlength=count),
        )

    @property
    def scored(self) -> Bools:
        """The words in both splits, over which the means are taken."""
        return self.relevant > 0

    @property
    def precision(self) -> Floats:
        return np.asarray(self.correct / np.maximum(self.predicted, 1))

    @property
    def recall(self) -> Floats:
        return np.asarray(self.correct / np.maximum(self.relevant, 1))

    def summary(self, among: Bools | None = None) -> "Summary":
        """The means over the scored words, or over those of them that are `among`."""
        words = self.scored if among is None else self.scored & among
        if not words.any():
            return Summary(0.0, 0.0, 0.0, 0, 0)
        precision, recall = float(self.precision[words].mean()), float(self.recall[words].mean())
        n_plus = int(np.count_nonzero(self.correct[words]))
        return Summary(precision, recall, float(f1(precision, recall)), n_plus, int(words.sum()))


@dataclass(frozen=True)
class Summary:
    precision: float
    recall: float
    f1: float
    n_plus: int
    words: int


def f1(precision: Floats | float, recall: Floats | float) -> Floats:
    return np.asarray(2 * precision * recall / np.maximum(precision + recall, 1e-300))


def hits(annotations: Ints, truth: Sparse) -> Bools:
    """Which of the (images, n) predicted words are among their image's keywords."""
    width = truth.shape[1]
    rows = np.arange(truth.shape[0])
    true_cells = np.repeat(rows, np.diff(truth.indptr)) * width + truth.indices
    cells = rows[:, None] * width + annotations
    found = np.append(true_cells, -1)[np.searchsorted(true_cells, cells)] == cells
    return np.asarray(found & (annotations >= 0))


def precision_curve(scores: Floats, relevant: Ints) -> Floats:
    """Precision at each relevant image, best first, for one word's (images,) scores.

    Images with equal scores are retrieved together, as in scikit-learn.
    """
    wanted = scores[relevant]
    wanted.sort()
    retrieved = len(scores) - np.sort(scores).searchsorted(wanted)
    found = len(wanted) - wanted.searchsorted(wanted)
    return np.asarray(found / retrieved)[::-1]


def precision_curves(scores: Floats, truth: Sparse) -> list[Floats]:
    """`precision_curve` of each word, from (images, words) scores and keywords."""
    by_word = truth.tocsc()
    return [
        precision_curve(scores[:, word], by_word.indices[start:end]) if end > start else np.empty(0)
        for word, (start, end) in enumerate(pairwise(by_word.indptr.tolist()))
    ]


def average_precision(scores: Floats, truth: Sparse) -> Floats:
    """(words,): NaN for a word that no image has."""
    curves = precision_curves(scores, truth)
    return np.array([curve.mean() if len(curve) else np.nan for curve in curves])


def common_words(frequency: Ints) -> Bools:
    """The fewest words that together make half of the training keywords."""
    return np.asarray(2 * (np.cumsum(frequency) - frequency) < frequency.sum())
