"""Which words are given in place of which classes, and where."""

from typing import NamedTuple

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.caching import cached_property
from lexiview.evaluation.regions import RegionMetrics

NO_WORD = ""
Pair = tuple[str, str]
"""What is true, and the label that it was given."""


class Mistake(NamedTuple):
    true: str
    label: str
    share: float
    """Of all the scored pixels."""
    share_of_class: float


class Confusion:
    def __init__(self, scores: RegionMetrics) -> None:
        self.scores, self.truth = scores, scores.truth
        self.labels = (*scores.words, NO_WORD)
        self._images, self._regions, self._classes, self._pixels = self.truth.cells
        self._wrong = scores.predicted != self.truth.answers(scores.words)[self._classes]
        self._pairs = self._classes * len(self.labels) + scores.predicted % len(self.labels)
        self.class_pixels = np.bincount(self._classes, self._pixels, len(self.truth.classes))

    @cached_property
    def _totals(self) -> tuple[Ints, Ints, Floats]:
        """The class, the label and the pixels of each wrong pair, most first."""
        pairs, which = np.unique(self._pairs[self._wrong], return_inverse=True)
        pixels = np.bincount(which, self._pixels[self._wrong])
        order = np.argsort(-pixels, kind="stable")
        return *np.divmod(pairs[order], len(self.labels)), pixels[order].astype(float)

    def mistakes(self, count: int | None = None) -> list[Mistake]:
        """The largest first."""
        sizes, whole = self.class_pixels.tolist(), float(self.class_pixels.sum())
        return [
            Mistake(self.truth.classes[c], self.labels[word], pixels / whole, pixels / sizes[c])
            for c, word, pixels in zip(*(a[:count].tolist() for a in self._totals), strict=True)
        ]

    def matrix(self, most: int) -> tuple[list[str], list[str], Floats]:
        """Classes, labels, and each label's share of each class. The diagonal is right.

        Of more than `most` classes or labels, those in the largest mistakes are kept.
        """
        classes, answers = self.truth.classes, self.truth.answers(self.scores.words)
        answers %= len(self.labels)
        wrong_classes, wrong_labels, _ = self._totals
        class_of = np.full(len(self.labels), -1)
        class_of[answers] = np.arange(len(classes))
        involved = np.stack([wrong_classes, class_of[wrong_labels]], axis=1)[: 20 * most].ravel()
        ranked = dict.fromkeys([*involved.tolist(), *range(len(classes))])
        rows = [c for c in ranked if c >= 0 and self.class_pixels[c]][:most]
        rows.sort(key=lambda c: (answers[c] == len(self.labels) - 1, -self.class_pixels[c]))
        others = wrong_labels[np.isin(wrong_classes, rows)][: 20 * most].tolist()
        columns = list(dict.fromkeys([*answers[rows].tolist(), *others]))[: most + 2]
        row_of, column_of = np.full(len(classes), -1), np.full(len(self.labels), -1)
        row_of[rows], column_of[columns] = range(len(rows)), range(len(columns))
        cells = np.zeros((len(rows) + 1, len(columns) + 1))
        np.add.at(cells, (row_of[self._classes], column_of[self.scores.predicted]), self._pixels)
        shares = cells[:-1, :-1] / self.class_pixels[rows, None]
        return [classes[c] for c in rows], [self.labels[word] for word in columns], shares

    def regions(self, pair: Pair) -> tuple[Ints, Floats]:
        """The regions that have pixels of this pair, most first, and those pixels."""
        if pair[0] not in self.truth.classes or pair[1] not in self.labels:
            return np.empty(0, int), np.empty(0)
        wanted = self.truth.classes.index(pair[0]) * len(self.labels) + self.labels.index(pair[1])
        cells = np.flatnonzero((self._pairs == wanted) & (self._regions >= 0))
        cells = cells[np.argsort(-self._pixels[cells], kind="stable")]
        return self._regions[cells], self._pixels[cells]

    def image_errors(self) -> Floats:
        """(images,): the share of the scored pixels that is wrong, or -1 if none is scored."""
        count = len(self.truth.uncovered)
        wrong = np.bincount(self._images, self._pixels * self._wrong, count)
        scored = np.bincount(self._images, self._pixels, count)
        return np.where(scored > 0, wrong / np.maximum(scored, 1e-9), -1)
