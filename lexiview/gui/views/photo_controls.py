"""The strip above the photo: how its overlay is drawn, and what stands beside it."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from lexiview.explorer import editing
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.state import TRUE_MASK
from lexiview.gui.widgets.chart_panel import menu_button
from lexiview.gui.widgets.controls import Choice, Slider, checkbox, row
from lexiview.models import catalogue

STYLES = {"fill": "Fill", "outline": "Outline", "off": "Off"}
COLOURINGS = {
    "word": "By word",
    "blob": "By blob",
    "confidence": "By confidence",
    "heat": "Heat map",
}


class PhotoControls(QFrame):
    def __init__(self, explorer: Explorer, saving: QMenu, most_beside: int) -> None:
        super().__init__()
        self._explorer, self._most_beside = explorer, most_beside
        self.setProperty("role", "bar")
        self.overlay = Choice(STYLES, lambda style: explorer.set_display(style=style), "Overlay")
        self.opacity = Slider(20, lambda step: explorer.set_display(opacity=step / 20), "Opacity")
        self.opacity.setMinimumWidth(48)
        self.opacity.setMaximumWidth(90)
        self.colouring = Choice(
            COLOURINGS, lambda by: explorer.set_display(colour_by=by), "Colours"
        )
        self.aligned = checkbox(
            "Aligned",
            lambda _: explorer.toggle_aligned(),
            "Aligned to keywords: each region gets one of its image's keywords, or none",
        )
        self.compare = QPushButton("Compare")
        self.compare.setProperty("arrow", True)
        self.compare_menu = QMenu(self)
        self.compare.setMenu(self.compare_menu)
        self.compare_menu.aboutToShow.connect(self._list_comparisons)
        self.reviewed = checkbox(
            "Reviewed",
            lambda _: self._toggle_reviewed(),
            "A reviewed image keeps these labels, under any model",
        )
        parts = self.overlay, self.opacity, self.colouring, self.aligned, None, self.reviewed
        self.setLayout(row(*parts, self.compare, menu_button(saving), margin=5))

    def draw(self) -> None:
        explorer, display = self._explorer, self._explorer.choices.display
        image = explorer.selection.image
        self.overlay.show_value(display.style)
        self.opacity.show_value(round(display.opacity * 20))
        self.opacity.setEnabled(display.style == "fill")
        self.colouring.show_value(display.colour_by)
        self.aligned.setChecked(explorer.shown.labels.is_aligned(image))
        self.reviewed.setChecked(explorer.document.of(image).reviewed)
        self.aligned.setEnabled(bool(explorer.dataset.keywords[image]))

    def _toggle_reviewed(self) -> None:
        with self._explorer.reporting():
            editing.toggle_reviewed(self._explorer)
        self.draw()

    def _list_comparisons(self) -> None:
        dataset, beside = self._explorer.dataset, self._explorer.choices.display.beside
        titles = {
            name: kind.title
            for name, kind in catalogue.KINDS.items()
            if kind.labels_regions and not catalogue.obstacle(name, dataset.training)
        }
        if dataset.classes:
            titles = {TRUE_MASK: "True mask", **titles}
        self.compare_menu.clear()
        for name, title in titles.items():
            action = self.compare_menu.addAction(title, partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name in beside)
            action.setEnabled(name in beside or len(beside) < self._most_beside)

    def _toggle(self, name: str) -> None:
        beside = self._explorer.choices.display.beside
        others = tuple(other for other in beside if other != name)
        self._explorer.set_display(beside=others if name in beside else (*beside, name))
