"""The translation models of Kang, Jin and Chai: plain, normalised and regularised."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from lexiview.arrays import Floats
from lexiview.models.data import Images, Training, blob_matrix, spans
from lexiview.models.interface import Settings
from lexiview.models.table import TableModel
from lexiview.progress import Progress, silent

if TYPE_CHECKING:
    from lexiview.models.em import Cooccurrences

VERSION = 3

# The paper's α of 400 suits Corel5k, which has 42.7 training images for each word.
_ALPHA_PER_IMAGE = 400 / 42.7

_layouts: "WeakKeyDictionary[Training, Cooccurrences]" = WeakKeyDictionary()


def default_alpha(training: Training) -> float:
    """α is a pseudo-count, so it grows with the images per word. Two significant figures."""
    return float(
        f"{_ALPHA_PER_IMAGE * len(training.keyword_ids) / max(len(training.words), 1):.2g}"
    )


def fit(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    """Fit tm, ntm or rtm, always from the uniform table."""
    return next(fit_in_stages(training, settings, [settings.iterations], progress))


def fit_in_stages(
    training: Training, settings: Settings, stages: Sequence[int], progress: Progress = silent
) -> Iterator[TableModel]:
    """The model after each of these rising iteration counts, from one run of EM."""
    # Numba takes most of a second to load, and a window with a cached fit paints without it.
    from lexiview.models.em import Cooccurrences, Estimation

    if training not in _layouts:
        _layouts[training] = Cooccurrences.of(training.keywords, training.images.blob_counts)
    alpha = default_alpha(training) if settings.alpha is None else settings.alpha
    estimation = Estimation(_layouts[training], alpha if settings.model == "rtm" else 0)
    done = 0
    for stage in stages:
        estimation.advance(stage - done, progress)
        done = stage
        model = TableModel(training.words, estimation.table()).leaving(settings.unlabelled)
        yield normalised(model) if settings.model == "ntm" else model


def warm_up() -> None:
    """Load the kernel, or on a fresh install compile it, by fitting the smallest corpus."""
    images = Images(np.arange(2), blob_matrix(np.zeros((1, 1), int), 1), np.ones(1), np.arange(1))
    fit(Training.of(images, [["word"]]), Settings())


def normalised(model: TableModel) -> TableModel:
    """NTM from TM: each word's row divided by its maximum."""
    peaks = model.table.max(axis=1, keepdims=True)
    table = model.table / np.where(peaks > 0, peaks, 1)
    return TableModel(model.words, table, model.unlabelled, precedence=model.table)


def objective(training: Training, table: Floats, alpha: float) -> float:
    """Σ w[i,j]·log Σ_k b[i,k]·t[j,k] + α·Σ_j log Σ_k t[j,k], which EM never lowers."""
    t = table / np.maximum(table.sum(axis=0, dtype=np.float64), 1e-300)
    b, pairs = training.images.blob_counts, training.keywords.tocoo()
    first, last = b.indptr[pairs.row], b.indptr[pairs.row + 1]
    links, pair = spans(first, last), np.repeat(np.arange(pairs.nnz), last - first)
    explained = np.bincount(pair, b.data[links] * t[pairs.col[pair], b.indices[links]], pairs.nnz)
    prior = alpha * np.log(t.sum(axis=1)).sum() if alpha else 0
    return float(np.log(explained[last > first]).sum() + prior)


def expected_counts(
    training: Training, table: Floats, alpha: float, word: int, blob: int
) -> tuple[Floats, float]:
    """What the next step would count for one cell: from each training image, and from the prior."""
    b, row = training.images.blob_counts, table[word].astype(np.float64)
    has_word = training.keywords[:, [word]].toarray().ravel()
    has_blob = b[:, [blob]].toarray().ravel()
    from_images = has_word * has_blob * row[blob] / np.maximum(b @ row, 1e-300)
    return from_images, float(alpha * row[blob] / max(row.sum(), 1e-300))
