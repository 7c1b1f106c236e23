"""The headline metrics, each with its change from a baseline. A drag never moves them."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.painting import draw_text

_TITLES = {"n_plus": "N+", "recall": "R", "precision": "P", "f1": "F1", "map": "mAP"}
_TITLES |= {"pixel_accuracy": "Pix.", "miou": "mIoU"}
Figures = Mapping[str, float]


class Scoreboard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: Sequence[str] = ()
        self.scores: Figures = {}
        self._baseline: Figures = {}
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            "On the test images, at five words each: words ever found (N+), recall, precision\n"
            "and F1. With ten words or fewer, mean average precision. Against true masks,\n"
            "pixel accuracy and mean IoU. The arrows show the change from TM."
        )

    def show_scores(self, keys: Sequence[str], scores: Figures, baseline: Figures) -> None:
        if keys != self.keys:
            self.updateGeometry()
        if (keys, scores, baseline) != (self.keys, self.scores, self._baseline):
            self.keys, self.scores, self._baseline = keys, scores, baseline
            parts = [f"{_TITLES[key]} {scores[key]:.3g}" for key in keys if key in scores]
            self.setAccessibleName(", ".join(parts))
            self.update()

    def _fonts(self) -> tuple[QFont, QFont]:
        small, large = self.font(), self.font()
        small.setPointSizeF(small.pointSizeF() * 0.85)
        large.setPointSizeF(large.pointSizeF() * 1.2)
        large.setBold(True)
        return small, large

    def _widths(self) -> list[int]:
        small, large = map(QFontMetrics, self._fonts())
        number = large.horizontalAdvance("0.000")
        return [max(small.horizontalAdvance(f"{_TITLES[k]} ▲.000"), number) + 10 for k in self.keys]

    def sizeHint(self) -> QSize:
        small, large = map(QFontMetrics, self._fonts())
        return QSize(sum(self._widths()), small.height() + large.height() - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, (small, large) = theme.current(), self._fonts()
        left, line = 0, QFontMetrics(small).height()
        with QPainter(self) as painter:
            for key, width in zip(self.keys, self._widths(), strict=True):
                title, value, digits = _TITLES[key], self.scores.get(key), 3 * (key != "n_plus")
                painter.setFont(small)
                draw_text(painter, QRectF(left, 0, width, line), title, look.muted)
                if value is not None and (
                    change := round(value - self._baseline.get(key, value), digits)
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
                left += width
