import numpy as np
import pytest

from lexiview.models import clir, cooccurrence
from lexiview.models.table import TableModel
from tests.models.blobs import images_of, training_of

ROWS = [("sky sea", [0, 0, 1]), ("sky sea", [0]), ("sky", [0]), ("sky cat", [2])]


@pytest.fixture
def training():
    return training_of(ROWS, 4)


@pytest.fixture
def base(training):
    """Blob 0 is sky, 1 is sea and 2 is cat; blob 3 was never seen."""
    assert training.words == ("sky", "sea", "cat")
    return TableModel(training.words, np.eye(3, 4, dtype=np.float32), unlabelled=0.3)


def test_cooccurrence_passes_a_words_score_to_its_companions(base, training):
    scores = cooccurrence.extend(base, training).image_scores(images_of([[0], [1, 2], []], 4))
    np.testing.assert_allclose(scores, [[4 / 7, 2 / 7, 1 / 7], [1 / 2, 1 / 4, 1 / 4], [0, 0, 0]])


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [(clir.by_documents, [3 / 4, 1 / 4, 0]), (clir.by_terms, [4 / 6, 1 / 6, 0])],
)
def test_clir_weights_each_distinct_blob_by_its_frequency(modifier, expected, base, training):
    scores = modifier(base, training).image_scores(images_of([[0, 1, 1, 3], [3]], 4))
    np.testing.assert_allclose(scores, [expected, [0, 0, 0]])


@pytest.mark.parametrize("modifier", [cooccurrence.extend, clir.by_documents, clir.by_terms])
def test_region_labels_stay_the_tables(modifier, base, training):
    model = modifier(base, training)
    assert model.label_regions(training.images).words.tolist() == [0, 0, 1, 0, 0, 2]
    assert model.unlabelled == 0.3


@pytest.mark.parametrize(
    ("model", "n_plus", "figures"),
    [
        ("tm+cooc", 34, (0.0566, 0.0505, 0.0534, 0.1192)),
        ("tm+clir", 48, (0.0653, 0.0659, 0.0656, 0.1029)),
    ],
)
def test_reference_figures_on_corel5k(model, n_plus, figures, on_corel5k):
    summary, mean_ap = on_corel5k(model, 5)
    assert abs(summary.n_plus - n_plus) <= 1
    found = summary.precision, summary.recall, summary.f1, mean_ap
    assert found == pytest.approx(figures, abs=0.003)
