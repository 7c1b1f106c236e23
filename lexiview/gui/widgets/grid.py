"""A grid of pictures that costs the same for ten items as for a million."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from lexiview.gui import theme
from lexiview.gui.widgets.controls import tooltip
from lexiview.gui.widgets.painting import CENTRED, draw_box

_GAP = 6


class Grid(QAbstractScrollArea):
    """Items are places from 0. Only those in sight are ever drawn or asked about."""

    picked = Signal(int)

    def __init__(
        self,
        cell_width: int,
        aspect: float,
        draw: Callable[[QPainter, QRectF, int], None],
        describe: Callable[[int], str],
    ) -> None:
        super().__init__()
        self._least_width, self._aspect = cell_width, aspect
        self._draw, self._describe = draw, describe
        self.count = 0
        self.current: int | None = None
        self.empty_text = ""
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_items(self, count: int, current: int | None = None, empty_text: str = "") -> None:
        self.count, self.current, self.empty_text = count, current, empty_text
        self._measure()
        self.viewport().update()

    def reveal(self, place: int) -> None:
        box, bar = self.cell(place).adjusted(0, -_GAP, 0, _GAP), self.verticalScrollBar()
        overshoot = min(box.top(), 0) or max(box.bottom() - self.viewport().height(), 0)
        bar.setValue(bar.value() + int(overshoot))

    def cell(self, place: int) -> QRectF:
        columns, width, height = self._layout()
        line, column = divmod(place, columns)
        top = line * height - self.verticalScrollBar().value()
        return QRectF(column * width + _GAP, top + _GAP, width - _GAP, height - _GAP)

    def _layout(self) -> tuple[int, int, int]:
        room = max(self.viewport().width() - 2, 2 * _GAP)
        columns = max(1, room // self._least_width)
        return columns, room // columns, round((room // columns - _GAP) / self._aspect) + _GAP

    def _measure(self) -> None:
        columns, _, height = self._layout()
        bar, visible = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, -(-self.count // columns) * height + _GAP - visible))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(visible)
        bar.setSingleStep(height // 3)

    def place_at(self, point: QPoint) -> int | None:
        columns, width, height = self._layout()
        line = (point.y() + self.verticalScrollBar().value()) // height
        place = line * columns + min(point.x() // width, columns - 1)
        return place if 0 <= place < self.count else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()
        if self.current is not None:
            self.reveal(self.current)

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, _, height = self._layout()
        top, area = self.verticalScrollBar().value(), self.viewport().rect()
        first = top // height * columns
        last = min(self.count, -(-(top + area.height()) // height) * columns)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.count:
                painter.setPen(theme.current().muted)
                flags = CENTRED | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(12, 0, -12, 0), flags, self.empty_text)
            # Backwards, because pictures load last asked for, first.
            for place in reversed(range(first, last)):
                self._draw(painter, self.cell(place), place)
            if self.current is not None and first <= self.current < last:
                box = self.cell(self.current).adjusted(-1.5, -1.5, 1.5, 1.5)
                draw_box(painter, box, None, theme.current().accent, 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self.place_at(event.position().toPoint())) is not None:
            self.picked.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        columns, key = self._layout()[0], Qt.Key
        steps = {
            key.Key_Up: -columns,
            key.Key_Down: columns,
            key.Key_Home: -self.count,
            key.Key_End: self.count,
        }
        if self.count and (step := steps.get(key(event.key()))):
            self.picked.emit(max(0, min((self.current or 0) + step, self.count - 1)))
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = self.place_at(event.pos())
            QToolTip.showText(
                event.globalPos(), "" if place is None else tooltip(self._describe(place)), self
            )
            return True
        return super().viewportEvent(event)
