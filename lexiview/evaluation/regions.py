"""Scoring region labels against true masks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse


@dataclass(frozen=True)
class Truth:
    """How the true masks of some images fall on their regions."""

    classes: tuple[str, ...]
    overlap: Sparse
    """(regions, classes): scored pixels of each class in each region."""
    uncovered: Floats
    """(classes,): scored pixels that are in no region."""


@dataclass(frozen=True)
class RegionMetrics:
    pixel_accuracy: float
    class_accuracy: float
    miou: float
    iou: dict[str, float]
    accuracy: dict[str, float]


def score_regions(labels: Ints, words: Sequence[str], truth: Truth) -> RegionMetrics:
    """Metrics of (regions,) word ids, from one confusion matrix over the scored pixels.

    A class that is no word is right where the pixel is unlabelled. For any other class, an
    unlabelled pixel is wrong. The means are over the classes that the masks contain.
    """
    cells = truth.overlap.tocoo()
    # The last row takes UNLABELLED, which is -1.
    confusion = np.zeros((len(words) + 1, len(truth.classes)))
    np.add.at(confusion, (labels[cells.row], cells.col), cells.data)
    confusion[-1] += truth.uncovered

    index = {word: j for j, word in enumerate(words)}
    answer = np.array([index.get(name, -1) for name in truth.classes])
    right = confusion[answer, np.arange(len(answer))]
    actual = confusion.sum(axis=0)
    claimed = confusion.sum(axis=1)[answer]
    # Classes that are no word share the unlabelled pixels; one's right pixels are no other's error.
    wordless = answer < 0
    claimed[wordless] -= right[wordless].sum() - right[wordless]

    present = np.flatnonzero(actual)
    accuracy = right[present] / actual[present]
    iou = right[present] / (actual + claimed - right)[present]
    names = [truth.classes[c] for c in present]
    return RegionMetrics(
        float(right.sum() / actual.sum()),
        float(accuracy.mean()),
        float(iou.mean()),
        dict(zip(names, iou.tolist(), strict=True)),
        dict(zip(names, accuracy.tolist(), strict=True)),
    )
