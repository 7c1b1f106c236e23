"""A confusion matrix: right answers in blue along the diagonal, and mistakes in red."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from lexiview.arrays import Bools
from lexiview.gui import theme
from lexiview.gui.widgets.controls import tooltip
from lexiview.gui.widgets.painting import CENTRED, RIGHT, draw_box, draw_pixels, draw_text
from lexiview.render.charts import HeatMap
from lexiview.render.colours import HELPED, HURT

_LEFT, _BOTTOM, _LARGEST_CELL = 80, 54, 56


class Matrix(QWidget):
    picked = Signal(int, int)
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: HeatMap | None = None
        self._right = np.zeros((0, 0), bool)
        self._selected: tuple[int, int] | None = None
        self._names: tuple[object, QPixmap] = None, QPixmap()
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def room(self) -> int:
        """How many classes can be named."""
        return max(4, int((min(self.height() - _BOTTOM, self.width() - _LEFT)) / 12.5) - 1)

    def show_matrix(self, chart: HeatMap, right: Bools, selected: tuple[int, int] | None) -> None:
        self.chart, self._right, self._selected = chart, right, selected
        self.update()

    def cell(self, row: int, column: int) -> QRectF:
        rows, columns = np.maximum(self._right.shape, 1).tolist()
        width = min((self.width() - _LEFT - 2) // columns, _LARGEST_CELL)
        height = min((self.height() - _BOTTOM - 2) // rows, _LARGEST_CELL)
        return QRectF(_LEFT + column * width, 1 + row * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart is None or not self._right.size:
            return
        look, shares, (rows, columns) = theme.current(), self.chart.table, self._right.shape
        inks = np.array([QColor(colour).getRgb() for colour in (HURT, HELPED)], np.uint8)
        cells = inks[self._right.astype(int)]
        cells[..., 3] = 255 * np.sqrt(shares)
        first, whole = self.cell(0, 0), self.cell(0, 0).united(self.cell(rows - 1, columns - 1))
        with QPainter(self) as painter:
            painter.fillRect(whole, look.window)
            draw_pixels(painter, whole, cells, QImage.Format.Format_RGBA8888)
            painter.drawPixmap(0, 0, self._lettering(self.chart))
            self._small_type(painter)
            if first.width() >= painter.fontMetrics().horizontalAdvance("100") + 3:
                for row, column in np.argwhere(shares >= 0.005).tolist():
                    share = shares[row, column]
                    ink = "#ffffff" if share > 0.55 else look.text
                    draw_text(painter, self.cell(row, column), f"{100 * share:.0f}", ink, CENTRED)
            if self._selected:
                draw_box(painter, self.cell(*self._selected), None, look.text, 0, 2)

    def _small_type(self, painter: QPainter) -> None:
        font, cell = self.font(), self.cell(0, 0)
        font.setPixelSize(int(max(9, min(12, cell.height() - 3, cell.width() - 2))))
        painter.setFont(font)

    def _lettering(self, chart: HeatMap) -> QPixmap:
        """The names and the lines between cells, which seldom change during a drag."""
        look, ratio = theme.current(), self.devicePixelRatioF()
        key = chart.words, chart.columns, self._selected, self.size(), ratio, look
        if key == self._names[0]:
            return self._names[1]
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        marked, last = self._selected or (-1, -1), self.cell(*np.subtract(self._right.shape, 1))
        with QPainter(pixmap) as painter:
            self._small_type(painter)
            for row, name in enumerate(chart.words):
                box, ink = self.cell(row, 0), look.accent if row == marked[0] else look.text
                painter.fillRect(QRectF(_LEFT, box.top(), last.right() - _LEFT, 1), look.base)
                draw_text(painter, QRectF(0, box.top(), _LEFT - 5, box.height()), name, ink, RIGHT)
            for column, name in enumerate(chart.columns):
                box, ink = self.cell(0, column), look.accent if column == marked[1] else look.text
                painter.fillRect(QRectF(box.left(), 1, 1, last.bottom() - 1), look.base)
                painter.save()
                painter.translate(box.center().x() + 1, last.bottom() + 4)
                painter.rotate(-60)
                draw_text(painter, QRectF(-_BOTTOM - 4, -8, _BOTTOM + 4, 16), name, ink, RIGHT)
                painter.restore()
        self._names = key, pixmap
        return pixmap

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        first, (rows, columns) = self.cell(0, 0), self._right.shape
        row = int((point.y() - first.top()) // max(first.height(), 1))
        column = int((point.x() - first.left()) // max(first.width(), 1))
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def resizeEvent(self, event: object) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.picked.emit(*cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text, chart = "", self.chart
        if chart and (cell := self._cell_at(event.position())):
            true, label = chart.words[cell[0]], chart.columns[cell[1]]
            text = f"{chart.table[cell]:.1%} of {true} is labelled {label}"
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)
