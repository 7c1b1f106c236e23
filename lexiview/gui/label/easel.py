"""The canvas that takes a tool's presses and drags, and draws its sketch."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF

from lexiview.arrays import Bools, Pixels
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.gestures import Point
from lexiview.explorer.tools import Brush, Join, Piece, Pointer, Polygon, Regions, Sketch, Tool
from lexiview.gui.widgets.canvas import Camera, Canvas
from lexiview.gui.widgets.painting import draw_pixels
from lexiview.render.colours import word_colours

_BUTTON = Qt.MouseButton
_INSIDE, _OUTSIDE, _ERASED = "#2fd27f", "#ff5a4d", "#14181d"


class Easel(Canvas):
    def __init__(self, explorer: Explorer, camera: Camera) -> None:
        super().__init__(camera, lambda _: "")
        self._explorer = explorer
        self.tool: Tool | None = None
        self.lingering = Sketch()
        """A finished sketch, drawn until the scene has its edit."""
        self._cursor: QPointF | None = None
        self._using, self._negative = False, False
        self._tinted: tuple[object, Pixels] | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Photo")

    def place_of(self, point: Point) -> QPointF:
        """On the canvas, of a point in the original's pixels."""
        assert self.tool
        box, (width, height) = self.photo_rect(), self.tool.size
        return box.topLeft() + QPointF(
            point[0] / width * box.width(), point[1] / height * box.height()
        )

    def _pointer(self, position: QPointF) -> Pointer:
        assert self.scene and self.tool
        share, (width, height) = self._in_photo(position), self.tool.size
        point, scale = (share.x() * width, share.y() * height), width / self.photo_rect().width()
        return Pointer(
            point, self.piece_at(position), self.scene.picture.pieces, scale, self._negative
        )

    @property
    def _is_ready(self) -> bool:
        """While the next photo loads the last one stays, and must take no clicks meant for it."""
        return bool(self.scene and self.tool and self.scene.picture.image == self.tool.image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        keys = event.modifiers()
        if event.button() == _BUTTON.MiddleButton or keys & Qt.KeyboardModifier.ControlModifier:
            super().mousePressEvent(event)
        elif self.tool and self._is_ready and not self._using:
            on_photo = self.photo_rect().contains(event.position())
            self._using = on_photo or not isinstance(self.tool, Piece | Join)
            self._negative = event.button() == _BUTTON.RightButton
            self._negative |= bool(keys & Qt.KeyboardModifier.ShiftModifier)
            if self._using:
                with self._explorer.reporting():
                    self.tool.press(self._pointer(event.position()))
            self._point_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            super().mouseMoveEvent(event)
        elif self.tool and self._using and self._is_ready:
            # A quick sweep crosses small regions between two events.
            start, end = self._cursor or event.position(), event.position()
            steps = int((end - start).manhattanLength() / 3) * isinstance(self.tool, Regions) + 1
            for step in range(1, steps + 1):
                self.tool.drag(self._pointer(start + (end - start) * (step / steps)))
        self._point_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tool, using, self._using, self._pressed = self.tool, self._using, False, None
        if tool and using and self._is_ready:
            before = self._explorer.document
            with self._explorer.reporting():
                tool.release(self._pointer(event.position()))
            if not tool.is_pending:
                self.lingering = tool.sketch if self._explorer.document is not before else Sketch()
                tool.cancel()
            self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def use(self, tool: Tool) -> None:
        self.tool, self._using, self.lingering = tool, False, Sketch()
        self._point_at(self._cursor)

    def _point_at(self, position: QPointF | None) -> None:
        self._cursor = position
        self.highlight(self._under_pointer())
        self.update()

    def _under_pointer(self) -> tuple[int, ...]:
        """The pieces that a click would change."""
        scene, tool = self.scene, self.tool
        if not (
            scene and scene.tints and self._cursor and isinstance(tool, Regions | Piece | Join)
        ):
            return ()
        found = {self.piece_at(self._cursor), *tool.sketch.pieces} - {-1}
        stencil, groups = scene.picture.stencil, np.append(scene.tints.groups, -2)
        alike = groups[stencil.own] >> 1 == groups[stencil.beside] >> 1
        own, beside = (
            side[alike & (stencil.beside >= 0)] for side in (stencil.own, stencil.beside)
        )
        while not isinstance(tool, Regions) and (
            near := set(beside[np.isin(own, list(found))].tolist()) - found
        ):
            found |= near
        return tuple(sorted(found))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self.tool and self._is_ready and self._explorer.frame):
            return
        word = self._explorer.choices.active_word
        colour = QColor(word_colours(self._explorer.document.vocabulary, [word])[0])
        with QPainter(self) as painter:
            painter.setClipRect(self.stage())
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            for sketch in (self.lingering, self.tool.sketch):
                self._draw_sketch(painter, sketch, colour)
            if self._cursor and isinstance(self.tool, Brush):
                cursor, radius = self._cursor, self._explorer.choices.brush / 2
                for pen in _outlined():
                    painter.setPen(pen)
                    painter.drawEllipse(cursor, radius, radius)

    def _draw_sketch(self, painter: QPainter, sketch: Sketch, colour: QColor) -> None:
        path = [self.place_of(point) for point in sketch.path]
        if sketch.mask is not None:
            draw_pixels(painter, self.photo_rect(), self._layer_of(sketch.mask, colour))
        if sketch.radius:
            ink = QColor(_ERASED if sketch.erases else colour)
            ink.setAlphaF(0.6)
            width = 2 * (self.place_of((sketch.radius, 0)) - self.place_of((0, 0))).x()
            painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(QPolygonF([*path, path[-1] + QPointF(0.01, 0)]))
            path = []
        corners = isinstance(self.tool, Polygon)
        for pen in _outlined():
            painter.setPen(pen)
            painter.drawPolyline(
                QPolygonF([*path, self._cursor] if path and corners and self._cursor else path)
            )
            if sketch.box:
                painter.drawRect(
                    QRectF(self.place_of(sketch.box[:2]), self.place_of(sketch.box[2:]))
                )
        dots = [
            (self.place_of((x, y)), _INSIDE if inside else _OUTSIDE)
            for x, y, inside in sketch.marks
        ]
        painter.setPen(QPen(QColor("#ffffff"), 1.5))
        for place, fill in [*dots, *((place, colour.name()) for place in path if corners)]:
            painter.setBrush(QColor(fill))
            painter.drawEllipse(place, 4.5, 4.5)
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _layer_of(self, mask: Bools, colour: QColor) -> Pixels:
        """Tinted, with a white rim."""
        if not self._tinted or self._tinted[0] != (id(mask), colour):
            core = mask.copy()
            for near, far in ((np.s_[2:], np.s_[:-2]), (np.s_[:-2], np.s_[2:])):
                core[near] &= mask[far]
                core[:, near] &= mask[:, far]
            tint = [
                round(0.55 * part) for part in (colour.red(), colour.green(), colour.blue(), 255)
            ]
            table = np.array([[0] * 4, [255] * 4, tint], np.uint8).view(np.uint32)
            layer = table.take(mask.view(np.uint8) + core.view(np.uint8))
            self._tinted, self._kept = (
                ((id(mask), colour), layer.view(np.uint8).reshape(*mask.shape, 4)),
                mask,
            )
        return self._tinted[1]


def _outlined() -> tuple[QPen, QPen]:
    """A white line on a dark one, which shows on any photo."""
    return QPen(QColor(0, 0, 0, 150), 3.2), QPen(QColor("#ffffff"), 1.4)
