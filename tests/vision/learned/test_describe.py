from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import onnxruntime
import pytest

from lexiview.locations import SAMPLE_FOLDER
from lexiview.photos.loader import load_photo
from lexiview.vision.learned.describe import describe, patch_grid
from lexiview.vision.learned.graph import build_graph
from lexiview.vision.learned.network import cut_patches, run_network

pytestmark = pytest.mark.usefixtures("official_weights")


def photo(name, long_side=160):
    return load_photo(SAMPLE_FOLDER / "images" / f"{name}.jpg", long_side).pixels


def cosines(a, b):
    return (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def run_in_floats(weights, pixels, grid):
    session = onnxruntime.InferenceSession(build_graph(weights, False).SerializeToString())
    return session.run(None, {"patches": cut_patches(pixels, grid)})[0][0]


def test_the_float_graph_matches_transformers(official_weights):
    """The figures are those of transformers' Dinov2Model, in float32, on the same pattern."""
    pixels = (np.arange(42 * 70 * 3).reshape(42, 70, 3) * 7 % 256).astype(np.uint8)
    tokens = run_in_floats(official_weights, pixels, (3, 5))
    expected = [
        [-1.2234, 1.8116, 1.2128],
        [-2.7253, 0.8682, 1.6134],
        [-1.9027, 2.8385, 1.6181],
        [-2.2053, 2.6863, 1.5118],
    ]
    np.testing.assert_allclose(tokens[[0, 1, 9, 15], :3], expected, atol=2e-3)


def test_integers_stay_close_to_floats(official_weights):
    pixels = photo("alpaca", 384)
    exact = run_in_floats(official_weights, pixels, (16, 22))
    assert cosines(run_network(pixels, (16, 22)), exact).mean() > 0.99


def test_integer_products_cannot_overflow_sixteen_bits(official_weights):
    constants = map(
        onnx.numpy_helper.to_array, build_graph(official_weights, True).graph.initializer
    )
    peaks = [int(np.abs(array).max()) for array in constants if array.dtype == np.int8]
    assert peaks
    assert 2 * 255 * max(peaks) < 2**15


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (1, 300), (400, 20), (61, 83)])
@pytest.mark.parametrize("levels", [1, 256], ids=["black", "noise"])
def test_any_shape_gives_a_sound_description(shape, levels):
    found = describe(np.random.default_rng(0).integers(levels, size=(*shape, 3), dtype=np.uint8))
    numbers, first_pixels = np.unique(found.regions, return_index=True)
    assert (found.regions.shape, found.regions.dtype) == (shape, np.int16)
    assert numbers.tolist() == list(range(len(found.features)))
    assert (np.diff(first_pixels) > 0).all()
    np.testing.assert_allclose(np.linalg.norm(found.features, axis=1), 1, atol=1e-4)
    assert found.features.dtype == found.summary.dtype == np.float32
    assert np.isfinite(found.summary).all()


def test_a_photo_is_described_alike_alone_and_among_others():
    photos = [photo("alpaca"), photo("alpine-path"), photo("ajanta-caves")]
    alone = [describe(pixels) for pixels in photos]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(describe, photos * 2))
    for a, b in zip(alone * 2, together, strict=True):
        assert np.array_equal(a.regions, b.regions)
        assert np.array_equal(a.features, b.features)
        assert np.array_equal(a.summary, b.summary)


def test_a_mirrored_photo_is_nearer_than_another():
    alpaca = photo("alpaca")
    own, mirrored, other = (
        describe(pixels).summary for pixels in (alpaca, alpaca[:, ::-1], photo("alpine-path"))
    )
    assert cosines(own, mirrored) > 0.9 > 0.5 > cosines(own, other)


def test_the_grid_keeps_the_shape_within_a_budget():
    assert patch_grid(128, 192) == (16, 24)
    assert patch_grid(384, 512) == patch_grid(512, 384)[::-1] == (22, 30)


def test_a_summary_begins_with_the_subject_and_then_the_edges():
    pixels = photo("alpine-path", 320).copy()
    animal = photo("alpaca", 160)
    top, left = (np.subtract(pixels.shape, animal.shape) // 2)[:2]
    pixels[top : top + len(animal), left : left + animal.shape[1]] = animal
    found = describe(pixels)
    middle = found.regions[len(pixels) // 2, pixels.shape[1] // 2]
    centre, corner = found.features[[middle, 0]]
    subject, edges = found.summary[:768].reshape(2, -1)
    assert centre @ subject > corner @ subject
    assert centre @ edges < corner @ edges
