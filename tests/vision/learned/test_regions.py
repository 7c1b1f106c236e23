import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from skimage import measure
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.image import grid_to_graph
from sklearn.metrics import adjusted_rand_score

from lexiview.vision.learned.borders import draw_regions
from lexiview.vision.learned.grouping import group_patches


def test_grouping_matches_scikit_learn():
    patches = np.random.default_rng(0).normal(size=(9, 13, 8)).astype(np.float32)
    ward = AgglomerativeClustering(7, connectivity=grid_to_graph(9, 13))
    expected = ward.fit_predict(patches.reshape(-1, 8))
    assert adjusted_rand_score(expected, group_patches(patches, 7).ravel()) == 1


@given(st.integers(1, 7), st.integers(1, 7), st.integers(1, 20))
def test_groups_are_connected_and_as_many_as_asked(rows, columns, count):
    patches = np.random.default_rng(count).normal(size=(rows, columns, 4))
    groups = group_patches(patches, count)
    pieces = measure.label(groups, background=-1, connectivity=1)
    assert groups.max() + 1 == pieces.max() == min(count, rows * columns)


def drawn(pixels, groups):
    return draw_regions(pixels, np.eye(groups.max() + 1, dtype=np.float32)[groups], groups)


def disc_photo():
    """A noisy red disc on green, and the 12-pixel patches that are at least a third disc."""
    y, x = np.mgrid[:144, :192]
    disc = np.hypot(y - 70, x - 101) < 43
    noise = np.random.default_rng(0).integers(-15, 16, (*disc.shape, 3))
    pixels = (np.where(disc[..., None], (190, 60, 50), (70, 140, 60)) + noise).astype(np.uint8)
    return pixels, disc, (disc.reshape(12, 12, 16, 12).mean(axis=(1, 3)) > 0.3).astype(int)


def test_borders_leave_the_patch_grid_for_the_edge():
    pixels, disc, groups = disc_photo()
    regions = drawn(pixels, groups)
    staircase = np.kron(groups, np.ones((12, 12))) != disc
    assert ((regions == regions[70, 101]) != disc).sum() < staircase.sum() / 10


def test_dots_of_the_other_colour_make_no_specks():
    pixels, _, groups = disc_photo()
    pixels[18:23, 98:103] = pixels[68:73, 98:103]
    pixels[36:41, 98:103] = pixels[:5, :5]
    assert measure.label(drawn(pixels, groups), background=-1).max() == 2


def test_a_border_across_blank_sky_is_erased_and_the_horizon_is_not():
    pixels = np.full((120, 120, 3), (120, 160, 230), np.uint8)
    pixels[60:] = (70, 110, 170)
    groups = np.zeros((10, 10), int)
    groups[:5, 5:], groups[5:] = 1, 2
    regions = drawn(pixels, groups)
    assert len(np.unique(regions[:58])) == len(np.unique(regions[62:])) == 1
    assert regions[0, 0] != regions[-1, 0]
