"""Blobs as cards: their largest regions, their owner, their size and their purity."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap

from lexiview.arrays import Floats, Ints
from lexiview.explorer import inspection
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.inspection import Ownership
from lexiview.gui import theme
from lexiview.gui.views.thumbnails import draw_badge, draw_crop
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import RIGHT, draw_box, draw_text
from lexiview.naming import amount
from lexiview.pipeline.blobs import EXAMPLES
from lexiview.render.colours import word_colours
from lexiview.render.plots import NO_WORD_TITLE


class BlobCards(Grid):
    """Clicking one opens its page."""

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(164, 2.02, self._draw_card, self._describe_card)
        self._explorer = explorer
        self.show_blobs(None, np.empty(0, int))
        self.picked.connect(self._pick)
        explorer.thumbnail_listeners.append(self.viewport().update)

    def show_blobs(
        self,
        ownership: Ownership | None,
        blobs: Ints,
        shares: Floats | None = None,
        regions: Ints | None = None,
    ) -> None:
        """Of some error, `shares` are each blob's part in it, and `regions` an example each."""
        self._ownership, self.blobs, self._shares, self._regions = ownership, blobs, shares, regions
        places = np.flatnonzero(blobs == self._explorer.blob) if ownership else blobs[:0]
        self.show_items(len(blobs) if ownership else 0, int(places[0]) if len(places) else None)

    def _pick(self, place: int) -> None:
        region = None if self._regions is None else int(self._regions[place])
        inspection.select_blob(self._explorer, int(self.blobs[place]), region)

    def _draw_card(self, painter: QPainter, box: QRectF, place: int) -> None:
        """From the cache, since a step of α leaves most cards as they were."""
        explorer, found, blob = self._explorer, self._ownership, int(self.blobs[place])
        if found is None or explorer.frame is None:
            return
        ratio, size = painter.device().devicePixelRatioF(), box.size().toSize()
        (colour,) = word_colours(explorer.document.vocabulary, [owner := found.owner(blob)])
        purity = "–" if np.isnan(found.purity[blob]) else f"{found.purity[blob]:.0%}"
        facts = f"{found.blobs.sizes[blob]:,} · {purity}"
        key = found.blobs, blob, owner, colour, facts, size.toTuple(), ratio, theme.current()
        if (card := explorer.thumbnails.peek(key)) is None:
            card = QPixmap(size * ratio)
            card.setDevicePixelRatio(ratio)
            card.fill(theme.current().base)
            with QPainter(card) as own:
                own.setFont(painter.font())
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                if self._paint(own, QRectF(QPointF(), size), found, blob, colour, facts):
                    explorer.thumbnails.put(key, card, 4 * card.width() * card.height())
        painter.drawPixmap(box.topLeft().toPoint(), card)
        if self._shares is not None:
            above_foot = box.adjusted(0, 0, 0, -painter.fontMetrics().height() - 2)
            draw_badge(painter, above_foot, f"{self._shares[place]:.0%}")

    def _paint(
        self, painter: QPainter, box: QRectF, found: Ownership, blob: int, colour: str, facts: str
    ) -> bool:
        """Whether all of its crops were loaded."""
        explorer, loaded = self._explorer, True
        look, line, owner = theme.current(), painter.fontMetrics().height() + 4, found.owner(blob)
        draw_box(painter, box, look.window)
        top, foot = box.adjusted(3, 3, -3, -line), box.adjusted(6, box.height() - line, -5, -1)
        if explorer.dataset.has_photos:
            for n, region in enumerate(found.blobs.examples[blob].tolist()):
                width = top.width() / EXAMPLES
                cell = QRectF(top.left() + n * width, top.top(), width - 1, top.height())
                loaded &= draw_crop(painter, cell, explorer, region)
        else:
            for n, (word, share) in enumerate(found.blobs.keywords(blob, EXAMPLES)):
                height = top.height() / EXAMPLES
                cell = QRectF(foot.left(), top.top() + n * height, foot.width(), height)
                draw_text(painter, cell, f"{share:.0%} {found.words[word]}", look.muted)
        draw_box(painter, QRectF(foot.left(), foot.center().y() - 4.5, 9, 9), colour, radius=2)
        draw_text(painter, foot, facts, look.muted, RIGHT)
        taken = painter.fontMetrics().horizontalAdvance(facts) + 3
        draw_text(painter, foot.adjusted(13, 0, -taken, 0), owner or NO_WORD_TITLE, look.text)
        return loaded

    def _describe_card(self, place: int) -> str:
        blob, found = int(self.blobs[place]), self._ownership
        part = "" if self._shares is None else f"\n{self._shares[place]:.0%} of this pair's pixels"
        return f"{name_blob(found, blob)}\n{describe_blob(found, blob)}{part}" if found else ""


def name_blob(found: Ownership, blob: int) -> str:
    return f"Blob {blob}: {found.owner(blob) or NO_WORD_TITLE}"


def describe_blob(found: Ownership, blob: int) -> str:
    size, purity = found.blobs.sizes[blob], found.purity[blob]
    text = f"{amount(int(size), 'region')} · "
    if not found.from_masks:
        return text + f"{purity:.0%} of its training images are tagged with its word"
    return text + ("in no true mask" if np.isnan(purity) else f"{purity:.0%} of it is one class")
