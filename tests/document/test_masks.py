"""Runs, masks and objects, each against the same done pixel by pixel."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.measure import points_in_poly

from lexiview.document.masks import (
    DRAFTED,
    UNDECIDED,
    Runs,
    joined,
    label,
    nearest,
    painted,
    stacked,
)
from lexiview.document.objects import number_objects, row_ends
from lexiview.document.shapes import polygon, stroke

seeds, sides = st.integers(0, 10**6), st.integers(1, 30)


def blocks(seed, width, height, kinds):
    coarse = np.random.default_rng(seed).integers(kinds, size=(height // 3 + 1, width // 2 + 1))
    return coarse.repeat(3, axis=0).repeat(2, axis=1)[:height, :width]


def objects(labels, stuff=()):
    runs = Runs.of(labels)
    ends = joined(runs.ends, row_ends(runs.size))
    runs = Runs(runs.size, ends, runs.at(ends - 1))
    return Runs(runs.size, ends, number_objects(runs, np.array(stuff, int))).array()


@given(seeds, sides, sides, sides, sides)
def test_runs_give_back_their_pixels_at_any_size(seed, width, height, new_width, new_height):
    array = blocks(seed, width, height, 3)
    assert np.array_equal(Runs.of(array).array(), array)
    expected = array[np.ix_(nearest(height, new_height), nearest(width, new_width))]
    assert np.array_equal(Runs.of(array).array((new_width, new_height)), expected)


@given(seeds, sides, sides, st.integers(0, 3), st.integers(0, 3))
def test_painting_patches_and_stacking_masks(seed, width, height, left, top):
    size, masks, expected = (width + left, height + top), [], []
    for word in (1, 2):
        inside = blocks(seed + word, width, height, 2) == 1
        masks.append(painted(None, Runs.of_patch(inside, left, top, size), label(word)))
        expected.append(np.pad(inside, ((top, 0), (left, 0))))
    both = stacked(*masks)
    found = both.runs.array() if both else np.full(size[::-1], UNDECIDED)
    assert np.array_equal(found, np.select(expected, [label(1), label(2)], UNDECIDED))


@given(seeds, st.integers(1, 20), st.integers(1, 20))
def test_each_connected_piece_of_a_word_is_an_object(seed, width, height):
    words = blocks(seed, width, height, 3)
    expected = np.zeros_like(words)
    for word in (1, 2):
        pieces = ndimage.label(words == word)[0]
        expected += (pieces + expected.max()) * (pieces > 0)
    assert np.array_equal(
        objects(words << 16 | DRAFTED * blocks(seed + 1, width, height, 2)), expected
    )


def test_outlines_stuff_and_specks():
    labels = np.zeros((100, 100), int)
    labels[:20, :20] = labels[:20, 80:] = labels[22, 90] = label(1)
    labels[50:60, :10] = labels[50:60, 30:40] = label(1, 7)
    labels[50:60, 10:20] = label(1, 8)
    labels[90:, :10] = labels[90:, 50:] = label(2)
    found = objects(labels, stuff=[2])
    assert found[[0, 0, 22, 50, 50, 50, 90, 90], [0, 90, 90, 0, 30, 10, 0, 50]].tolist() == [
        1, 2, 2, 3, 3, 4, 5, 5,
    ]  # fmt: skip


@given(seeds)
def test_strokes_and_polygons_cover_the_pixels_whose_centres_they_hold(seed):
    random = np.random.default_rng(seed)
    points, radius = random.uniform(-10, 50, (5, 2)), random.uniform(1, 9)
    centres = np.stack(np.mgrid[:30, :40][::-1], axis=-1) + 0.5
    inside = points_in_poly(centres.reshape(-1, 2), points).reshape(30, 40)
    assert np.array_equal(polygon(points, (40, 30)).array(), inside)
    path = np.linspace(points[:-1], points[1:], 400).reshape(-1, 2)
    distance, drawn = KDTree(path).query(centres)[0], stroke(points, radius, (40, 30)).array()
    assert drawn[distance < radius - 0.3].all() and not drawn[distance > radius + 0.1].any()
