"""One photo with its overlay and labels, zoomed and panned by a camera that others may share."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from lexiview.explorer.pictures import Picture
from lexiview.gui import theme
from lexiview.gui.widgets.controls import tooltip
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_pixels, draw_text, fitted
from lexiview.palette import hex_colour
from lexiview.pipeline.dataset import Dataset
from lexiview.render.colours import INK, PLATE
from lexiview.render.overlay import Anchor, Tints, anchors, place_labels
from lexiview.render.tints import shown_size

_LARGEST_SIDE = 3072
_MOST_ZOOM = 16
_MARGIN = 8
_DRAG = 4


class Camera(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = QPointF(0.5, 0.5)
        """The point of the photo, from 0 to 1, in the middle of the canvas."""

    def look(self, zoom: float, centre: QPointF | None = None) -> None:
        self.zoom = min(max(zoom, 1), _MOST_ZOOM)
        centre, half = self.centre if centre is None else centre, 0.5 / self.zoom
        self.centre = QPointF(*np.clip([centre.x(), centre.y()], half, 1 - half).tolist())
        self.moved.emit()


@dataclass(frozen=True)
class Scene:
    picture: Picture
    tints: Tints | None
    """None shows the bare photo."""
    fill: float
    selected: tuple[int, ...]
    """Pieces."""
    caption: str = ""
    note: str = ""


class Canvas(QWidget):
    picked = Signal(int)
    """The piece clicked, or -1."""
    resized = Signal()

    def __init__(self, camera: Camera, describe: Callable[[int], str]) -> None:
        super().__init__()
        self.camera, self._describe = camera, describe
        self.scene: Scene | None = None
        self.label_boxes: list[tuple[str, QRectF]] = []
        self._layer = np.zeros((1, 1, 4), np.uint8)
        self._anchors: list[Anchor] = []
        self._pressed: tuple[QPointF, QPointF] | None = None
        self._dragged, self._hovered = False, -1
        camera.moved.connect(self.update)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 80)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_scene(self, scene: Scene | None) -> None:
        if scene == self.scene:
            return
        self.scene, self._anchors, self._hovered = scene, [], -1
        if scene and scene.tints:
            self._layer = scene.picture.stencil.paint(scene.tints, scene.fill, scene.selected)
            self._anchors = anchors(scene.picture.stencil.regions, scene.tints)
        self.update()

    def highlight(self, pieces: tuple[int, ...]) -> None:
        """Outline these pieces, without placing the labels again."""
        if (scene := self.scene) and scene.tints and pieces != scene.selected:
            self.scene = replace(scene, selected=pieces)
            self._layer = scene.picture.stencil.paint(scene.tints, scene.fill, pieces)
            self.update()

    def sharp_side(self, dataset: Dataset, image: int, ahead: bool = False) -> int:
        """The long side, in device pixels, at which the photo is sharp at this zoom.

        One that is read `ahead` will be shown whole.
        """
        width, height = shown_size(dataset, image, 1000)
        scale = min(self.width() / width, self.height() / height) * self.devicePixelRatioF()
        zoom = 1 if ahead else 2 ** np.ceil(np.log2(self.camera.zoom))
        return int(min(np.ceil(1000 * scale * zoom / 128) * 128, _LARGEST_SIDE))

    def stage(self) -> QRectF:
        """The room for the photo."""
        top = self.fontMetrics().height() if self.scene and self.scene.caption else 0
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN + top, -_MARGIN, -_MARGIN)

    def photo_rect(self) -> QRectF:
        assert self.scene
        stage, centre = self.stage(), self.camera.centre
        box = fitted(self.scene.picture.pixels, stage)
        box.setSize(box.size() * self.camera.zoom)
        box.moveTopLeft(
            stage.center() - QPointF(centre.x() * box.width(), centre.y() * box.height())
        )
        return box

    def piece_at(self, point: QPointF) -> int:
        if self.scene is None or not self.photo_rect().contains(point):
            return -1
        regions, place = self.scene.picture.stencil.regions, self._in_photo(point)
        y, x = np.multiply([place.y(), place.x()], np.subtract(regions.shape, 1e-6)).astype(int)
        return int(regions[y, x])

    def _in_photo(self, point: QPointF) -> QPointF:
        box = self.photo_rect()
        return QPointF(
            (point.x() - box.left()) / box.width(), (point.y() - box.top()) / box.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        look, scene = theme.current(), self.scene
        self.label_boxes = []
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.stage)
            if scene is None:
                return
            stage, box = self.stage(), self.photo_rect()
            if scene.caption:
                line = QRectF(stage.left(), 0, stage.width(), stage.top())
                line.moveBottom(max(box.top(), stage.top()))
                draw_text(painter, line, scene.caption, look.text, CENTRED)
            painter.setClipRect(stage)
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            draw_pixels(painter, box, scene.picture.pixels, QImage.Format.Format_RGBX8888)
            if scene.tints:
                draw_pixels(painter, box, self._layer)
                self._draw_labels(painter, scene.tints, box)
            if note := scene.note or scene.picture.problem:
                flags = CENTRED | Qt.TextFlag.TextWordWrap
                room = painter.boundingRect(stage.adjusted(20, 0, -20, 0), flags, note)
                room.moveBottom(min(box.bottom(), stage.bottom()) - 14)
                draw_box(painter, room.adjusted(-8, -5, 8, 5), look.base, look.line)
                painter.setPen(look.text)
                painter.drawText(room, flags, note)

    def _draw_labels(self, painter: QPainter, tints: Tints, photo: QRectF) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * min(max(photo.width() / 560, 0.8), 1.15))
        painter.setFont(font)
        texts = [painter.fontMetrics().size(0, tints.texts[a.region]) for a in self._anchors]
        sizes = [(text.width() + 12.0, text.height() + 4.0) for text in texts]
        stage = self.stage()
        whole, seen = ((r.x(), r.y(), r.width(), r.height()) for r in (photo, stage))
        for anchor, place in place_labels(self._anchors, sizes, whole, seen):
            box, colour = QRectF(*place), tints.colours[anchor.region]
            draw_box(painter, box, PLATE, hex_colour(colour), 4, 1.5)
            painter.setPen(INK)
            painter.drawText(box, CENTRED, tints.texts[anchor.region])
            self.label_boxes.append((tints.texts[anchor.region], box))
        painter.setFont(self.font())

    def resizeEvent(self, event: object) -> None:
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scene:
            camera, under = self.camera, self._in_photo(event.position())
            zoom = min(max(camera.zoom * 1.0015 ** event.angleDelta().y(), 1), _MOST_ZOOM)
            camera.look(zoom, under + (camera.centre - under) * (camera.zoom / zoom))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = (event.position(), self.camera.centre), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene and self._pressed and event.buttons() & ~Qt.MouseButton.RightButton:
            start, centre = self._pressed
            self._dragged |= (event.position() - start).manhattanLength() > _DRAG
            if self._dragged:
                shift = self._in_photo(start) - self._in_photo(event.position())
                self.camera.look(self.camera.zoom, centre + shift)
        elif (piece := self.piece_at(event.position())) != self._hovered:
            self._hovered = piece
            text = tooltip(self._describe(piece)) if piece >= 0 else ""
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self.piece_at(event.position()))
        self._pressed = None
