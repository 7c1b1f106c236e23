"""The blobs on a map by likeness, coloured by their owners."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QLayout, QSizePolicy, QToolTip, QWidget

from lexiview.arrays import Bools, Floats, Ints
from lexiview.explorer import inspection
from lexiview.gui import theme
from lexiview.gui.views.blob_cards import describe_blob, name_blob
from lexiview.gui.views.view import View
from lexiview.gui.widgets.chart_panel import ChartPanel
from lexiview.gui.widgets.controls import column, tooltip
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_text
from lexiview.render.charts import Sheet
from lexiview.render.colours import word_colours

_MARGIN, _NAMED, _REACH = 14, 22, 14


@lru_cache(maxsize=4096)
def _disc(colour: str, width: float, ratio: float) -> QPixmap:
    """Copying a picture is several times quicker than drawing a smooth circle."""
    side = round(width * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, QRectF(0, 0, side, side), colour, radius=side / 2)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


class Dots(QWidget):
    picked = Signal(int)

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__()
        self._describe = describe
        self.show_dots(np.empty((0, 2)), np.empty(0), [], np.empty(0, bool), {}, None)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_dots(
        self,
        places: Floats,
        weights: Floats,
        colours: list[str],
        lit: Bools,
        names: dict[int, str],
        selected: int | None,
    ) -> None:
        """Places are from 0 to 1, and weights about 1. A name is left out where it has no room."""
        self._places, self._weights, self.colours, self._lit = places, weights, colours, lit
        self._names, self._selected = names, selected
        self.update()

    def centres(self) -> Floats:
        room = np.array([self.width(), self.height()]) - 2 * _MARGIN
        return np.asarray(_MARGIN + self._places * room)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, centres = theme.current(), self.centres().tolist()
        usual = min(0.42 * np.sqrt(self.width() * self.height() / max(len(centres), 1)), 18)
        widths = np.rint(usual * np.clip(np.sqrt(self._weights), 0.55, 1.7)).astype(int)
        radii, ratio = (widths / 2).tolist(), self.devicePixelRatioF()
        corners = np.rint(self.centres() - widths[:, None] / 2).astype(int).tolist()
        with QPainter(self) as painter:
            for lit in (False, True):
                painter.setOpacity(0.92 if lit else 0.16)
                for dot in np.flatnonzero(self._lit == lit).tolist():
                    x, y = corners[dot]
                    painter.drawPixmap(x, y, _disc(self.colours[dot], 2 * radii[dot], ratio))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if (dot := self._selected) is not None:  # type: ignore[assignment]
                (x, y), reach = centres[dot], radii[dot] + 3
                ring = QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
                draw_box(painter, ring, None, look.text, reach, 2)
            font, taken, plate = self.font(), list[QRectF](), QColor(look.base)
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            plate.setAlphaF(0.75)
            for dot, name in self._names.items():
                (x, y), size = centres[dot], painter.fontMetrics().size(0, name)
                box = QRectF(0, y + radii[dot], min(size.width() + 6, 110), size.height())
                box.moveLeft(min(max(x - box.width() / 2, 0), self.width() - box.width()))
                box.moveBottom(min(box.bottom(), self.height()))
                if not any(map(box.intersects, taken)):
                    taken.append(box)
                    draw_box(painter, box, plate, radius=3)
                    draw_text(painter, box, name, look.text, CENTRED)

    def _dot_at(self, point: QPointF) -> int | None:
        distances = np.hypot(*(self.centres() - [point.x(), point.y()]).T)
        return int(distances.argmin()) if distances.min(initial=np.inf) < _REACH else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (dot := self._dot_at(event.position())) is not None:
            self.picked.emit(dot)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = "" if (dot := self._dot_at(event.position())) is None else self._describe(dot)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)


class MapView(View):
    title = "Map"

    def applies(self) -> bool:
        return self.labels_regions()

    def build(self) -> QLayout:
        self.blobs: Ints = np.empty(0, int)
        self.dots = Dots(self._describe)
        self.dots.picked.connect(
            lambda dot: inspection.select_blob(self.explorer, int(self.blobs[dot]))
        )
        self.panel = ChartPanel(self.dots, self.context.saver.save_chart)
        return column(self.panel, margin=6)

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        mapped = inspection.blob_map(explorer) is not None
        return inspection.ownership(explorer), mapped, explorer.selection, explorer.document

    def draw(self) -> str | None:
        explorer, selection = self.explorer, self.explorer.selection
        found, mapped = inspection.ownership(explorer), inspection.blob_map(explorer)
        if found is None or mapped is None:
            return "Mapping the blobs…"
        self.blobs, places = mapped
        owners, sizes, words = (
            found.owners[self.blobs],
            found.blobs.sizes[self.blobs],
            (*found.words, ""),
        )
        colours = word_colours(explorer.document.vocabulary, words)
        chosen = selection.region is None and selection.word in found.words
        lit = owners == words.index(selection.word or "") if chosen else np.ones(len(owners), bool)
        # Each of the words with most regions is named at the most central of its blobs.
        regions = np.bincount(owners + 1, sizes * lit, len(words))[1:]
        named = np.argsort(-regions, kind="stable")[: min(_NAMED, np.count_nonzero(regions))]
        members = owners == named[:, None]
        middles = members @ places / members.sum(axis=1, keepdims=True)
        apart = np.where(members, np.abs(places - middles[:, None]).sum(axis=2), np.inf)
        names = {
            int(dot): words[word] for dot, word in zip(apart.argmin(axis=1), named, strict=True)
        }
        selected, listed = np.flatnonzero(self.blobs == explorer.blob), owners.tolist()
        self.dots.show_dots(
            places, sizes / sizes.mean(), [colours[word] for word in listed], lit, names,
            int(selected[0]) if len(selected) else None,
        )  # fmt: skip
        by = "their features" if found.blobs.by_features else "their images' keywords"
        title = f"{len(owners):,} blobs, by {by}"
        self.panel.legend.show_keys(title, ())
        columns = self.blobs.tolist(), [words[word] for word in listed], *places.T.tolist()
        self.panel.chart = Sheet(title, ["Blob", "Owner", "x", "y"], [*zip(*columns, strict=True)])
        return None

    def _describe(self, dot: int) -> str:
        found, blob = inspection.ownership(self.explorer), int(self.blobs[dot])
        return f"{name_blob(found, blob)}\n{describe_blob(found, blob)}" if found else ""
