import numpy as np
import pytest

from lexiview.models import catalogue
from lexiview.models.data import Images, Training, blob_matrix, keyword_matrix
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics, average_precision, best_words
from lexiview.sources.readers import read_corpus


def _images(runs, blob_count):
    starts = np.cumsum([0, *map(len, runs)])
    blobs = np.array([blob for run in runs for blob in run], int).reshape(-1, 1)
    return Images(starts, blob_matrix(blobs, blob_count), np.ones(len(blobs)), np.arange(len(runs)))


@pytest.fixture
def images_of():
    """images_of([[blob, ...], ...], blob_count)"""
    return _images


@pytest.fixture
def training_of():
    """training_of([("word word", [blob, ...]), ...], blob_count)"""

    def make(rows, blob_count):
        images = _images([blobs for _, blobs in rows], blob_count)
        return Training.of(images, [words.split() for words, _ in rows])

    return make


@pytest.fixture(scope="session")
def on_corel5k(corpora):
    """on_corel5k(model, iterations) gives the test split's summary and mAP."""
    folder = corpora / "corel5k-blobs"
    corpus = read_corpus(folder / "Corel5k-train-sparse.arff", folder / "Corel5k-test-sparse.arff")
    train, test = ([e for e in corpus.entries if e.split == split] for split in ("train", "test"))
    known, new = (_images([e.blobs for e in part], corpus.blob_count) for part in (train, test))
    training = Training.of(known, [e.keywords for e in train])
    truth = keyword_matrix([e.keywords for e in test], training.words)

    def score(model, iterations=100):
        scores = catalogue.fit(training, Settings(model, iterations=iterations)).image_scores(new)
        summary = WordMetrics.of(best_words(scores)[0], truth).summary()
        return summary, np.nanmean(average_precision(scores, truth))

    return score
