"""Blobs as cards: their largest regions, their owner, their size and their purity."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lexiview.arrays import Floats, Ints
from lexiview.explorer import inspection
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.inspection import Ownership
from lexiview.gui import theme
from lexiview.gui.views.thumbnails import draw_badge, draw_crop
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import RIGHT, draw_box, draw_text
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
        explorer, found, blob = self._explorer, self._ownership, int(self.blobs[place])
        if found is None or explorer.frame is None:
            return
        look, line, owner = theme.current(), painter.fontMetrics().height() + 4, found.owner(blob)
        draw_box(painter, box, look.window)
        top, foot = box.adjusted(3, 3, -3, -line), box.adjusted(6, box.height() - line, -5, -1)
        if explorer.dataset.has_photos:
            for n, region in enumerate(found.blobs.examples[blob].tolist()):
                width = top.width() / EXAMPLES
                cell = QRectF(top.left() + n * width, top.top(), width - 1, top.height())
                draw_crop(painter, cell, explorer, region)
        else:
            for n, (word, share) in enumerate(found.blobs.keywords(blob, EXAMPLES)):
                height = top.height() / EXAMPLES
                cell = QRectF(foot.left(), top.top() + n * height, foot.width(), height)
                draw_text(painter, cell, f"{share:.0%} {found.words[word]}", look.muted)
        if self._shares is not None:
            draw_badge(painter, top.adjusted(0, 0, 2, 2), f"{self._shares[place]:.0%}")
        purity = "–" if np.isnan(found.purity[blob]) else f"{found.purity[blob]:.0%}"
        facts = f"{found.blobs.sizes[blob]:,} · {purity}"
        (colour,) = word_colours(explorer.document.vocabulary, [owner])
        draw_box(painter, QRectF(foot.left(), foot.center().y() - 4.5, 9, 9), colour, radius=2)
        draw_text(painter, foot, facts, look.muted, RIGHT)
        taken = painter.fontMetrics().horizontalAdvance(facts) + 3
        draw_text(painter, foot.adjusted(13, 0, -taken, 0), owner or NO_WORD_TITLE, look.text)

    def _describe_card(self, place: int) -> str:
        blob, found = int(self.blobs[place]), self._ownership
        part = "" if self._shares is None else f"\n{self._shares[place]:.0%} of this pair's pixels"
        return f"{name_blob(found, blob)}\n{describe_blob(found, blob)}{part}" if found else ""


def name_blob(found: Ownership, blob: int) -> str:
    return f"Blob {blob}: {found.owner(blob) or NO_WORD_TITLE}"


def describe_blob(found: Ownership, blob: int) -> str:
    size, purity = found.blobs.sizes[blob], found.purity[blob]
    text = f"{size:,} region{'s' * int(size != 1)} · "
    if not found.from_masks:
        return text + f"{purity:.0%} of its training images are tagged with its word"
    return text + ("in no true mask" if np.isnan(purity) else f"{purity:.0%} of it is one class")
