"""A line of words, each in a box that can be clicked."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiview.gui import theme
from lexiview.gui.widgets.controls import tooltip
from lexiview.gui.widgets.painting import draw_box, draw_text

_GAP = 5


@dataclass(frozen=True)
class Chip:
    word: str
    colour: str
    verdict: str = ""
    """right, wrong, missed, removable, or empty."""


_MARKS = {"right": "✓", "wrong": "✗", "missed": "missed", "removable": "×", "": ""}


class Chips(QWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.chips: Sequence[Chip] = ()
        self._empty_text = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_chips(self, chips: Sequence[Chip], empty_text: str) -> None:
        if (chips, empty_text) != (self.chips, self._empty_text):
            self.chips, self._empty_text = chips, empty_text
            self.setToolTip(tooltip("\n".join(f"{chip.word}  {chip.verdict}" for chip in chips)))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(80, self.fontMetrics().height() + 8)

    def boxes(self) -> list[QRectF]:
        """Of the chips that fit. The tooltip lists them all."""
        metrics, boxes, left = self.fontMetrics(), list[QRectF](), 0.5
        for chip in self.chips:
            width = metrics.horizontalAdvance(f"{chip.word}  {_MARKS[chip.verdict]}".strip()) + 28
            if left + width > self.width() - 30 and boxes:
                break
            boxes.append(QRectF(left, 0.5, min(width, self.width() - 30), self.height() - 1))
            left += width + _GAP
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        look, boxes = theme.current(), self.boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, box in zip(self.chips, boxes, strict=False):
                ink = {"right": look.good, "wrong": look.bad}.get(chip.verdict, look.muted)
                draw_box(painter, box, look.base, look.line, box.height() / 2)
                draw_box(painter, QRectF(box.left() + 7, box.center().y() - 4, 8, 8), chip.colour)
                draw_text(painter, box.adjusted(19, 0, -2, 0), chip.word, look.text)
                after = 19 + self.fontMetrics().horizontalAdvance(f"{chip.word}  ")
                draw_text(painter, box.adjusted(after, 0, 0, 0), _MARKS[chip.verdict], ink)
            rest = QRectF(self.rect()).adjusted(boxes[-1].right() + _GAP if boxes else 0, 0, 0, 0)
            hidden = len(self.chips) - len(boxes)
            text = f"+{hidden}" if hidden else "" if boxes else self._empty_text
            draw_text(painter, rest, text, look.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for chip, box in zip(self.chips, self.boxes(), strict=False):
            if box.contains(event.position()):
                self.picked.emit(chip.word)
