"""The cross-media relevance model (CMRM) of Jeon, Lavrenko and Manmatha.

score(j) ∝ Σ_J P(j|J) · Π_k P(k|J)^b[k]    over the training images J
P(j|J)   = 0.9·w[J,j]/|J| + 0.1·#(j)/|T|
P(k|J)   = 0.1·b[J,k]/|J| + 0.9·#(k)/|T|
"""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats, Sparse
from lexiview.models.data import Images, Training
from lexiview.models.interface import Model, Settings
from lexiview.progress import Progress, silent

_WORD_SMOOTHING = 0.1
_BLOB_SMOOTHING = 0.9
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class RelevanceModel(Model):
    evidence: Sparse
    """(blobs, training images): log P(k|J), less its value where J lacks the blob."""
    own_words: Sparse
    """(training images, words): the first term of P(j|J)."""
    background: Floats
    """(words,): the second."""

    def image_scores(self, images: Images) -> Floats:
        scores = np.empty((len(images), len(self.words)))
        for rows, chunk in images.chunks(max(1, _CELLS_AT_ONCE // self.evidence.shape[1])):
            likeness = (chunk.blob_counts @ self.evidence).toarray()
            peaks = likeness.max(axis=1, keepdims=True)
            weights = np.exp(likeness - peaks)
            part = weights @ self.own_words + weights.sum(axis=1, keepdims=True) * self.background
            # An image without any known blob resembles nothing, and gets no words.
            scores[rows] = part / part.sum(axis=1, keepdims=True) * (peaks > 0)
        return scores


def fit(training: Training, settings: Settings, progress: Progress = silent) -> RelevanceModel:
    w, b = training.keywords, training.images.blob_counts
    sizes = w.sum(axis=1) + b.sum(axis=1)
    per_token = 1 / np.maximum(sizes, 1)[:, None]
    evidence = (b * ((1 - _BLOB_SMOOTHING) * per_token)).tocsr()
    background = _BLOB_SMOOTHING * b.sum(axis=0) / sizes.sum()
    evidence.data = np.log1p(evidence.data / background[evidence.indices])
    return RelevanceModel(
        training.words,
        evidence.T.tocsr(),
        (w * ((1 - _WORD_SMOOTHING) * per_token)).tocsr(),
        _WORD_SMOOTHING * w.sum(axis=0) / sizes.sum(),
    )
