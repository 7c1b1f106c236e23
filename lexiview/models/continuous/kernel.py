"""The Gaussian kernel on unit vectors, and the two learners built on it."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg

from lexiview.arrays import Floats, Sparse

_RIDGES = (0.05, 0.15, 0.5, 1.5, 5.0)


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))


def similarity(vectors: Floats, landmarks: Floats, sharpness: float) -> Floats:
    """(vectors, landmarks): exp(sharpness * (cosine - 1))."""
    values: Floats = vectors @ landmarks.T
    values -= 1
    values *= sharpness
    return np.exp(values, out=values)


def principal_axes(gram: Floats, count: int) -> tuple[Floats, Floats]:
    """Kernel PCA of the landmarks, whose similarities to each other are `gram`.

    A vector's coordinates are `similarities @ axes - origin`, at most `count` of them.
    """
    means = gram.mean(axis=0)
    centred = gram - means - means[:, None] + means.mean()
    values, vectors = linalg.eigh(
        centred, subset_by_index=(max(len(gram) - count, 0), len(gram) - 1)
    )
    real = values > 1e-4
    axes = vectors[:, real] / np.sqrt(values[real])
    return axes, means @ axes


def choose_ridge(gram: Floats, targets: Floats) -> float:
    """The penalty under which each image's targets are best predicted from all the others."""
    values, vectors = linalg.eigh(gram, driver="evd")
    rotated = vectors.T @ targets

    def left_out_error(ridge: float) -> float:
        inverse = vectors / (values + ridge)
        return float(np.square(inverse @ rotated / (inverse * vectors).sum(axis=1)[:, None]).sum())

    return min(_RIDGES, key=left_out_error)


def exact_ridge(gram: Floats, targets: Floats, ridge: float) -> tuple[Floats, Floats]:
    """Coefficients, and each image's prediction from all the others, both (images, words).

    Overwrites `gram`.
    """
    gram[np.diag_indices_from(gram)] += ridge
    factor = linalg.cholesky(gram.T, overwrite_a=True, check_finite=False)
    root, _ = linalg.get_lapack_funcs("trtri", (factor,))(factor, overwrite_c=True)
    # The inverse of the penalised matrix is root @ root.T.
    coefficients = root @ (root.T @ targets)
    return coefficients, targets - coefficients / np.einsum("ij,ij->i", root, root)[:, None]


def landmark_ridge(
    gram: Floats, batches: Iterable[tuple[Floats, Sparse]], words: int, ridge: float
) -> Floats:
    """(landmarks, words) coefficients by Nyström's method, in memory that ignores the images.

    Each batch is some images' similarities to the landmarks, and their targets.
    """
    normal = np.asfortranarray(gram.T, np.float64)
    normal *= ridge
    moments = np.zeros((words, len(gram)))
    for similarities, targets in batches:
        rows = similarities.astype(np.float64)
        normal = linalg.blas.dsyrk(1, rows.T, 1, normal, overwrite_c=True)
        present = np.unique(targets.indices)
        moments[present] += targets[:, present].T @ rows
    # Duplicate photos among the landmarks would make the system singular.
    normal[np.diag_indices_from(normal)] += 1e-4
    factor = linalg.cho_factor(normal, overwrite_a=True, check_finite=False)
    return np.ascontiguousarray(linalg.cho_solve(factor, moments.T, overwrite_b=True), np.float32)
