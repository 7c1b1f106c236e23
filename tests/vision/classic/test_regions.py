from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import linalg

from lexiview.vision.analyse import describe
from lexiview.vision.classic.spectral import best_cut
from lexiview.vision.recipe import DESCRIPTORS, REGIONS, Recipe


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(256, size=(height, width, 3), dtype=np.uint8)


def regions_of(pixels, name):
    return describe(pixels, Recipe("classic", name)).regions


@pytest.mark.parametrize("name", REGIONS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 320), (2, 3), (320, 16), (25, 25), (60, 90)])
@pytest.mark.parametrize("flat", [False, True])
def test_any_photo_gives_regions_with_storable_features(name, shape, flat):
    pixels = np.full((*shape, 3), 200, np.uint8) if flat else noise(*shape)
    found = describe(pixels, Recipe("classic", name, DESCRIPTORS))
    assert (found.regions.shape, found.regions.dtype) == (shape, np.int16)
    assert set(found.regions.flat) - {-1} == set(range(len(found.features)))
    assert found.features.shape[1] == 40
    assert np.isfinite(found.features.astype(np.float16)).all()


def test_threads_give_the_same_result():
    photos = [noise(6, 8, seed).repeat(12, 0).repeat(12, 1) for seed in range(4)] * 2
    recipe = Recipe("classic", descriptors=DESCRIPTORS)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda pixels: describe(pixels, recipe), photos))
    for pixels, found in zip(photos, together, strict=True):
        np.testing.assert_array_equal(found.features, describe(pixels, recipe).features)


def test_cuts_follow_the_borders_of_things():
    y, x = np.indices((120, 180))
    truth = np.where(np.hypot(y - 60, x - 120) < 27, 2, y > 50 + x / 8)
    colours = np.array([[110, 160, 230], [60, 140, 50], [200, 60, 40]])
    regions = regions_of((colours[truth] + noise(120, 180) // 16).astype(np.uint8), "ncut")
    overlap = np.zeros((10, 3))
    np.add.at(overlap, (regions, truth), 1)
    assert overlap.max(axis=1).sum() > 0.985 * truth.size


def test_cuts_leave_a_flat_photo_whole_and_a_busy_one_in_ten_parts_in_reading_order():
    assert not regions_of(np.full((60, 90, 3), 90, np.uint8), "ncut").any()
    regions = regions_of(noise(6, 8).repeat(20, 0).repeat(20, 1), "ncut")
    assert list(dict.fromkeys(regions.flat)) == list(range(10))


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_is_the_best_threshold_of_the_exact_eigenvector(seed):
    nodes = np.arange(40)
    weights = np.random.default_rng(seed).random((40, 40)) * (abs(nodes - nodes[:, None]) <= 3)
    weights += weights.T
    degrees = np.diag(weights.sum(axis=1))
    vector = linalg.eigh(degrees - weights, degrees)[1][:, 1]

    def ncut(side):
        return weights[side][:, ~side].sum() * (1 / degrees[side].sum() + 1 / degrees[~side].sum())

    cost, first, _ = best_cut(weights, np.ones(40), nodes, 1.0)
    assert cost == pytest.approx(ncut(np.isin(nodes, first)))
    assert cost == pytest.approx(min(ncut(vector > limit) for limit in np.sort(vector)[:-1]))


def test_a_grid_turns_with_the_photo():
    blocks = np.arange(24)
    for rows, columns in ((4, 6), (6, 4)):
        expected = blocks.reshape(rows, columns).repeat(5, 0).repeat(5, 1)
        np.testing.assert_array_equal(regions_of(noise(5 * rows, 5 * columns), "grid"), expected)


def test_harris_patches_sit_on_the_corners():
    pixels = np.full((120, 180, 3), 40, np.uint8)
    pixels[30:90, 50:140] = 250
    found = describe(pixels, Recipe("classic", "harris", ("shape",)))
    corners = [[50, 30], [140, 30], [50, 90], [140, 90]]
    np.testing.assert_allclose(found.features[:, 1:3] * [180, 120], corners, atol=2)
    assert found.regions[60, 95] == -1
