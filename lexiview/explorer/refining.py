"""Refining in the window: the photos in sight first, and on request all the rest."""

from functools import partial

import numpy as np

from lexiview.arrays import Ints
from lexiview.explorer.explorer import Explorer
from lexiview.progress import Progress


def is_due(explorer: Explorer, image: int) -> bool:
    return bool(len(explorer.shown.labels.unrefined(np.array([image]))))


def refine_ahead(explorer: Explorer, images: Ints) -> None:
    """The first of them first."""
    labels, outliner = explorer.shown.labels, explorer.outliner

    def work(image: int, progress: Progress) -> bool:
        labels.draft(image).refine(progress, outliner.embedding)
        return True

    for slot, image in reversed(list(enumerate(labels.unrefined(images).tolist()))):
        key = "refine", image, labels.drafted(image)[0].tobytes(), labels.vocabulary.stuff.tobytes()
        explorer.refining.get(slot, key, partial(work, image), 0)
