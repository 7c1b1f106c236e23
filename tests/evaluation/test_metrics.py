import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from lexiview.evaluation import comparison, holdout, sweeps
from lexiview.evaluation.regions import Truth, score_regions
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics, average_precision, best_words
from lexiview.pipeline.prediction import Prediction


@given(st.integers(0, 10**6))
def test_word_metrics_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    scores, truth = random.integers(1, 4, (30, 9)) / 4, random.random((30, 9)) < 0.3
    truth[0] = True
    words = best_words(scores)[0]
    assert np.array_equal(words, np.argsort(-scores, kind="stable")[:, :5])
    predicted = np.eye(9, dtype=bool)[words].any(axis=1)
    ours = WordMetrics.of(words, sparse.csr_array(truth))
    theirs = metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)
    np.testing.assert_allclose([ours.precision, ours.recall], theirs[:2])
    expected = metrics.average_precision_score(truth, scores, average=None)
    np.testing.assert_allclose(average_precision(scores, sparse.csr_array(truth)), expected)


def test_unlabelled_pixels_are_wrong_except_for_a_class_that_is_no_word():
    overlap = sparse.csr_array([[0, 60, 0], [10, 20, 0], [50, 0, 10], [0, 0, 30]])
    truth = Truth(("background", "cat", "dog"), overlap, np.array([[20.0, 0, 0]]), np.zeros(4, int))
    scores = score_regions(np.array([1, 0, -1, 0]), ["dog", "cat"], truth)
    assert scores.accuracy == pytest.approx({"background": 70 / 80, "cat": 60 / 80, "dog": 30 / 40})
    assert scores.iou == pytest.approx({"background": 70 / 90, "cat": 60 / 80, "dog": 30 / 70})
    assert scores.pixel_accuracy == pytest.approx(160 / 200)


def test_perfect_regions_score_one(striped):
    figures = Prediction.of(striped.dataset, Settings("tm")).evaluate().figures()
    assert (figures["pixel_accuracy"], figures["class_accuracy"], figures["miou"]) == (1, 1, 1)
    assert "miou" not in Prediction.of(striped.dataset, Settings("cmrm")).evaluate().figures()


def test_ranking_a_block_of_words_at_a_time_changes_nothing(sample, monkeypatch):
    whole = Prediction.of(sample.dataset, Settings()).evaluate()
    monkeypatch.setattr(holdout, "_RANKED_CELLS", 200)
    np.testing.assert_array_equal(
        Prediction.of(sample.dataset, Settings()).evaluate().average_precision,
        whole.average_precision,
    )
    assert (np.diff(whole.precision_at_recall[whole.words.scored]) <= 0).all()


def test_intervals_hold_the_figure_and_the_paired_test_tells_runs_apart(sample):
    good, uniform = (
        Prediction.of(sample.dataset, Settings("tm")).evaluate(),
        Prediction.of(sample.dataset, Settings("tm", iterations=0)).evaluate(),
    )
    baseline, same, worse = comparison.compare(
        [("tm", good), ("again", good), ("uniform", uniform)]
    )
    for key, (low, high) in baseline.intervals.items():
        assert low < good.figures()[key] < high
    assert (baseline.p_values, same.p_values) == ({}, {"f1": 1, "map": 1})
    assert max(worse.p_values.values()) < 0.001


def test_a_stage_of_convergence_is_the_fit_with_that_many_iterations(sample):
    course = sweeps.convergence(
        sample.dataset.training, sample.dataset.holdout, sample.dataset.resolve(Settings("ntm"))
    )
    stage = next(stage for stage in course if stage.iterations == 5)
    assert (
        stage.summary
        == Prediction.of(sample.dataset, Settings("ntm", iterations=5)).evaluate().words.summary()
    )
    assert course[0].objective < stage.objective < course[-1].objective
