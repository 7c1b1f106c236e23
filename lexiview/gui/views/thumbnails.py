"""Drawing images and regions small, for the views that have grids of them."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from lexiview.arrays import Ints
from lexiview.explorer import pictures
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.pictures import Picture
from lexiview.explorer.tinting import tints_of
from lexiview.gui import theme
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_pixels, draw_text, fitted
from lexiview.render.colours import word_colours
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
    if not labels.dataset.has_photos:
        _draw_keywords(painter, box, explorer, image)
    elif picture := pictures.thumbnail(explorer, image, round(_SIDE * ratio)):
        display, tints = choices.display, None
        if display.style != "off" and choices.task == "label":
            ready = labels.prediction.has_labelled(image, labels.options.aligned)
            tints = word_tints(labels, picture.pieces) if overlay and ready else None
        elif display.style != "off":
            tints = tints_of(explorer, labels, picture.pieces)
        size, behind = (
            (round(box.width() * ratio), round(box.height() * ratio)),
            theme.current().stage,
        )
        painter.drawPixmap(box.toRect(), _rendered(picture, tints, display.fill, size, behind))
    else:
        painter.fillRect(box, theme.current().stage)
    if not badge:
        marks = {
            "test": labels.dataset.is_test[image] and not labels.dataset.teaches[image],
            "✓": labels.document.of(image).reviewed,
        }
        badge = " ".join(mark for mark, applies in marks.items() if applies)
    draw_badge(painter, box, badge)


def _draw_keywords(painter: QPainter, box: QRectF, explorer: Explorer, image: int) -> None:
    """All that there is to see of an image in a corpus of blobs."""
    look, line = theme.current(), painter.fontMetrics().height()
    words = explorer.dataset.keywords[image][: int((box.height() - 4) // line)]
    draw_box(painter, box, look.window)
    for n, colour in enumerate(word_colours(explorer.document.vocabulary, words)):
        cell = QRectF(box.left() + 6, box.top() + 3 + n * line, box.width() - 8, line)
        draw_box(painter, QRectF(cell.left(), cell.center().y() - 3.5, 7, 7), colour, radius=2)
        draw_text(painter, cell.adjusted(11, 0, 0, 0), words[n], look.text)


def draw_crop(painter: QPainter, box: QRectF, explorer: Explorer, region: int) -> bool:
    """A region cut out of its photo, scaled once and not for each frame. False while it loads."""
    ratio = painter.device().devicePixelRatioF()
    key = "scaled crop", region, (size := (round(box.width() * ratio), round(box.height() * ratio)))
    if (pixmap := explorer.thumbnails.peek(key)) is None:
        known = 0 <= region < len(explorer.dataset.analysis.areas)
        if not known or (crop := pictures.region_crop(explorer, region)) is None:
            return not known
        whole = QImage(crop.data, crop.shape[1], crop.shape[0], QImage.Format.Format_RGBA8888)
        smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(whole.scaled(*size, *smooth).copy())
        pixmap.setDevicePixelRatio(ratio)
        explorer.thumbnails.put(key, pixmap, 4 * size[0] * size[1])
    painter.drawPixmap(
        (box.center() - QPointF(pixmap.width(), pixmap.height()) / (2 * ratio)).toPoint(), pixmap
    )
    return True


def draw_badge(painter: QPainter, box: QRectF, badge: str) -> None:
    """In the lower right corner."""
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
    """Regions cut out of their photos. Clicking one goes to it.

    Without photos, each shows its blob's number or, `by_keywords`, its image's keywords.
    """

    def __init__(
        self,
        explorer: Explorer,
        side: int = 62,
        by_keywords: bool = False,
        badge: Callable[[int], str] = lambda _: "",
    ) -> None:
        super().__init__(side, 1, self._draw_crop, self._describe_crop)
        self._explorer, self._badge = explorer, badge
        self._by_keywords = by_keywords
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
        if explorer.dataset.has_photos:
            draw_box(painter, box, look.window)
            draw_crop(painter, box, explorer, region)
            draw_badge(painter, box, self._badge(region))
        elif self._by_keywords:
            _draw_keywords(painter, box, explorer, int(explorer.dataset.images.owners[region]))
        else:
            draw_box(painter, box, look.window)
            painter.setPen(look.text)
            painter.drawText(box, CENTRED, f"blob\n{explorer.dataset.analysis.blobs[region, 0]}")

    def _describe_crop(self, place: int) -> str:
        dataset, region = self._explorer.dataset, self.regions[place]
        blobs = ", ".join(map(str, dataset.analysis.blobs[region]))
        return (
            f"Blob {blobs} in {describe_image(self._explorer, int(dataset.images.owners[region]))}"
        )
