"""A long first build in instalments, so that the project can be worked on while it grows.

An unfinished project's codebook and split are provisional. The last instalment makes both afresh,
so the finished project is the one that a single build gives.
"""

from collections.abc import Collection, Sequence

import numpy as np

from lexiview.arrays import Array
from lexiview.document.entries import Entry

GROWTH = 4
"""Each instalment is so many times the last, so that the earlier ones add little work."""


def instalment(entries: Sequence[Entry], known: Collection[str], size: int) -> tuple[Entry, ...]:
    """The entries with `known` names, and others up to `size`; or all, if that is half of them.

    The others are drawn at random, so that a source that is sorted by word still gives many words.
    The first instalment is of photos that teach. The source's order is kept.
    """
    if 2 * size >= len(entries):
        return tuple(entries)
    is_known = np.array([entry.name in known for entry in entries])
    keys: list[Array] = [np.random.default_rng(0).random(len(entries)), ~is_known]
    if not is_known.any():
        keys.append(np.array([2 * (e.split == "test") + (not e.keywords) for e in entries]))
    order = np.lexsort(keys)
    return tuple(entries[place] for place in np.sort(order[: max(size, is_known.sum())]))
