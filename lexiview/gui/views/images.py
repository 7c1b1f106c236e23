"""The thumbnails, with the filters that choose and order them."""

from functools import partial

from PySide6.QtCore import QRectF, QStringListModel, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCompleter, QGridLayout, QLayout, QLineEdit, QToolButton

from lexiview.gui.views.thumbnails import describe_image, draw_image
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import (
    Choice,
    button,
    checkbox,
    column,
    label,
    panel,
    row,
    yielding,
)
from lexiview.gui.widgets.grid import Grid
from lexiview.pipeline.filters import Filter, search_words

_TYPED = {
    "search": "Search by words",
    "keyword": "Keyword",
    "predicted": "Predicted",
    "name": "Name",
}
_CHOSEN = {
    "split": ("Split", {"all": "Any split", "train": "Training", "test": "Test"}),
    "outcome": (
        "Whether the filter's word, or else the best word, is predicted rightly",
        {"any": "Any result", "right": "Right", "wrong": "Wrong"},
    ),
    "review": (
        "Your work",
        {
            "any": "Any status",
            "reviewed": "Reviewed",
            "unreviewed": "Unreviewed",
            "corrected": "Corrected",
            "conflicting": "Conflicting",
            "excluded": "Excluded",
        },
    ),
    "sort": (
        "Order",
        {
            "source": "Unsorted",
            "score": "By score",
            "confidence": "By confidence",
            "area": "By area",
            "error": "By error",
        },
    ),
}


class ImagesView(View):
    title = "Images"

    def build(self) -> QLayout:
        explorer = self.explorer
        self._words = QStringListModel(self)
        self._listed: tuple[str, ...] = ()
        self._revealed: object = None
        self.typed = {name: self._field(name, hint) for name, hint in _TYPED.items()}
        self.chosen = {
            name: Choice(options, partial(self._set, name), tip)
            for name, (tip, options) in _CHOSEN.items()
        }
        self.differs = checkbox("Label differs from TM", lambda on: explorer.set_filter(differs=on))
        fields = QGridLayout()
        fields.setContentsMargins(0, 0, 0, 0)
        fields.setSpacing(5)
        parts = self.typed["keyword"], self.typed["predicted"], *self.chosen.values()
        for place, part in enumerate(parts):
            part.setMinimumWidth(60)
            fields.addWidget(part, *divmod(place, 2))
        fields.addWidget(self.typed["name"], 3, 0, 1, 2)
        fields.addWidget(self.differs, 4, 0, 1, 2)
        self.filters = panel(fields)
        self.filters.hide()
        self.more = QToolButton()
        self.more.setText("Filters")
        self.more.setCheckable(True)
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more.toggled.connect(self.filters.setVisible)

        self.count = yielding(label(role="muted"))
        self.reset = button("Show all", self.show_all)
        self.grid = Grid(118, 4 / 3, self._draw_cell, self._describe)
        self.grid.picked.connect(
            lambda place: explorer.select_image(int(explorer.shown.images[place]))
        )
        explorer.thumbnail_listeners.append(self.grid.viewport().update)
        status = row(self.count, self.reset)
        status.setStretch(0, 1)
        top = column(
            row(self.typed["search"], self.more), self.filters, status, margin=6, spacing=5
        )
        return column(top, self.grid, spacing=0)

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit()
        field.setPlaceholderText(hint)
        field.setAccessibleName(hint)
        field.setClearButtonEnabled(True)
        if name != "name":
            completer = QCompleter(self._words, field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(completer)
        field.textChanged.connect(partial(self._set, name))
        field.returnPressed.connect(lambda: self.grid.setFocus())
        return field

    def _set(self, name: str, value: str) -> None:
        self.explorer.set_filter(**{name: value})

    def show_all(self) -> None:
        self.explorer.clear_selection()
        self.explorer.choose(filter=Filter())

    def inputs(self) -> tuple[object, ...]:
        choices = self.explorer.choices
        return self.explorer.shown, choices.filter, choices.display, choices.selection

    def draw(self) -> None:
        frame, wanted, image = (
            self.explorer.shown,
            self.explorer.choices.filter,
            self.explorer.selection.image,
        )
        if self._listed != (words := tuple(frame.labels.vocabulary.numbers)):
            self._listed = words
            self._words.setStringList(self._listed)
        for name, field in self.typed.items():
            if field.text() != getattr(wanted, name):
                field.setText(getattr(wanted, name))
        for name, choice in self.chosen.items():
            choice.show_value(getattr(wanted, name))
        self.differs.setChecked(wanted.differs)
        self.reset.setVisible(wanted != Filter())

        count, total, showing = len(frame.images), len(frame.dataset), frame.filter.showing
        text = f"{total:,} images" if count == total else f"{count:,} of {total:,} images"
        if unknown := search_words(frame.filter.search, frame.dataset.words)[1]:
            text = f"No word “{unknown[0]}”"
        self.count.setText(f"{count:,} with “{showing}”" if showing else text)
        current = frame.place_of(image)
        self.grid.show_items(count, current, "No image passes the filters.")
        if self._revealed != (image, frame.filter):
            self._revealed = image, frame.filter
            self.grid.reveal(current or 0)

    def _draw_cell(self, painter: QPainter, box: QRectF, place: int) -> None:
        frame = self.explorer.frame
        if frame and place < len(frame.images):
            draw_image(painter, box, self.explorer, int(frame.images[place]))

    def _describe(self, place: int) -> str:
        return describe_image(self.explorer, int(self.explorer.shown.images[place]))
