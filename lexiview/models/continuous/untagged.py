"""Judging how much of a corpus's photos its keywords leave unsaid."""

import numpy as np

from lexiview.arrays import Floats
from lexiview.models.continuous.spaces import Spaces, is_embedding
from lexiview.models.data import Training

_QUERIES = 4000
_CHUNK = 250


def judge_unlabelled(sample: Training, spaces: Spaces, random: np.random.Generator) -> float:
    """NULL's share, from a sample of images that is small enough to read at once.

    Where grass is tagged, the photos with regions like a region of grass all say "grass". Where it
    is not, they say cow, sheep or aeroplane, and agree on none of the first photo's keywords.
    """
    # Photos that are all tagged "dog" agree perfectly, but one keyword seldom covers a photo.
    share = np.interp(sample.keywords.nnz / len(sample.images), (1, 2), (0.5, 0.01))
    features = sample.images.features()
    # Regions that are alike only in colour and texture disagree however well they are tagged.
    if is_embedding(features.regions):
        disagreement = 1 - _agreement(sample, spaces.regions(sample.images, features), random)
        share = max(share, np.interp(disagreement, (0.14, 0.2, 0.33), (0.01, 0.2, 0.4)))
    return round(float(share), 2)


def _agreement(sample: Training, vectors: Floats, random: np.random.Generator) -> float:
    """The mean share of a region's look-alikes that have the best of its photo's keywords."""
    starts, owners, areas = sample.images.starts, sample.images.owners, sample.images.areas
    tagged = sample.keywords[:, np.unique(sample.keyword_ids)].astype(np.float32).toarray()
    count = min(max(len(tagged) // 12, 5), 20, len(tagged) - 1)
    if count == 0:
        return 1.0
    # A rare word cannot be on more look-alikes than there are other photos with it.
    possible = np.clip(tagged.sum(axis=0) - 1, 1, count)
    queries = random.permutation(len(vectors))[:_QUERIES]
    agreement, trust = [], []
    for chunk in np.array_split(queries, -(-len(queries) // _CHUNK)):
        rows = np.arange(len(chunk))
        likeness = np.maximum.reduceat(vectors[chunk] @ vectors.T, starts[:-1], axis=1)
        likeness[rows, owners[chunk]] = -np.inf
        nearest = np.argsort(-likeness, axis=1)[:, :count]
        shares = tagged[nearest].sum(axis=1) / possible
        agreement.append((shares * tagged[owners[chunk]]).max(axis=1))
        # A region unlike any other says nothing about how the corpus is tagged.
        trust.append(areas[chunk] * np.maximum(likeness[rows, nearest[:, -1]], 0) ** 2 + 1e-9)
    return float(np.average(np.concatenate(agreement), weights=np.concatenate(trust)))
