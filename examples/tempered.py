"""RTM with a prior that favours rare words: word j gets α · (mean frequency / frequency)^beta."""

import numpy as np
from scipy import sparse


def fit(training, beta=0.2, iterations=100):
    w = training.keywords.tocoo()  # images × words: an entry for each keyword of each image
    b = training.images.blob_counts  # images × blobs
    frequency = np.maximum(training.frequency, 1)
    alpha = 400 / 42.7 * frequency.mean()  # RTM's default, which is 400 on Corel5k
    prior = alpha * (frequency.mean() / frequency) ** beta

    # A link joins one keyword of an image to one of that image's blobs.
    links = b[w.row].tocoo()
    words, blobs = w.col[links.row], links.col
    shape = len(training.words), b.shape[1]

    t = np.ones(shape) * (b.sum(axis=0) > 0) / shape[0]
    for _ in range(iterations):
        weights = links.data * t[words, blobs]
        explained = np.bincount(links.row, weights, w.nnz)
        shares = weights / np.maximum(explained[links.row], 1e-300)
        counts = sparse.coo_array((shares, (words, blobs)), shape).toarray()
        t = counts + t * (prior / np.maximum(t.sum(axis=1), 1e-300))[:, None]
        t /= np.maximum(t.sum(axis=0), 1e-300)
    return t
