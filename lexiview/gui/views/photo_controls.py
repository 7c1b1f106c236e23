"""The strip above the photo: how its overlay is drawn, and what stands beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from lexiview.explorer import editing, results
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.state import TRUE_MASK
from lexiview.gui.widgets.chart_panel import menu_button
from lexiview.gui.widgets.controls import Choice, Slider, checkbox, menu_text, row
from lexiview.models import catalogue, own
from lexiview.pipeline.truth import has_truth

STYLES = {"fill": "Fill", "outline": "Outline", "off": "Off"}
COLOURINGS = {
    "word": "By word",
    "blob": "By blob",
    "confidence": "By confidence",
    "heat": "Heat map",
    "error": "Errors",
}


def colourings(explorer: Explorer) -> dict[str, str]:
    """Errors need something to be held against."""
    usable = has_truth(explorer.shown.labels) or explorer.choices.display.colour_by == "error"
    return {name: title for name, title in COLOURINGS.items() if usable or name != "error"}


class PhotoControls(QFrame):
    def __init__(self, explorer: Explorer, saving: QMenu) -> None:
        super().__init__()
        self._explorer = explorer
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
        self.colouring.offer(colourings(explorer))
        self.colouring.show_value(display.colour_by)
        self.aligned.setChecked(explorer.shown.labels.is_aligned(image))
        self.reviewed.setChecked(explorer.document.of(image).reviewed)
        self.aligned.setEnabled(bool(explorer.dataset.keywords[image]))

    def _toggle_reviewed(self) -> None:
        with self._explorer.reporting():
            editing.toggle_reviewed(self._explorer)
        self.draw()

    def _list_comparisons(self) -> None:
        explorer, menu, display = self._explorer, self.compare_menu, self._explorer.choices.display
        dataset, on_screen = explorer.dataset, results.run_on_screen(explorer)

        def offer(title: str, checked: bool, chosen: Callable[[], None]) -> None:
            action = menu.addAction(menu_text(title), chosen)
            action.setCheckable(True)
            action.setChecked(checked)

        models = {
            name: kind.title
            for name in (*catalogue.KINDS, *own.keys())
            if (kind := catalogue.kind_of(name)).labels_regions
            and not catalogue.obstacle(name, dataset.training)
        }
        held = (results.run_beside(explorer, name) for name in display.beside if ":" in name)
        runs = list(
            dict.fromkeys(
                [on_screen, *((explorer.choices.pinned and results.pinned(explorer)) or ()), *held]
            )
        )
        fixed = {
            run.name: ("Hold " if run == on_screen else "Pinned: ") + run.caption(runs)
            for run in runs
            if catalogue.kind_of(run.settings.model).labels_regions
        }
        menu.clear()
        for titles in ({TRUE_MASK: "True mask"} if dataset.classes else {}, fixed, models):
            for name, title in titles.items():
                offer(title, name in display.beside, partial(results.toggle_beside, explorer, name))
            menu.addSeparator()
        marked = display.differences
        offer("Dim what agrees", marked, lambda: explorer.set_display(differences=not marked))
