"""The words, with their keys and how far each has been reviewed; and how good the rest is."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QColorDialog, QLayout, QLineEdit, QMenu

from lexiview.document import changes
from lexiview.document.vocabulary import listed_words
from lexiview.explorer import reviewing
from lexiview.explorer.tools import WORD_KEYS
from lexiview.gui import theme
from lexiview.gui.views.view import View
from lexiview.gui.widgets.controls import button, column, label, menu_text, panel, row
from lexiview.gui.widgets.grid import Grid
from lexiview.gui.widgets.painting import CENTRED, RIGHT, draw_box, draw_text
from lexiview.pipeline.editor import Change


class _List(Grid):
    def _layout(self) -> tuple[int, int, int]:
        return 1, self.viewport().width() - 2, self.fontMetrics().height() + 22


class WordList(View):
    title = "Word list"
    chosen = Signal(str)

    def build(self) -> QLayout:
        self.words: list[str] = []
        self._listed_for: object = None
        self._progress: dict[str, tuple[int, int]] = {}
        self.list = _List(0, 1, self._draw_word, self._describe)
        self.list.picked.connect(self._pick)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_menu)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more = button("Edit", lambda: None, "Rename, merge, recolour or ignore the word")
        self.more.setProperty("arrow", True)
        self.more.setMenu(self.menu)
        self.new = QLineEdit()
        self.new.setPlaceholderText("Add words")
        self.new.setAccessibleName("Add words")
        self.quality, self.detail = label(role="heading", wrap=True), label(role="muted", wrap=True)
        summary = panel(column(self.quality, self.detail, margin=9, spacing=2), "footer")
        return column(row(self.new, self.more, margin=4, spacing=4), self.list, summary, spacing=0)

    def inputs(self) -> tuple[object, ...]:
        explorer = self.explorer
        choices = explorer.choices.active_word, explorer.selection.image
        return explorer.shown, choices, reviewing.progress(explorer), reviewing.quality(explorer)

    def draw(self) -> None:
        explorer = self.explorer
        self._list_words()
        self._progress = reviewing.progress(explorer) or {}
        self.list.show_items(
            len(self.words), None, "Type the words to label with above, with commas between them."
        )
        for widget, text in zip(
            (self.quality, self.detail), reviewing.verdict(explorer), strict=True
        ):
            widget.setText(text)

    def _list_words(self) -> None:
        """A few words keep their keys. Among many, the keys go to the photo's own words."""
        explorer, image = self.explorer, self.explorer.selection.image
        every = explorer.document.vocabulary.numbers
        own = [*explorer.shown.labels.shown_words(image)[0], *explorer.document.keywords(image)]
        arrived = self._listed_for != (
            listed_for := (explorer.openings, explorer.dataset.listing.ids[image])
        )
        self._listed_for, kept = listed_for, own if arrived else self.words
        listed = dict.fromkeys([*(kept if len(every) > WORD_KEYS else ()), *every])
        self.words = [word for word in listed if word in every]
        active = explorer.choices.active_word
        if self.words and (active not in every or (arrived and own and active not in own)):
            explorer.choose(active_word=(own or self.words)[0])
        if arrived:
            self.list.reveal(0)

    def _draw_word(self, painter: QPainter, box: QRectF, place: int) -> None:
        word, look = self.words[place], theme.current()
        vocabulary = self.explorer.document.vocabulary if self.explorer.frame else None
        if vocabulary is None or word not in vocabulary.numbers:
            return
        colour = QColor(vocabulary.words[vocabulary.numbers[word]].colour)
        if word == self.explorer.choices.active_word:
            draw_box(painter, box.adjusted(-2, -2, 0, 2), look.soft, look.accent, 6)
        key = QRectF(box.left() + 4, box.center().y() - 11, 22, 22)
        draw_box(painter, key, colour, radius=5)
        ink = (
            "#10141a"
            if 0.3 * colour.red() + 0.59 * colour.green() + 0.11 * colour.blue() > 130
            else "#ffffff"
        )
        draw_text(painter, key, str(place + 1) * (place < WORD_KEYS), ink, CENTRED)
        done, total = self._progress.get(word, (0, 0))
        line, count = box.adjusted(34, 0, -8, -9), f"{done:,} / {total:,}"
        draw_text(painter, line, count, look.muted, RIGHT)
        draw_text(
            painter,
            line.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(count) - 6, 0),
            word,
            look.text,
        )
        bar = QRectF(line.left(), line.bottom() + 2, line.width(), 3)
        draw_box(painter, bar, look.line, radius=1.5)
        bar.setWidth(bar.width() * done / max(total, 1))
        draw_box(painter, bar, colour, radius=1.5)

    def _describe(self, place: int) -> str:
        done, total = self._progress.get(self.words[place], (0, 0))
        return f"{self.words[place]}\n{done:,} of the {total:,} photos with it are reviewed"

    def _pick(self, place: int) -> None:
        self.chosen.emit(self.words[place])

    def add_typed(self) -> None:
        words = listed_words(self.new.text())
        self._edit("new word", lambda document: changes.with_words(document, words)[0])
        self.new.clear()
        self.new.clearFocus()
        if words:
            self.explorer.choose(active_word=words[0])

    def _open_menu(self, point: QPoint) -> None:
        if (place := self.list.place_at(point)) is not None:
            self.explorer.choose(active_word=self.words[place])
        self.menu.popup(self.list.viewport().mapToGlobal(point))

    def _fill_menu(self) -> None:
        menu, word, vocabulary = (
            self.menu,
            self.explorer.choices.active_word,
            self.explorer.document.vocabulary,
        )

        def offer(text: str, act: Callable[[], object]) -> None:
            menu.addAction(menu_text(text), act)

        menu.clear()
        if number := vocabulary.numbers.get(word):
            stuff = vocabulary.words[number].stuff
            offer(f"Rename or merge “{word}”…", partial(self.context.prompts.rename, word))
            offer(
                "Change its colour…", partial(self._recolour, word, vocabulary.words[number].colour)
            )
            offer(
                "It has objects" if stuff else "It is stuff, with no objects",
                partial(self._mark, word, stuff=not stuff),
            )
            offer("Ignore it", partial(self._mark, word, ignored=True))
            menu.addSeparator()
        for other, each in vocabulary.words.items():
            if each.merged_into and vocabulary.classes[other] == number:
                change = partial(changes.unmerge, word=each.name)
                offer(f"Unmerge “{each.name}”", partial(self._edit, "unmerging", change))
        if ignored := [each.name for each in vocabulary.words.values() if each.ignored]:
            menu = menu.addMenu("Stop ignoring")
            for name in ignored:
                offer(name, partial(self._mark, name, ignored=False))

    def _recolour(self, word: str, colour: str) -> None:
        dialog = QColorDialog(QColor(colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda chosen: self._mark(word, colour=chosen.name()))
        dialog.open()

    def _mark(self, word: str, **fields: object) -> None:
        self._edit("change to a word", lambda document: changes.mark(document, [word], **fields))

    def _edit(self, title: str, change: Change) -> None:
        with self.explorer.reporting():
            self.explorer.edit(title, change)
