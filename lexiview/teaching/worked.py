"""EM on four pictures, densely and with every part kept, as a student would do it on paper."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats

WORDS = ("sky", "grass", "balloon")
"""Blob k shows word k."""
BLOBS = np.array([[1, 1, 0], [1, 0, 1], [1, 1, 1], [0, 1, 0]])
"""(pictures, blobs): b[i,k]."""

Keywords = frozenset[tuple[int, int]]
"""Pairs of a picture and a word."""
KEYWORDS: Keywords = frozenset({(0, 0), (0, 1), (1, 0), (1, 2), (2, 0), (2, 1), (3, 1)})


@dataclass(frozen=True, eq=False)
class Iteration:
    """Tables are (words, blobs)."""

    before: Floats
    shares: Floats
    """(pictures, words, blobs): w[i,j] · b[i,k] · t[j,k] / Σ_l b[i,l] · t[j,l]."""
    prior: Floats
    """α · t[j,k] / Σ_l t[j,l]."""

    @property
    def counts(self) -> Floats:
        return np.asarray(self.shares.sum(axis=0))

    @property
    def totals(self) -> Floats:
        return self.counts + self.prior

    @property
    def after(self) -> Floats:
        return _normalised(self.totals, axis=0)


def keyword_array(keywords: Keywords) -> Floats:
    """(pictures, words): w[i,j]."""
    pictures, words = range(len(BLOBS)), range(len(WORDS))
    return np.array([[(i, j) in keywords for j in words] for i in pictures], float)


def work_out(keywords: Keywords, alpha: float, iteration: int) -> Iteration:
    """Iterations count from 1. A blob that meets no keyword keeps a column of zeros."""
    w = keyword_array(keywords)
    table = np.ones((len(WORDS), 1)) * (w.T @ BLOBS).any(axis=0) / len(WORDS)
    for _ in range(iteration):
        shares = w[:, :, None] * _normalised(BLOBS[:, None] * table, axis=2)
        step = Iteration(table, shares, alpha * _normalised(table, axis=1))
        table = step.after
    return step


def _normalised(values: Floats, axis: int) -> Floats:
    return np.asarray(values / np.maximum(values.sum(axis=axis, keepdims=True), 1e-300))
