"""The review queue: the most useful photo first. It holds still until it is sorted again."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLayout

from lexiview.gui.views.thumbnails import describe_image, draw_image
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import Choice, button, column, row
from lexiview.gui.widgets.grid import Grid

_STATES = {
    "any": "All photos",
    "unreviewed": "To review",
    "reviewed": "Reviewed",
    "conflicting": "Conflicts",
    "excluded": "Excluded",
}


class QueueView(View):
    title = "Queue"

    def build(self) -> QLayout:
        explorer = self.explorer
        self._revealed: object = None
        self.state = Choice(_STATES, self._show, "Which photos")
        self.sort = button(
            "Sort again", explorer.reorder, "Put the most useful photo first, as of now"
        )
        self.grid = Grid(
            104, 4 / 3, self._draw_cell, lambda place: describe_image(explorer, self._image(place))
        )
        self.grid.picked.connect(lambda place: explorer.select_image(self._image(place)))
        explorer.thumbnail_listeners.append(self.grid.viewport().update)
        top = row(self.state, self.sort, margin=4, spacing=4)
        top.setStretch(0, 1)
        return column(top, self.grid, spacing=0)

    def inputs(self) -> tuple[object, ...]:
        choices = self.explorer.choices
        return self.explorer.shown, choices.queue, choices.display, choices.selection

    def draw(self) -> None:
        frame, image = self.explorer.shown, self.explorer.selection.image
        self.state.show_value(self.explorer.choices.queue.review)
        current = frame.place_of(image)
        self.grid.show_items(len(frame.images), current, "There are none.")
        if self._revealed != (image, frame.filter, current):
            self._revealed = image, frame.filter, current
            self.grid.reveal(current or 0)

    def _show(self, state: str) -> None:
        self.explorer.set_filter(review=state)

    def _image(self, place: int) -> int:
        return int(self.explorer.shown.images[place])

    def _draw_cell(self, painter: QPainter, box: QRectF, place: int) -> None:
        if self.explorer.frame and place < len(self.explorer.shown.images):
            draw_image(painter, box, self.explorer, self._image(place))
