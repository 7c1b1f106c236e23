"""One image's final labels, pixel by pixel and object by object."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexiview.arrays import Bools, Floats, Ints
from lexiview.caching import cached_property
from lexiview.document.masks import NOTHING, VOID, Runs, words_of

IGNORE = -1


class PixelLabels(NamedTuple):
    """Both are (height, width) int32."""

    words: Ints
    """A class number, 0 for no word, or IGNORE where the label is too doubtful to train on."""
    objects: Ints
    """From 1, or 0 for none."""


@dataclass(frozen=True, eq=False)
class Segment:
    """One object."""

    number: int
    word: int
    confidence: float
    """The mean over its area."""
    corrected: bool
    area: int
    box: tuple[slice, slice]
    """Its rows and columns."""
    _edges: Ints
    """(runs, 2): where its runs start and stop, counting the pixels of its box row by row."""

    @property
    def mask(self) -> Bools:
        """Within its box."""
        height, width = (side.stop - side.start for side in self.box)
        lengths = np.diff(self._edges.ravel(), prepend=0, append=height * width)
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(height, width)


@dataclass(frozen=True, eq=False)
class Segmentation:
    runs: Runs
    """Of labels. None passes the end of a row. The arrays below have an item for each."""
    objects: Ints
    confidence: Floats
    corrected: Bools

    @cached_property
    def words(self) -> Ints:
        words = words_of(self.runs.values)
        return np.where(words == VOID, IGNORE, words)

    def pixels(self) -> PixelLabels:
        return PixelLabels(self.spread(self.words), self.spread(self.objects))

    def spread(self, values: Ints) -> Ints:
        """(height, width), from a value for each run."""
        return replace(self.runs, values=values).array()

    def only(self, words: Collection[int]) -> "Segmentation":
        """With every other word as background."""
        kept = np.isin(self.words, [*words, IGNORE])
        objects = np.unique(np.append(self.objects * kept, 0), return_inverse=True)[1][:-1]
        runs = replace(self.runs, values=np.where(kept, self.runs.values, NOTHING))
        return replace(self, runs=runs, objects=objects)

    def area(self, chosen: Bools) -> Runs:
        """True over the chosen runs."""
        return self.runs.having(chosen)

    def run_at(self, x: float, y: float) -> int:
        column, row = np.clip([x, y], 0, np.subtract(self.runs.size, 1)).astype(int)
        return int(np.searchsorted(self.runs.ends, row * self.runs.size[0] + column, "right"))

    @cached_property
    def segments(self) -> list[Segment]:
        order = np.argsort(self.objects, kind="stable")
        starts = np.searchsorted(self.objects[order], np.arange(1, self.objects.max() + 2))
        lengths = self.runs.lengths
        rows, lefts = np.divmod(self.runs.ends - lengths, self.runs.size[0])
        segments = []
        for number, own in enumerate(np.split(order, starts)[1:-1], 1):
            y, x, length = rows[own], lefts[own], lengths[own]
            top, left, right, area = int(y[0]), int(x.min()), int((x + length).max()), length.sum()
            first = (y - top) * (right - left) + x - left
            segments.append(
                Segment(
                    number,
                    int(self.words[own[0]]),
                    round(float(self.confidence[own] @ length / area), 4),
                    bool(self.corrected[own].any()),
                    int(area),
                    (slice(top, int(y[-1]) + 1), slice(left, right)),
                    np.stack([first, first + length], axis=1),
                )
            )
        return segments
