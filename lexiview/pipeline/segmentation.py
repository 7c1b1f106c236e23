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


class Segment(NamedTuple):
    """One object."""

    number: int
    word: int
    confidence: float
    """The mean over its area."""
    corrected: bool
    area: int
    box: tuple[slice, slice]
    """Its rows and columns."""
    among: Runs
    """The numbers of all the image's objects."""

    @property
    def mask(self) -> Bools:
        """Within its box."""
        (rows, columns), ends, width = self.box, self.among.ends, self.among.size[0]
        span = slice(*ends.searchsorted([rows.start * width, rows.stop * width], "right"))
        y, x = np.divmod(ends[span] - 1, width)
        left, inner = columns.start, columns.stop - columns.start
        stops = (y - rows.start) * inner + np.minimum(np.maximum(x + 1 - left, 0), inner)
        stops[1:] -= stops[:-1].copy()
        inside: Bools = self.among.values[span] == self.number
        return inside.repeat(stops).reshape(-1, inner)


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

    @cached_property
    def has_doubt(self) -> bool:
        """Whether any pixel is to be ignored."""
        return bool(self.runs.values.max() >> 16 == VOID)

    @cached_property
    def numbers(self) -> Runs:
        """Of objects, in the same runs."""
        return Runs(self.runs.size, self.runs.ends, self.objects)

    def pixels(self) -> PixelLabels:
        return PixelLabels(self.spread(self.words), self.spread(self.objects))

    def spread(self, values: Ints) -> Ints:
        """(height, width), from a value for each run."""
        return Runs(self.runs.size, self.runs.ends, values).array()

    def only(self, words: Collection[int]) -> "Segmentation":
        """With every other word as background."""
        kept = np.isin(self.words, [*words, IGNORE])
        objects = np.unique(np.append(self.objects * kept, 0), return_inverse=True)[1][:-1]
        runs = replace(self.runs, values=np.where(kept, self.runs.values, NOTHING))
        return replace(self, runs=runs, objects=objects.astype(np.int32))

    def area(self, chosen: Bools) -> Runs:
        """True over the chosen runs."""
        return self.runs.having(chosen)

    def run_at(self, x: float, y: float) -> int:
        column, row = np.clip([x, y], 0, np.subtract(self.runs.size, 1)).astype(int)
        return int(np.searchsorted(self.runs.ends, row * self.runs.size[0] + column, "right"))

    @cached_property
    def segments(self) -> list[Segment]:
        from lexiview.document.components import measured

        ends, width = self.runs.ends, self.runs.size[0]
        table, means = measured(ends, self.objects, width, self.confidence, self.corrected)
        rows = ((ends[table[:, :2]] - 1) // width).tolist()
        words = (self.runs.values[table[:, 0]] >> 16).tolist()
        return [
            Segment(
                place + 1,
                words[place],
                round(mean, 4),
                bool(corrected),
                area,
                (slice(rows[place][0], rows[place][1] + 1), slice(left, right)),
                self.numbers,
            )
            for place, ((_, _, left, right, area, corrected), mean) in enumerate(
                zip(table.tolist(), means.tolist(), strict=True)
            )
        ]
