"""What LexiView would change. Nothing changes until it is accepted."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QPushButton, QScrollArea

from lexiview.explorer import curation
from lexiview.explorer.curation import Suggestion
from lexiview.gui.views.thumbnails import describe_image, draw_image
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import button, column, label, panel, row, yielding
from lexiview.gui.widgets.grid import Grid

_SHOWN, _STRIP = 40, 8


class SuggestionsView(View):
    title = "Suggestions"
    opened = Signal(object)
    """A suggestion about photos, which are to be looked at before it is accepted."""

    def build(self) -> QLayout:
        self.buttons: dict[str, tuple[QPushButton, QPushButton]] = {}
        """To accept and to dismiss, by the suggestion's text."""
        self._scroller = QScrollArea()
        self._scroller.setWidgetResizable(True)
        self.explorer.thumbnail_listeners.append(self._scroller.viewport().update)
        return column(self._scroller)

    def inputs(self) -> tuple[object, ...]:
        return (curation.suggestions(self.explorer, of_pixels=True),)

    def draw(self) -> str | None:
        found, lines, self.buttons = curation.suggestions(self.explorer, of_pixels=True), [], {}
        if not found:
            return "Looking…" if found is None else "There is nothing to suggest."
        for suggestion in found[:_SHOWN]:
            verb = "Look…" if suggestion.images else suggestion.action.capitalize()
            buttons = self.buttons[suggestion.text] = (
                button(verb, partial(self._accept, suggestion)),
                button("Dismiss", partial(self._dismiss, suggestion)),
            )
            buttons[0].setMinimumWidth(80)
            line = row(yielding(label(suggestion.text)), *buttons, margin=8)
            line.setStretch(0, 1)
            lines.append(panel(line, "line"))
            if suggestion.images and self.explorer.dataset.has_photos:
                lines.append(self._strip(suggestion))
        more = label(f"and {len(found) - _SHOWN:,} more" * (len(found) > _SHOWN), "muted")
        if old := self._scroller.takeWidget():
            old.deleteLater()
        self._scroller.setWidget(panel(column(*lines, more, None, margin=6, spacing=0), "page"))
        return None

    def _strip(self, suggestion: Suggestion) -> Grid:
        images, explorer = suggestion.images[:_STRIP], self.explorer
        strip = Grid(
            84,
            4 / 3,
            lambda painter, box, n: draw_image(painter, box, explorer, images[n], overlay=False),
            lambda n: describe_image(explorer, images[n]),
        )
        strip.setFixedHeight(84)
        strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        strip.show_items(len(images))
        strip.picked.connect(lambda _: self.opened.emit(suggestion))
        return strip

    def _accept(self, suggestion: Suggestion) -> None:
        if suggestion.images:
            self.opened.emit(suggestion)
            return
        with self.explorer.reporting():
            self.explorer.edit(
                suggestion.action, lambda document: suggestion.accepted(document, [])
            )

    def _dismiss(self, suggestion: Suggestion) -> None:
        self.explorer.choose(dismissed=(*self.explorer.choices.dismissed, suggestion.key))
