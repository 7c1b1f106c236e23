"""Annotation as cross-lingual retrieval (Virga and Duygulu, equation 7).

score(j) = Σ_k t[j,k] · p(k)    over the image's distinct blobs, with p(k) from the training set
"""

from dataclasses import dataclass, field

from lexiview.arrays import Floats
from lexiview.models.data import Images, Training
from lexiview.models.table import TableModel


@dataclass(frozen=True, eq=False)
class RetrievalModel(TableModel):
    """Labels regions as its table does. Only the scores of whole images change."""

    prior: Floats = field(kw_only=True)
    """(blobs,): p(k)."""

    def image_scores(self, images: Images) -> Floats:
        weights = images.blob_counts.copy()
        weights.data = self.prior[weights.indices]
        scores: Floats = weights @ self.by_blob
        return scores


def by_documents(base: TableModel, training: Training) -> RetrievalModel:
    """p(k) is the share of training images that have blob k."""
    return _weighted(base, (training.images.blob_counts > 0).sum(axis=0) / len(training.images))


def by_terms(base: TableModel, training: Training) -> RetrievalModel:
    """p(k) is blob k's share of all the blobs in the training images."""
    counts = training.images.blob_counts.sum(axis=0)
    return _weighted(base, counts / max(counts.sum(), 1))


def _weighted(base: TableModel, prior: Floats) -> RetrievalModel:
    return RetrievalModel(base.words, base.table, base.unlabelled, base.precedence, prior=prior)
