"""The frame round any chart: its title, its legend, and the menu that saves or copies it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.controls import column, row, tooltip
from lexiview.gui.widgets.painting import PEN_STYLES, draw_box, draw_text
from lexiview.render.charts import Chart

Key = tuple[str, str, str]
"""A legend entry: text, colour and the series' style."""


class Legend(QWidget):
    """A title and keys, wrapped to at most five lines."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.keys: Sequence[Key] = ()
        self._lines = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_keys(self, title: str, keys: Sequence[Key]) -> None:
        if (title, keys) != (self.title, self.keys):
            self.title, self.keys = title, keys
            self.setToolTip(tooltip("\n".join([title, *(key[0] for key in keys)])))
            self.resizeEvent(None)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, self._lines * (self.fontMetrics().height() + 3))

    def resizeEvent(self, event: object) -> None:
        height = self.fontMetrics().height() + 3
        lines = min(5, round(self._boxes()[-1].top() / height) + 1)
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def _boxes(self) -> list[QRectF]:
        metrics = self.fontMetrics()
        height = metrics.height() + 3
        boxes = [
            QRectF(0, 0, min(metrics.horizontalAdvance(self.title) * 1.2 + 4, self.width()), height)
        ]
        for text, _, _ in self.keys:
            box = QRectF(
                boxes[-1].right() + 10,
                boxes[-1].top(),
                metrics.horizontalAdvance(text) + 24,
                height,
            )
            if box.right() > self.width():
                box.moveTo(0, box.bottom())
            boxes.append(box)
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        look, (title, *boxes) = theme.current(), self._boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, colour, style), box in zip(self.keys, boxes, strict=True):
                middle = box.center().y()
                if style in PEN_STYLES:
                    painter.setPen(QPen(QColor(colour), 2, PEN_STYLES[style]))
                    painter.drawLine(
                        QPointF(box.left() + 1, middle), QPointF(box.left() + 17, middle)
                    )
                else:
                    draw_box(painter, QRectF(box.left() + 7, middle - 5, 10, 10), colour, radius=2)
                draw_text(painter, box.adjusted(22, 0, 0, 0), text, look.text)
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            draw_text(painter, title, self.title, look.text)


class ChartPanel(QWidget):
    def __init__(self, body: QWidget, save: Callable[[Chart], None], *controls: QWidget) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.legend = Legend()
        self.menu = QMenu(self)
        self.menu.addAction(
            "Save as PNG, SVG, PDF or CSV…", lambda: save(self.chart) if self.chart else None
        )
        self.menu.addAction("Copy picture", self.copy_picture)
        for title, writer in (
            ("CSV", "as_csv"),
            ("Markdown", "as_markdown"),
            ("LaTeX", "as_latex"),
        ):
            self.menu.addAction(f"Copy as {title}", partial(self.copy_text, writer))
        self._controls = [*controls, menu_button(self.menu)]
        header = row(self.legend, *self._controls, spacing=10)
        header.setAlignment(self._controls[-1], Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(header, body, spacing=2))

    def copy_picture(self) -> None:
        picture = self.grab()
        with QPainter(picture) as painter:
            for control in self._controls:
                painter.fillRect(control.geometry(), theme.current().base)
        QGuiApplication.clipboard().setPixmap(picture)

    def copy_text(self, writer: str) -> None:
        from lexiview.render import text

        if self.chart:
            QGuiApplication.clipboard().setText(getattr(text, writer)(self.chart.sheet()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())


def menu_button(menu: QMenu) -> QToolButton:
    widget = QToolButton()
    widget.setText("•••")
    widget.setProperty("role", "flat")
    widget.setToolTip("Save or copy")
    widget.setAccessibleName("Save or copy")
    widget.clicked.connect(lambda: menu.popup(widget.mapToGlobal(widget.rect().bottomLeft())))
    return widget
