"""Scoring region labels against true masks.

A class that is no word is right where the pixel is unlabelled. For any other class, an unlabelled
pixel is wrong. Means are over the classes that the masks contain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.caching import cached_property

REGION_METRICS = ("pixel_accuracy", "class_accuracy", "miou")


@dataclass(frozen=True, eq=False)
class Truth:
    """How the true masks of some images fall on their regions."""

    classes: tuple[str, ...]
    overlap: Sparse
    """(regions, classes): scored pixels of each class in each region."""
    uncovered: Floats
    """(images, classes): scored pixels that are in no region."""
    owners: Ints
    """(regions,): the image of each."""

    @classmethod
    def of(cls, classes: Sequence[str], overlaps: Ints, starts: Ints) -> "Truth":
        """From rows of image, its region or -1, class and pixels. Classes of one name merge."""
        names, merged = np.unique(classes, return_inverse=True)
        image, region, kind, pixels = overlaps.T
        kind, inside, count = merged[kind], region >= 0, len(starts) - 1
        cells = (starts[image] + region)[inside], kind[inside]
        overlap = sparse.csr_array((pixels[inside], cells), (starts[-1], len(names)))
        uncovered = np.zeros((count, len(names)), np.float32)
        np.add.at(uncovered, (image[~inside], kind[~inside]), pixels[~inside])
        owners = np.repeat(np.arange(count), np.diff(starts))
        return cls(tuple(names.tolist()), overlap, uncovered, owners)

    @cached_property
    def cells(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Image, region or -1, class and pixels, for each class in a region or outside them all."""
        inside, (image, kind) = self.overlap.tocoo(), np.nonzero(self.uncovered)
        return (
            np.append(self.owners[inside.row], image),
            np.append(inside.row, np.full(len(image), -1)),
            np.append(inside.col, kind),
            np.append(inside.data, self.uncovered[image, kind]).astype(float),
        )

    def answers(self, words: Sequence[str]) -> Ints:
        """(classes,): the word id that is right for each, or UNLABELLED."""
        index = {word: j for j, word in enumerate(words)}
        return np.array([index.get(name, -1) for name in self.classes], int)


@dataclass(frozen=True, eq=False)
class RegionMetrics:
    predicted: Ints = field(repr=False)
    """The word id, or UNLABELLED, in each of the truth's cells."""
    words: Sequence[str] = field(repr=False)
    truth: Truth = field(repr=False)

    def tallies(self, by_image: bool = False) -> Floats:
        """(images or 1, 3, classes): pixels that are right, true, and wrongly given the class."""
        image, _, kind, pixels = self.truth.cells
        answers, predicted = self.truth.answers(self.words), self.predicted
        count, width = len(self.truth.uncovered) if by_image else 1, len(answers)
        right = pixels * (predicted == answers[kind])
        # Words that are no class go to one spare column, and unlabelled pixels to another.
        class_of = np.full(len(self.words) + 1, width)
        class_of[answers] = np.arange(width)
        class_of[-1] = width + 1
        first = image * (width + 2) if by_image else 0
        sums = [
            np.bincount(first + column, weights, count * (width + 2)).reshape(count, -1)
            for column, weights in (
                (kind, right),
                (kind, pixels),
                (class_of[predicted], pixels - right),
            )
        ]
        sums[2][:, np.flatnonzero(answers < 0)] = sums[2][:, -1:]
        return np.stack(sums, axis=1, dtype=float)[..., :width]

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self.tallies()[0])

    @cached_property
    def figures(self) -> dict[str, float]:
        return dict(zip(REGION_METRICS, summarise(self._totals).tolist(), strict=True))

    @property
    def pixel_accuracy(self) -> float:
        return self.figures["pixel_accuracy"]

    @property
    def class_accuracy(self) -> float:
        return self.figures["class_accuracy"]

    @cached_property
    def iou(self) -> dict[str, float]:
        classes = zip(self.truth.classes, *self._totals.tolist(), strict=True)
        return {name: right / (true + false) for name, right, true, false in classes if true}

    @property
    def accuracy(self) -> dict[str, float]:
        classes = zip(self.truth.classes, *self._totals.tolist(), strict=True)
        return {name: right / true for name, right, true, _ in classes if true}


def score_regions(labels: Ints, words: Sequence[str], truth: Truth) -> RegionMetrics:
    """Of (regions,) word ids."""
    return RegionMetrics(np.append(labels, np.int32(-1))[truth.cells[1]], words, truth)


def summarise(tallies: Floats) -> Floats:
    """(3, ...): REGION_METRICS, from (..., 3, classes) tallies."""
    right, true, false = np.moveaxis(tallies, -2, 0)
    present = np.maximum((true > 0).sum(axis=-1), 1)
    shares = [(right / np.maximum(whole, 1e-9)).sum(axis=-1) for whole in (true, true + false)]
    overall = right.sum(axis=-1) / np.maximum(true.sum(axis=-1), 1e-9)
    return np.array([overall, *(share / present for share in shares)])
