"""Many photos at once: tick some, and one key tags them all."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter
from PySide6.QtWidgets import QLayout

from lexiview.explorer import curation
from lexiview.explorer.curation import Suggestion
from lexiview.gui import theme
from lexiview.gui.views.thumbnails import describe_image, draw_image
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import (
    Choice,
    action_button,
    button,
    column,
    label,
    row,
    yielding,
)
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import CENTRED, draw_box, draw_text

_KINDS = {
    "groups": "Look-alikes",
    "varied": "Varied photos",
    "all": "All photos",
    "word": "With the word",
}


class TaggingView(View):
    title = "Tag"

    def build(self) -> QLayout:
        self.images: Sequence[int] = ()
        self.ticked: set[int] = set()
        self.suggestion: Suggestion | None = None
        self._batch, self._edition, self._last_pick = 0, 0, 0
        self._listed_for: object = None
        self._just_tagged = False
        self._numbered_by = self.explorer.openings, self.explorer.dataset
        self._carried: list[int] = []
        """The screenful that was up when more photos came in. It stays the first."""
        self.kind = Choice(_KINDS, lambda _: self.start(), "Which photos")
        self.kind.show_value("all" if self.explorer.dataset.is_tagged.all() else "groups")
        self.heading, self.hint = yielding(label()), yielding(label(role="muted"))
        self.accept = button("", self.go_on)
        self.accept.setDefault(True)
        self.back = button("Back", lambda: self.turn(-1))
        self.every = button("Tick all", self.tick_all)
        self.grid = Grid(
            150,
            4 / 3,
            self._draw_cell,
            lambda place: describe_image(self.explorer, self.images[place]),
        )
        self.grid.picked.connect(self._pick)
        self.explorer.thumbnail_listeners.append(self.grid.viewport().update)
        top = row(self.kind, self.heading, self.back, self.accept, margin=6)
        bottom = row(
            self.hint,
            self.every,
            action_button("Exclude", self.context.actions["exclude"]),
            margin=6,
        )
        top.setStretch(1, 1)
        bottom.setStretch(0, 1)
        return column(top, self.grid, bottom, spacing=0)

    def start(self, suggestion: Suggestion | None = None) -> None:
        self.prepare()
        self.suggestion, self._batch, self._edition = suggestion, 0, self._edition + 1
        self._carried = []
        self.explorer.notify()

    def turn(self, step: int) -> None:
        self._batch = max(self._batch + step, 0)
        self.explorer.notify()

    def go_on(self) -> None:
        """Accept the suggestion for the ticked photos, or go to the next screenful."""
        if suggestion := self.suggestion:
            with self.explorer.reporting():
                self.explorer.edit(
                    "suggestion", lambda old: suggestion.accepted(old, sorted(self.ticked))
                )
                self.start()
                self.context.bring_forward("Suggestions")
        elif self._batch + 1 < len(self._batches() or ()):
            self.turn(1)
        else:
            self.start()
            self.context.bring_forward("Review")

    def tick_all(self) -> None:
        self.ticked = set() if self.ticked.issuperset(self.images) else set(self.images)
        self.explorer.notify()

    def tag(self, word: str) -> None:
        """Give the ticked photos the word, or take it off if they all have it."""
        images, document = sorted(self.ticked), self.explorer.document
        having = not all(word in document.keywords(image) for image in images)
        self.explorer.edit("tagging", lambda old: curation.tagged(old, images, word, having))
        self._just_tagged = True

    def _batches(self) -> Sequence[Sequence[int]] | None:
        dataset, kind = self.explorer.dataset, self.kind.value
        if self.suggestion:
            return [self.suggestion.images]
        if kind == "all":
            return [range(len(dataset))]
        if kind == "word":
            word = self.explorer.choices.active_word
            return [[image for image, row in enumerate(dataset.keywords) if word in row]]
        batches = curation.batches(self.explorer, kind, self._edition)
        if not (carried := set(self._carried)):
            return batches
        others = ([image for image in batch if image not in carried] for batch in batches or ())
        return [self._carried, *filter(None, others)]

    def _renumber(self) -> None:
        """A build's next instalment leaves the same photos on screen, with the same ticks."""
        (opening, earlier), later = self._numbered_by, self.explorer.dataset
        self._numbered_by = self.explorer.openings, later
        if opening != self.explorer.openings:
            self.suggestion, self._carried, self._batch = None, [], 0
        elif earlier.album is not later.album:
            self._carried, self._batch = later.images_of(earlier, self.images), 0
            self.ticked = set(later.images_of(earlier, self.ticked))
            if self.suggestion:
                self.suggestion = replace(self.suggestion, images=tuple(self._carried))
            self.images = next(iter(self._batches() or ()), ())
            self._listed_for = self._listing()

    def _listing(self) -> object:
        word = self.explorer.choices.active_word if self.kind.value == "word" else ""
        return self.explorer.openings, self._edition, self._batch, word

    def inputs(self) -> tuple[object, ...]:
        self._renumber()
        count = None if (batches := self._batches()) is None else len(batches)
        return self.explorer.document, self._listing(), count, frozenset(self.ticked)

    def draw(self) -> str | None:
        batches, suggestion, kind = self._batches(), self.suggestion, self.kind.value
        if batches is None:
            return "Finding look-alikes…"
        if self._listed_for != (listed_for := self._listing()):
            self._listed_for, self._last_pick, self._just_tagged = listed_for, 0, False
            self._batch = min(self._batch, max(len(batches) - 1, 0))
            self.images = batches[self._batch] if batches else ()
            alike = kind == "groups" and curation.are_alike(self.explorer, self.images)
            self.ticked = set(
                self.images[: suggestion.sure if suggestion else len(self.images) * alike]
            )
            self.grid.reveal(0)
            self.explorer.notify()
        where = f"{self._batch + 1} of {len(batches):,} · " * (len(batches) > 1)
        count = f"{len(self.ticked):,} of {len(self.images):,} ticked"
        self.heading.setText(f"{suggestion.text} · {count}" if suggestion else where + count)
        self.hint.setText(
            "Click photos to tick them. A word's number key tags them all, or untags them."
        )
        self.kind.setVisible(not suggestion)
        self.back.setVisible(len(batches) > 1)
        self.back.setEnabled(self._batch > 0)
        last = self._batch + 1 >= len(batches)
        verb = suggestion and f"{suggestion.action.capitalize()} {len(self.ticked):,}"
        self.accept.setText(f"{verb or ('Review the masks' if last else 'Next')}  ↵")
        self.every.setText("Tick none" if self.ticked.issuperset(self.images) else "Tick all")
        self.grid.show_items(
            len(self.images), None, "Every photo has a keyword." * (kind != "word")
        )
        return None

    def _pick(self, place: int) -> None:
        """After tagging, a click on another photo starts afresh, for the next word."""
        if self._just_tagged and self.images[place] not in self.ticked:
            self.ticked = set()
        self._just_tagged = False
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((self._last_pick, place))
            self.ticked |= set(self.images[first : last + 1])
        else:
            self.ticked ^= {self.images[place]}
        self._last_pick = place
        self.explorer.notify()

    def _draw_cell(self, painter: QPainter, box: QRectF, place: int) -> None:
        if self.explorer.frame is None or self.images[place] >= len(self.explorer.dataset):
            return
        image, look, document = self.images[place], theme.current(), self.explorer.document
        ticked, excluded = image in self.ticked, document.of(image).excluded
        badge = "excluded" if excluded else ", ".join(document.keywords(image))
        draw_image(painter, box, self.explorer, image, badge, overlay=False)
        if ticked:
            draw_box(painter, box.adjusted(1, 1, -1, -1), None, look.accent, 3, 3)
        tick = QRectF(box.left() + 6, box.top() + 6, 18, 18)
        draw_box(painter, tick, look.accent if ticked else QColor(0, 0, 0, 70), "#ffffff", 9, 1.5)
        draw_text(painter, tick, "✓" * ticked, look.on_accent, CENTRED)
