import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from lexiview.export.polygons import polygons


@pytest.fixture(scope="module")
def fill():
    supervision = pytest.importorskip("supervision")
    return lambda polygon, mask: supervision.polygon_to_mask(polygon, mask.shape[::-1]) > 0


def whole(mask):
    return np.s_[0 : mask.shape[0], 0 : mask.shape[1]]


@given(st.integers(0, 10**6), st.floats(0.2, 0.95), st.integers(1, 24), st.integers(1, 24))
def test_each_part_of_any_small_mask_is_one_exact_polygon(fill, seed, density, height, width):
    mask = np.random.default_rng(seed).random((height, width)) < density
    parts, count = ndimage.label(mask)
    found = polygons(mask, whole(mask))
    assert len(found) == count
    for number, polygon in enumerate(found, 1):
        assert len(polygon) >= 3
        assert (fill(polygon, mask) == (parts == number)).all()


def test_a_large_outline_is_simplified_within_a_hundredth(fill):
    y, x = np.mgrid[:1500, :2000]
    mask = (np.hypot(x - 1000, y - 750) < 700) & (np.hypot(x - 1200, y - 700) > 200)
    (polygon,) = polygons(mask, whole(mask))
    filled = fill(polygon, mask)
    assert len(polygon) < 200
    assert (filled & mask).sum() / (filled | mask).sum() > 0.99
