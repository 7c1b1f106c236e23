"""The translation table as a heat map."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLayout

from lexiview.arrays import Pixels
from lexiview.explorer import queries
from lexiview.gui.views.view import View
from lexiview.gui.widgets.axes import Axes
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import button, column
from lexiview.progress import Progress
from lexiview.render import plots
from lexiview.render.charts import HeatMap
from lexiview.render.colours import hex_colour, ramp

_ROWS_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class _Shaded:
    chart: HeatMap
    shades: Pixels
    """(words, blobs), in the order shown."""


def _strongest(cells: Pixels, step: int) -> Pixels:
    """The maximum over each run of `step` rows."""
    pooled = cells[::step].copy()
    for offset in range(1, step):
        rows = cells[offset::step]
        np.maximum(pooled[: len(rows)], rows, out=pooled[: len(rows)])
    return pooled


class TableView(View):
    title = "Table"

    def build(self) -> QLayout:
        self.axes = Axes(self._describe)
        self.shaded: _Shaded | None = None
        self._painted: object = None
        self._picture = pg.ImageItem(axisOrder="row-major", levels=(0, 255))
        self._picture.setLookupTable(ramp(np.linspace(0, 1, 256)))
        self._cursor = pg.PlotCurveItem(pen=pg.mkPen("#ffffff", width=1), connect="pairs")
        for item in (self._picture, self._cursor):
            self.axes.addItem(item, ignoreBounds=True)
        self.axes.box.invertY(True)
        self.axes.box.sigRangeChanged.connect(self._paint)
        self.axes.resized.connect(self._paint)
        self.axes.clicked.connect(self._pick)
        whole = button("Whole table", self._frame, "The wheel zooms, and dragging scrolls")
        self.panel = ChartPanel(self.axes, self.context.saver.save_chart, whole)
        return column(self.panel, margin=6)

    def _shaded(self) -> _Shaded | None:
        explorer, prediction = self.explorer, self.explorer.shown.prediction

        def work(progress: Progress) -> _Shaded:
            chart = plots.heat_map(prediction)
            shades = np.empty(chart.table.shape, np.uint8)
            for top in range(0, len(shades), _ROWS_AT_ONCE):
                rows = slice(top, top + _ROWS_AT_ONCE)
                shades[rows] = chart.shades(rows) * 255
            return _Shaded(chart, shades)

        size, small = explorer.predictions.size, explorer.predictions.small
        key = "heat map", prediction.settings
        return (
            explorer.quick.get("heat map", key, work, size, small)
            if prediction.table_model
            else None
        )

    def inputs(self) -> tuple[object, ...]:
        return (
            self.explorer.shown.prediction,
            self._shaded(),
            self.explorer.word,
            self.explorer.blob,
        )

    def draw(self) -> str | None:
        shaded, old = self._shaded(), self.shaded
        if shaded is None:
            return self.lacking_table() or "Working…"
        self.shaded, chart = shaded, shaded.chart
        self.panel.chart = chart
        keys = [(f"{v:g}", hex_colour(ramp(np.sqrt(v))), "bars") for v in (0, 0.05, 0.25, 0.5, 1)]
        self.panel.legend.show_keys("Words × blobs, each blob under its best word", keys)
        if old is None or old.shades.shape != shaded.shades.shape:
            self._frame()
        word, blob = self.explorer.word_id, self.explorer.blob
        place = None if blob is None else int(np.flatnonzero(chart.blobs == blob)[0])
        self.axes.left.show_names(chart.words, word)
        self.axes.bottom.show_names([str(number) for number in chart.blobs.tolist()], place)
        height, width = shaded.shades.shape
        x, y = list[float](), list[float]()
        for edge in (-0.5, 0.5):
            if word is not None:
                x, y = [*x, -0.5, width - 0.5], [*y, word + edge, word + edge]
            if place is not None:
                x, y = [*x, place + edge, place + edge], [*y, -0.5, height - 0.5]
        self._cursor.setData(np.array(x, float), np.array(y, float), connect="pairs")
        self._paint()
        return None

    def _frame(self) -> None:
        if self.shaded:
            height, width = self.shaded.shades.shape
            limits = {"xMin": -0.5, "xMax": width - 0.5, "yMin": -0.5, "yMax": height - 0.5}
            self.axes.box.setLimits(**limits, minXRange=min(width, 4), minYRange=min(height, 3))
            self.axes.box.setRange(QRectF(-0.5, -0.5, width, height), padding=0)

    def _paint(self) -> None:
        """Where cells are smaller than pixels the strongest shows, so that no peak is lost."""
        if self.shaded is None:
            return
        self.axes.left.setWidth(self.axes.line_height * 5.5)
        self.axes.bottom.setHeight(self.axes.line_height + 6)
        (left, right), (top, bottom) = self.axes.box.viewRange()
        left, top = max(math.floor(left + 0.5), 0), max(math.floor(top + 0.5), 0)
        cells = self.shaded.shades[top : math.ceil(bottom + 0.5), left : math.ceil(right + 0.5)]
        if not cells.size:
            return
        steps = [
            math.ceil(count / max(room, 100))
            for count, room in zip(
                cells.shape, (self.axes.box.height(), self.axes.box.width()), strict=True
            )
        ]
        if self._painted == (view := (self.shaded, left, top, cells.shape, steps)):
            return
        self._painted = view
        cells = _strongest(_strongest(cells, steps[0]).T, steps[1]).T
        self._picture.setImage(cells, autoLevels=False)
        self._picture.setRect(
            left - 0.5, top - 0.5, cells.shape[1] * steps[1], cells.shape[0] * steps[0]
        )

    def _cell(self, x: float, y: float) -> tuple[int, int] | None:
        if self.shaded is None:
            return None
        height, width = self.shaded.shades.shape
        inside = 0 <= round(y) < height and 0 <= round(x) < width
        return (round(y), int(self.shaded.chart.blobs[round(x)])) if inside else None

    def _describe(self, x: float, y: float) -> str:
        cell = self._cell(x, y)
        if cell is None or self.shaded is None:
            return ""
        chart = self.shaded.chart
        return f"{chart.words[cell[0]]}, blob {cell[1]}: {chart.table[cell]:.3f}"

    def _pick(self, x: float, y: float) -> None:
        if cell := self._cell(x, y):
            word, regions = (
                self.explorer.dataset.words[cell[0]],
                queries.regions_of_blob(self.explorer, cell[1]),
            )
            if len(regions):
                self.explorer.select_region(int(regions[0]), word)
                self.context.bring_forward("Region")
            else:
                self.explorer.select_word(word)
