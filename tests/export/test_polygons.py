import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools import mask as rle
from scipy import ndimage

from lexiview.document.masks import Runs, joined
from lexiview.document.objects import row_ends
from lexiview.export.polygons import along_edges, one_each, through_pixels

noise = given(st.integers(0, 10**6), st.floats(0.2, 0.95), st.integers(1, 24), st.integers(1, 24))


@pytest.fixture(scope="module")
def fill():
    supervision = pytest.importorskip("supervision")

    def filled(corners, mask):
        return supervision.polygon_to_mask(np.reshape(corners, (-1, 2)), mask.shape[::-1]) > 0

    return filled


def runs_of(objects):
    """Cut at the ends of rows, and also where nothing changes."""
    runs = Runs.of(objects.astype(np.int32))
    ends = joined(runs.ends, row_ends(runs.size), np.arange(1, objects.size, 7))
    return Runs(runs.size, ends, runs.at(ends - 1))


@settings(deadline=None)
@noise
def test_each_part_of_any_small_mask_is_one_exact_polygon(fill, seed, density, height, width):
    mask = np.random.default_rng(seed).random((height, width)) < density
    parts, count = ndimage.label(mask)
    found = [corners for _, corners in through_pixels(runs_of(mask)).each()]
    assert len(found) == count
    for number, corners in enumerate(found, 1):
        assert len(corners) >= 6
        assert (fill(corners, mask) == (parts == number)).all()


@settings(deadline=None, max_examples=300)
@noise
def test_pycocotools_fills_any_objects_edges_exactly(seed, density, height, width):
    shares = [(1 - density) / 2, density, (1 - density) / 2]
    objects = np.random.default_rng(seed).choice(3, (height, width), p=shares)
    filled = np.zeros_like(objects)
    for number, corners in along_edges(runs_of(objects)).each():
        filled += number * rle.decode(rle.frPyObjects([corners], height, width))[..., 0]
    assert (filled == objects).all()


def test_parts_are_joined_by_the_shortest_bridge(fill):
    mask = np.zeros((20, 30), bool)
    mask[2:10, 2:10] = mask[9:18, 14:28] = True
    ((_, corners),) = one_each(through_pixels(runs_of(mask))).each()
    mask[9, 10:14] = True
    assert (fill(corners, mask) == mask).all()


def test_a_large_outline_is_simplified_within_a_hundredth(fill):
    y, x = np.mgrid[:1500, :2000]
    mask = (np.hypot(x - 1000, y - 750) < 700) & (np.hypot(x - 1200, y - 700) > 200)
    ((_, corners),) = through_pixels(runs_of(mask)).each()
    filled = fill(corners, mask)
    assert len(corners) < 400
    assert (filled & mask).sum() / (filled | mask).sum() > 0.99
