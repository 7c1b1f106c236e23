"""The one rule that turns labelled pixels into objects, for the window and for every format.

1. All of a word that is marked as stuff is one object.
2. Pixels that were given one object number are one object, connected or not.
3. Otherwise each connected piece of a word is an object. But a speck, which is small beside both
   the photo and that word's largest object, is part of the word's nearest object.
"""

import numpy as np

from lexiview.arrays import Ints
from lexiview.document.masks import Runs

SPECK_OF_PHOTO = 0.002
SPECK_OF_OBJECT = 0.1


def row_ends(size: tuple[int, int]) -> Ints:
    return np.arange(1, size[1] + 1) * size[0]


def number_objects(runs: Runs, stuff: Ints) -> Ints:
    """(runs,): the object of each run, or 0. No run may pass the end of a row.

    Objects count from 1, in the order of their words and then from the top.
    """
    from lexiview.document.components import grouped, numbered

    width, height = runs.size
    first, free = grouped(runs.ends, runs.values, width, stuff)
    heads = (first == np.arange(len(first))).nonzero()[0]
    heads = heads[(runs.values[heads] >> 16).argsort(kind="stable")]
    specks = np.array([SPECK_OF_PHOTO * width * height, SPECK_OF_OBJECT])
    return numbered(runs.ends, runs.values, width, first, free, heads, specks)


def pieces(runs: Runs, kinds: Ints) -> Ints:
    """(runs,): the same number for runs of one kind that are connected by their sides."""
    from lexiview.document.components import connected

    return connected(runs.ends, kinds.astype(np.int64), runs.size[0])
