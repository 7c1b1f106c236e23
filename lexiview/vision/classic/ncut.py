"""Regions by recursive normalized cuts on a graph of superpixels."""

import numpy as np
from scipy import ndimage
from skimage.filters import rank
from skimage.morphology import disk
from skimage.segmentation import slic

from lexiview.arrays import Floats, Ints
from lexiview.compiling import njit
from lexiview.vision.classic.planes import Planes
from lexiview.vision.classic.regions import Regions
from lexiview.vision.classic.spectral import best_cut
from lexiview.vision.description import in_reading_order

MOST_REGIONS = 10
SUPERPIXELS = 250
COMPACTNESS = 12.0
"""The colour distance that SLIC trades for one superpixel's width."""
COLOUR_WEIGHTS = (0.7, 1.5, 1.5)
"""Of L, a and b. Shade changes lightness within an object, so it counts for less."""
COLOUR_SCALE = 0.6
"""Likeness falls by a factor e over this share of the photo's usual contrast."""
WORST_CUT = 0.1
SMALLEST = 0.015
"""A region's least share of the photo."""
FLAT = 3.0
"""A region whose superpixels differ in colour by less than this stays whole."""


def cut(planes: Planes) -> Regions:
    """Keep making the cheapest cut of any region, until there are enough or all cost too much."""
    colours = planes.lab * np.array(COLOUR_WEIGHTS, np.float32)
    pieces = _superpixels(colours)
    superpixels = Regions.of_partition(pieces)
    areas = np.diff(superpixels.members.indptr) / pieces.size
    means = superpixels.means(colours)
    graph = _affinities(_border_lengths(pieces, len(areas)), means)

    def cheapest(nodes: Ints) -> tuple[float, Ints, Ints]:
        flat = np.ptp(means[nodes], axis=0).max() < FLAT
        return (np.inf, nodes, nodes[:0]) if flat else best_cut(graph, areas, nodes, SMALLEST)

    group = np.zeros(len(areas), np.uint16)
    cuts = [cheapest(np.arange(len(areas)))]
    while len(cuts) < MOST_REGIONS:
        cuts.sort(key=lambda found: found[0])
        cost, *sides = cuts.pop(0)
        if cost > WORST_CUT:
            break
        group[sides[1]] = group.max() + 1
        cuts += map(cheapest, sides)
    # A majority vote among neighbours shaves off the superpixels' spurs and halos.
    return Regions.of_partition(in_reading_order(rank.majority(group[pieces], disk(2))))


def _superpixels(colours: Floats) -> Ints:
    """(height, width) int32: connected pieces, numbered in reading order."""
    blurred = ndimage.gaussian_filter(colours, 1, radius=2, axes=(0, 1))
    # slic scales its input to the range 0 to 1.
    span = max(float(np.ptp(blurred)), 1)
    pieces = slic(
        blurred,
        SUPERPIXELS,
        COMPACTNESS / span,
        max_num_iter=4,
        convert2lab=False,
        start_label=0,
        min_size_factor=0.2,
    )
    return in_reading_order(pieces)


def _affinities(borders: Floats, colours: Floats) -> Floats:
    """(pieces, pieces): the length of a shared border, times the likeness of its two sides."""
    i, j = np.nonzero(borders)
    contrast = np.linalg.norm(colours[i] - colours[j], axis=1)
    scale = COLOUR_SCALE * (np.median(contrast) + 2) if len(i) else 1
    # Its link to itself gives volume to a piece that is unlike all its neighbours.
    graph = np.diag(0.1 * borders.sum(axis=1) + 1e-6)
    graph[i, j] = borders[i, j] * (np.exp(-contrast / scale) + 1e-4)
    return graph


@njit(cache=True, nogil=True)
def _border_lengths(pieces: Ints, count: int) -> Floats:
    lengths = np.zeros((count, count))
    for y in range(pieces.shape[0]):
        for x in range(pieces.shape[1]):
            for other in (pieces[max(y - 1, 0), x], pieces[y, max(x - 1, 0)]):
                if other != pieces[y, x]:
                    lengths[other, pieces[y, x]] += 1
                    lengths[pieces[y, x], other] += 1
    return lengths
