"""Many short sums, laid out so that a processor adds eight of them side by side.

The EM kernel spends its time on sums of about ten table cells. One at a time, each addition waits
for the last and each loop's end is mispredicted. Sorted by length and interleaved, they do neither.
"""

from typing import NamedTuple

import numpy as np

from lexiview.arrays import Floats, Ints
from lexiview.compiling import njit

SIMD_WIDTH = 8
MOST_DOUBLINGS = 2


class ShortSums(NamedTuple):
    """Sums in groups of SIMD_WIDTH. Each word has its own run of groups."""

    groups: Ints
    """(words + 1,): where each word's groups begin."""
    steps: Ints
    """(groups + 1,): where each group's rows of `terms` begin."""
    terms: Ints
    """(steps × SIMD_WIDTH,): 1 + the place of a value to add. 0 is padding, and adds nothing.

    After a word's values come their doubles, and then the doubles of those, so that a value that
    counts seven times takes three terms.
    """
    doublings: int


def in_powers(counts: Ints) -> tuple[Ints, Ints]:
    """Each count as a sum of powers of two: the terms in each, and then every term's exponent."""
    parts = np.stack([counts >> power & 1 for power in range(MOST_DOUBLINGS)], axis=1)
    parts = np.column_stack([parts, counts >> MOST_DOUBLINGS])
    powers = np.tile(np.arange(MOST_DOUBLINGS + 1, dtype=np.uint8), len(counts))
    return parts.sum(axis=1), np.repeat(powers, parts.ravel())


def arrange(words: Ints, lengths: Ints, word_count: int) -> tuple[Ints, Ints, Ints]:
    """Place sums of the given words and lengths. Returns each one's slot, `groups` and `steps`."""
    order = np.argsort(
        words.astype(np.int64) * (lengths.max(initial=0) + 1) - lengths, kind="stable"
    )
    counts = np.bincount(words, minlength=word_count)
    groups = np.concatenate([[0], np.cumsum(-(-counts // SIMD_WIDTH))])
    shift = groups[:-1] * SIMD_WIDTH - (np.cumsum(counts) - counts)
    slots = np.empty(len(words), np.int64)
    slots[order] = np.arange(len(words)) + shift[words[order]]
    padded = np.zeros(groups[-1] * SIMD_WIDTH, np.int64)
    padded[slots] = lengths
    return slots, groups, np.concatenate([[0], np.cumsum(padded[::SIMD_WIDTH])])


@njit(cache=True, nogil=True)
def interleave(slots: Ints, places: Ints, steps: Ints, terms: Ints) -> None:
    """Fill `terms` so that the sum in slots[n] adds the value at places[n], for each n."""
    filled = np.zeros((len(steps) - 1) * SIMD_WIDTH, np.int32)
    for n in range(len(slots)):
        slot = slots[n]
        terms[(steps[slot // SIMD_WIDTH] + filled[slot]) * SIMD_WIDTH + slot % SIMD_WIDTH] = (
            places[n] + 1
        )
        filled[slot] += 1


@njit(inline="always")
def add_up(layout: ShortSums, word: int, values: Floats, count: int, sums: Floats) -> None:
    """Write a word's sums to the start of `sums`. `values` has a 0, `count` others, and room."""
    # Unsigned indices spare Numba its check for negative ones.
    index = np.uint64
    for doubling in range(layout.doublings):
        start = 1 + doubling * count
        single, double = values[start : start + count], values[start + count :]
        for n in range(count):
            double[n] = 2 * single[n]
    terms, steps, first = layout.terms, layout.steps, layout.groups[word]
    for group in range(first, layout.groups[word + 1]):
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = np.float32(0)
        for at in range(
            steps[index(group)] * SIMD_WIDTH, steps[index(group + 1)] * SIMD_WIDTH, SIMD_WIDTH
        ):
            s0 += values[terms[index(at)]]
            s1 += values[terms[index(at + 1)]]
            s2 += values[terms[index(at + 2)]]
            s3 += values[terms[index(at + 3)]]
            s4 += values[terms[index(at + 4)]]
            s5 += values[terms[index(at + 5)]]
            s6 += values[terms[index(at + 6)]]
            s7 += values[terms[index(at + 7)]]
        at = (group - first) * SIMD_WIDTH
        sums[index(at)], sums[index(at + 1)] = s0, s1
        sums[index(at + 2)], sums[index(at + 3)] = s2, s3
        sums[index(at + 4)], sums[index(at + 5)] = s4, s5
        sums[index(at + 6)], sums[index(at + 7)] = s6, s7
