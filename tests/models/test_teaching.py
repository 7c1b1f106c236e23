import numpy as np
import pytest
from scipy import sparse

from lexiview.models.continuous import review_order, support, taught
from lexiview.models.data import Examples, Training
from lexiview.models.interface import UNLABELLED, RegionLabels
from tests.models.scenes import OBJECTS, scenes


def examples_of(source, said):
    """From {region: word}, where "" is nothing. Images and words are in order of first mention."""
    rows = list(dict.fromkeys(source.images.owners[list(said)]))
    words = [word for word in dict.fromkeys(said.values()) if word]
    regions = source.images.regions_of(np.array(rows, int))
    shares = [[said.get(region) == word for word in (*words, "")] for region in regions]
    matrix = sparse.csr_array(np.reshape(shares, (-1, len(words) + 1)).astype(float))
    return Examples(source.images.take(np.array(rows, int)), tuple(words), matrix)


def showing(source, thing, count):
    return np.flatnonzero(source.truth == thing)[:count]


@pytest.fixture(scope="module")
def training():
    return scenes(90, 1, OBJECTS)


@pytest.fixture(scope="module")
def model(training):
    return training.fit()


@pytest.mark.parametrize("aligned", [False, True])
def test_one_outline_starts_a_word_and_leaves_the_rest_alone(training, model, aligned):
    test = scenes(40, 2, OBJECTS)
    better = taught(
        model, examples_of(training, dict.fromkeys(showing(training, "road", 3), "road"))
    )
    assert better.words == (*model.words, "road")
    before, after = test.labels(model, aligned), test.labels(better, aligned)
    road = test.truth == "road"
    assert (after[road] == "road").mean() > 0.9
    assert (after[~road] == before[~road]).mean() > 0.98
    scores, has_road = better.image_scores(test.images)[:, -1], road.reshape(-1, 8).any(axis=1)
    assert scores[has_road].min() > scores[~has_road].max()


def test_rejections_carry_to_look_alikes(training, model):
    test = scenes(40, 2, OBJECTS)
    better = taught(model, examples_of(training, dict.fromkeys(showing(training, "cat", 18), "")))
    assert (test.labels(model) == "cat").any()
    expected = np.where(test.truth == "cat", "", test.labels(model))
    assert (test.labels(better) == expected).mean() > 0.98


def test_examples_alone_are_enough():
    training, test = scenes(30, 1, []), scenes(40, 2, [])
    model = training.fit()
    assert not any(test.labels(model))
    assert model.image_scores(test.images).shape == (40, 0)
    said = {region: word for word in ("dog", "cow") for region in showing(training, word, 3)}
    said |= {region: "" for word in ("fox", "hen", "pig") for region in showing(training, word, 9)}
    better = taught(model, examples_of(training, said))
    assert better.words == ("cow", "dog")
    expected = np.where(np.isin(test.truth, better.words), test.truth, "")
    assert (test.labels(better) == expected).mean() > 0.97
    assert better.image_scores(test.images).max() <= 1


def test_the_order_of_examples_is_of_no_account(training, model):
    said = {region: training.truth[region] for region in range(0, 80, 3)}
    forwards = taught(model, examples_of(training, said))
    backwards = taught(model, examples_of(training, dict(reversed(said.items()))))
    assert forwards.words == backwards.words
    assert np.array_equal(forwards.weights, backwards.weights)
    assert taught(model, examples_of(training, {})) is model


def test_the_queue_spreads_over_words_and_starts_with_the_least_reviewed():
    images = scenes(6, 1).images
    words, confidence = [0, 0, 0, 1, 1, UNLABELLED], [0.9, 0.5, 0.6, 0.95, 0.7, 0.5]
    labels = RegionLabels(np.repeat(words, 8), np.repeat(confidence, 8))
    assert review_order(images, labels, np.zeros(6, bool)).tolist() == [1, 4, 2, 3, 0, 5]
    assert review_order(images, labels, np.arange(6) < 2).tolist() == [4, 3, 2, 5]


@pytest.mark.parametrize("thing", ["dog", "sand"])
def test_a_label_is_explained_by_other_photos_and_by_examples(training, model, thing):
    word = model.words.index(thing) if thing in OBJECTS else UNLABELLED
    asked, *_, given = showing(training, thing, 9)
    examples = examples_of(training, {given: thing * (word >= 0)})
    tagged, image = Training.of(training.images, training.keywords), np.array([asked // 8])
    found = support(model, tagged, examples, training.images.take(image), asked % 8, word, 5)
    assert [training.truth[8 * one.image + one.region] for one in found] == [thing] * 5
    assert [8 * one.image + one.region for one in found if one.by_person] == [given]
    assert len({asked // 8, *(one.image for one in found)}) == 6
    assert found == sorted(found, key=lambda one: -one.likeness)
