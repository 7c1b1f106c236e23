import numpy as np
import pytest
from scipy import ndimage

from lexiview.errors import LexiViewError
from lexiview.vision import outlining


@pytest.fixture(scope="session")
def balls():
    """(240, 320): 1 and 2 on two balls that touch, 3 on one that lies apart, and 0 on the lawn."""
    y, x = np.indices((240, 320))
    numbers = np.zeros((240, 320), np.uint8)
    for n, (cx, cy, radius) in enumerate([(70, 140, 44), (148, 150, 40), (260, 60, 28)], 1):
        numbers[np.hypot(x - cx, y - cy) < radius] = n
    return numbers


@pytest.fixture(scope="session")
def balls_photo(balls):
    colours = np.array([(70, 130, 60), (220, 40, 40), (40, 70, 220), (240, 220, 60)])
    grain = np.random.default_rng(0).normal(0, 4, (*balls.shape, 1))
    return (
        (ndimage.gaussian_filter(colours[balls], (0.6, 0.6, 0)) + grain).clip(0, 255).astype("u1")
    )


@pytest.fixture(scope="session")
def embedding(balls_photo):
    try:
        outlining.prepare()
    except LexiViewError as error:
        pytest.skip(str(error))
    return outlining.encode(balls_photo)
