"""Tags for untagged photos, and tags that tagged photos seem to lack.

A photo's keywords are predicted by kernel ridge regression on its nearest tagged photos alone, so
it never votes for itself and the cost is linear. Logistic regression makes that a confidence.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from lexiview.arrays import Array, Floats, Ints
from lexiview.models.data import keyword_matrix
from lexiview.progress import Progress, silent
from lexiview.suggestions.looks import Looks
from lexiview.suggestions.neighbours import blocks, nearest

SURE = 0.9
"""The confidence from which tags may be accepted in bulk."""

_NEIGHBOURS = 24
_SHARPNESS = 0.5
_RIDGE = 0.2
_LEAST_SCORE = 0.15
WEIGHTS = {
    (True, False): (2.37, -2.52, 9.05, -3.62, -0.55, -0.21, 0.61, 1.02),
    (True, True): (1.8, -0.11, 2.8, -0.26, 3.45, -0.52, 1.05, -3.31),
    (False, False): (1.1, 0.51, 2.22, -1.29, -0.03, 0.2, 0.31, -1.29),
    (False, True): (1.13, -0.0, 2.9, -0.67, 2.55, 0.0, 0.5, -3.67),
}
"""Of the evidence, by (learned features, tagged photos). benchmarks/suggestions.py fits them."""


class Tag(NamedTuple):
    image: int
    word: str
    confidence: float
    like: int
    """The most similar photo that has the word, to show as the reason."""


def spread_tags(
    looks: Looks, keywords: Sequence[Sequence[str]], least: float = 0.5, progress: Progress = silent
) -> list[Tag]:
    """Tags for the photos that have none, the most confident first."""
    return _suggest(looks, keywords, False, least, progress)


def missing_tags(
    looks: Looks, keywords: Sequence[Sequence[str]], least: float = 0.5, progress: Progress = silent
) -> list[Tag]:
    """More tags for the photos that have some, the most confident first."""
    return _suggest(looks, keywords, True, least, progress)


def _suggest(
    looks: Looks, keywords: Sequence[Sequence[str]], tagged: bool, least: float, progress: Progress
) -> list[Tag]:
    tags: list[Tag] = []
    for images, words, like, evidence in candidates(looks, keywords, tagged, progress):
        confidence = expit(evidence @ WEIGHTS[looks.learned, tagged])
        kept = confidence >= least
        tags += map(Tag, *(column[kept].tolist() for column in (images, words, confidence, like)))
    return sorted(tags, key=lambda tag: -tag.confidence)


def candidates(
    looks: Looks, keywords: Sequence[Sequence[str]], tagged: bool, progress: Progress = silent
) -> Iterator[tuple[Ints, Array, Ints, Floats]]:
    """Batches of tags that photos lack: images, words, look-alikes, and (tags, 8) evidence."""
    words = np.array(sorted({word for row in keywords for word in row}), object)
    has = (keyword_matrix(keywords, words.tolist()) > 0).astype(np.float32)
    has_any = np.diff(has.indptr) > 0
    teachers = np.flatnonzero(has_any & looks.known)
    queries = np.flatnonzero((has_any == tagged) & looks.known)
    count = min(_NEIGHBOURS, len(teachers) - tagged)
    if count < 1:
        return
    frequency = has.sum(axis=0)
    found, cosines = nearest(looks.vectors, queries, teachers, count, progress)
    for block in blocks(len(queries), count * max(count, looks.vectors.shape[1])):
        progress("Suggesting tags", block.start, len(queries))
        images, near = queries[block], found[block]
        weights = _ridge_weights(looks.vectors[near], cosines[block])
        runs = weights.ravel(), near.ravel(), np.arange(len(near) + 1) * count
        scores = sparse.csr_array(runs, shape=(len(near), len(keywords))) @ has
        scores = (scores - scores * has[images]).tocoo()
        row, word, score = (v[scores.data > _LEAST_SCORE] for v in (*scores.coords, scores.data))
        if not len(row):
            continue
        holds = has[near[row].ravel(), word.repeat(count)].reshape(-1, count) > 0
        alike = np.where(holds, cosines[block][row], 0).max(axis=1).clip(0)
        # Counts are capped, so that a large corpus gives evidence like that which was fitted.
        evidence = [
            np.log(score),
            score,
            score * alike,
            alike**2,
            holds.sum(axis=1) / _NEIGHBOURS,
            np.log(np.minimum(frequency[word], _NEIGHBOURS)),
            np.full(len(row), np.log(min(len(words), _NEIGHBOURS))),
            np.ones(len(row)),
        ]
        yield images[row], words[word], near[row, holds.argmax(axis=1)], np.stack(evidence, axis=1)


def _ridge_weights(neighbours: Floats, cosines: Floats) -> Floats:
    """(photos, k): what each of a photo's (k, d) neighbours counts towards its keywords."""
    gram = np.exp(_SHARPNESS * (neighbours @ neighbours.swapaxes(1, 2) - 1))
    gram += _RIDGE * np.eye(cosines.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, np.exp(_SHARPNESS * (cosines - 1))[..., None])[..., 0]
