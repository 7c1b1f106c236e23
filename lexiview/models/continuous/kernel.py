"""The Gaussian kernel on unit vectors, and the two learners built on it.

The algebra is NumPy's, mostly matrix products. SciPy's factorisations hold the GIL, and would
stall the window.
"""

from collections.abc import Iterable

import numpy as np

from lexiview.arrays import Floats, Sparse

_SMALL = 256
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
    # Subspace iteration: only the leading axes are wanted.
    shape = len(gram), min(2 * count, len(gram))
    basis = np.random.default_rng(0).standard_normal(shape).astype(gram.dtype)
    for _ in range(4):
        basis = np.linalg.qr(centred @ basis).Q
    values, turn = np.linalg.eigh(basis.T @ centred @ basis)
    values, vectors = values[-count:], basis @ turn[:, -count:]
    real = values > 1e-4
    axes = vectors[:, real] / np.sqrt(values[real])
    return axes, means @ axes


def inverse_root(matrix: Floats) -> Floats:
    """Turn a positive definite matrix, in place, into the inverse of its lower Cholesky factor."""
    if len(matrix) <= _SMALL:
        matrix[:] = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
        return matrix
    half = len(matrix) // 2
    upper = inverse_root(matrix[:half, :half])
    below = matrix[half:, :half] @ upper.T
    matrix[half:, half:] -= below @ below.T
    lower = inverse_root(matrix[half:, half:])
    matrix[half:, :half], matrix[:half, half:] = -lower @ (below @ upper), 0
    return matrix


def choose_ridge(gram: Floats, targets: Floats) -> float:
    """The penalty under which each image's targets are best predicted from all the others."""
    values, vectors = np.linalg.eigh(gram)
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
    root = inverse_root(gram).T
    # The inverse of the penalised matrix is root @ root.T.
    coefficients = root @ (root.T @ targets)
    return coefficients, targets - coefficients / np.einsum("ij,ij->i", root, root)[:, None]


def landmark_ridge(
    gram: Floats, batches: Iterable[tuple[Floats, Sparse]], words: int, ridge: float
) -> Floats:
    """(landmarks, words) coefficients by Nyström's method, in memory that ignores the images.

    Each batch is some images' similarities to the landmarks, and their targets.
    """
    normal = gram.astype(np.float64)
    normal *= ridge
    moments = np.zeros((words, len(gram)))
    for similarities, targets in batches:
        rows = similarities.astype(np.float64)
        normal += rows.T @ rows
        present = np.unique(targets.indices)
        moments[present] += targets[:, present].T @ rows
    # Duplicate photos among the landmarks would make the system singular.
    normal[np.diag_indices_from(normal)] += 1e-4
    root = inverse_root(normal)
    return np.asarray(root.T @ (root @ moments.T), np.float32)
