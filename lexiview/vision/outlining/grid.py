"""The grids of SAM's tokens, and the order in which both graphs keep them.

Tokens are in Z-order within each cell of the coarsest grid. Then every square of 2, 4 or 8 tokens
is a run of rows, so pooling, upscaling and most attention windows need only a reshape.
"""

import numpy as np

from lexiview.arrays import Ints

SIDE = 1024
"""The photo is stretched to a square with this side."""
GRIDS = (SIDE // 4, SIDE // 8, SIDE // 16, SIDE // 32)
"""The side of each stage's grid, in tokens. Masks are on the first."""
EMBEDDING = {
    "fine": (GRIDS[0] ** 2, 32),
    "middle": (GRIDS[1] ** 2, 64),
    "coarse": (GRIDS[2] ** 2, 256),
}
"""The encoder's outputs, as (tokens, width)."""


def token_rows(side: int) -> Ints:
    """(side, side): the row that holds each token of a grid."""
    if side == GRIDS[-1]:
        return np.arange(side**2).reshape(side, side)
    parents = token_rows(side // 2).repeat(2, axis=0).repeat(2, axis=1)
    rows: Ints = 4 * parents + np.tile([[0, 1], [2, 3]], (side // 2, side // 2))
    return rows


def token_places(side: int) -> Ints:
    """(side * side,): each row's place in the grid, counted line by line."""
    return np.argsort(token_rows(side), axis=None)
