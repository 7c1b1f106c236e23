"""A pyqtgraph plot area in LexiView's look, with an axis that can name thousands of words."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QCursor, QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from lexiview.gui import theme
from lexiview.gui.widgets.controls import tooltip
from lexiview.gui.widgets.painting import CENTRED, RIGHT, draw_text


class WordAxis(pg.AxisItem):  # type: ignore[misc]
    """Names whole positions, as many as have room, slanted if need be. Else a numeric axis."""

    names: Sequence[str] | None = None
    marked: int | None = None

    def show_names(self, names: Sequence[str] | None, marked: int | None = None) -> None:
        if (names, marked) != (self.names, self.marked):
            self.names, self.marked = names, marked
            self.update()

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """One level, at a round step, with room for each number."""
        line = QFontMetrics(self.style["tickFont"]).height()
        room = 1.6 * line if self.orientation == "left" else (2 + len(f"{high:,.0f}") / 2) * line
        least = (abs(high - low) or 1) / max(size / room, 2.5)
        power = 10 ** math.floor(math.log10(least))
        return [(next(power * step for step in (1, 2, 5, 10) if power * step >= least), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{round(value, 12) + 0:,.10g}".replace("-", "−") for value in values]

    def boundingRect(self) -> QRectF:
        box: QRectF = super().boundingRect()
        return box.adjusted(-40, 0, 0, 0) if self.names else box

    def paint(self, painter: QPainter, *others: Any) -> None:
        if self.names is None:
            super().paint(painter, *others)
            return
        if not self.names:
            return
        look, upright = theme.current(), self.orientation == "left"
        painter.setFont(self.style["tickFont"])
        metrics, (low, high) = painter.fontMetrics(), sorted(self.range)
        width, height, line = self.size().width(), self.size().height(), metrics.height()
        pitch = (height if upright else width) / max(high - low, 1e-9)
        places = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.names)))
        level = (
            not upright
            and pitch > 30
            and all(metrics.horizontalAdvance(self.names[place]) < pitch - 6 for place in places)
        )
        room = line * (1.0 if upright else 1.15)
        if not upright and metrics.horizontalAdvance(self.names[0]) < 2.5 * line > height:
            level, room = True, 3 * line
        step = math.ceil(room / pitch)
        chosen = list(places[-places.start % step :: step])
        if self.marked is not None and self.marked in places:
            chosen = [p for p in chosen if abs(p - self.marked) >= step] + [self.marked]
        for place in chosen:
            at, name = (place - low) * pitch, self.names[place]
            colour = look.accent if place == self.marked else look.text
            if upright:
                draw_text(painter, QRectF(0, at - line / 2, width - 5, line), name, colour, RIGHT)
            elif level:
                reach = pitch * step
                draw_text(painter, QRectF(at - reach / 2, 3, reach, line), name, colour, CENTRED)
            else:
                painter.save()
                painter.translate(at + 2, 6)
                painter.rotate(-50)
                length = (height - 8) * 1.27
                draw_text(painter, QRectF(-length, -line / 2, length, line), name, colour, RIGHT)
                painter.restore()


class Axes(pg.PlotWidget):  # type: ignore[misc]
    clicked = Signal(float, float)
    resized = Signal()
    _styled: object = None

    def __init__(self, describe: Callable[[float, float], str]) -> None:
        self.bottom, self.left = WordAxis("bottom"), WordAxis("left")
        super().__init__(axisItems={"bottom": self.bottom, "left": self.left}, enableMenu=False)
        self._describe = describe
        self.bottom.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.hideButtons()
        self.setMinimumHeight(90)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.getPlotItem().setContentsMargins(0, 4, 8, 0)
        self.box.sigResized.connect(self.resized)
        self.scene().sigMouseClicked.connect(self._click)
        self.scene().sigMouseMoved.connect(self._hover)
        self._restyle()

    @property
    def line_height(self) -> int:
        return QFontMetrics(self.bottom.style["tickFont"]).height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange) and "box" in vars(
            self
        ):
            self._restyle()

    def _restyle(self) -> None:
        look, font = theme.current(), self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        if self._styled == (look, font):
            return
        self._styled = look, font
        self.setBackground(look.base)
        for axis in (self.bottom, self.left):
            axis.setPen(look.line)
            axis.setTextPen(look.muted)
            axis.setStyle(tickFont=font, tickLength=3, maxTickLevel=1, hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
        self.resized.emit()

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            point = self.box.mapSceneToView(event.scenePos())
            self.clicked.emit(point.x(), point.y())

    def _hover(self, position: QPointF) -> None:
        point = self.box.mapSceneToView(position)
        inside = self.box.sceneBoundingRect().contains(position)
        text = self._describe(point.x(), point.y()) if inside else ""
        QToolTip.showText(QCursor.pos(), tooltip(text), self)
