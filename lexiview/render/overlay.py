"""Tinting a photo's regions, and placing their labels. Screen and exports draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lexiview.arrays import Bools, Floats, Ints, Pixels
from lexiview.caching import cached_property

_ANCHOR_SIDE = 96
_ANCHORS = 40
_STRIP = 64


@dataclass(frozen=True, eq=False)
class Tints:
    """How to paint each region of one image."""

    colours: Pixels
    """(regions, 3)."""
    groups: Ints
    """(regions,): neighbours in one group have no border between them. Below 0 is unpainted."""
    corrected: Bools
    """(regions,): these are hatched."""
    texts: Sequence[str]
    """(regions,): the label of the region's group."""
    lit: Bools | None = None
    """(regions,): if given, the other regions are dimmed."""

    @classmethod
    def clear(cls, count: int) -> "Tints":
        """Paints none of so many regions."""
        colours = np.zeros((count, 3), np.uint8)
        return cls(colours, np.full(count, -1), np.zeros(count, bool), [""] * count)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tints) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        """Equal tints are common from one α to the next, and need no repainting."""
        arrays = self.colours, self.groups, self.corrected, self.lit
        return *(None if array is None else array.tobytes() for array in arrays), *self.texts


@dataclass(frozen=True, eq=False)
class Stencil:
    """A region map, coded so that any painting of it is one table look-up."""

    regions: Ints
    """(height, width): each pixel's region, or -1."""
    codes: Ints
    """(height, width): 2 × a place in `own` and `beside`, plus 1 on the stripes of the hatching."""
    own: Ints
    beside: Ints
    """For a pixel on a border, the region across it. Elsewhere its own region."""

    @classmethod
    def of(cls, regions: Ints, border: int = 1) -> "Stencil":
        """`border` is the width in pixels of each region's half of a border."""
        beside = regions.copy()
        for near, far in ((np.s_[border:], np.s_[:-border]), (np.s_[:-border], np.s_[border:])):
            for here, there in ((near, far), (np.s_[:, near], np.s_[:, far])):
                np.copyto(beside[here], regions[there], where=regions[here] != regions[there])
        count = int(regions.max()) + 2
        edge = np.flatnonzero(beside != regions)
        keys = (regions.ravel()[edge].astype(np.int64) + 1) * count + beside.ravel()[edge] + 1
        pairs, places = np.unique(keys, return_inverse=True)
        codes: Ints = (regions + 1).astype(
            np.uint16 if count + len(pairs) < 2**15 else np.uint32, "C"
        )
        codes.ravel()[edge] = count + places
        codes <<= 1
        height, width = regions.shape
        stripes = (np.arange(height + width) % (9 * border) < 1.5 * border).astype(codes.dtype)
        codes += np.lib.stride_tricks.sliding_window_view(stripes, width)[:height]
        own, other = (np.append(np.arange(count), part) - 1 for part in np.divmod(pairs, count))
        return cls(regions, codes, own, other)

    def paint(self, tints: Tints, fill: float, selected: Sequence[int] = ()) -> Pixels:
        """(height, width, 4) premultiplied RGBA. A `fill` of 0 draws outlines alone."""
        # Each array gains a last item for the pixels of no region, which are numbered -1.
        groups = np.append(tints.groups, -1)
        corrected = np.append(tints.corrected, False)[self.own]
        painted = groups[self.own] >= 0
        border = groups[self.own] != groups[self.beside]
        table = np.zeros((len(self.own), 2, 4), np.float32)
        table[..., :3] = np.append(tints.colours, [[0, 0, 0]], axis=0)[self.own, None]
        table[..., 3] = (painted * np.where(border, 1.0, fill))[:, None]
        table[corrected & ~border, 1] = 255, 255, 255, 0.55
        if tints.lit is not None:
            table[~np.append(tints.lit, False)[self.own]] = 0, 0, 0, 0.55
            table[self.own < 0] = 0, 0, 0, 0.7
        if len(selected):
            inside, across = np.isin(self.own, selected), np.isin(self.beside, selected)
            table[inside & painted, :, 3] = np.minimum(table[inside & painted, :, 3] + 0.15, 1)
            table[inside & ~across] = 255, 255, 255, 1
            table[across & ~inside] = 0, 0, 0, 0.8
        table[..., :3] *= table[..., 3:]
        table[..., 3] *= 255
        packed = table.round().astype(np.uint8).view(np.uint32).ravel()
        return packed.take(self.codes).view(np.uint8).reshape(*self.codes.shape, 4)


def composite(pixels: Pixels, layer: Pixels) -> Pixels:
    """A painted layer over a photo of the same size."""
    result = np.empty(pixels.shape, np.uint8)
    # A channel at a time, as NumPy is slow along an axis of three; and in strips that stay cached.
    for top in range(0, len(pixels), _STRIP):
        rows = slice(top, top + _STRIP)
        clear = 255 - layer[rows, :, 3].astype(np.uint16)
        for channel in range(3):
            behind = (pixels[rows, :, channel].astype(np.uint16) * clear + 127) // 255
            result[rows, :, channel] = behind + layer[rows, :, channel]
    return result


@dataclass(frozen=True, eq=False)
class Anchor:
    """Where the label of one connected patch of a group could go."""

    region: int
    """One region of the patch, whose text and colour the label takes."""
    points: Floats
    """(n, 2): x and y from 0 to 1, all inside the patch, the deepest first."""


def anchors(regions: Ints, tints: Tints) -> list[Anchor]:
    """An anchor for each group's largest patch and its other large ones, largest first."""
    step = -(-max(regions.shape) // _ANCHOR_SIDE)
    rows, columns = (np.arange(min(step, side) // 2, side, step) for side in regions.shape)
    small = regions[np.ix_(rows, columns)]
    shown = tints.groups if tints.lit is None else np.where(tints.lit, tints.groups, -1)
    groups = np.append(shown, -1)[small]
    around = np.pad(groups, 1, constant_values=-1)
    inner = (around[:-2, 1:-1] == groups) & (around[2:, 1:-1] == groups)
    inner &= (around[1:-1, :-2] == groups) & (around[1:-1, 2:] == groups)
    # Labels are wider than tall, so room to the sides is the scarcer kind.
    depth = ndimage.distance_transform_edt(inner, sampling=(1.5, 1))
    found = []
    for group in np.unique(shown[shown >= 0]):
        patches = ndimage.label(groups == group)[0]
        sizes = np.bincount(patches.ravel())[1:]
        for patch in np.flatnonzero(sizes >= min(sizes.max(initial=0), 0.04 * small.size)):
            y, x = np.nonzero(patches == patch + 1)
            off_centre = np.hypot(y - y.mean(), x - x.mean())
            order = np.argsort(0.05 * off_centre - depth[y, x], kind="stable")
            order = order[:: max(1, len(order) // _ANCHORS)]
            centres = np.stack([columns[x[order]], rows[y[order]]], axis=1) + 0.5
            points = centres / regions.shape[::-1]
            found.append((sizes[patch], Anchor(int(small[y[order[0]], x[order[0]]]), points)))
    return [anchor for _, anchor in sorted(found, key=lambda item: -item[0])]


Box = tuple[float, float, float, float]
"""Left, top, width and height."""


def place_labels(
    found: Sequence[Anchor], sizes: Sequence[tuple[float, float]], photo: Box, window: Box
) -> list[tuple[Anchor, Box]]:
    """A box for each label that has room: centred inside its patch, and clear of the others.

    `photo` is where the whole photo is drawn, and `window` the part that can be seen.
    """
    low = np.maximum(photo[:2], window[:2])
    high = np.minimum(np.add(photo[:2], photo[2:]), np.add(window[:2], window[2:]))
    placed: list[tuple[Anchor, Box]] = []
    for anchor, size in zip(found, sizes, strict=True):
        corners = anchor.points * photo[2:] + photo[:2] - np.divide(size, 2)
        free = ((corners >= low) & (corners + size <= high)).all(axis=1)
        for _, other in placed:
            apart = (corners > np.add(other[:2], other[2:]) + 1) | (corners + size + 1 < other[:2])
            free &= apart.any(axis=1)
        if free.any():
            left, top = corners[free.argmax()].tolist()
            placed.append((anchor, (left, top, *size)))
    return placed
