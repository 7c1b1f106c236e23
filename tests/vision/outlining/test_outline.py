import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from lexiview.errors import LexiViewError
from lexiview.vision.outlining import Embedding, Outline, outline, prompts
from lexiview.vision.outlining.masks import despeckled
from tests.work import iou

SIZE = 320, 240
RED, BLUE, YELLOW = (70 / 320, 140 / 240), (148 / 320, 150 / 240), (260 / 320, 60 / 240)


@pytest.mark.parametrize(("number", "place"), [(1, RED), (2, BLUE), (3, YELLOW)])
def test_a_click_outlines_the_object_under_it(embedding, balls, number, place):
    result = outline(embedding, [(*place, True)])
    assert iou(result.mask(SIZE), balls == number) > 0.95
    assert 0.8 < result.score <= 1


def test_a_box_may_be_dragged_from_any_corner_and_past_the_edge(embedding, balls):
    forwards = outline(embedding, box=(0.7, 0.0, 0.92, 0.39)).mask(SIZE)
    assert iou(forwards, balls == 3) > 0.95
    assert (outline(embedding, box=(0.92, -0.5, 0.7, 0.39)).mask(SIZE) == forwards).all()


def test_later_points_add_and_subtract(embedding, balls):
    both = [(*RED, True), (*BLUE, True)]
    assert iou(outline(embedding, both).mask(SIZE), np.isin(balls, [1, 2])) > 0.9
    one = outline(embedding, [(*RED, True), (*BLUE, False)])
    assert iou(one.mask(SIZE), balls == 1) > 0.9


def test_the_result_does_not_depend_on_what_was_asked_before(embedding, monkeypatch):
    monkeypatch.setattr(prompts, "_REMEMBERED", 2)
    points = [(*RED, True), (*BLUE, True), (*YELLOW, False), (0.5, 0.1, False)]
    fresh = outline(Embedding(embedding.features), points)
    used = Embedding(embedding.features)
    for asked in points[:1], points[:3], points[::-1], points[:2]:
        outline(used, asked)
    assert (outline(used, points).logits == fresh.logits).all()
    assert len(used.recent) == 2


def test_a_new_point_costs_one_run_and_taking_it_back_none(embedding, monkeypatch):
    used, points = Embedding(embedding.features), [(*RED, True), (*BLUE, True), (*YELLOW, True)]
    outline(used, points[:2])
    runs, run = [], prompts.candidates
    monkeypatch.setattr(prompts, "candidates", lambda *given: runs.append(given) or run(*given))
    outline(used, points)
    outline(used, points[:2])
    assert len(runs) == 1


@pytest.mark.parametrize(
    ("points", "box", "message"),
    [
        ((), None, "needs a point or a box"),
        ([(np.nan, 0.5, True)], None, "finite"),
        ((), (0, 0, np.inf, 1), "finite"),
        ([(0.5, 0.5)], None, r"\(x, y, inside\)"),
        ((0.5, 0.5, True), None, r"\(x, y, inside\)"),
        ((), (0, 0, 1), r"\(left, top, right, bottom\)"),
    ],
)
def test_bad_prompts_are_refused(points, box, message):
    with pytest.raises(LexiViewError, match=message):
        outline(Embedding({}), points, box)


@pytest.mark.parametrize("size", [(1, 1), (37, 500), (256, 256), (1500, 1001)])
def test_a_mask_of_any_size_is_where_bicubic_logits_are_positive(size):
    noise = np.random.default_rng(0).normal(size=(256, 256))
    logits = ndimage.gaussian_filter(noise, 8).astype(np.float32)
    expected = np.asarray(Image.fromarray(logits).resize(size, Image.Resampling.BICUBIC)) > 0
    mask = Outline(logits, 1).mask(size)
    assert mask.shape == expected.shape
    assert (mask != expected).mean() < 0.002
    assert not Outline(-np.abs(logits), 1).mask(size).any()


def test_crumbs_and_pinholes_go_but_real_parts_and_small_objects_stay():
    clean = np.full((256, 256), -5, np.float32)
    clean[50:150, 50:150], clean[90:110, 90:110], clean[200:210, 200:210] = 5, -5, 5
    speckled = clean.copy()
    speckled[10:12, 10:12], speckled[60:62, 60:63] = 1, -1
    assert np.array_equal(despeckled(speckled) > 0, clean > 0)
    assert (despeckled(speckled[:20, :20]) > 0).sum() == 4
