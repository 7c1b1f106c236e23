from importlib.resources import files

import numpy as np
import pytest
from PIL import Image
from skimage.color import rgb2lab

from lexiview.vision.analyse import describe
from lexiview.vision.classic import appearance, shape
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions
from lexiview.vision.recipe import DESCRIPTOR_WIDTHS, Recipe


def measured(pixels, descriptor, regions="grid1"):
    return describe(pixels, Recipe("classic", regions, (descriptor,))).features


def stripes(wavelength, angle):
    y, x = np.indices((96, 144))
    wave = np.sin(2 * np.pi * (y * np.sin(angle) + x * np.cos(angle)) / wavelength)
    return np.dstack([128 + 70 * wave] * 3).astype(np.uint8)


def test_descriptors_have_their_stated_widths_and_the_default_has_thirty():
    pixels = stripes(6, 0)
    assert {
        name: measured(pixels, name).shape[1] for name in DESCRIPTOR_WIDTHS
    } == DESCRIPTOR_WIDTHS
    assert describe(pixels, Recipe("classic")).features.shape[1] == 30


def test_shape_of_a_square_and_of_the_rest():
    labels = np.ones((20, 20), int)
    labels[:10, 10:] = 0
    square, ell = shape.measure(
        Planes(np.zeros((20, 20, 3), np.uint8)), Regions.of_partition(labels)
    )
    np.testing.assert_allclose(square, [1 / 4, 3 / 4, 1 / 4, 8, 1, 1 / 6])
    np.testing.assert_allclose(ell, [3 / 4, 5 / 12, 7 / 12, 16 / 3, 6 / 7, 11 / 54])


def test_colour_is_the_mean_and_spread_of_rgb_and_lab():
    pixels = np.random.default_rng(0).integers(256, size=(20, 60, 3), dtype=np.uint8)
    pixels[:, 30:] //= 8
    for half, found in zip(np.hsplit(pixels, 2), measured(pixels, "colour", "grid2"), strict=True):
        channels = np.dstack([half, rgb2lab(half)]).reshape(-1, 6)
        expected = [*channels.mean(axis=0), *appearance.log_contrast(channels.std(axis=0))]
        np.testing.assert_allclose(found, expected, atol=0.02)


@pytest.mark.parametrize("channel", range(12))
def test_stripes_excite_the_filter_of_their_wavelength_and_direction(channel):
    scale, turn = divmod(channel, 4)
    pixels = stripes(appearance.WAVELENGTHS[scale], turn * np.pi / 4)
    assert measured(pixels, "texture").argmax() == channel


@pytest.mark.parametrize("turn", range(8))
def test_edges_are_counted_by_direction(turn):
    [shares] = measured(stripes(16, turn * np.pi / 8), "edge")
    assert shares[turn] > 0.6
    assert shares.sum() == pytest.approx(1)


def test_a_flat_photo_has_no_texture_edges_or_faces():
    pixels = np.full((40, 60, 3), 230, np.uint8)
    assert measured(pixels, "texture").max() < 1e-3
    assert measured(pixels, "edge").tolist() == [[0] * 8 + [1]]
    assert measured(pixels, "faces").tolist() == [[0]]


def test_a_face_is_counted_in_its_own_block():
    with (files("skimage.data") / "astronaut.png").open("rb") as file:
        portrait = np.asarray(Image.open(file).crop((100, 0, 356, 256)).resize((160, 160)))
    pixels = np.hstack([np.full_like(portrait, 128), portrait])
    assert measured(pixels, "faces", "grid2").tolist() == [[0], [1]]
