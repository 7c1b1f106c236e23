from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexiview.render.overlay import Stencil, Tints, anchors, place_labels


@given(st.integers(0, 10**6))
def test_labels_sit_inside_their_regions_and_never_overlap(seed):
    random = np.random.default_rng(seed)
    sites, (y, x) = random.random((12, 2)) * (200, 300), np.mgrid[:200, :300]
    regions = np.hypot(y[..., None] - sites[:, 0], x[..., None] - sites[:, 1]).argmin(axis=2)
    tints = replace(Tints.clear(12), groups=random.integers(-1, 6, 12))
    found, whole = anchors(regions, tints), (0, 0, 300, 200)
    placed = place_labels(found, [(70, 18)] * len(found), whole, whole)
    assert placed
    for anchor, (left, top, width, height) in placed:
        under = regions[int(top + height / 2), int(left + width / 2)]
        assert tints.groups[under] == tints.groups[anchor.region] >= 0
    for (_, a), (_, b) in combinations(placed, 2):
        assert abs(a[0] - b[0]) >= 70 or abs(a[1] - b[1]) >= 18


def test_borders_part_only_regions_with_different_words():
    regions = np.tile(np.repeat(np.arange(4), 10), (6, 1))
    tints = Tints(
        np.full((4, 3), 200, np.uint8), np.array([0, 0, 1, -1]), np.zeros(4, bool), [""] * 4
    )
    opacity = Stencil.of(regions).paint(tints, fill=0)[3, :, 3]
    assert np.flatnonzero(opacity).tolist() == [19, 20, 29]
