"""The number of faces in a region, by the LBP cascade that scikit-image ships."""

from functools import cache
from importlib.resources import files

import numpy as np
from skimage.feature import Cascade

from lexiview.arrays import Floats
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions

SMALLEST = 24
"""The side of the cascade's window, in pixels."""


def count(planes: Planes, regions: Regions) -> Floats:
    """(regions, 1): how many frontal faces have their centre in each region."""
    centres = np.zeros(planes.shape, np.float32)
    side = min(planes.shape)
    if side > SMALLEST:
        for face in _cascade().detect_multi_scale(
            planes.lightness / 100,
            scale_factor=1.2,
            step_ratio=1,
            min_size=(SMALLEST, SMALLEST),
            max_size=(side, side),
        ):
            centres[face["r"] + face["height"] // 2, face["c"] + face["width"] // 2] += 1
    counts: Floats = regions.members @ centres.reshape(-1, 1)
    return counts


@cache
def _cascade() -> Cascade:
    # skimage.data's own accessor may try to download the file that is already here.
    return Cascade(str(files("skimage.data") / "lbpcascade_frontalface_opencv.xml"))
