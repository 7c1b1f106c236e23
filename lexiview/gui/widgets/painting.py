"""Small pieces of drawing that several widgets share."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lexiview.arrays import Pixels

CENTRED = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
PEN_STYLES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
}


def draw_pixels(
    painter: QPainter, target: QRectF, pixels: Pixels,
    layout: QImage.Format = QImage.Format.Format_RGBA8888_Premultiplied,
) -> None:  # fmt: skip
    """Draw (height, width, 4) pixels without copying them."""
    pixels = np.ascontiguousarray(pixels)
    painter.drawImage(target, QImage(pixels.data, pixels.shape[1], pixels.shape[0], layout))


def fitted(pixels: Pixels, box: QRectF) -> QRectF:
    """The largest rectangle of the pixels' shape, centred in `box`."""
    size = QSizeF(*pixels.shape[1::-1]).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QRectF(0, 0, size.width(), size.height())
    target.moveCenter(box.center())
    return target


def draw_text(
    painter: QPainter, box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line, shortened to fit."""
    painter.setPen(QColor(colour))
    fits = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align, fits)


def draw_box(
    painter: QPainter, box: QRectF, fill: QColor | str | None, edge: str | None = None,
    radius: float = 4, width: float = 1,
) -> None:  # fmt: skip
    painter.setPen(QPen(QColor(edge), width) if edge else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, radius, radius)
