"""Generated features of photos whose regions are known."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexiview.models import gaussian
from lexiview.models.continuous import fit
from lexiview.models.data import Features, Images, Training, keyword_matrix
from lexiview.models.interface import Settings
from lexiview.progress import silent

OBJECTS = ["cat", "cow", "dog", "fox", "hen", "pig"]
SCENERY = ["grass", "road", "sand"]
THINGS = [*OBJECTS, *SCENERY, "sky"]
WIDTH = 24


@dataclass
class Scenes:
    images: Images
    truth: np.ndarray
    """What each region shows."""
    keywords: list

    def fit(self, unlabelled=None, progress=silent):
        settings = Settings("continuous", unlabelled=unlabelled)
        return fit(Training.of(self.images, self.keywords), settings, progress)

    def labels(self, model, aligned=False):
        keywords = keyword_matrix(self.keywords, model.words) if aligned else None
        return np.array([*model.words, ""])[model.label_regions(self.images, keywords).words]


def images_of(regions, summaries, starts):
    def read(ids):
        return Features(regions[images.regions_of(ids)], summaries[ids])

    sizes = np.diff(starts)
    blobs, areas = sparse.csr_array((starts[-1], 1)), 1 / np.repeat(sizes, sizes)
    images = Images(np.array(starts), blobs, areas, np.arange(len(sizes)), read)
    return images


def scenes(count, seed, tagged=THINGS, objects=OBJECTS, learned=True):
    """Each photo has an object, some scenery and mostly sky, as noisy copies of fixed vectors."""
    random = np.random.default_rng(seed)
    shown = []
    for _ in range(count):
        subject, ground = random.choice(objects), random.choice(SCENERY)
        shown.append(
            [subject] * 3 + [ground] * 3 + ["sky" if random.random() < 0.8 else ground] * 2
        )
    truth = np.ravel(shown)
    looks = dict(zip(THINGS, np.random.default_rng(0).normal(size=(10, WIDTH)), strict=True))
    regions = np.array([looks[name] for name in truth]) + 0.4 * random.normal(
        size=(len(truth), WIDTH)
    )
    if learned:
        regions = gaussian.unit(regions)
        by_image = regions.reshape(count, 8, WIDTH)
        summaries = np.hstack([by_image[:, :3].mean(axis=1), by_image[:, 3:].mean(axis=1)])
    else:
        regions, summaries = regions * np.logspace(-2, 3, WIDTH) + 50, np.empty((count, 0))
    images = images_of(regions.astype("f"), summaries.astype("f"), np.arange(count + 1) * 8)
    return Scenes(images, truth, [sorted(set(row) & set(tagged)) for row in shown])
