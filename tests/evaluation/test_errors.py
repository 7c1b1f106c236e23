"""Confusion, its causes, and runs over seeds."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix, jaccard_score

import lexiview
from lexiview.pipeline import truth
from lexiview.pipeline.blobs import Blobs
from lexiview.pipeline.causes import cause
from lexiview.pipeline.filters import Filter, select
from tests.farm import BLOB, SCENES, make_farm


def test_confusion_and_iou_are_those_of_the_pixels(farm):
    options, names = {"model": "rtm", "alpha": 30}, np.array(farm.class_names)
    true = np.concatenate([names[lexiview.true_mask(farm, i)].ravel() for i in farm.test_rows])
    given = np.concatenate([names[farm.labels(i, **options).words].ravel() for i in farm.test_rows])
    words = list(farm.words)
    table, iou = lexiview.confusion(farm, **options), lexiview.word_scores(farm, **options)["iou"]
    ours = [[table[label][word] for label in words] for word in words]
    assert np.allclose(ours, confusion_matrix(true, given, labels=words, normalize="true"))
    assert np.allclose([*iou.values()], jaccard_score(true, given, labels=words, average=None))
    assert 0.3 < np.trace(ours) / len(words) < 1


@pytest.mark.parametrize(
    ("scene", "side", "alpha", "start"),
    [
        (("road", "dog"), 1, 0, "A mixed blob: 67% of it is cat and 33% is dog"),
        (("lake", "duck"), 0, 0, "A companion word: 2 of this blob's 2"),
        (("road", "cat"), 1, 30, "The prior: TM would say “cat”, but α hands this blob to “dog”"),
        (("road", "car"), 1, 0, "4 of this blob's 4 training images are tagged “car”"),
    ],
)
def test_a_label_has_its_real_cause(farm, scene, side, alpha, start):
    tm, labels = farm.final_labels(model="tm").prediction, farm.final_labels(alpha=alpha)
    region = 2 * SCENES.index(scene, len(SCENES) // 2) + side
    assert cause(labels, tm, Blobs.of(farm.dataset), region, BLOB[scene[side]]).startswith(start)


def test_reviewed_labels_stand_in_for_masks_and_sort_by_error(farm):
    image = SCENES.index(("road", "car"))
    farm.paint(image, np.ones((32, 48), bool), "snow")
    farm.review(image, model="tm")
    labels = farm.final_labels(model="tm")
    assert truth.confusion(labels).regions(("snow", "car"))[0].tolist() == [2 * image + 1]
    order = select(labels, Filter(sort="error"))
    assert order[0] == image
    assert not farm.dataset.is_test[order[len(SCENES) // 2 + 1 :]].any()


def test_region_scores_have_intervals_and_a_paired_test(farm):
    found = lexiview.evaluate(farm, ["tm", "rtm:alpha=0", "tm:iterations=1"], intervals=True)
    low, high = found["tm"]["intervals"]["miou"]
    assert low < found["tm"]["miou"] < high
    assert found["rtm:alpha=0"]["p_values"]["miou"] == 1
    assert lexiview.sweep(farm)["miou"][0] == found["tm"]["miou"]


def test_each_seed_scores_as_a_build_with_it_and_leaves_the_project_alone(tmp_path):
    project = make_farm(tmp_path, noise=0.3)
    found = lexiview.evaluate(project, ["tm", "rtm"], seeds=3)
    tm, rtm = (found[name]["by_seed"]["map"] for name in ("tm", "rtm"))
    assert found["tm"]["spreads"]["map"] == pytest.approx(np.std(tm, ddof=1)) != 0
    assert found["rtm"]["p_values"]["map"] == pytest.approx(stats.ttest_rel(tm, rtm).pvalue)
    assert lexiview.evaluate(lexiview.load(project.path), "tm")["tm"]["map"] == tm[0]
    assert (
        lexiview.evaluate(lexiview.build(tmp_path, project.path, seed=2), "tm")["tm"]["map"]
        == tm[2]
    )


def test_given_blobs_have_no_seeds(farm):
    with pytest.raises(lexiview.LexiViewError, match="its blobs were given"):
        lexiview.evaluate(farm, "tm", seeds=2)


def test_the_favoured_alpha_is_chosen_without_test_keywords(farm, striped):
    before = lexiview.favoured_alpha(farm)
    for image in farm.test_rows:
        farm.set_keywords(image, "cow")
    assert lexiview.favoured_alpha(farm) == before is not None
    assert lexiview.favoured_alpha(striped) is None
