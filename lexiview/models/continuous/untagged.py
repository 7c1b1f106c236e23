"""Judging how much of a corpus's photos its keywords leave unsaid."""

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse

_QUERIES = 2000
_LOOKALIKES = 10
_CHUNK = 250


def judge_unlabelled(
    vectors: Floats, starts: Ints, areas: Floats, keywords: Sparse, random: np.random.Generator
) -> float:
    """NULL's share, from a sample of images: (regions, dimensions) vectors and their keywords.

    Where grass is tagged, the photos with regions like a region of grass all say "grass". Where it
    is not, they say cow, sheep or aeroplane, and agree on none of the first photo's keywords.
    """
    disagreement = 1 - _agreement(vectors, starts, areas, keywords, random)
    judged = np.interp(disagreement, (0.17, 0.35), (0.01, 0.4))
    # Photos that are all tagged "dog" agree perfectly, but one keyword seldom covers a photo.
    sparse_tags = np.interp(keywords.nnz / keywords.shape[0], (1, 1.5), (0.4, 0))
    return round(float(max(judged, sparse_tags)), 2)


def _agreement(
    vectors: Floats, starts: Ints, areas: Floats, keywords: Sparse, random: np.random.Generator
) -> float:
    """The mean share of a region's look-alikes that have the best of its photo's keywords."""
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    tagged = keywords[:, np.unique(keywords.indices)].astype(np.float32).toarray()
    # A rare word cannot be on more look-alikes than there are other photos with it.
    possible = np.clip(tagged.sum(axis=0) - 1, 1, _LOOKALIKES)
    queries = random.permutation(len(vectors))[:_QUERIES]
    agreement = []
    for chunk in np.array_split(queries, -(-len(queries) // _CHUNK)):
        likeness = np.maximum.reduceat(vectors[chunk] @ vectors.T, starts[:-1], axis=1)
        likeness[np.arange(len(chunk)), owners[chunk]] = -np.inf
        nearest = np.argsort(-likeness, axis=1)[:, : min(_LOOKALIKES, len(tagged) - 1)]
        agreement.append(
            (tagged[nearest].sum(axis=1) / possible * tagged[owners[chunk]]).max(axis=1)
        )
    return float(np.average(np.concatenate(agreement), weights=areas[queries] + 1e-9))
