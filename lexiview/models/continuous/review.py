"""Which photos a person should review first."""

import numpy as np
from scipy import sparse

from lexiview.arrays import Bools, Ints
from lexiview.models.data import Images
from lexiview.models.interface import RegionLabels


def review_order(images: Images, labels: RegionLabels, reviewed: Bools) -> Ints:
    """The rows of the unreviewed `images`, those that teach most first. Reads no features.

    `labels` are those on show. The words take turns, the least reviewed first, and each offers
    the photo where it covers most and is least sure. Photos without a label come last.
    """
    named = labels.words >= 0
    doubt = np.sqrt(images.areas) * (1.1 - labels.confidence)
    shape = len(images), int(labels.words.max(initial=0)) + 1
    cells = images.owners[named], labels.words[named]
    by_word = sparse.csr_array((doubt[named], cells), shape=shape).tocoo()
    image, word = by_word.row, by_word.col
    # Reviewed photos take a word's first turns.
    order = np.lexsort([-by_word.data, ~reviewed[image], word])
    turns = np.arange(len(order)) - np.searchsorted(word[order], word[order])
    first_turn = np.full(len(images), len(order))
    np.minimum.at(first_turn, image[order], turns)
    queue = np.lexsort([-np.bincount(images.owners, doubt, len(images)), first_turn])
    return queue[~reviewed[queue]]
