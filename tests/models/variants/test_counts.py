import numpy as np
import pytest

from lexiview.models import counts
from lexiview.models.interface import Settings
from tests.models.blobs import training_of

# Blob 0 is sky and blob 1 is sea. Blob 2 is seen once, beside a better blob for its word.
ROWS = [("sky", [0]), ("sky", [0]), ("sky sea", [0, 1, 1]), ("sea", [1]), ("sky", [0, 2, 1])]
FITS = [counts.fit_mori, counts.fit_forward, counts.fit_reverse, counts.fit_both]


def test_mori_counts_every_region_for_every_keyword():
    table = counts.fit_mori(training_of(ROWS, 4), Settings()).table
    np.testing.assert_allclose(table, [[4 / 5, 3 / 6, 1, 0], [1 / 5, 3 / 6, 0, 0]], rtol=1e-6)


@pytest.mark.parametrize(
    ("fit", "links"),
    [
        (counts.fit_forward, [[4, 0], [0, 2]]),
        (counts.fit_reverse, [[4, 1], [0, 3]]),
        (counts.fit_both, [[8, 1], [0, 5]]),
    ],
)
def test_tables_are_the_links_of_the_best_alignments(fit, links):
    rows = [*ROWS[:4], ("sky", [0, 1])]
    table = fit(training_of(rows, 2), Settings(iterations=10)).table
    np.testing.assert_allclose(table, links / np.sum(links, axis=0), rtol=1e-6)


def test_tied_words_share_a_link():
    table = counts.fit_reverse(training_of([("sun moon", [0])], 1), Settings()).table
    assert table.tolist() == [[0.5], [0.5]]


@pytest.mark.parametrize("fit", FITS)
def test_images_without_words_or_blobs_change_nothing(fit):
    plain = fit(training_of(ROWS, 4), Settings())
    padded = fit(training_of([("", [1, 3]), *ROWS, ("sky", [])], 4), Settings(unlabelled=0.7))
    np.testing.assert_allclose(padded.table, plain.table, atol=1e-6)
    assert padded.unlabelled == 0.7
