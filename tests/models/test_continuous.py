from dataclasses import fields, replace

import numpy as np
import pytest
from scipy import optimize, sparse

from lexiview.errors import Cancelled, LexiViewError
from lexiview.models import gaussian
from lexiview.models.continuous import fit, fitting, little_to_learn, multiple_instance
from lexiview.models.continuous.bags import make_bags
from lexiview.models.data import Training, keyword_matrix
from lexiview.models.interface import UNLABELLED, Settings
from lexiview.models.scoring import best_words
from lexiview.progress import silent
from tests.models.scenes import OBJECTS, Scenes, images_of, scenes


@pytest.fixture(scope="module")
def model():
    return scenes(90, 1).fit()


@pytest.mark.parametrize("learned", [True, False], ids=["embeddings", "mixed units"])
def test_regions_and_images_get_their_words_from_keywords_alone(learned):
    model, test = scenes(90, 1, learned=learned).fit(), scenes(40, 2, learned=learned)
    assert (test.labels(model) == test.truth).mean() > 0.95
    best = np.array(model.words)[best_words(model.image_scores(test.images))[0]]
    assert all(set(row) <= set(five) for row, five in zip(test.keywords, best, strict=True))


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("objects", [OBJECTS, ["dog"]], ids=["six words", "one word"])
def test_untagged_scenery_stays_unlabelled(objects, aligned):
    model, test = scenes(90, 1, objects, objects).fit(), scenes(40, 2, objects, objects)
    expected = np.where(np.isin(test.truth, objects), test.truth, "")
    assert (test.labels(model, aligned) == expected).mean() > 0.9


def test_a_photo_tagged_only_dog_is_not_all_dog_in_a_well_tagged_corpus(model):
    test = scenes(20, 2, ["dog"], ["dog"])
    assert (
        test.labels(model, aligned=True) == np.where(test.truth == "dog", "dog", "")
    ).mean() > 0.95


def test_the_user_sets_how_much_stays_unlabelled():
    training = scenes(60, 1, OBJECTS)
    models = [training.fit(share) for share in (0, 0.2, 0.6, 1)]
    for aligned in (False, True):
        left = [(training.labels(model, aligned) == "").mean() for model in models]
        assert left == sorted(left)
        assert (left[0], left[-1]) == (0, 1)


def test_a_fit_repeats_exactly(model):
    again = scenes(90, 1).fit()
    for field in fields(model):
        assert np.array_equal(getattr(model, field.name), getattr(again, field.name))


def test_an_image_is_predicted_alike_in_any_company(model):
    images = scenes(300, 2).images
    rows = np.array([299, 3])
    few, regions = images.take(rows), images.regions_of(rows)
    np.testing.assert_allclose(model.image_scores(few), model.image_scores(images)[rows], 1e-9)
    assert np.array_equal(
        model.label_regions(few).words, model.label_regions(images).words[regions]
    )


def test_labels_agree_with_region_scores_and_an_empty_row_is_free(model):
    images = scenes(5, 2).images
    scores = model.region_scores(images)
    labels = model.label_regions(images, keyword_matrix([[]] * 5, model.words))
    assert np.array_equal(labels.words, scores.argmax(axis=1))
    np.testing.assert_allclose(labels.confidence, scores.max(axis=1), 1e-5)
    assert scores.min() >= 0
    assert scores.sum(axis=1).max() <= 1 + 1e-9


def test_a_corpus_beyond_every_bound_keeps_its_rarest_word(monkeypatch):
    monkeypatch.setattr(fitting, "_SAMPLE", 50)
    monkeypatch.setattr(fitting, "_EXEMPLARS", 60)
    monkeypatch.setattr(fitting, "_ALIGNED_REGIONS", 800)
    training, test = scenes(600, 1, objects=OBJECTS[1:] * 12 + ["cat"]), scenes(60, 2)
    model = training.fit()
    assert len(model.exemplars) == 60
    right = test.labels(model) == test.truth
    assert right.mean() > 0.9
    assert right[test.truth == "cat"].mean() > 0.9


def test_many_images_weaken_the_penalty_that_a_few_chose(monkeypatch):
    penalties, solve = [], gaussian.landmark_ridge
    monkeypatch.setattr(fitting, "_EXEMPLARS", 60)
    monkeypatch.setattr(gaussian, "choose_ridge", lambda *_: 5)
    monkeypatch.setattr(
        gaussian, "landmark_ridge", lambda *given: penalties.append(given[3]) or solve(*given)
    )
    scenes(600, 1).fit()
    assert penalties == [0.5]


def test_more_words_than_the_shortlist_holds():
    training = scenes(120, 1)
    keywords = [[*row, f"roll {image // 2}"] for image, row in enumerate(training.keywords)]
    model, test = replace(training, keywords=keywords).fit(), scenes(30, 2)
    assert (test.labels(model) == test.truth).mean() > 0.8
    everything = sparse.csr_array(np.ones((30, len(model.words))))
    assert (model.label_regions(test.images, everything).words != UNLABELLED).all()


@pytest.mark.parametrize("starts", [[0, 1], [0, 2, 4], [0, 0, 3, 3]])
@pytest.mark.parametrize("spread", [0, 1], ids=["identical", "distinct"])
@pytest.mark.parametrize("summary", [0, 7])
@pytest.mark.filterwarnings("error")
def test_the_smallest_corpora_give_finite_answers(starts, spread, summary):
    count, random = len(starts) - 1, np.random.default_rng(0)
    regions = spread * random.random((starts[-1], 5), "f")
    images = images_of(regions, spread * random.random((count, summary), "f"), starts)
    model = Scenes(images, None, [["dog"]] * count).fit()
    assert np.array_equal(model.image_scores(images)[:, 0] > 0, np.diff(starts) > 0)
    confidence = model.label_regions(images, keyword_matrix([["dog"]] * count, ["dog"])).confidence
    assert ((confidence >= 0) & (confidence <= 1)).all()
    assert model.image_scores(images.take(np.arange(0))).shape == (0, 1)


def test_a_word_that_holding_out_removed_is_never_given():
    whole = scenes(60, 1)
    kept = np.flatnonzero(["cat" not in row for row in whole.keywords])
    model = fit(Training.of(whole.images, whole.keywords).take(kept), Settings(), silent)
    assert not model.image_scores(whole.images)[:, model.words.index("cat")].any()
    assert "cat" not in whole.labels(model)


def test_refusals_and_cancelling():
    training = scenes(10, 1)
    with pytest.raises(LexiViewError, match="only blobs"):
        replace(training, images=replace(training.images, read_features=None)).fit()
    with pytest.raises(LexiViewError, match="with a region"):
        Scenes(images_of(np.empty((0, 3)), np.empty((1, 0)), [0, 0]), None, [["dog"]]).fit()

    def cancel(stage, done, total):
        if stage.startswith("Aligning"):
            raise Cancelled

    with pytest.raises(Cancelled):
        training.fit(progress=cancel)


def test_the_documented_objective_and_its_gradient():
    random = np.random.default_rng(0)
    vectors, odds, tagged = random.normal(size=(5, 3)), random.random((2, 4)), np.eye(2, 3) == 0
    images = images_of(vectors, np.empty((2, 0)), [0, 4, 5])
    bags = make_bags(images, vectors, np.zeros((2, 3)), tagged, 1)

    def objective(logits):
        p = gaussian.softmax(logits.reshape(2, 4, 4).copy(), axis=1)
        total = 0
        for image, size in enumerate([4, 1]):
            own, null = p[image, :2, :size], p[image, -1, :size]
            total += np.log(own.sum(axis=1)).sum()
            total += 3 * np.log(odds[image, :size] * own.sum(axis=0) + null).mean()
        return total

    logits = random.normal(size=32)
    p = gaussian.softmax(logits.reshape(2, 4, 4).copy(), axis=1)
    value, expected = multiple_instance._bag_term(bags, odds, bags.filled * [[3 / 4], [3]], p)
    assert value == pytest.approx(objective(logits))
    slopes = expected - p * expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(slopes.ravel(), optimize.approx_fprime(logits, objective), atol=1e-5)


@pytest.mark.parametrize(
    ("keywords", "little"),
    [
        ([["dog"]] * 50, True),
        ([["dog", "lead"]] * 48 + [["dog"], ["cat"]] + [[]] * 50, True),
        ([["dog"], ["cat"], ["hen"]], True),
        ([[]] * 5, True),
        ([["dog"], ["cat"]] * 5, False),
        ([["skin", "hair", "coat", "hat", "bag"], ["skin", "hair", "dress", "belt"]] * 9, False),
    ],
)
def test_keywords_that_hardly_vary_leave_little_to_learn(keywords, little):
    words = sorted({word for row in keywords for word in row})
    assert little_to_learn(keyword_matrix(keywords, words)) == little


def test_the_ridge_shortcuts_match_plain_refitting():
    random = np.random.default_rng(0)
    vectors, targets = gaussian.unit(random.normal(size=(20, 6))), random.random((20, 3))
    gram = gaussian.similarity(vectors @ vectors.T, 2)
    coefficients, left_out = gaussian.exact_ridge(gram.copy(), targets, 0.1)
    without_first = np.linalg.solve(gram[1:, 1:] + 0.1 * np.eye(19), targets[1:])
    np.testing.assert_allclose(left_out[0], gram[0, 1:] @ without_first)
    batches = [(gram[rows], sparse.csr_array(targets[rows])) for rows in (slice(7), slice(7, 20))]
    by_landmarks = gaussian.landmark_ridge(gram.copy(), batches, 3, 0.1)
    np.testing.assert_allclose(gram @ by_landmarks, gram @ coefficients, atol=1e-2)


@pytest.mark.parametrize("dimensions", [3, 200])
def test_landmarks_in_float32_predict_as_in_float64_even_with_copies_among_them(dimensions):
    random = np.random.default_rng(0)
    vectors = gaussian.unit(random.normal(size=(20_000, dimensions))).astype(np.float32)
    vectors[:200] = vectors[200:400]
    near = gaussian.similarity(vectors @ vectors[:600].T, 1.4)
    targets = sparse.csr_array(1.0 * (vectors[:, :3] > 0.1))
    batches = [
        (near[top : top + 2000], targets[top : top + 2000]) for top in range(0, 20_000, 2000)
    ]
    found = gaussian.landmark_ridge(near[:600].copy(), batches, 3, 0.015)
    exact = near.astype(float)
    normal = exact.T @ exact + 0.015 * exact[:600] + 1e-4 * np.eye(600)
    expected = exact @ np.linalg.solve(normal, exact.T @ targets)
    np.testing.assert_allclose(exact @ found, expected, atol=0.01)
