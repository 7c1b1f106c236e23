"""Which regions the keywords speak of, and which are a backdrop that nobody tags.

Where grass is tagged, regions like it occur only in photos tagged "grass": they are specific to
that keyword. Where it is not, they occur under cow, sheep and aeroplane alike. A word that is on
one photo, or on all, cannot be tested so, and then only a region's salience can tell.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lexiview.arrays import Floats, Sparse
from lexiview.models.continuous.bags import Bags
from lexiview.models.continuous.constants import Constants
from lexiview.models.continuous.spaces import averaging
from lexiview.models.data import Features, Images
from lexiview.models.gaussian import softmax, unit
from lexiview.workers import in_parallel

_CLUSTERS = 128
_REGIONS_A_CLUSTER = 40
_CLUSTERED = 12_000
_SHARPNESS = 15.0
_FEW = 2.0
"""A word's specificity is half trusted if so many photos have it, or so many lack it."""


def little_to_learn(keywords: Sparse) -> bool:
    """Whether (images, words) keywords vary too little to show what most of them name."""
    tagged = int(np.count_nonzero(np.diff(keywords.indptr)))
    frequency = np.bincount(keywords.indices, minlength=keywords.shape[1])
    telling = (frequency > 1) & (tagged - frequency > max(0.1 * tagged, 1))
    return bool(2 * frequency[telling].sum() <= frequency.sum())


def salience(images: Images, features: Features) -> Floats:
    """(regions,): how like its image's subject a region is, and how unlike the image's edges.

    A summary, if there is one, begins with a vector for each. Without one, small is salient.
    """
    mean, width = averaging(images), features.regions.shape[1]

    def standardised(values: Floats) -> Floats:
        centred = values - (mean @ values)[images.owners]
        return np.asarray(centred / np.sqrt(mean @ centred**2 + 1e-5)[images.owners], np.float32)

    if features.summaries.shape[1] < 2 * width:
        return -standardised(np.log(images.areas + 1e-4))
    subject, edges = (
        standardised(np.einsum("rd,rd->r", features.regions, part[images.owners]))
        for part in np.split(features.summaries[:, : 2 * width], 2, axis=1)
    )
    return subject - edges


def keyword_odds(
    batches: Sequence[Bags],
    saliences: Sequence[Floats],
    keywords: Sparse,
    constants: Constants,
    random: np.random.Generator,
) -> list[Floats]:
    """For each batch, (images, slots): the odds that a region shows a keyword, and not NULL."""
    centres = _cluster(np.concatenate([bags.vectors[bags.filled, :-1] for bags in batches]), random)

    def resemble(batch: int) -> tuple[Floats, Floats, Floats]:
        """(images, clusters, slots) memberships, their peaks squared, and two sums by cluster."""
        bags = batches[batch]
        member = softmax(_SHARPNESS * centres @ bags.vectors[..., :-1].swapaxes(1, 2), axis=1)
        member *= bags.filled[:, None]
        by_region = member.swapaxes(1, 2)[bags.filled]
        sums = np.stack([saliences[batch] @ by_region, by_region.sum(axis=0)])
        return member, member.max(axis=2) ** 2, sums

    every = range(len(batches))
    members, peaks, sums = zip(*in_parallel(resemble, every, len(every)), strict=True)
    shown, typical = np.concatenate(peaks), np.divide(*np.sum(sums, axis=0))
    frequency = keywords.sum(axis=0)
    base = frequency / len(shown)
    # (words, clusters): 0 if a cluster says nothing about a word, and 1 if it makes it certain.
    chance = (keywords.T @ shown + base[:, None] / 2) / (shown.sum(axis=0) + 1 / 2)
    lift = ((chance - base[:, None]) / (1.01 - base[:, None])).astype(np.float32)
    trust = frequency / (frequency + _FEW) * (1 - base) / (1 - base + _FEW / len(shown))

    def odds(batch: int) -> Floats:
        bags, member = batches[batch], members[batch]
        specific = lift[bags.words] @ member
        specific /= np.maximum(specific.max(axis=2, keepdims=True), 0.05)
        evidence = (specific - constants.neutral) * trust[bags.words, None]
        best = np.where(bags.keywords[..., None], evidence, -1).max(axis=1)
        salient = typical @ member
        salient[bags.filled] += saliences[batch]
        log_odds = constants.specificity * best + constants.salience * salient
        return np.asarray(np.exp(log_odds, dtype=np.float32))

    return list(in_parallel(odds, every, len(every)))


def _cluster(vectors: Floats, random: np.random.Generator) -> Floats:
    """(clusters, dimensions), by a few steps of spherical k-means."""
    sample = vectors[random.permutation(len(vectors))[:_CLUSTERED]]
    centres = sample[: np.clip(len(sample) // _REGIONS_A_CLUSTER, 8, _CLUSTERS)]
    for _ in range(6):
        nearest, points = (sample @ centres.T).argmax(axis=1), np.arange(len(sample))
        cells = np.ones(len(sample), np.float32), (nearest, points)
        centres = unit(sparse.csr_array(cells, shape=(len(centres), len(sample))) @ sample)
    return centres
