"""The translation table as a heat map."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLayout

from lexiview.arrays import Pixels
from lexiview.explorer import inspection, queries
from lexiview.gui.views.view import View
from lexiview.gui.widgets.axes import Axes
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import Choice, button, column
from lexiview.gui.widgets.painting import CENTRED, draw_text
from lexiview.palette import hex_colour
from lexiview.progress import Progress
from lexiview.render import plots
from lexiview.render.charts import HeatMap
from lexiview.render.colours import INK, PLATE, ramp

_ROWS_AT_ONCE = 128
_CELL = 26, 13
"""The least width and height that hold a number."""
_ORDERS = {
    "frequency": "Words by frequency",
    "likeness": "Words by likeness",
    "number": "Blobs by number",
}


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


class _Numbers(pg.GraphicsObject):  # type: ignore[misc]
    """The values of the cells in sight, once those have room for them."""

    chart: HeatMap | None = None

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, *self.chart.table.shape[::-1]) if self.chart else QRectF()

    def cells(self) -> list[tuple[int, int, float]]:
        """Row, column and value."""
        box, chart = self.getViewBox(), self.chart
        (left, right), (top, bottom) = np.clip(box.viewRange(), -0.5, None)
        narrow = box.width() / (right - left) < _CELL[0] or box.height() / (bottom - top) < _CELL[1]
        if chart is None or narrow:
            return []
        top, left = max(round(top), 0), max(round(left), 0)
        values = chart.table[top : round(bottom) + 1][:, chart.blobs[left : round(right) + 1]]
        return [(top + y, left + x, values[y, x]) for y, x in np.argwhere(values >= 0.005).tolist()]

    def paint(self, painter: QPainter, *_: object) -> None:
        to_screen = painter.transform()
        painter.resetTransform()
        painter.setFont(self.getViewWidget().bottom.style["tickFont"])
        for row, place, value in self.cells():
            box = to_screen.mapRect(QRectF(place - 0.5, row - 0.5, 1, 1))
            text = "1" if value >= 0.995 else f"{value:.2f}"[1:]
            draw_text(painter, box, text, PLATE if value > 0.4 else INK, CENTRED)


class TableView(View):
    title = "Table"

    def applies(self) -> bool:
        return self.explorer.shown.prediction.table_model is not None

    def build(self) -> QLayout:
        self.axes = Axes(self._describe)
        self.shaded: _Shaded | None = None
        self._painted: object = None
        self._picture = pg.ImageItem(axisOrder="row-major", levels=(0, 255))
        self._picture.setLookupTable(ramp(np.linspace(0, 1, 256)))
        self._cursor = pg.PlotCurveItem(pen=pg.mkPen("#ffffff", width=1), connect="pairs")
        self.numbers = _Numbers()
        for item in (self._picture, self._cursor, self.numbers):
            self.axes.addItem(item, ignoreBounds=True)
        self.axes.box.invertY(True)
        self.axes.box.sigRangeChanged.connect(self._paint)
        self.axes.resized.connect(self._paint)
        self.axes.clicked.connect(self._pick)
        whole = button("Whole table", self._frame, "The wheel zooms, and dragging scrolls")
        self.close_up = button("Numbers", self._close_up, "Zoom in until the cells can be read")
        self.order = Choice(_ORDERS, lambda _: self.refresh(), "Order")
        self.panel = ChartPanel(
            self.axes, self.context.saver.save_chart, self.order, self.close_up, whole
        )
        return column(self.panel, margin=6)

    def _shaded(self) -> _Shaded | None:
        explorer, prediction = self.explorer, self.explorer.shown.prediction
        order = self.order.value
        words = inspection.word_order(explorer) if order == "likeness" else None

        def work(progress: Progress) -> _Shaded:
            chart = plots.heat_map(prediction, words, order != "number")
            shades = np.empty(chart.table.shape, np.uint8)
            for top in range(0, len(shades), _ROWS_AT_ONCE):
                rows = slice(top, top + _ROWS_AT_ONCE)
                shades[rows] = chart.shades(rows) * 255
            return _Shaded(chart, shades)

        size, small = explorer.predictions.size, explorer.predictions.small
        key = "heat map", prediction.settings, order, words is None
        return explorer.quick.get("heat map", key, work, size, small)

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
            return "Working…"
        self.shaded, chart = shaded, shaded.chart
        self.numbers.prepareGeometryChange()
        self.panel.chart = self.numbers.chart = chart
        keys = [(f"{v:g}", hex_colour(ramp(np.sqrt(v))), "bars") for v in (0, 0.05, 0.25, 0.5, 1)]
        self.panel.legend.show_keys(f"Words × {chart.x_label.lower()}", keys)
        if old is None or old.shades.shape != shaded.shades.shape:
            self._frame()
        name, blob = self.explorer.word, self.explorer.blob
        word = chart.words.index(name) if name in chart.words else None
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

    def _close_up(self) -> None:
        """Round the selection."""
        box, x, y = self.axes.box, self.axes.bottom.marked or 0, self.axes.left.marked or 0
        width, height = box.width() / (_CELL[0] + 12), box.height() / (_CELL[1] + 3)
        box.setRange(QRectF(x - width / 2, y - height / 2, width, height), padding=0)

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
        if self.shaded and (cell := self._cell(x, y)):
            word, regions = (
                self.shaded.chart.words[cell[0]],
                queries.regions_of_blob(self.explorer, cell[1]),
            )
            if len(regions):
                self.explorer.select_region(int(regions[0]), word)
                self.context.bring_forward("Region")
            else:
                self.explorer.select_word(word)
