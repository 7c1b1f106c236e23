import numpy as np
import pytest

from lexiview.models import catalogue
from lexiview.models.data import Training, keyword_matrix
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics, average_precision, best_words
from lexiview.sources.readers import read_corpus
from tests.models.blobs import images_of


@pytest.fixture(scope="session")
def on_corel5k(corpora):
    """on_corel5k(model, iterations) gives the test split's summary and mAP."""
    folder = corpora / "corel5k-blobs"
    corpus = read_corpus(folder / "Corel5k-train-sparse.arff", folder / "Corel5k-test-sparse.arff")
    train, test = ([e for e in corpus.entries if e.split == split] for split in ("train", "test"))
    known, new = (images_of([e.blobs for e in part], corpus.blob_count) for part in (train, test))
    training = Training.of(known, [e.keywords for e in train])
    truth = keyword_matrix([e.keywords for e in test], training.words)

    def score(model, iterations=100):
        scores = catalogue.fit(training, Settings(model, iterations=iterations)).image_scores(new)
        summary = WordMetrics.of(best_words(scores)[0], truth).summary()
        return summary, np.nanmean(average_precision(scores, truth))

    return score
