"""A label for each pixel of a photo, kept as runs, so that an edit costs by its outline alone.

A label is one number: a word's number in its upper 16 bits, and an object's in the lower.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexiview.arrays import Array, Bools, Ints
from lexiview.caching import cached_property

Size = tuple[int, int]
"""Width and height."""

NOTHING = 0
"""In place of a word: background."""
VOID = 0xFFFE
"""In place of a word: too doubtful to train on, either as a word or as background."""
UNDECIDED = 0xFFFF << 16
"""In place of a label: the pixel is left to whatever lies beneath this mask."""
DRAFTED = 0x8000
"""In an object's number: a model drew the pixel. The rest of the number is 0 where nobody has said
which object the pixel is part of."""


def label(word: int, thing: int = 0) -> int:
    return word << 16 | thing


def words_of(labels: Ints) -> Ints:
    return (labels >> 16).astype(np.int32)


def objects_of(labels: Ints) -> Ints:
    return (labels & 0xFFFF).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Runs:
    size: Size
    ends: Ints
    """(runs,) int64: where each run stops, counting pixels row by row."""
    values: Array

    @classmethod
    def of(cls, array: Array) -> "Runs":
        flat = array.ravel()
        ends = np.append(np.flatnonzero(flat[1:] != flat[:-1]) + 1, flat.size)
        return cls((array.shape[1], array.shape[0]), ends, flat[ends - 1])

    @classmethod
    def filled(cls, size: Size, value: int) -> "Runs":
        return cls(size, np.array([size[0] * size[1]]), np.array([value]))

    @classmethod
    def of_patch(cls, inside: Bools, left: int, top: int, size: Size) -> "Runs":
        """True where `inside` is, which covers a box of the photo."""
        padded = np.pad(inside, ((0, 0), (1, 1)))
        y, x = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), inside.shape[1] + 1)
        ends = np.append((y + top) * size[0] + x + left, size[0] * size[1])
        return cls(size, ends, np.arange(len(ends)) % 2 == 1).merged()

    @property
    def lengths(self) -> Ints:
        return np.diff(self.ends, prepend=0)

    def at(self, pixels: Ints) -> Array:
        return self.values[np.searchsorted(self.ends, pixels, "right")]

    def array(self, size: Size | None = None) -> Array:
        """(height, width); at another `size`, each pixel has the value at its centre."""
        ends = self.ends
        if (size := size or self.size) != self.size:
            columns, rows = (nearest(old, new) for old, new in zip(self.size, size, strict=True))
            y, x = np.divmod(ends, self.size[0])
            above = np.searchsorted(rows, y)
            repeats = np.searchsorted(rows, y, "right") - above
            if repeats.max() > 1:
                return self.array().take(rows, axis=0).take(columns, axis=1)
            ends = above * size[0] + repeats * np.searchsorted(columns, x)
        return np.repeat(self.values, np.diff(ends, prepend=0)).reshape(size[::-1])

    def having(self, values: Array) -> "Runs":
        return Runs(self.size, self.ends, values).merged()

    def merged(self) -> "Runs":
        """With no empty run, and no two neighbours alike."""
        kept = self.lengths > 0
        ends, values = self.ends[kept], self.values[kept]
        last = np.append(values[1:] != values[:-1], True)
        return Runs(self.size, ends[last], values[last])

    def combined(self, other: "Runs", rule: Callable[[Array, Array], Array]) -> "Runs":
        ends = joined(self.ends, other.ends)
        return Runs(self.size, ends, rule(self.at(ends - 1), other.at(ends - 1))).merged()


def joined(*ends: Ints) -> Ints:
    """The union of sorted arrays, which a stable sort merges in linear time."""
    every = np.sort(np.concatenate(ends), kind="stable")
    return np.asarray(every[np.append(every[1:] != every[:-1], True)])


def nearest(old: int, new: int) -> Ints:
    """Along an axis that is scaled, the old pixel under the centre of each new one."""
    return np.asarray((2 * np.arange(new) + 1) * old // (2 * new))


@dataclass(frozen=True)
class Mask:
    """Runs of labels, as they are stored. None stands for a mask that decides no pixel."""

    size: Size
    data: bytes
    """The runs' lengths and then their labels, as little-endian uint32, compressed by zlib."""

    @classmethod
    def of(cls, runs: Runs) -> "Mask | None":
        if (runs.values == UNDECIDED).all():
            return None
        numbers = np.concatenate([runs.lengths, runs.values]).astype("<u4")
        return cls(runs.size, zlib.compress(numbers.tobytes(), 1))

    @property
    def runs(self) -> Runs:
        lengths, labels = np.frombuffer(zlib.decompress(self.data), "<u4").reshape(2, -1)
        return Runs(self.size, np.cumsum(lengths, dtype=np.int64), labels.astype(np.int64))

    @cached_property
    def areas(self) -> tuple[Ints, Array]:
        """The distinct labels, and the share of the photo that each has."""
        runs = self.runs
        labels, which = np.unique(runs.values, return_inverse=True)
        return labels, np.bincount(which, runs.lengths) / runs.ends[-1]


def stacked(upper: Mask | None, lower: Mask | None) -> Mask | None:
    """The upper's labels, and the lower's where it is undecided."""
    if upper is None or lower is None:
        return upper or lower
    return Mask.of(upper.runs.combined(lower.runs, lambda a, b: np.where(a == UNDECIDED, b, a)))


def painted(mask: Mask | None, area: Runs, value: int) -> Mask | None:
    runs = mask.runs if mask else Runs.filled(area.size, UNDECIDED)
    return Mask.of(runs.combined(area, lambda old, inside: np.where(inside, value, old)))
