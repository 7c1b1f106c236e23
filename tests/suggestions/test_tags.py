import numpy as np
import pytest
from scipy import sparse

import lexiview
from lexiview.locations import SAMPLE_PROJECT
from lexiview.models.data import Features, Images, spans
from lexiview.models.gaussian import unit
from lexiview.suggestions.groups import look_alikes, varied_photos
from lexiview.suggestions.looks import looks_of
from lexiview.suggestions.neighbours import nearest
from lexiview.suggestions.tags import SURE, missing_tags, spread_tags

KINDS = np.arange(180) % 6
TRUTH = [[f"word{kind}"] for kind in KINDS]


def generated(kinds, learned, counts=None, noise=0.4):
    """Looks of photos of six kinds, with 1 to 40 regions each, and features in mixed units."""
    random = np.random.default_rng(0)
    counts = random.integers(1, 41, len(kinds)) if counts is None else np.array(counts, int)
    starts, centres = np.r_[0, np.cumsum(counts)], random.normal(size=(6, 40))
    regions = centres[kinds.repeat(counts)] + random.normal(0, noise, (starts[-1], 40))
    regions = (regions * np.r_[0, np.logspace(-2, 3, 39)] + 5).astype(np.float32)
    summaries = unit(centres[kinds] + random.normal(0, noise, (len(kinds), 40))).astype(np.float32)

    def read(ids):
        own = spans(starts[ids], starts[ids + 1])
        return Features(regions[own], summaries[ids, : 40 * learned])

    blobs, areas = sparse.csr_array((len(regions), 0)), 1 / counts.repeat(counts)
    return looks_of(Images(starts, blobs, areas, np.arange(len(kinds)), read))


@pytest.fixture(params=[True, False], ids=["learned", "classic"])
def learned(request):
    return request.param


def test_varied_photos_show_every_kind_before_any_twice(learned):
    looks = generated(KINDS, learned)
    assert sorted(KINDS[varied_photos(looks, 6)]) == list(range(6))
    assert sorted(KINDS[varied_photos(looks, 3, seen=[0, 1, 2])]) == [3, 4, 5]
    assert sorted(varied_photos(looks, 999)) == list(range(180))


def test_groups_are_pure_disjoint_and_among_those_asked_for(learned):
    groups = look_alikes(generated(KINDS, learned), range(30, 180))
    members = [image for group in groups for image in group]
    assert all(len(set(KINDS[group])) == 1 for group in groups)
    assert len(members) == len(set(members)) > 120
    assert min(members) >= 30


def test_tags_spread_to_photos_of_the_same_kind(learned):
    found = spread_tags(generated(KINDS, learned), TRUTH[:24] + [[]] * 156)
    assert sorted((tag.image, [tag.word]) for tag in found) == list(enumerate(TRUTH))[24:]
    assert all(tag.like < 24 and KINDS[tag.like] == KINDS[tag.image] for tag in found)
    assert found == sorted(found, key=lambda tag: -tag.confidence)


def test_the_only_word_so_far_does_not_spread_to_everything(learned):
    given = [row if kind == 0 else [] for kind, row in zip(KINDS[:144], TRUTH, strict=False)]
    found = spread_tags(generated(KINDS, learned), given + [[]] * 36)
    assert sorted(tag.image for tag in found) == list(range(144, 180, 6))


def test_a_struck_tag_is_the_only_one_missed(learned):
    looks, given = generated(KINDS, learned), [["sky", *row] for row in TRUTH]
    assert missing_tags(looks, given) == []
    given[8], given[9] = ["sky", "sky"], []
    assert [(tag.image, tag.word) for tag in missing_tags(looks, given)] == [(8, "word2")]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_first_few_tagged_photos_do_not_get_each_others_words(learned, count):
    assert missing_tags(generated(KINDS, learned), TRUTH[:count] + [[]] * (180 - count)) == []


def test_sure_tags_are_right_on_the_sample():
    project = lexiview.load(SAMPLE_PROJECT)
    truth = [project.keywords[image] for image in project.training_rows]
    looks = looks_of(project.images.take(project.training_rows))
    sure = spread_tags(looks, [row if n % 2 else () for n, row in enumerate(truth)], SURE)
    assert len(sure) >= 20
    assert np.mean([tag.word in truth[tag.image] for tag in sure]) >= 0.9


@pytest.mark.parametrize("counts", [[], [0], [1], [0, 3], [2, 2], [1, 0, 5], [4] * 5])
@pytest.mark.parametrize("noise", [0, 0.4])
def test_tiny_folders_identical_photos_and_photos_without_regions(learned, counts, noise):
    looks = generated(np.zeros(len(counts), int), learned, counts, noise)
    analysed = set(np.flatnonzero(counts))
    assert set(varied_photos(looks, 9)) == analysed
    assert all(set(group) <= analysed for group in look_alikes(looks))
    for tagged in range(len(counts) + 1):
        given = [[f"word{n}"] if n < tagged else [] for n in range(len(counts))]
        for tag in spread_tags(looks, given, 0) + missing_tags(looks, given, 0):
            assert tag.image in analysed
            assert tag.word not in given[tag.image]
            assert 0 <= tag.confidence <= 1


def test_the_inverted_file_finds_nearly_all_true_neighbours():
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 32))[random.integers(300, size=9000)]
    vectors = unit(points + random.normal(0, 0.7, points.shape)).astype(np.float32)
    found, _ = nearest(vectors, np.arange(200), np.arange(9000), 5)
    true = np.argsort(-vectors[:200] @ vectors.T)[:, 1:6]
    assert (found[:, :, None] == true[:, None]).any(axis=2).mean() > 0.95
