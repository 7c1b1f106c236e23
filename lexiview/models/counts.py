"""Tables made by counting: links between words and blobs, or their plain co-occurrence."""

import numpy as np
from scipy import sparse

from lexiview.arrays import Sparse
from lexiview.models.data import Training, spans
from lexiview.models.interface import Settings
from lexiview.models.table import TIE, TableModel
from lexiview.progress import Progress, silent


def fit_mori(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    """Mori, Takahashi and Oka: every region inherits all the keywords of its image."""
    return from_counts(training.keywords.T @ training.images.blob_counts, training, settings)


def fit_forward(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    """Blobs to words: each keyword is linked to the blob that most probably produced it."""
    return from_counts(_forward(training, settings, progress), training, settings)


def fit_reverse(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    """Words to blobs: each region is linked to the keyword that most probably produced it."""
    return from_counts(_reverse(training, settings, progress), training, settings)


def fit_both(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    """The links of both directions, summed."""
    links = _forward(training, settings, progress) + _reverse(training, settings, progress)
    return from_counts(links, training, settings)


def from_counts(counts: Sparse, training: Training, settings: Settings) -> TableModel:
    """The model whose table is the (words, blobs) counts, each column scaled to sum to 1."""
    totals = counts.sum(axis=0)
    table = (counts / np.where(totals > 0, totals, 1)).astype(np.float32).toarray()
    return TableModel(training.words, table).leaving(settings.unlabelled)


def _forward(training: Training, settings: Settings, progress: Progress) -> Sparse:
    return _links(training.keywords, training.images.blob_counts, settings.iterations, progress)


def _reverse(training: Training, settings: Settings, progress: Progress) -> Sparse:
    return _links(training.images.blob_counts, training.keywords, settings.iterations, progress).T


def _links(targets: Sparse, sources: Sparse, iterations: int, progress: Progress) -> Sparse:
    """(targets, sources): the links in Model 1's best alignment of every image.

    Sources that tie for a target share its link, so that their numbering plays no part.
    """
    # Numba is slow to load, and Mori's model has no use for it.
    from lexiview.models.em import Cooccurrences, estimate

    table = estimate(Cooccurrences.of(targets, sources), 0, iterations, progress)
    progress("Counting links", 0, 0)
    tokens = targets.tocoo()
    first, last = sources.indptr[tokens.row], sources.indptr[tokens.row + 1]
    token, rival = np.repeat(np.arange(tokens.nnz), last - first), spans(first, last)
    chance = table[tokens.col[token], sources.indices[rival]]
    best = np.zeros(tokens.nnz, chance.dtype)
    np.maximum.at(best, token, chance)
    wins = chance >= best[token] * (1 - TIE)
    token, rival = token[wins], rival[wins]
    shares = sources.data[rival] / np.bincount(token, sources.data[rival])[token]
    cells = tokens.col[token], sources.indices[rival]
    return sparse.csr_array((tokens.data[token] * shares, cells), shape=table.shape)
