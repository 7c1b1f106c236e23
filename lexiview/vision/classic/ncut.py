"""Normalized cuts (Shi and Malik) on a graph of superpixels."""

import numpy as np
from numba import njit
from skimage.segmentation import slic

from lexiview.arrays import Floats, Ints
from lexiview.vision.classic.picture import Picture
from lexiview.vision.classic.regions import Regions, in_reading_order

MOST_REGIONS = 10
SUPERPIXELS = 200
COLOUR_SCALE = 8.0
WORST_CUT = 0.3
SMALLEST = 0.015


def cut(picture: Picture) -> Regions:
    pieces = in_reading_order(slic(picture.rgb, SUPERPIXELS, max_num_iter=4, start_label=0))
    superpixels = Regions.of_partition(pieces)
    colours = superpixels.means(picture.lab)
    borders = _borders(pieces, len(superpixels))
    distance = np.linalg.norm(colours[:, None] - colours[None], axis=2)
    weights = borders * (np.exp(-distance / COLOUR_SCALE) + 1e-4)
    areas = np.diff(superpixels.members.indptr) / pieces.size
    parts = [np.arange(len(areas))]
    cuts = [_best_cut(weights, areas)]
    while len(parts) < MOST_REGIONS:
        best = int(np.argmin([cost for cost, _ in cuts]))
        if cuts[best][0] > WORST_CUT:
            break
        nodes, (_, side) = parts.pop(best), cuts.pop(best)
        for half in (nodes[side], nodes[~side]):
            parts.append(half)
            cuts.append(_best_cut(weights[np.ix_(half, half)], areas[half]))
    group = np.zeros(len(areas), np.int32)
    for number, nodes in enumerate(parts):
        group[nodes] = number
    return Regions.of_partition(in_reading_order(group[pieces]))


def _best_cut(weights: Floats, areas: Floats) -> tuple[float, Ints]:
    if len(areas) < 2:
        return np.inf, np.zeros(1, bool)
    degree = weights.sum(axis=1) + 1e-9
    root = degree**-0.5
    order = np.argsort(np.linalg.eigh(weights * root * root[:, None])[1][:, -2] * root)
    inner = np.cumsum(2 * np.tril(weights[np.ix_(order, order)]).sum(axis=1))[:-1]
    volume, area = np.cumsum(degree[order])[:-1], np.cumsum(areas[order])[:-1]
    cost = (volume - inner) * (1 / volume + 1 / (degree.sum() - volume))
    cost[np.minimum(area, areas.sum() - area) < SMALLEST] = np.inf
    side = np.zeros(len(areas), bool)
    side[order[: cost.argmin() + 1]] = True
    return cost.min(), side


@njit(cache=True, nogil=True)
def _borders(pieces: Ints, count: int) -> Floats:
    lengths = np.zeros((count, count))
    for y in range(pieces.shape[0]):
        for x in range(pieces.shape[1]):
            for other in (pieces[max(y - 1, 0), x], pieces[y, max(x - 1, 0)]):
                if other != pieces[y, x]:
                    lengths[other, pieces[y, x]] += 1
    return lengths + lengths.T
