"""The widget that shows a slide, scaled as a whole: type, lines, ticks and hover text alike."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import cast

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from lexiview.arrays import Pixels
from lexiview.caching import Cache
from lexiview.gui import theme
from lexiview.gui.widgets.painting import draw_box
from lexiview.teaching.marks import (
    CANVAS,
    CHART,
    Box,
    Drawing,
    Line,
    Mark,
    Picture,
    Point,
    Spot,
    Text,
    gliding,
    moves,
)

_MILLISECONDS_TO_GLIDE = 450
_FONT_PIXELS = 100
_IMAGES = Cache(48 * 2**20)


class Stage(QWidget):
    def __init__(self, clicked: Callable[..., None]) -> None:
        super().__init__()
        self._clicked = clicked
        self.drawing = Drawing([])
        self._from: list[Mark] = []
        self._veil = ""
        self.awaiting = False
        """While the next drawing is being made, gliding leaves it the interpreter."""
        self._pointer: QPointF | None = None
        self._spot: Spot | None = None
        self.glide = QVariantAnimation(self)
        self.glide.setStartValue(0.0)
        self.glide.setEndValue(1.0)
        self.glide.setDuration(_MILLISECONDS_TO_GLIDE)
        self.glide.valueChanged.connect(lambda _: self.awaiting or self.update())
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_drawing(self, drawing: Drawing) -> None:
        """Its tiles and bars set off from wherever they are now."""
        self._from, self.drawing, self._veil = self._marks(), drawing, ""
        self.awaiting = False
        self.glide.stop()
        if moves(self._from, drawing.marks):
            self.glide.start()
        self._point_at(self._pointer)
        self.update()

    def veil(self, reason: str) -> None:
        """Until the next drawing, this one is shown to be out of date."""
        self._veil = reason
        self.update()

    def placement(self) -> QTransform:
        """From the canvas to the widget."""
        scale = min(self.width() / CANVAS.width, self.height() / CANVAS.height)
        left, top = self.width() - scale * CANVAS.width, self.height() - scale * CANVAS.height
        return QTransform(scale, 0, 0, scale, round(left / 2), round(top / 2))

    def _marks(self) -> list[Mark]:
        moving = self.glide.state() == QVariantAnimation.State.Running
        return gliding(self._from, self.drawing.marks, self.glide.currentValue() if moving else 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().base))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.placement())
            brush, spot = QtPainter(painter), self._spot or self.drawing.resting
            if self._veil:
                Text(CHART, self._veil, 40, align="centre", bold=True).paint(brush)
                painter.setOpacity(0.2)
            for mark in [*self._marks(), *(spot.marks() if spot else ())]:
                mark.paint(brush)

    def _point_at(self, pointer: QPointF | None) -> None:
        self._pointer, spot = pointer, None
        if pointer is not None:
            at = self.placement().inverted()[0].map(pointer)
            under = (spot for spot in self.drawing.spots if spot.rect.contains(at.x(), at.y()))
            spot = min(under, key=lambda spot: abs(spot.rect.centre[0] - at.x()), default=None)
        if spot is not self._spot:
            self._spot, shapes = spot, Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if spot and spot.click else shapes.ArrowCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if self._spot and self._spot.click and event.button() == Qt.MouseButton.LeftButton:
            self._clicked(**self._spot.click)


class QtPainter:
    def __init__(self, painter: QPainter) -> None:
        self._painter = painter

    def box(self, box: Box) -> None:
        fill, edge = (name and _colour(name) for name in (box.fill, box.edge))
        draw_box(self._painter, QRectF(*box.rect), fill, edge, box.radius, box.width)

    def line(self, line: Line) -> None:
        pen = QPen(QColor(_colour(line.colour)), line.width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self._painter.setPen(pen)
        self._painter.drawPolyline([QPointF(*point) for point in line.points])

    def picture(self, picture: Picture) -> None:
        # The margin keeps the brush from repeating at the edges.
        painter, rect, room = self._painter, picture.rect, QRectF(*picture.rect.inset(-1))
        scale = painter.deviceTransform().m11()
        image = _scaled(picture.pixels, round(room.width() * scale), round(room.height() * scale))
        brush = QBrush(image)
        brush.setTransform(QTransform(1 / scale, 0, 0, 1 / scale, room.x(), room.y()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRoundedRect(QRectF(*rect), picture.radius, picture.radius)

    def measure(self, text: str, size: float, bold: bool) -> float:
        return _width(text, bold) * size / _FONT_PIXELS

    def write(self, at: Point, text: str, size: float, bold: bool, colour: str) -> None:
        painter = self._painter
        painter.save()
        painter.translate(*at)
        painter.scale(size / _FONT_PIXELS, size / _FONT_PIXELS)
        painter.setFont(_font(bold))
        painter.setPen(QColor(_colour(colour)))
        painter.drawText(QPointF(), text)
        painter.restore()


def _scaled(pixels: Pixels, width: int, height: int) -> QImage:
    """Painting alone would shrink it without averaging."""
    if (kept := _IMAGES.get(key := (id(pixels), width, height))) is None:
        data, layout = np.ascontiguousarray(pixels), QImage.Format.Format_RGB888
        image = QImage(data.data, data.shape[1], data.shape[0], data.strides[0], layout)
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        # The pixels are kept too, so that no others can take their id.
        kept = image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation), pixels
        _IMAGES.put(key, kept, 4 * width * height + pixels.nbytes)
    return cast(QImage, kept[0])


def _colour(name: str) -> str:
    return getattr(theme.current(), name, name)


@cache
def _font(bold: bool) -> QFont:
    """One unhinted size, scaled, so that lines break alike in any window."""
    font = QFont()
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=4096)
def _width(text: str, bold: bool) -> float:
    return QFontMetricsF(_font(bold)).horizontalAdvance(text)
