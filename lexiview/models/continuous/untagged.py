"""Judging how much of a corpus's photos its keywords leave unsaid, and which part."""

import numpy as np
from scipy import special

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.models.continuous.spaces import averaging
from lexiview.models.data import Features, Images

_QUERIES = 4000
_CHUNK = 250


def judge_unlabelled(
    vectors: Floats, starts: Ints, areas: Floats, keywords: Sparse, random: np.random.Generator
) -> float:
    """NULL's share, from a sample of images: (regions, dimensions) vectors and their keywords.

    Where grass is tagged, the photos with regions like a region of grass all say "grass". Where it
    is not, they say cow, sheep or aeroplane, and agree on none of the first photo's keywords.
    """
    disagreement = 1 - _agreement(vectors, starts, areas, keywords, random)
    judged = np.interp(disagreement, (0.14, 0.2, 0.33), (0.01, 0.2, 0.4))
    # Photos that are all tagged "dog" agree perfectly, but one keyword seldom covers a photo.
    sparse_tags = np.interp(keywords.nnz / keywords.shape[0], (1, 2), (0.5, 0))
    return round(float(max(judged, sparse_tags)), 2)


def backdrop(images: Images, features: Features) -> Floats:
    """(regions,), with mean 1 in each image: larger for regions that are likely to be background.

    Where every cow stands on grass, keywords cannot tell which of the two is the cow. But a
    backdrop comes in large pieces, and is unlike the network's summary of the photo, which
    dwells on the subject. A summary, if there is one, begins with a vector like a region's.
    """
    mean = averaging(images)

    def standardised(values: Floats) -> Floats:
        centred = values - (mean @ values)[images.owners]
        return np.asarray(centred / np.sqrt(mean @ centred**2 + 1e-8)[images.owners])

    evidence = 0.75 * standardised(np.log(images.areas + 1e-4))
    width = features.regions.shape[1]
    if features.summaries.shape[1] >= width:
        subjects = features.summaries[images.owners, :width]
        evidence -= 1.5 * standardised(np.einsum("rd,rd->r", features.regions, subjects))
    weights = special.expit(evidence) + 1e-6
    return np.asarray(weights / (mean @ weights)[images.owners])


def _agreement(
    vectors: Floats, starts: Ints, areas: Floats, keywords: Sparse, random: np.random.Generator
) -> float:
    """The mean share of a region's look-alikes that have the best of its photo's keywords."""
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    tagged = keywords[:, np.unique(keywords.indices)].astype(np.float32).toarray()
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
