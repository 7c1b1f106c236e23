"""From groups of patches to regions of pixels, whose borders follow the photo's edges."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import csgraph
from skimage import color, measure

from lexiview.arrays import Array, Floats, Ints, Pixels
from lexiview.compiling import njit

_SHARPNESS = 6.0
"""Turns a patch's cosine with each nearby group into its share in that group."""
_SLACK = 0.8
"""How far, in patches, shares are blurred, which leaves colour room to move a border."""
_NEGLIGIBLE = 0.02
"""A group is left out where it has less than this part of its highest share."""
_COLOUR_LEVELS = 16
_COLOUR_POWER = 2.5
"""How much a pixel's colour counts against its place."""
_REACH = 2.0
"""How far a share spreads over even colour, in patches."""
_EDGE = 25.0
"""The colour difference, in Lab units, that resists as much as `_REACH` does."""
_ROUNDING = 0.12
"""How far shares spread whatever the colour, in patches. It smooths the borders."""
_INVISIBLE = 4.5
"""A border is erased if the contrast along most of it, in Lab units a patch, is under this."""
_SPECK = 0.7
"""A piece under this many patches in area joins its surroundings."""


@dataclass(frozen=True)
class _Layer:
    """One group's share of the pixels near it. Cropping keeps many groups as cheap as few."""

    rows: slice
    columns: slice
    shares: Floats

    def under(self, image: Array) -> Array:
        """A view of the part of a (height, width) array that this layer lies over."""
        return image[self.rows, self.columns]


def draw_regions(pixels: Pixels, patches: Floats, groups: Ints) -> Ints:
    """(height, width): each pixel's region, numbered below the count of groups, with gaps.

    `patches` is (rows, columns, d), of unit length, and `groups` is (rows, columns).
    """
    size = pixels.shape[:2]
    patch_side = np.sqrt(size[0] * size[1] / groups.size)
    layers = _enlarge(_patch_shares(patches, groups), *size)
    _weigh_by_colour(pixels, layers)
    contrast = _contrast(pixels)
    pulls = _pulls(contrast, patch_side)
    regions, best = np.zeros(size, np.int16), np.zeros(size, np.float32)
    for group, layer in enumerate(layers):
        for across, down in pulls:
            _spread(layer.shares, across, down, layer.rows.start, layer.columns.start)
        np.putmask(layer.under(regions), layer.shares > layer.under(best), group)
        np.maximum(layer.under(best), layer.shares, out=layer.under(best))
    whole = _absorb_specks(regions, _SPECK * patch_side**2)
    return _erase_invisible_borders(whole, contrast, patch_side)


def _patch_shares(patches: Floats, groups: Ints) -> Floats:
    """(rows, columns, groups): a patch on a border is shared by the groups that it resembles."""
    member = groups[..., None] == np.arange(groups.max() + 1)
    centres = np.tensordot(member.astype(np.float32), patches, ([0, 1], [0, 1]))
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    shares = np.exp(_SHARPNESS * (patches @ centres.T)) * ndimage.maximum_filter(member, (3, 3, 1))
    shares /= shares.sum(axis=2, keepdims=True)
    return np.asarray(ndimage.gaussian_filter(shares, (_SLACK, _SLACK, 0), mode="nearest"))


def _enlarge(shares: Floats, height: int, width: int) -> list[_Layer]:
    """Bilinear interpolation of (rows, columns, groups), as two matrix products a group."""

    def weights(source: int, target: int) -> Floats:
        places = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
        return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(source)), 0), "f")

    def extent(peaks: Floats) -> slice:
        inside = np.flatnonzero(peaks >= _NEGLIGIBLE * peaks.max())
        return slice(int(inside[0]), int(inside[-1]) + 1)

    tall, wide = weights(shares.shape[0], height), weights(shares.shape[1], width)
    layers = []
    for plane in np.ascontiguousarray(shares.transpose(2, 0, 1)):
        rows, columns = extent(tall @ plane.max(axis=1)), extent(wide @ plane.max(axis=0))
        layers.append(_Layer(rows, columns, tall[rows] @ plane @ wide[columns].T))
    return layers


def _weigh_by_colour(pixels: Pixels, layers: list[_Layer]) -> None:
    """Multiply each share by how usual the pixel's colour is in the heart of the group.

    A patch that holds any part of an object looks like the object to the network, so objects come
    with a halo of background. The halo has the background's colours, and this takes it back.
    """
    levels = _COLOUR_LEVELS
    colours = (pixels // (256 // levels)).astype(np.intp) @ levels ** np.arange(3)
    counts = [
        np.bincount(
            layer.under(colours).ravel(), (layer.shares**2 * layer.shares).ravel(), levels**3
        )
        for layer in layers
    ]
    cubes = np.array(counts, np.float32).reshape(-1, levels, levels, levels)
    histograms = ndimage.gaussian_filter(cubes, 0.6, axes=(1, 2, 3)).reshape(len(layers), -1)
    histograms /= histograms.sum(axis=1, keepdims=True) + 1e-20
    histograms /= histograms.mean(axis=0) + 1e-20
    total = np.full(colours.shape, 1e-30, np.float32)
    for layer, fit in zip(layers, (histograms + 0.02) ** _COLOUR_POWER, strict=True):
        layer.shares[:] *= fit[layer.under(colours)]
        layer.under(total)[:] += layer.shares
    for layer in layers:
        layer.shares[:] /= layer.under(total)


def _contrast(pixels: Pixels) -> list[Floats]:
    """Each pixel's distance in Lab from the next one across, and from the next one down."""
    lab = ndimage.gaussian_filter(color.rgb2lab(pixels / np.float32(255)), (0.7, 0.7, 0))
    steps = np.diff(lab, axis=1), np.diff(lab, axis=0)
    return [np.sqrt(np.einsum("yxc,yxc->yx", step, step)) for step in steps]


def _pulls(contrast: list[Floats], patch_side: float) -> list[list[Floats]]:
    """For each pass, how strongly neighbours pull on each other, across and down.

    The passes are the recursive domain-transform filter's, and then a slight plain blur.
    """
    reach = _REACH * patch_side
    distances = [1 + reach / _EDGE * step for step in contrast]
    # Ever shorter passes hide each other's streaks.
    passes = [(distances, reach * share) for share in (0.87, 0.44, 0.22)]
    passes.append(([np.ones_like(step) for step in contrast], _ROUNDING * patch_side))
    return [
        [np.exp(np.float32(-np.sqrt(2) / sigma) * step, dtype="f") for step in steps]
        for steps, sigma in passes
    ]


@njit(cache=True, nogil=True, fastmath=True)
def _spread(shares: Floats, across: Floats, down: Floats, top: int, left: int) -> None:
    """Pull each of a layer's pixels towards its neighbour, in all four directions, in place."""
    height, width = shares.shape
    # Eight rows advance together, so that a step need not wait for the one before it.
    for first in range(0, height, 8):
        band, pulls = shares[first : first + 8], across[top + first :, left:]
        for x in range(1, width):
            _pull(band[:, x], band[:, x - 1], pulls[:, x - 1])
        for x in range(width - 2, -1, -1):
            _pull(band[:, x], band[:, x + 1], pulls[:, x])
    for y in range(1, height):
        _pull(shares[y], shares[y - 1], down[top + y - 1, left:])
    for y in range(height - 2, -1, -1):
        _pull(shares[y], shares[y + 1], down[top + y, left:])


@njit(inline="always")
def _pull(line: Floats, neighbours: Floats, pulls: Floats) -> None:
    for k in range(len(line)):
        line[k] += pulls[k] * (neighbours[k] - line[k])


def _absorb_specks(regions: Ints, smallest: float) -> Ints:
    pieces = measure.label(regions, background=-1, connectivity=1)
    areas = np.bincount(pieces.ravel())
    specks = (areas < min(smallest, int(areas.max())))[pieces]
    if not specks.any():
        return regions
    nearest = ndimage.distance_transform_edt(specks, return_distances=False, return_indices=True)
    return np.asarray(regions[tuple(nearest)])


def _erase_invisible_borders(regions: Ints, contrast: list[Floats], patch_side: float) -> Ints:
    """Join regions between which the photo shows nothing at all.

    The network cuts a clear sky into pieces, and the piece beside a roof looks like the roof.
    """
    count = int(regions.max()) + 1
    sides = (regions[:, :-1], regions[:, 1:]), (regions[:-1], regions[1:])
    length, blank = np.zeros((2, count, count))
    for (near, far), step in zip(sides, contrast, strict=True):
        border = near != far
        pairs = np.minimum(near[border], far[border]), np.maximum(near[border], far[border])
        np.add.at(length, pairs, 1)
        np.add.at(blank, pairs, step[border] * patch_side < _INVISIBLE)
    invisible = (length >= 3 * patch_side) & (blank > 0.6 * length)
    return np.asarray(csgraph.connected_components(invisible, directed=False)[1][regions])
