"""A wash over whatever is about to be replaced, so that what is stale looks stale."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_text

_MILLISECONDS_UNNOTICED = 200


class Veil(QWidget):
    """Clicks pass through it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = ""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.show)
        self.hide()

    def say(self, text: str, at_once: bool = False) -> None:
        """No text lifts it. A short wait is not worth a flash."""
        if text != self.text:
            self.text = text
            self._timer.stop()
            self.setVisible(bool(text) and (at_once or self.isVisible()))
            self.raise_()
            self.update()
            if text:
                self._timer.start(_MILLISECONDS_UNNOTICED)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, metrics = theme.current(), self.fontMetrics()
        wash = QColor(look.base)
        wash.setAlphaF(0.6)
        pill = QRectF(0, 52, metrics.horizontalAdvance(self.text) + 32, 2.2 * metrics.height())
        pill.moveLeft((self.width() - pill.width()) / 2)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), wash)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, pill, look.base, look.accent, pill.height() / 2)
            draw_text(painter, pill, self.text, look.text, CENTRED)
