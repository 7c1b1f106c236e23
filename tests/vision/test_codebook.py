import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score
from threadpoolctl import threadpool_limits

from lexiview.errors import Cancelled, LexiViewError
from lexiview.progress import silent
from lexiview.vision.codebook import Codebook, default_blob_count, learned_blob_count
from lexiview.vision.recipe import Recipe
from lexiview.vision.selection import information_gain, informative_blobs

CLASSIC = Recipe("classic")


def clumps(count, width=30, each=50, seed=0):
    """Features in `count` tight clumps, and the clump of each."""
    rng = np.random.default_rng(seed)
    truth = np.tile(np.arange(count), each)
    points = rng.normal(size=(count, width))[truth] + rng.normal(0, 0.02, (len(truth), width))
    return points.astype(np.float32), truth


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


@pytest.mark.parametrize("recipe", [CLASSIC, Recipe()])
def test_clumps_become_blobs(recipe):
    features, truth = clumps(6)
    blobs = Codebook.fit(features, recipe, 6, silent).assign(features.astype(np.float16))
    assert blobs.shape == (300, 1)
    assert same_partition(blobs[:, 0], truth)


def test_a_feature_in_large_units_does_not_drown_the_rest():
    features, truth = clumps(4)
    features[:, 9] = np.random.default_rng(1).normal(0, 1000, len(truth))
    assert same_partition(Codebook.fit(features, CLASSIC, 4, silent).assign(features)[:, 0], truth)


def test_each_descriptor_can_have_its_own_codebook():
    (colour, hues), (edge, directions) = clumps(3, 12, 40), clumps(4, 9, 30)
    features = np.hstack([colour, edge, np.zeros((120, 1))])
    recipe = Recipe("classic", descriptors=("colour", "edge", "faces"), separate_codebooks=True)
    codebook = Codebook.fit(features, recipe, 4, silent)
    blobs = codebook.assign(features)
    assert [set(column) for column in blobs.T] == [{0, 1, 2, 3}, {4, 5, 6, 7}, {8}]
    assert len(set(zip(blobs[:, 0], hues, strict=True))) == 4
    assert same_partition(blobs[:, 1], directions)
    assert codebook.blob_count == 9


@pytest.mark.parametrize("recipe", [CLASSIC, Recipe()])
@pytest.mark.parametrize("distinct", [1, 3])
def test_there_are_no_more_blobs_than_distinct_regions(recipe, distinct):
    features = np.tile(clumps(distinct, each=1)[0], (20, 1))
    codebook = Codebook.fit(features, recipe, 10, silent)
    assert codebook.blob_count == len(set(codebook.assign(features).flat)) == distinct


def test_only_the_seed_changes_the_codebook():
    features = np.random.default_rng(0).normal(size=(3000, 30))
    found = []
    for threads, seed in ((1, 0), (3, 0), (1, 1)):
        with threadpool_limits(threads):
            found.append(Codebook.fit(features, Recipe("classic", seed=seed), 40, silent).weights)
    np.testing.assert_array_equal(found[0], found[1])
    assert not np.array_equal(found[0], found[2])


def test_a_region_midway_between_blobs_ignores_its_batch_mates():
    ends = np.random.default_rng(0).normal(size=(40, 30)).astype(np.float32)
    codebook = Codebook.fit(ends, CLASSIC, 40, silent)
    midway = (ends + ends[::-1]) / 2
    alone = [codebook.assign(row[None])[0] for row in midway]
    np.testing.assert_array_equal(codebook.assign(midway), alone)


def test_dropped_blobs_survive_saving(tmp_path):
    features, _ = clumps(4)
    codebook = Codebook.fit(features, CLASSIC, 4, silent)
    np.savez(tmp_path / "saved.npz", **codebook.keeping(np.arange(4) != 2).to_arrays())
    with np.load(tmp_path / "saved.npz") as arrays:
        loaded = Codebook.from_arrays(arrays)
    before = codebook.assign(features)
    np.testing.assert_array_equal(loaded.assign(features), np.where(before == 2, -1, before))
    assert loaded.assign(features[:0]).shape == (0, 1)


def test_a_fit_can_be_cancelled_midway():
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        Codebook.fit(clumps(6)[0], CLASSIC, 6, cancel)


def test_no_regions_is_an_error():
    with pytest.raises(LexiViewError, match="no training regions"):
        Codebook.fit(np.empty((0, 30)), CLASSIC, 5, silent)


@pytest.mark.parametrize(
    ("regions", "images", "blobs"),
    [(10**6, 10**5, 500), (42_000, 4500, 500), (1800, 180, 100), (40, 4, 10), (1, 1, 1)],
)
def test_small_corpora_get_fewer_blobs(regions, images, blobs):
    assert default_blob_count(regions, images) == blobs


def test_information_gain_is_mutual_information():
    rng = np.random.default_rng(0)
    words = rng.random((60, 3)) < 0.3
    counts = np.column_stack([rng.integers(3, size=(60, 2)), 2 * words[:, 1], np.ones(60)])
    matrices = sparse.csr_array(counts), sparse.csr_array(words.astype(float))
    nats = [sum(mutual_info_score(blob > 0, word) for word in words.T) for blob in counts.T]
    np.testing.assert_allclose(information_gain(*matrices) * np.log(2), nats, atol=1e-12)
    assert informative_blobs(*matrices, 0.01).tolist() == [False, False, True, False]
    assert informative_blobs(*matrices, 0.75).tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("images", "words", "expected"),
    [(300, 21, 63), (300, 1, 24), (60, 60, 80), (2, 2, 8), (4000, 3000, 2000)],
    ids=["three a word", "room for backgrounds", "few regions", "two photos", "huge"],
)
def test_learned_blobs_follow_the_words_as_far_as_the_regions_allow(images, words, expected):
    assert learned_blob_count(16 * images, words) == expected
