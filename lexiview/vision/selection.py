"""Choosing blobs by what they tell about the keywords."""

import math

import numpy as np
from scipy.special import entr

from lexiview.arrays import Bools, Floats, Sparse

_CHUNK_CELLS = 1_000_000


def informative_blobs(blob_counts: Sparse, keywords: Sparse, share: float) -> Bools:
    """(blobs,): the `share` of blobs, at least one, with the largest information gain."""
    gain = information_gain(blob_counts, keywords)
    kept = np.zeros(len(gain), bool)
    kept[np.argsort(-gain, kind="stable")[: max(1, round(share * len(gain)))]] = True
    return kept


def information_gain(blob_counts: Sparse, keywords: Sparse) -> Floats:
    """(blobs,): the mutual information of a blob's presence with each word's, summed, in bits.

    `blob_counts` is (images, blobs) and `keywords` is (images, words).
    """
    images = max(keywords.shape[0], 1)
    present = (blob_counts > 0).astype(np.float64).T.tocsr()
    word = keywords.sum(axis=0) / images
    gain = np.zeros(present.shape[0])
    step = _CHUNK_CELLS // max(len(word), 1)
    for start in range(0, len(gain), step):
        chunk = present[start : start + step]
        blob = chunk.sum(axis=1)[:, None] / images
        both = (chunk @ keywords).toarray() / images
        joint = _entropy(both, blob - both, word - both, 1 - blob - word + both)
        mutual = _entropy(blob, 1 - blob) + _entropy(word, 1 - word) - joint
        gain[start : start + step] = mutual.sum(axis=1)
    return gain


def _entropy(*probabilities: Floats) -> Floats:
    return np.asarray(sum(entr(np.maximum(p, 0)) for p in probabilities) / math.log(2))
