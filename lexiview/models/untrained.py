"""What stands in for any model while no image has a keyword."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Floats, Sparse
from lexiview.models.data import Images
from lexiview.models.interface import UNLABELLED, Model, RegionLabels


@dataclass(frozen=True, eq=False)
class Untrained(Model):
    def image_scores(self, images: Images) -> Floats:
        return np.zeros((len(images), 0))

    def region_scores(self, images: Images) -> Floats:
        return np.zeros((len(images.areas), 0))

    def label_regions(self, images: Images, keywords: Sparse | None = None) -> RegionLabels:
        count = len(images.areas)
        return RegionLabels(np.full(count, UNLABELLED, np.int32), np.zeros(count, np.float32))
