import numpy as np
import pytest
from scipy import ndimage

from lexiview.vision.outlining import Embedding
from lexiview.vision.refining import refine
from tests.work import iou

BALL, LAWN = 300, 7


@pytest.fixture(scope="module")
def draft(balls):
    """The word has spread well into the lawn, and joins the two balls that touch."""
    return ndimage.binary_dilation(balls, iterations=12) * np.uint16(BALL)


@pytest.fixture(scope="module")
def refined(embedding, draft):
    return refine(embedding, draft)


def test_a_word_is_drawn_back_to_its_objects(refined, draft, balls):
    words, _ = refined
    assert words.dtype == np.uint16
    assert set(np.unique(words)) == {0, BALL}
    assert iou(draft > 0, balls > 0) < 0.7
    assert iou(words > 0, balls > 0) > 0.95


def test_touching_objects_are_separated(refined, balls):
    words, objects = refined
    assert np.unique(objects).tolist() == [0, 1, 2, 3]
    assert ((objects > 0) == (words > 0)).all()
    for ball in 1, 2, 3:
        assert max(iou(objects == n, balls == ball) for n in (1, 2, 3)) > 0.93


def test_the_result_is_the_same_again_and_the_draft_is_untouched(embedding, draft, refined):
    given = draft.copy()
    assert np.array_equal(refine(Embedding(embedding.features), given), refined)
    assert (given == draft).all()


def test_stuff_is_redrawn_but_has_no_objects(embedding, draft, balls):
    words, objects = refine(embedding, np.where(draft, draft, LAWN), {LAWN})
    assert words.all()
    assert iou(words == BALL, balls > 0) > 0.95
    assert ((objects > 0) == (words == BALL)).all()


def test_stuff_keeps_what_no_outline_takes(embedding, draft):
    words, objects = refine(embedding, draft, {BALL})
    assert words[draft > 0].all()
    assert not objects.any()


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (240, 320)])
@pytest.mark.parametrize("word", [0, 65535])
def test_a_draft_that_is_all_alike_stays_so(embedding, shape, word):
    words, objects = refine(embedding, np.full(shape, word, np.uint16))
    assert words.shape == objects.shape == shape
    assert (words == word).all()
    assert ((objects > 0) == bool(word)).all()
