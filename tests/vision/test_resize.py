import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from lexiview.vision.resize import resize_regions

maps = arrays(
    np.int16, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(-1, 4)
)
extra = st.integers(0, 70)


def nearest(regions, width, height):
    rows = (2 * np.arange(height) + 1) * regions.shape[0] // (2 * height)
    columns = (2 * np.arange(width) + 1) * regions.shape[1] // (2 * width)
    return regions[np.ix_(rows, columns)]


def disc(height, width):
    y, x = np.indices((height, width)) + 0.5
    return (np.hypot(y / height - 0.5, (x - width / 2) / height) < 0.37).astype(np.int16)


@given(maps, extra, extra)
def test_growing_loses_nothing(regions, wider, taller):
    height, width = regions.shape
    grown = resize_regions(regions, (width + wider, height + taller))
    assert grown.shape == (height + taller, width + wider)
    assert grown.dtype == np.int16
    assert set(grown.flat) == set(regions.flat)
    np.testing.assert_array_equal(resize_regions(grown, (width, height)), regions)


def test_a_curve_comes_out_nearer_the_truth_than_a_staircase():
    small, truth = disc(40, 60), disc(800, 1200)
    wrong = (resize_regions(small, (1200, 800)) != truth).sum()
    assert wrong < 0.65 * (nearest(small, 1200, 800) != truth).sum()


@given(st.integers(3, 7), extra, extra)
def test_a_grid_stays_straight(block, wider, taller):
    grid = np.arange(12, dtype=np.int16).reshape(3, 4).repeat(block, 0).repeat(block, 1)
    size = 4 * block + wider, 3 * block + taller
    np.testing.assert_array_equal(resize_regions(grid, size), nearest(grid, *size))


def test_shrinking_takes_the_nearest_pixel():
    np.testing.assert_array_equal(
        resize_regions(disc(40, 60), (21, 9)), nearest(disc(40, 60), 21, 9)
    )


def test_what_the_window_imports_before_painting_is_light():
    code = (
        "import sys; from lexiview.vision import analyse, codebook, recipe, resize;"
        "print({'numba', 'skimage', 'sklearn', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
