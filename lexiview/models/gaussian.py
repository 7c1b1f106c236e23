"""The Gaussian kernel on unit vectors, and the two learners built on it.

The algebra is NumPy's, mostly matrix products. SciPy's factorisations hold the GIL, and would
stall the window.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from lexiview.arrays import Floats, Sparse
from lexiview.workers import in_parallel

_SMALL = 128
_BAND = 384
_AXES = 128
_RIDGES = (0.015, 0.05, 0.15, 0.5, 1.5, 5.0)


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays so."""
    return np.asarray(vectors / np.maximum(_lengths(vectors), 1e-12)[..., None])


class Rounded:
    """Vectors whose dot products with others are the same in any company and on any processor.

    BLAS rounds a float32 row according to its place in the matrix, which could change a label. But
    between whole-numbered vectors shorter than 2¹², every partial sum is exact.
    """

    def __init__(self, vectors: Floats) -> None:
        self.steps = (np.maximum(_lengths(vectors), 1e-12) / 4000).astype(np.float32)
        self.counts = np.rint(vectors / self.steps[:, None], dtype=np.float32)

    def dot(self, vectors: Floats) -> Floats:
        """(vectors, own vectors), to within about 1e-4 of the product of their lengths."""
        other = Rounded(vectors)
        products: Floats = other.counts @ self.counts.T
        products *= other.steps[:, None]
        products *= self.steps
        return products


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...d,...d->...", vectors, vectors)))


def softmax(logits: Floats, axis: int) -> Floats:
    """In place. Nothing comes out so small as to be subnormal, which is slow."""
    logits -= logits.max(axis=axis, keepdims=True)
    np.exp(np.maximum(logits, -40, out=logits), out=logits)
    logits /= logits.sum(axis=axis, keepdims=True)
    return logits


def similarity(cosines: Floats, sharpness: float) -> Floats:
    """exp(sharpness * (cosine - 1)), in place."""
    cosines -= 1
    cosines *= sharpness
    return np.exp(cosines, out=cosines)


def _in_bands(work: Callable[[slice], None], rows: int) -> None:
    """On every core, which BLAS alone would use for nothing but the products."""
    bands = [slice(top, top + _BAND) for top in range(0, rows, _BAND)]
    list(in_parallel(work, bands, len(bands)))


def inverse_root(matrix: Floats) -> Floats:
    """Turn a positive definite matrix, in place, into the inverse of its lower Cholesky factor."""
    if len(matrix) <= _SMALL:
        matrix[:] = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
        return matrix
    half = len(matrix) // 2
    first = inverse_root(matrix[:half, :half])
    across = _lower_times(first, matrix[:half, half:])
    matrix[half:, half:] -= across.T @ across
    second = inverse_root(matrix[half:, half:])
    corner = _lower_times(second, _upper_times(first.T, across).T)
    np.negative(corner, out=matrix[half:, :half])
    matrix[:half, half:] = 0
    return matrix


def _lower_times(lower: Floats, other: Floats) -> Floats:
    """lower @ other, a band of rows at a time, so that most of the zeros are left out."""
    product = np.empty(other.shape, other.dtype)
    for top in range(0, len(lower), _BAND):
        end = top + _BAND
        np.matmul(lower[top:end, :end], other[:end], out=product[top:end])
    return product


def _upper_times(upper: Floats, other: Floats) -> Floats:
    product = np.empty(other.shape, other.dtype)
    for top in range(0, len(upper), _BAND):
        np.matmul(upper[top : top + _BAND, top:], other[top:], out=product[top : top + _BAND])
    return product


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
    root = inverse_root(gram)
    # The inverse of the penalised matrix is root.T @ root.
    coefficients = _upper_times(root.T, _lower_times(root, targets))
    return coefficients, targets - coefficients / np.einsum("ij,ij->j", root, root)[:, None]


def landmark_ridge(
    gram: Floats, batches: Iterable[tuple[Floats, Sparse]], words: int, ridge: float
) -> Floats:
    """(landmarks, words) coefficients by Nyström's method, in memory that ignores the images.

    Each batch is some images' similarities to the landmarks, and their targets.
    """
    # Squaring the similarities in float32 would drown their small parts in the rounding of the
    # large. So the large parts, which lie along a few axes, go in columns of their own.
    axes = np.linalg.qr(gram @ gram[:, :: -(-len(gram) // _AXES)].astype(float))[0].astype(
        np.float32
    )
    count, width = len(gram), sum(axes.shape)
    squares, sums = np.zeros((width, width)), np.zeros((words, width), np.float32)

    def add_upper_half(columns: Floats, band: slice) -> None:
        squares[band, band.start :] += columns[:, band].T @ columns[:, band.start :]

    for similarities, targets in batches:
        columns = np.empty((len(similarities), width), np.float32)
        along = columns[:, count:] = similarities @ axes
        small = np.matmul(along, axes.T, out=columns[:, :count])
        np.subtract(similarities, small, out=small)
        _in_bands(partial(add_upper_half, columns), width)
        sums += targets.T.tocsr().astype(np.float32) @ columns
        del similarities, columns, small

    # Back from the columns to the landmarks, in place.
    axes, normal = axes.astype(float), squares[:count, :count]
    corner = np.triu(squares[count:, count:]) + np.triu(squares[count:, count:], 1).T
    cross = squares[:count, count:] + axes @ corner / 2
    left, right = np.hstack([cross, axes]), np.hstack([axes, cross])

    def complete(band: slice) -> None:
        rest = slice(band.start, None)
        normal[band, rest] += left[band] @ right[rest].T + ridge * gram[band, rest]
        normal[rest, band] = normal[band, rest].T

    _in_bands(complete, count)
    # Duplicate photos among the landmarks would make the system singular.
    normal[np.diag_indices_from(normal)] += 1e-4
    root, coefficients = inverse_root(normal), np.empty((count, words), np.float32)

    def solve(band: slice) -> None:
        moments = axes @ sums[band, count:].T + sums[band, :count].T
        coefficients[:, band] = _upper_times(root.T, _lower_times(root, moments))

    _in_bands(solve, words)
    return coefficients
