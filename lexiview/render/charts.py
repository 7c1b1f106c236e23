"""Plots and tables as plain data. The window draws them live, and Matplotlib for saving."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexiview.arguments import check_fields
from lexiview.arrays import Floats, Ints
from lexiview.errors import LexiViewError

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
    below: str = ""
    """The colour of negative bars, if it is another."""

    @property
    def colours(self) -> list[str]:
        return [self.below or self.colour if v < 0 else self.colour for v in self.values.tolist()]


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
    note: str = ""

    def sheet(self) -> Sheet:
        columns = [self.categories or self.x.tolist(), *(s.values.tolist() for s in self.series)]
        header = ["word" if self.categories else self.x_label, *(s.name for s in self.series)]
        return Sheet(self.title, header, list(zip(*columns, strict=True)))


@dataclass(frozen=True, eq=False)
class Panels:
    """Plots of the same series over the same x, as one figure."""

    title: str
    plots: Sequence[Plot]

    def sheet(self) -> Sheet:
        first = self.plots[0]
        named = {f"{p.y_label}: {s.name}": s.values.tolist() for p in self.plots for s in p.series}
        rows = list(zip(first.x.tolist(), *named.values(), strict=True))
        return Sheet(self.title, [first.x_label, *named], rows, first.note)


@dataclass(frozen=True, eq=False)
class HeatMap:
    """Values from 0 to 1. Drawn as `colours.ramp` of the square root, so weak cells show."""

    title: str
    table: Floats
    """(words, blobs)."""
    words: Sequence[str]
    blobs: Ints
    """The order in which to show the columns."""
    x_label: str = "Blobs"
    y_label: str = "Words"
    columns: Sequence[str] = ()
    """Their names, if they are not blobs."""

    @property
    def header(self) -> list[str]:
        return ["word", *(self.columns or (f"blob {blob}" for blob in self.blobs))]

    def shades(self, rows: slice = slice(None), columns: slice = slice(None)) -> Floats:
        """From 0 to 1, for these rows and these places in `blobs`."""
        return np.sqrt(self.table[rows][:, self.blobs[columns]])

    def sheet(self) -> Sheet:
        rows = zip(self.words, self.table[:, self.blobs].tolist(), strict=True)
        return Sheet(self.title, self.header, [[word, *row] for word, row in rows])


Chart = Plot | Panels | HeatMap | Sheet


@dataclass(frozen=True)
class Layout:
    """How a chart is printed."""

    width: float = 6.5
    """Inches."""
    font_size: float = 8
    """Points."""
    title: bool = True

    def __post_init__(self) -> None:
        check_fields(self)
        if not (4 <= self.font_size <= 40 and self.ems >= 18 and self.width <= 30):
            raise LexiViewError(
                "A figure needs a font size from 4 to 40 points, and a width from a quarter of an "
                f"inch for each point to 30 inches, not {self.font_size} and {self.width}."
            )

    @property
    def ems(self) -> float:
        """The width, in type sizes."""
        return self.width * 72 / self.font_size


def shown(cell: Cell) -> str:
    """A cell as it is read on screen or in print."""
    if isinstance(cell, float):
        return "–" if math.isnan(cell) else f"{cell:.3f}"
    return str(cell)
