"""Short rankings of words side by side, as bars."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.painting import RIGHT, draw_box, draw_text

LENGTH = 4


@dataclass(frozen=True)
class Ranking:
    title: str
    words: Sequence[tuple[str, float, str]]
    """Word, score and colour, best first."""


class Rankings(QWidget):
    picked = Signal(str)

    def __init__(self, columns: int = 2) -> None:
        super().__init__()
        self._columns = columns
        self.rankings: Sequence[Ranking] = ()
        self._selected: str | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_rankings(self, rankings: Sequence[Ranking], selected: str | None) -> None:
        resized = len(rankings) != len(self.rankings)
        self.rankings, self._selected = rankings, selected
        if resized:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, int(self.line(max(len(self.rankings), 1) - 1, LENGTH).bottom()) + 2)

    def line(self, ranking: int, line: int) -> QRectF:
        """Line 0 is the title."""
        down, across = divmod(ranking, self._columns)
        width, height = (self.width() + 10) / self._columns, self.fontMetrics().height() + 4
        top = (down * (LENGTH + 1.2) + line) * height
        return QRectF(across * width, top, width - 10, height - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, ranking in enumerate(self.rankings):
                draw_text(painter, self.line(place, 0), ranking.title, look.muted)
                for line, (word, score, colour) in enumerate(ranking.words, 1):
                    box, fill = self.line(place, line), QColor(colour)
                    fill.setAlphaF(0.45)
                    bar = QRectF(box)
                    bar.setWidth(max(2, box.width() * min(score, 1)))
                    draw_box(
                        painter,
                        box,
                        look.window,
                        look.accent if word == self._selected else None,
                        3,
                    )
                    draw_box(painter, bar, fill, radius=3)
                    draw_text(painter, box.adjusted(5, 0, -36, 0), word, look.text)
                    draw_text(painter, box.adjusted(0, 0, -4, 0), f"{score:.2f}", look.text, RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, ranking in enumerate(self.rankings):
            for line, (word, _, _) in enumerate(ranking.words, 1):
                if self.line(place, line).contains(event.position()):
                    self.picked.emit(word)
