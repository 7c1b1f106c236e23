import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.errors import Cancelled
from lexiview.models import borrowing, translation
from lexiview.models.interface import Settings
from tests.models.blobs import images_of, training_of

# No image has both of the tiger's blobs, 0 and 1. Blob 6 is never seen.
ROWS = [
    *[("tiger grass", [0, 2]), ("tiger grass", [1, 2])] * 2,
    *[("grass", [2, 3]), ("sea boat", [4, 5]), ("sea", [4, 3])] * 4,
]


def best(model, images):
    return [model.words[j] for j in model.image_scores(images).argmax(axis=1)]


def test_the_words_of_like_images_win():
    model = borrowing.fit(training_of(ROWS, 7), Settings())
    assert best(model, images_of([[0, 1], [5, 4], [2, 3, 6]], 7)) == ["tiger", "boat", "grass"]


def test_a_profile_has_the_blobs_of_images_with_the_same_keywords():
    profiles = np.exp(borrowing.fit(training_of(ROWS, 7), Settings()).profiles[:6])
    np.testing.assert_allclose(profiles.sum(axis=0), 1, rtol=1e-5)
    assert profiles[1, 0] > 3 * profiles[5, 0]


def test_images_without_a_known_blob_get_no_words():
    model = borrowing.fit(training_of(ROWS, 7), Settings())
    assert not model.image_scores(images_of([[], [6]], 7)).any()


def test_regions_are_labelled_by_rtm():
    training = training_of(ROWS, 7)
    model = borrowing.fit(training, Settings("borrow", unlabelled=0.5))
    np.testing.assert_array_equal(model.table, translation.fit(training, Settings("rtm")).table)
    assert model.unlabelled == 0.5


def test_a_large_corpus_shares_a_bounded_number_of_profiles(monkeypatch):
    monkeypatch.setattr(borrowing, "MOST_PROFILES", 60)
    model = borrowing.fit(training_of([*ROWS * 30, ("moon", [6])], 7), Settings())
    assert model.profiles.shape == (7, 60)
    assert best(model, images_of([[0, 1], [5, 4], [6]], 7)) == ["tiger", "boat", "moon"]


def test_a_fit_can_be_cancelled():
    def cancel(stage, done, total):
        if total == len(ROWS):
            raise Cancelled

    with pytest.raises(Cancelled):
        borrowing.fit(training_of(ROWS, 7), Settings(), cancel)


_words = st.sets(st.sampled_from("abcd")).map(lambda words: " ".join(sorted(words)))


@given(rows=st.lists(st.tuples(_words, st.lists(st.integers(0, 5), max_size=5)), max_size=8))
def test_scores_are_distributions_that_ignore_the_other_images(rows):
    training = training_of([("a", []), *rows], 6)
    model = borrowing.fit(training, Settings())
    scores = model.image_scores(training.images)
    assert (scores >= 0).all()
    assert set(scores.sum(axis=1).round(9)) <= {0, 1}
    for row in range(len(scores)):
        alone = model.image_scores(training.images.take(np.array([row])))
        np.testing.assert_array_equal(alone[0], scores[row])


def test_it_beats_the_papers_models_on_corel5k(on_corel5k):
    summary, _ = on_corel5k("borrow")
    assert summary.f1 >= 0.14
    assert summary.n_plus >= 100
