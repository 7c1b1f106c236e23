"""Scaling a region map, with smooth borders where it grows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lexiview.arrays import Floats, Ints
from lexiview.document.masks import nearest

_BLUR = np.array([1, 4, 6, 4, 1], np.float32) / 16
_WINDOW = len(_BLUR) + 1
_SHIFTS = np.stack([np.append(_BLUR, 0), np.append(0, _BLUR)], axis=1).astype(np.float32)
_CORNER_BLURS = np.kron(_SHIFTS, _SHIFTS)
"""(window pixels, 4): the blur around each corner of the cell in a window's middle."""
_MAJORITY = 0.55
"""The least share that a pixel's own region is given at its centre, so that thin parts survive."""
_CHUNK_PIXELS = 250_000


def resize_regions(regions: Ints, size: tuple[int, int]) -> Ints:
    """Scale a (height, width) map of regions, or -1, to `size`, which is (width, height)."""
    width, height = size
    if regions.shape == (height, width):
        return regions
    resized = regions.take(nearest(regions.shape[1], width), axis=1)
    resized = resized.take(nearest(regions.shape[0], height), axis=0)
    if height >= regions.shape[0] and width >= regions.shape[1]:
        _smooth_borders(regions, resized)
    return resized


def _smooth_borders(regions: Ints, resized: Ints) -> None:
    """Redraw each cell, the square between four pixel centres, that a border runs through.

    Within it, a new pixel goes to the corner whose region, blurred, is strongest there.
    """
    padded = np.pad(regions, _WINDOW // 2, mode="edge")
    rim = _WINDOW // 2 - 1
    inner = padded[rim:-rim, rim:-rim]
    corner = inner[:-1, :-1]
    mixed = (corner != inner[:-1, 1:]) | (corner != inner[1:, :-1]) | (corner != inner[1:, 1:])
    cell_rows, cell_columns = np.divmod(np.flatnonzero(mixed), mixed.shape[1])
    windows = sliding_window_view(padded, (_WINDOW, _WINDOW))
    rows, downs = _cell_pixels(regions.shape[0], resized.shape[0])
    columns, rights = _cell_pixels(regions.shape[1], resized.shape[1])
    step = max(1, _CHUNK_PIXELS // max(rows.shape[1] * columns.shape[1], _WINDOW**2))
    for start in range(0, len(cell_rows), step):
        y, x = cell_rows[start : start + step], cell_columns[start : start + step]
        around = windows[y, x]
        candidates = around[:, rim:-rim, rim:-rim].reshape(-1, 4).T
        alike = around.reshape(len(y), -1) == candidates[:, :, None]
        shares = (alike.astype(np.float32) @ _CORNER_BLURS).transpose(0, 2, 1)
        rivals = (1 - _MAJORITY) / np.maximum(1 - shares[range(4), range(4)], 1 - _MAJORITY)
        shares = shares * rivals + (candidates[:, None] == candidates) * (1 - rivals)
        drawn = _strongest(candidates, shares, downs[y].T, rights[x].T)
        resized[rows[y].T[:, None], columns[x].T] = drawn
    # Every old pixel keeps the new one at its centre, so no region can vanish.
    resized[np.ix_(*map(nearest, resized.shape, regions.shape))] = regions


def _cell_pixels(old: int, new: int) -> tuple[Ints, Floats]:
    """Along one axis, each cell's new pixels and how far across it they lie, from 0 to 1.

    Both are (old + 1, most in a cell); a cell with fewer repeats its last.
    """
    position = (np.arange(new) + 0.5) * old / new + 0.5
    starts = np.searchsorted(position, np.arange(old + 2))
    pixels = starts[:-1, None] + np.arange(np.diff(starts).max())
    pixels = np.clip(pixels, 0, np.maximum(starts[1:, None] - 1, 0))
    # The nudge settles a pixel that lies exactly on a border as `nearest` does.
    return pixels, (position[pixels] - np.arange(old + 1)[:, None] + 1e-4).astype(np.float32)


def _strongest(candidates: Ints, shares: Floats, down: Floats, right: Floats) -> Ints:
    """(rows, columns, cells): the candidate with the largest bilinear share.

    `candidates` is (4, cells), `shares` (4, corners, cells), `down` (rows, cells) and `right`
    (columns, cells).
    """
    best = np.zeros((len(down), *right.shape), candidates.dtype)
    most = np.full(best.shape, -1, np.float32)
    for candidate, (top_left, top_right, low_left, low_right) in zip(
        candidates, shares, strict=True
    ):
        top = top_left + right * (top_right - top_left)
        low = low_left + right * (low_right - low_left)
        share = top + down[:, None] * (low - top)
        best += (share > most) * (candidate - best)
        np.maximum(most, share, out=most)
    return best
