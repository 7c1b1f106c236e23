"""Why a region has a word: the regions most like it from which the word was learnt."""

from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Bools, Floats, Ints
from lexiview.models.continuous.model import CHUNK, ContinuousModel
from lexiview.models.data import Examples, Images, Training
from lexiview.models.interface import UNLABELLED

_SEARCHED = 1000
"""At most so many training images are read."""


@dataclass(frozen=True)
class Support:
    image: int
    """One of `Images.ids`."""
    region: int
    """Counted within that image."""
    likeness: float
    """The cosine between it and the region that is explained."""
    by_person: bool
    """Whether a person gave it the word. If not, it was aligned to its image's keyword."""


def support(
    model: ContinuousModel,
    training: Training,
    examples: Examples | None,
    image: Images,
    region: int,
    word: int,
    count: int = 8,
) -> list[Support]:
    """What most supports `word`, or UNLABELLED, for a region of one image, the likest first.

    Each other image gives at most one region. People's examples get up to half of the list,
    however many training regions are more alike.
    """
    wanted = model.regions(image, image.features())[region]

    def likest(images: Images, eligible: Bools, by_person: bool) -> list[Support]:
        likeness: Floats = np.concatenate(
            [model.regions(chunk, chunk.features()) @ wanted for _, chunk in images.chunks(CHUNK)]
        )
        found = np.flatnonzero(eligible & (images.ids[images.owners] != image.ids[0]))
        found = found[np.argsort(-likeness[found], kind="stable")]
        found = found[np.sort(np.unique(images.owners[found], return_index=True)[1])[:count]]
        return [
            Support(
                int(images.ids[owner]), int(r - images.starts[owner]), float(likeness[r]), by_person
            )
            for r, owner in zip(found, images.owners[found], strict=True)
        ]

    given: list[Support] = []
    learnt: list[Support] = []
    touched: Ints = np.empty(0, int)
    if examples is not None and len(examples.images.areas):
        touched, name = examples.images.ids, None if word == UNLABELLED else model.words[word]
        share = examples.shares @ np.array([other == name for other in (*examples.words, None)])
        given = likest(examples.images, share > 0.5 * examples.shares.sum(axis=1), True)
    has_word = training.keywords @ ((np.arange(len(training.words)) == word) | (word == UNLABELLED))
    usable = (has_word > 0) & (np.diff(training.images.starts) > 0)
    rows = np.flatnonzero(usable & ~np.isin(training.images.ids, touched))
    if len(rows):
        tagged = training.take(rows[:: -(-len(rows) // _SEARCHED)])
        labels = model.label_regions(tagged.images, tagged.keywords).words
        learnt = likest(tagged.images, labels == word, False)
    first = given[: count // 2]
    rest = sorted(given[count // 2 :] + learnt, key=lambda one: -one.likeness)
    return sorted((first + rest)[:count], key=lambda one: -one.likeness)
