"""The headline metrics, each with its change from a baseline. Its width never changes."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.painting import draw_text
from lexiview.models.scoring import Summary

_SHOWN = {"n_plus": "N+", "recall": "R", "precision": "P", "f1": "F1"}


class Scoreboard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scores: Summary | None = None
        self._baseline: Summary | None = None
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            "On the test images, at five words each: words ever found (N+), recall, precision\n"
            "and F1. The arrows show the change from TM. Corrections never count."
        )

    def show_scores(self, scores: Summary | None, baseline: Summary | None) -> None:
        if (scores, baseline) != (self.scores, self._baseline):
            self.scores, self._baseline = scores, baseline
            parts = [
                f"{title} {getattr(scores, key):.3g}" for key, title in _SHOWN.items() if scores
            ]
            self.setAccessibleName(", ".join(parts))
            self.update()

    def _fonts(self) -> tuple[QFont, QFont]:
        small, large = self.font(), self.font()
        small.setPointSizeF(small.pointSizeF() * 0.85)
        large.setPointSizeF(large.pointSizeF() * 1.2)
        large.setBold(True)
        return small, large

    def sizeHint(self) -> QSize:
        small, large = map(QFontMetrics, self._fonts())
        return QSize(
            len(_SHOWN) * small.horizontalAdvance("F1 ▲.0000 "), small.height() + large.height() - 2
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        look, (small, large) = theme.current(), self._fonts()
        width, line = self.width() / len(_SHOWN), QFontMetrics(small).height()
        with QPainter(self) as painter:
            for place, (key, title) in enumerate(_SHOWN.items()):
                left, digits = place * width, 0 if key == "n_plus" else 3
                painter.setFont(small)
                draw_text(painter, QRectF(left, 0, width, line), title, look.muted)
                value = getattr(self.scores, key) if self.scores else None
                if self._baseline and (
                    change := round(value - getattr(self._baseline, key), digits)
                ):
                    text = "▼▲"[change > 0] + f"{abs(change):.{digits}f}".lstrip("0")
                    indent = painter.fontMetrics().horizontalAdvance(f"{title} ")
                    box = QRectF(left + indent, 0, width - indent, line)
                    draw_text(painter, box, text, look.good if change > 0 else look.bad)
                painter.setFont(large)
                text = "–" if value is None else f"{value:.{digits}f}"
                draw_text(
                    painter,
                    QRectF(left, line - 2, width, self.height() - line + 2),
                    text,
                    look.text,
                )
