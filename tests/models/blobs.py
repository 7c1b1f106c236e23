"""Small corpora of blobs, written out in a test."""

import numpy as np

from lexiview.models.data import Images, Training, blob_matrix


def images_of(runs, blob_count):
    """From [[blob, ...], ...]."""
    starts = np.cumsum([0, *map(len, runs)])
    blobs = np.array([blob for run in runs for blob in run], int).reshape(-1, 1)
    return Images(starts, blob_matrix(blobs, blob_count), np.ones(len(blobs)), np.arange(len(runs)))


def training_of(rows, blob_count):
    """From [("word word", [blob, ...]), ...]."""
    images = images_of([blobs for _, blobs in rows], blob_count)
    return Training.of(images, [words.split() for words, _ in rows])
