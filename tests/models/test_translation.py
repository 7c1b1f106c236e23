import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lexiview import LexiViewError
from lexiview.models import catalogue, em, translation
from lexiview.models.data import Images, blob_matrix, keyword_matrix
from lexiview.models.interface import UNLABELLED, Settings
from lexiview.models.table import TableModel
from tests.models import blobs

BLOBS = 12
corpora = st.lists(
    st.tuples(
        st.lists(st.sampled_from("abcdefghijk"), max_size=4, unique=True).map(" ".join),
        st.lists(st.integers(0, BLOBS - 3), max_size=12),
    ),
    min_size=1,
    max_size=25,
).filter(lambda rows: any(map(all, rows)))
images_of = partial(blobs.images_of, blob_count=BLOBS)
training_of = partial(blobs.training_of, blob_count=BLOBS)
alphas = st.sampled_from([0, 1e-6, 0.3, 7, 400, 1e4, 1e6])


def textbook(training, alpha, iterations):
    w, b = training.keywords.toarray(), training.images.blob_counts.toarray()
    t = np.ones((w.shape[1], BLOBS)) / w.shape[1] * ((w.T @ b).sum(axis=0) > 0)
    for _ in range(iterations):
        explained, rows = b @ t.T, t.sum(axis=1, keepdims=True)
        counts = np.divide(w, explained, out=np.zeros_like(w), where=explained > 0).T @ b
        t = t * (np.divide(alpha, rows, out=np.zeros_like(rows), where=rows > 0) + counts)
        t /= np.maximum(t.sum(axis=0), 1e-300)
    return t


@given(corpora, alphas, st.sampled_from([0, 1, 5, 100]))
def test_the_table_is_the_textbook_one(rows, alpha, iterations):
    training = training_of(rows)
    table = translation.fit(training, Settings("rtm", alpha, iterations)).table
    np.testing.assert_allclose(
        table, textbook(training, alpha, iterations), atol=1e-5, rtol=0, equal_nan=False
    )
    assert not table[:, -2:].any()


@given(corpora, alphas)
def test_the_objective_never_falls(rows, alpha):
    training = training_of(rows)
    models = translation.fit_in_stages(training, Settings("rtm", alpha), range(30))
    values = np.array([translation.objective(training, model.table, alpha) for model in models])
    assert np.isfinite(values).all()
    assert (np.diff(values) >= -1e-6 * np.maximum(np.abs(values[1:]), 1)).all()


@given(corpora, alphas)
def test_stopping_on_the_way_changes_nothing(rows, alpha):
    training, settings = training_of(rows), Settings("rtm", alpha, 20)
    *_, last = translation.fit_in_stages(training, settings, [1, 7, 20])
    assert np.array_equal(last.table, translation.fit(training, settings).table)


def test_one_word_takes_every_seen_blob():
    model = translation.fit(training_of([("a", [0, 1, 1]), ("", [2])]), Settings("rtm", 1e6))
    np.testing.assert_allclose(model.table[0, :3], [1, 1, 0], atol=1e-6)
    assert model.label_regions(images_of([[1, 2]])).words.tolist() == [0, UNLABELLED]


def test_a_word_on_more_images_than_short_indices_can_count():
    count = 70_000
    words = sparse.csr_array(np.stack([np.ones(count), np.arange(count) % 4 == 0], axis=1))
    sources = sparse.csr_array(np.eye(2)[np.arange(count) % 2])
    table = em.estimate(em.Cooccurrences.of(words, sources), 0, 3)
    np.testing.assert_allclose(table, [[2 / 3, 1], [1 / 3, 0]], atol=1e-5)


def test_words_that_always_go_together_tie_and_the_alphabet_decides():
    model = translation.fit(training_of([("b a", [0, 1]), ("c", [1, 2])]), Settings("tm"))
    assert model.words == ("a", "b", "c")
    assert model.dominant_blobs[0] == model.dominant_blobs[1] > 0
    assert model.blob_words[0] == 0


def test_under_ntm_the_larger_tm_value_breaks_a_tie():
    model = translation.normalised(
        TableModel(("often", "seldom"), np.array([[0.4], [0.6]], np.float32))
    )
    images = Images(np.array([0, 1]), blob_matrix(np.array([[0]]), 1), np.ones(1), np.arange(1))
    assert model.dominant_blobs.tolist() == [1, 1]
    assert model.label_regions(images).words.tolist() == [1]
    both = keyword_matrix([["often", "seldom"]], model.words)
    assert model.label_regions(images, both).words.tolist() == [1]


def test_a_photo_tagged_only_dog_is_not_all_dog():
    rows = [
        ("dog grass", [0, 1]),
        ("grass", [1]),
        ("grass cow", [1, 2]),
        ("dog", [0]),
    ]
    training = training_of(rows * 5)
    model = translation.fit(training, Settings("tm"))
    photo, dog = images_of([[0, 1]]), keyword_matrix([["dog"]], model.words)
    assert model.label_regions(photo, dog).words.tolist() == [model.words.index("dog"), UNLABELLED]
    assert (model.leaving(0).label_regions(photo, dog).words == model.words.index("dog")).all()


@given(corpora, alphas)
def test_expected_counts_are_the_next_step(rows, alpha):
    training = training_of(rows)
    table, blob = textbook(training, alpha, 3), next(b[0] for words, b in rows if b and words)
    parts = [
        translation.expected_counts(training, table, alpha, j, blob) for j in range(len(table))
    ]
    counts = np.array([images.sum() + prior for images, prior in parts])
    np.testing.assert_allclose(
        counts / counts.sum(), textbook(training, alpha, 4)[:, blob], atol=1e-9
    )


def test_cmrm_is_its_formula():
    training = training_of([("a b", [0, 1, 1]), ("b", [1, 2]), ("c a", [3])])
    w, b = training.keywords.toarray(), training.images.blob_counts.toarray()[:, :4]
    sizes = (w.sum(axis=1) + b.sum(axis=1))[:, None]
    word = 0.9 * w / sizes + 0.1 * w.sum(axis=0) / sizes.sum()
    blob = 0.1 * b / sizes + 0.9 * b.sum(axis=0) / sizes.sum()
    expected = (blob[:, 1] ** 2 * blob[:, 3]) @ word
    scores = catalogue.fit(training, Settings("cmrm")).image_scores(images_of([[1, 1, 3, 9], [9]]))
    np.testing.assert_allclose(scores, [expected / expected.sum(), [0, 0, 0]])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings("rmt"), "no model 'rmt'"),
        (Settings("cmrm+cooc"), "scores from a translation table"),
        (Settings("continuous"), "only blobs"),
        (Settings(alpha=-1), "α must be"),
        (Settings(alpha=float("nan")), "α must be"),
        (Settings(iterations=-1), "Iterations"),
        (Settings(unlabelled=2), "between 0 and 1"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, cause):
    with pytest.raises(LexiViewError, match=cause):
        catalogue.fit(training_of([("a", [0])]), settings)


@pytest.mark.parametrize("alpha", [0, 30])
def test_a_second_thread_changes_no_bit_of_the_table(monkeypatch, alpha):
    random = np.random.default_rng(0)
    counts = (sparse.csr_array(1.0 * (random.random((2000, n)) < 0.05)) for n in (80, 200))
    layout, tables = em.Cooccurrences.of(*counts), []
    for cores in (1, 2, 2, 2):
        monkeypatch.setattr(em, "core_count", lambda cores=cores: cores)
        tables.append(em.estimate(layout, alpha, 100))
    assert len(layout.pair_sums.terms) > em._TERMS_FOR_TWO_THREADS
    assert all(np.array_equal(table, tables[0]) for table in tables)


def test_warming_up_compiles_all_that_a_real_fit_needs(sample):
    script = """
import sys, lexiview
from lexiview.models import em, short_sums, translation
kernels = em._iterate, em._spread, em._find_cells, short_sums.interleave
translation.warm_up()
before = [kernel.signatures for kernel in kernels]
lexiview.load(sys.argv[1]).fit(alpha=1)
assert all(before) and [kernel.signatures for kernel in kernels] == before
"""
    subprocess.run([sys.executable, "-c", script, sample.path], check=True)
