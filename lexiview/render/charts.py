"""Plots and tables as plain data. The window draws them live, and Matplotlib for saving."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexiview.arrays import Floats, Ints

Cell = str | int | float


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def sheet(self) -> "Sheet":
        return self


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    values: Floats | Ints
    """One for each of the plot's x."""
    colour: str
    style: Literal["bars", "solid", "dashed", "dotted"] = "bars"
    """Bars of several series stand side by side."""


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x_label: str
    y_label: str
    x: Floats | Ints
    series: Sequence[Series]
    categories: Sequence[str] | None = None
    """If given, x is 0, 1, 2, ... and these are its words. There may be thousands."""
    marker: float | None = None
    """An x to draw a line at, such as the α in force."""
    log_x: bool = False

    def sheet(self) -> Sheet:
        columns = [self.categories or self.x.tolist(), *(s.values.tolist() for s in self.series)]
        header = ["word" if self.categories else self.x_label, *(s.name for s in self.series)]
        return Sheet(self.title, header, list(zip(*columns, strict=True)))


@dataclass(frozen=True, eq=False)
class HeatMap:
    """A translation table. Drawn as `colours.ramp` of the square root, so weak cells show."""

    title: str
    table: Floats
    """(words, blobs), in the model's own order."""
    words: Sequence[str]
    blobs: Ints
    """The order in which to show the columns."""

    def shades(self, rows: slice = slice(None), columns: slice = slice(None)) -> Floats:
        """From 0 to 1, for these rows and these places in `blobs`."""
        return np.sqrt(self.table[rows][:, self.blobs[columns]])

    def sheet(self) -> Sheet:
        header = ["word", *(f"blob {blob}" for blob in self.blobs)]
        rows = self.table[:, self.blobs].tolist()
        return Sheet(self.title, header, [[w, *r] for w, r in zip(self.words, rows, strict=True)])


Chart = Plot | HeatMap | Sheet


def shown(cell: Cell) -> str:
    """A cell as it is read on screen or in print."""
    if isinstance(cell, float):
        return "–" if np.isnan(cell) else f"{cell:.3f}"
    return str(cell)
