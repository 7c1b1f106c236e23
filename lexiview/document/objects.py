"""The one rule that turns labelled pixels into objects, for the window and for every format.

1. All of a word that is marked as stuff is one object.
2. Pixels that were given one object number are one object, connected or not.
3. Otherwise each connected piece of a word is an object. But a speck, which is small beside both
   the photo and that word's largest object, is part of the word's nearest object.
"""

import numpy as np
from scipy import sparse

from lexiview.arrays import Ints
from lexiview.document.masks import DRAFTED, NOTHING, VOID, Runs, joined, objects_of, words_of

SPECK_OF_PHOTO = 0.002
SPECK_OF_OBJECT = 0.1


def row_ends(size: tuple[int, int]) -> Ints:
    return np.arange(1, size[1] + 1) * size[0]


def number_objects(runs: Runs, stuff: Ints) -> Ints:
    """(runs,): the object of each run, or 0. No run may pass the end of a row.

    Objects count from 1, in the order of their words and then from the top.
    """
    words, given = words_of(runs.values), objects_of(runs.values)
    is_stuff = np.isin(words, stuff)
    free = (given & ~DRAFTED == 0) & ~is_stuff
    groups = np.where(free, 2**16 + pieces(runs, words * free), given * ~is_stuff)
    labelled = np.flatnonzero((words != NOTHING) & (words != VOID))
    keys = words[labelled].astype(np.int64) << 32 | groups[labelled]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    word, lengths = words[labelled[first]], runs.lengths[labelled]
    area = np.bincount(which, lengths)

    largest = np.zeros(words.max() + 1)
    np.maximum.at(largest, word, area)
    least = np.minimum(SPECK_OF_PHOTO * runs.ends[-1], SPECK_OF_OBJECT * largest[word])
    speck, home = free[labelled[first]] & (area < least), np.arange(len(first))
    if speck.any():
        y, x = np.divmod(runs.ends[labelled] - 1, runs.size[0])
        centres = (np.bincount(which, lengths * (x - lengths / 2)) / area) + 1j * (
            np.bincount(which, lengths * y) / area
        )
        for each in np.unique(word[speck]):
            small, large = (np.flatnonzero((word == each) & kind) for kind in (speck, ~speck))
            home[small] = large[np.abs(centres[small, None] - centres[large]).argmin(axis=1)]

    kept = np.flatnonzero(~speck)
    numbers = np.zeros(len(first), np.int32)
    numbers[kept[np.lexsort((first[kept], word[kept]))]] = np.arange(1, len(kept) + 1)
    objects = np.zeros(len(words), np.int32)
    objects[labelled] = numbers[home[which]]
    return objects


def pieces(runs: Runs, kinds: Ints) -> Ints:
    """(runs,): the same number for runs of one kind that are connected by their sides."""
    from scipy.sparse.csgraph import connected_components

    width, ends, every = runs.size[0], runs.ends, np.arange(len(kinds))
    # Between two of these pixels, neither the run here nor the run below changes.
    pixels = joined(ends, ends - width) - 1
    pixels = pixels[(pixels >= 0) & (pixels < ends[-1] - width)]
    inner = every[ends % width > 0]
    here = np.append(np.searchsorted(ends, pixels, "right"), inner)
    there = np.append(np.searchsorted(ends, pixels + width, "right"), inner + 1)
    linked = kinds[here] == kinds[there]
    links = sparse.csr_array((linked[linked], (here[linked], there[linked])), (len(every),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])
