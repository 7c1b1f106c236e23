from dataclasses import dataclass, fields, replace

import numpy as np
import pytest
from scipy import optimize, sparse

from lexiview.errors import Cancelled, LexiViewError
from lexiview.models.continuous import fit, fitting, kernel, multiple_instance
from lexiview.models.data import Features, Images, Training, keyword_matrix
from lexiview.models.interface import UNLABELLED, Settings
from lexiview.models.scoring import best_words
from lexiview.progress import silent

OBJECTS = ["cat", "cow", "dog", "fox", "hen", "pig"]
SCENERY = ["grass", "road", "sand"]
THINGS = [*OBJECTS, *SCENERY, "sky"]
WIDTH = 24


@dataclass
class Scenes:
    images: Images
    truth: np.ndarray
    """What each region shows."""
    keywords: list

    def fit(self, unlabelled=None, progress=silent):
        settings = Settings("continuous", unlabelled=unlabelled)
        return fit(Training.of(self.images, self.keywords), settings, progress)

    def labels(self, model, aligned=False):
        keywords = keyword_matrix(self.keywords, model.words) if aligned else None
        return np.array([*model.words, ""])[model.label_regions(self.images, keywords).words]


def images_of(regions, summaries, starts):
    def read(ids):
        return Features(regions[images.regions_of(ids)], summaries[ids])

    sizes = np.diff(starts)
    blobs, areas = sparse.csr_array((starts[-1], 1)), 1 / np.repeat(sizes, sizes)
    images = Images(np.array(starts), blobs, areas, np.arange(len(sizes)), read)
    return images


def scenes(count, seed, tagged=THINGS, objects=OBJECTS, learned=True):
    """Each photo has an object, some scenery and mostly sky, as noisy copies of fixed vectors."""
    random = np.random.default_rng(seed)
    shown = []
    for _ in range(count):
        subject, ground = random.choice(objects), random.choice(SCENERY)
        shown.append(
            [subject] * 3 + [ground] * 3 + ["sky" if random.random() < 0.8 else ground] * 2
        )
    truth = np.ravel(shown)
    looks = dict(zip(THINGS, np.random.default_rng(0).normal(size=(10, WIDTH)), strict=True))
    regions = np.array([looks[name] for name in truth]) + 0.4 * random.normal(
        size=(len(truth), WIDTH)
    )
    if learned:
        regions = kernel.unit(regions)
        by_image = regions.reshape(count, 8, WIDTH)
        summaries = np.hstack([by_image[:, :3].mean(axis=1), by_image.mean(axis=1)])
    else:
        regions, summaries = regions * np.logspace(-2, 3, WIDTH) + 50, np.empty((count, 0))
    images = images_of(regions.astype("f"), summaries.astype("f"), np.arange(count + 1) * 8)
    return Scenes(images, truth, [sorted(set(row) & set(tagged)) for row in shown])


@pytest.fixture(scope="module")
def model():
    return scenes(90, 1).fit()


@pytest.mark.parametrize("learned", [True, False], ids=["embeddings", "mixed units"])
def test_regions_and_images_get_their_words_from_keywords_alone(learned):
    model, test = scenes(90, 1, learned=learned).fit(), scenes(40, 2, learned=learned)
    assert model.null_share < 0.05
    assert (test.labels(model) == test.truth).mean() > 0.95
    best = np.array(model.words)[best_words(model.image_scores(test.images))[0]]
    assert all(set(row) <= set(five) for row, five in zip(test.keywords, best, strict=True))


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("objects", [OBJECTS, ["dog"]], ids=["six words", "one word"])
def test_untagged_scenery_stays_unlabelled(objects, aligned):
    model, test = scenes(90, 1, objects, objects).fit(), scenes(40, 2, objects, objects)
    expected = np.where(np.isin(test.truth, objects), test.truth, "")
    assert model.null_share >= 0.4
    assert (test.labels(model, aligned) == expected).mean() > 0.9


def test_a_photo_tagged_only_dog_is_not_all_dog_in_a_well_tagged_corpus(model):
    test = scenes(20, 2, ["dog"], ["dog"])
    assert (
        test.labels(model, aligned=True) == np.where(test.truth == "dog", "dog", "")
    ).mean() > 0.95


def test_a_lone_keyword_does_not_learn_a_backdrop_that_no_other_photo_has():
    training = scenes(120, 1)
    rows = training.truth.reshape(-1, 8)
    on_sand, dog = (rows == "sand").any(axis=1), (rows == "dog").any(axis=1)
    kept = np.flatnonzero(on_sand == dog)
    keywords = [["dog"] if dog[row] else training.keywords[row] for row in kept]
    few = Scenes(training.images.take(kept), rows[kept].ravel(), keywords)
    labels = few.labels(few.fit(0.01), aligned=True)
    assert (labels[few.truth == "dog"] == "dog").all()
    assert (labels[few.truth == "sand"] == "").all()


def test_the_user_overrules_the_null_share():
    training = scenes(60, 1, OBJECTS)
    models = [training.fit(share) for share in (0, 0.2, 0.6, 1)]
    assert [model.null_share for model in models] == [0, 0.2, 0.6, 1]
    for aligned in (False, True):
        left = [(training.labels(model, aligned) == "").mean() for model in models]
        assert left == sorted(left)
        assert (left[0], left[-1]) == (0, 1)


def test_a_fit_repeats_exactly_when_given_its_own_null_share(model):
    again = scenes(90, 1).fit(model.null_share)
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
    with pytest.raises(LexiViewError, match="with a keyword"):
        replace(training, keywords=[[]] * 10).fit()

    def cancel(stage, done, total):
        if stage.startswith("Aligning"):
            raise Cancelled

    with pytest.raises(Cancelled):
        training.fit(progress=cancel)


def test_the_kernel_gives_the_documented_objective_and_its_gradient():
    random = np.random.default_rng(0)
    vectors, priors = random.normal(size=(4, 3)).astype("f"), random.dirichlet([1] * 4, 3).T
    kinds = np.array([0, 0, 1, 2])
    counts, words = np.float32([[1, 0, 1, 0.6]]), np.int32([[0, 1, 2, 3]])

    def objective(flat):
        p = np.exp(np.c_[vectors, np.ones(4)] @ flat.reshape(4, 4).T)
        p /= p.sum(axis=1, keepdims=True)
        in_image = (priors[:, kinds] * p).sum(axis=0)
        return -counts[0] @ np.log(in_image) - 0.2 * np.log(p @ (counts[0] > 0)).mean()

    weights, gradient = random.normal(size=(4, 4)).astype("f"), np.zeros((4, 4))
    loss = multiple_instance._accumulate(
        vectors, priors.astype("f", "C"), kinds, np.int64([0, 4]), words, counts, weights, gradient
    )
    flat = weights.ravel().astype(float)
    assert loss == pytest.approx(objective(flat), 1e-5)
    np.testing.assert_allclose(gradient.ravel(), optimize.approx_fprime(flat, objective), atol=1e-4)


def test_the_ridge_shortcuts_match_plain_refitting():
    random = np.random.default_rng(0)
    vectors, targets = kernel.unit(random.normal(size=(20, 6))), random.random((20, 3))
    gram = kernel.similarity(vectors, vectors, 2)
    coefficients, left_out = kernel.exact_ridge(gram.copy(), targets, 0.1)
    without_first = np.linalg.solve(gram[1:, 1:] + 0.1 * np.eye(19), targets[1:])
    np.testing.assert_allclose(left_out[0], gram[0, 1:] @ without_first)
    batches = [(gram[rows], sparse.csr_array(targets[rows])) for rows in (slice(7), slice(7, 20))]
    by_landmarks = kernel.landmark_ridge(gram.copy(), batches, 3, 0.1)
    np.testing.assert_allclose(gram @ by_landmarks, gram @ coefficients, atol=1e-2)
