"""Drawing images and regions small, for the views that have grids of them."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from lexiview.arrays import Ints, Pixels
from lexiview.explorer import pictures
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.pictures import Picture
from lexiview.explorer.tinting import tints_of
from lexiview.gui import theme
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_pixels, draw_text, fitted
from lexiview.render.colours import blob_colours
from lexiview.render.overlay import Tints
from lexiview.render.tints import word_tints

_SIDE = 160
_SMOOTH = QPainter.RenderHint.SmoothPixmapTransform


def draw_image(
    painter: QPainter,
    box: QRectF,
    explorer: Explorer,
    image: int,
    badge: str = "",
    overlay: bool = True,
) -> None:
    """A thumbnail with its overlay. The badge says by default if it is a test or reviewed image."""
    ratio, labels, choices = (
        painter.device().devicePixelRatioF(),
        explorer.shown.labels,
        explorer.choices,
    )
    picture = pictures.thumbnail(explorer, image, round(_SIDE * ratio))
    if picture is None:
        painter.fillRect(box, theme.current().stage)
        return
    tints = None
    if choices.task == "label":
        tints = (
            word_tints(labels, picture.pieces)
            if overlay and choices.display.style != "off"
            else None
        )
    elif choices.display.style != "off" or not labels.dataset.has_photos:
        tints = tints_of(labels, picture.pieces, choices.display, choices.selection, explorer.word)
    fill = choices.display.fill if labels.dataset.has_photos else 1.0
    size = round(box.width() * ratio), round(box.height() * ratio)
    painter.drawPixmap(box.toRect(), _rendered(picture, tints, fill, size, theme.current().stage))
    if not badge:
        marks = {
            "test": labels.dataset.is_test[image] and not labels.dataset.teaches[image],
            "✓": labels.document.of(image).reviewed,
        }
        badge = " ".join(mark for mark, applies in marks.items() if applies)
    if badge:
        metrics = painter.fontMetrics()
        pill = QRectF(
            0, 0, min(metrics.horizontalAdvance(badge) + 9, box.width() - 6), metrics.height()
        )
        pill.moveBottomRight(box.adjusted(0, 0, -3, -3).bottomRight())
        draw_box(painter, pill, QColor(0, 0, 0, 165))
        draw_text(painter, pill, badge, "#ffffff", CENTRED)


@lru_cache(maxsize=256)
def _rendered(
    picture: Picture, tints: Tints | None, fill: float, size: tuple[int, int], behind: str
) -> QPixmap:
    """Cached, since one step of α leaves most thumbnails as they were."""
    pixmap = QPixmap(*size)
    pixmap.fill(behind)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(_SMOOTH)
        target = fitted(picture.pixels, QRectF(pixmap.rect()))
        draw_pixels(painter, target, picture.pixels)
        if tints:
            draw_pixels(painter, target, picture.stencil.paint(tints, fill))
    return pixmap


def describe_image(explorer: Explorer, image: int) -> str:
    dataset = explorer.dataset
    return f"{dataset.names[image]}\n{', '.join(dataset.keywords[image]) or 'no keywords'}"


class Crops(Grid):
    """Regions cut out of their photos. Clicking one goes to it."""

    def __init__(self, explorer: Explorer, one_blob: bool = False) -> None:
        super().__init__(62, 1, self._draw_crop, self._describe_crop)
        self._explorer, self._one_blob = explorer, one_blob
        self.regions: Ints = np.empty(0, int)
        self.picked.connect(lambda place: explorer.select_region(int(self.regions[place])))
        explorer.thumbnail_listeners.append(self.viewport().update)

    def show_regions(self, regions: Ints, empty_text: str) -> None:
        if not np.array_equal(regions, self.regions):
            self.verticalScrollBar().setValue(0)
        self.regions = regions
        places = np.flatnonzero(regions == self._explorer.selection.region)
        self.show_items(len(regions), int(places[0]) if len(places) else None, empty_text)

    def _draw_crop(self, painter: QPainter, box: QRectF, place: int) -> None:
        explorer, region, look = self._explorer, int(self.regions[place]), theme.current()
        if explorer.frame is None or region >= len(explorer.dataset.analysis.areas):
            return
        if not explorer.dataset.has_photos:
            blob = explorer.dataset.analysis.blobs[region, :1]
            fill = QColor(*blob_colours(blob)[0].tolist())
            fill.setAlpha(110)
            draw_box(painter, box, fill)
            # Tiles of one blob would all read the same, so those name their images' keywords.
            lines = ["blob", str(blob[0])]
            if self._one_blob:
                lines = list(explorer.dataset.keywords[explorer.dataset.images.owners[region]][:3])
            height = painter.fontMetrics().height()
            for line, text in enumerate(lines):
                top = box.center().y() + (line - len(lines) / 2) * height
                draw_text(
                    painter, QRectF(box.left(), top, box.width(), height), text, look.text, CENTRED
                )
            return
        draw_box(painter, box, look.window)
        crop: Pixels | None = pictures.region_crop(explorer, region)
        if crop is not None:
            painter.setRenderHint(_SMOOTH)
            draw_pixels(painter, fitted(crop, box), crop, QImage.Format.Format_RGBA8888)

    def _describe_crop(self, place: int) -> str:
        dataset, region = self._explorer.dataset, self.regions[place]
        blobs = ", ".join(map(str, dataset.analysis.blobs[region]))
        return (
            f"Blob {blobs} in {describe_image(self._explorer, int(dataset.images.owners[region]))}"
        )
