"""From groups of patches to regions of pixels, whose borders follow the photo's edges."""

import numba
import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from skimage import color, measure

from lexiview.arrays import Floats, Ints, Pixels

_SHARPNESS = 6.0
"""Turns a patch's cosine with each nearby group into its share in that group."""
_SLACK = 0.8
"""How far, in patches, shares are blurred, which leaves colour room to move a border."""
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


def draw_regions(pixels: Pixels, patches: Floats, groups: Ints) -> Ints:
    """(height, width): each pixel's region, numbered below the count of groups, with gaps.

    `patches` is (rows, columns, d), of unit length, and `groups` is (rows, columns).
    """
    height, width = pixels.shape[:2]
    patch_side = np.sqrt(height * width / groups.size)
    shares = _enlarge(_patch_shares(patches, groups), height, width)
    shares *= _colour_fit(pixels, shares)
    shares /= np.einsum("yxg->yx", shares)[..., None]
    contrast = _contrast(pixels)
    _smooth_within_edges(shares, contrast, patch_side)
    regions = _absorb_specks(shares.argmax(axis=2), _SPECK * patch_side**2)
    return _erase_invisible_borders(regions, contrast, patch_side)


def _patch_shares(patches: Floats, groups: Ints) -> Floats:
    """(rows, columns, groups): a patch on a border is shared by the groups that it resembles."""
    member = groups[..., None] == np.arange(groups.max() + 1)
    centres = np.tensordot(member.astype(np.float32), patches, ([0, 1], [0, 1]))
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    shares = np.exp(_SHARPNESS * (patches @ centres.T)) * ndimage.maximum_filter(member, (3, 3, 1))
    shares /= shares.sum(axis=2, keepdims=True)
    return np.asarray(ndimage.gaussian_filter(shares, (_SLACK, _SLACK, 0), mode="nearest"))


def _colour_fit(pixels: Pixels, shares: Floats) -> Floats:
    """(height, width, groups): how usual each pixel's colour is in the heart of each group.

    A patch that holds any part of an object looks like the object to the network, so objects come
    with a halo of background. The halo has the background's colours, and this takes it back.
    """
    levels, count = _COLOUR_LEVELS, shares.shape[2]
    colours = (pixels // (256 // levels)).astype(np.int32) @ np.int32(levels) ** np.arange(3)
    one_hot = sparse.csc_array(
        (np.ones(colours.size, np.float32), colours.ravel(), np.arange(colours.size + 1)),
        shape=(levels**3, colours.size),
    )
    cube = (one_hot @ (shares * shares * shares).reshape(-1, count)).reshape(*[levels] * 3, count)
    histograms = ndimage.gaussian_filter(cube, 0.6, axes=(0, 1, 2)).reshape(-1, count)
    histograms /= histograms.sum(axis=0) + 1e-20
    histograms /= histograms.mean(axis=1, keepdims=True) + 1e-20
    return np.asarray(((histograms + 0.02) ** _COLOUR_POWER).take(colours, axis=0))


def _contrast(pixels: Pixels) -> list[Floats]:
    """Each pixel's distance in Lab from the next one across, and from the next one down."""
    lab = ndimage.gaussian_filter(color.rgb2lab(pixels / np.float32(255)), (0.7, 0.7, 0))
    steps = np.diff(lab, axis=1), np.diff(lab, axis=0)
    return [np.sqrt(np.einsum("yxc,yxc->yx", step, step)) for step in steps]


def _smooth_within_edges(shares: Floats, contrast: list[Floats], patch_side: float) -> None:
    """The recursive domain-transform filter, in place, and then a slight plain blur."""
    reach = _REACH * patch_side
    across, down = (1 + reach / _EDGE * step for step in contrast)
    # Ever shorter passes hide each other's streaks.
    for sigma in reach * np.array([0.87, 0.44, 0.22]):
        rate = np.float32(-np.sqrt(2) / sigma)
        _spread(shares, np.exp(rate * across, dtype="f"), np.exp(rate * down, dtype="f"))
    even = np.exp(-np.sqrt(2) / (_ROUNDING * patch_side))
    _spread(shares, np.full(across.shape, even, "f"), np.full(down.shape, even, "f"))


def _enlarge(shares: Floats, height: int, width: int) -> Floats:
    """Bilinear interpolation of (rows, columns, groups), as two matrix products."""

    def weights(source: int, target: int) -> Floats:
        places = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
        return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(source)), 0), "f")

    wide = weights(shares.shape[1], width) @ shares
    return np.asarray(np.tensordot(weights(len(shares), height), wide, 1))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _spread(shares: Floats, across: Floats, down: Floats) -> None:
    """Pull each pixel towards its neighbour, in each of the four directions, in place."""
    height, width, _ = shares.shape
    for y in range(height):
        for x in range(1, width):
            _pull(shares[y, x], shares[y, x - 1], across[y, x - 1])
        for x in range(width - 2, -1, -1):
            _pull(shares[y, x], shares[y, x + 1], across[y, x])
    for y in range(1, height):
        for x in range(width):
            _pull(shares[y, x], shares[y - 1, x], down[y - 1, x])
    for y in range(height - 2, -1, -1):
        for x in range(width):
            _pull(shares[y, x], shares[y + 1, x], down[y, x])


@numba.njit(inline="always")
def _pull(pixel: Floats, neighbour: Floats, weight: float) -> None:
    for k in range(len(pixel)):
        pixel[k] += weight * (neighbour[k] - pixel[k])


def _absorb_specks(regions: Ints, smallest: float) -> Ints:
    pieces = measure.label(regions, background=-1, connectivity=1)
    areas = np.bincount(pieces.ravel())
    specks = (areas < min(smallest, areas.max()))[pieces]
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
