"""Where the Label task's panes sit, and what its keys do in each."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from lexiview.document import changes
from lexiview.explorer import curation, editing, navigation, reviewing
from lexiview.explorer.gestures import Gestures
from lexiview.gui.label.bar import LabelBar
from lexiview.gui.label.queue import QueueView
from lexiview.gui.label.review import ReviewView
from lexiview.gui.label.suggestions import SuggestionsView
from lexiview.gui.label.tagging import TaggingView
from lexiview.gui.label.words import WordList
from lexiview.gui.page import Page
from lexiview.gui.preferences import Preferences
from lexiview.gui.views.view import ViewContext
from lexiview.gui.widgets.controls import column

_BRUSHES = (3, 5, 8, 12, 18, 26, 38, 56, 80, 120)


class LabelPage(Page):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.bar = self.toolbar = LabelBar(context)
        self.queue, self.review, self.words = (
            QueueView(context),
            ReviewView(context),
            WordList(context),
        )
        self.tagging: TaggingView = TaggingView(context)
        self.suggestions = SuggestionsView(context)
        parts = self.words, self.queue, self.review, self.tagging, self.suggestions
        self.views = {view.title: view for view in parts}
        self.words.chosen.connect(self._attempt)
        self.suggestions.opened.connect(self._look_at)

        self._reviewing, self.tabs, self._columns = QSplitter(), QTabWidget(), QSplitter()
        self._reviewing.addWidget(self.queue)
        self._reviewing.addWidget(self.review)
        self._reviewing.setStretchFactor(1, 1)
        self._panes = {
            "Tag": self.tagging,
            "Suggestions": self.suggestions,
            "Review": self._reviewing,
        }
        for title, pane in self._panes.items():
            self.tabs.addTab(pane, title)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.currentChanged.connect(lambda: self._turned())
        self._columns.addWidget(self.tabs)
        self._columns.addWidget(self.words)
        self._columns.setStretchFactor(0, 1)
        for splitter in (self._reviewing, self._columns):
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
        self.setLayout(column(self._columns))
        self._opening = 0
        self._sorted_for: object = None

    @property
    def pane(self) -> str:
        return list(self._panes)[self.tabs.currentIndex()]

    def refresh(self) -> None:
        explorer = self.explorer
        if explorer.frame and explorer.openings != self._opening:
            self._opening, self._sorted_for = explorer.openings, explorer.dataset.tagging
            has_labels = explorer.dataset.words or explorer.document.masks
            self.bring_forward("Review" if has_labels else "Tag")
        if explorer.frame:
            count = len(curation.suggestions(explorer, of_pixels=False) or ())
            self.tabs.setTabText(1, f"Suggestions ({count})" if count else "Suggestions")
            reviewing.warm_up(explorer)
        self.toolbar.refresh(self.pane == "Review")
        super().refresh()

    def is_engaged(self) -> bool:
        tool = self.review.easel.tool if self.review.is_built else None
        return bool(tool and tool.is_pending) or self.explorer.outliner.busy

    def bring_forward(self, title: str) -> None:
        if title in self._panes:
            self.tabs.setCurrentWidget(self._panes[title])

    def zoom(self, factor: float) -> None:
        self.review.prepare()
        self.review.camera.look(self.review.camera.zoom * factor)

    def restore(self, preferences: Preferences) -> None:
        width = self.window().width()
        side = 236 + max(width - 1366, 0) // 6
        self._columns.setSizes([width - side, side])
        self._reviewing.setSizes([side, width - 2 * side])

    def use_word(self, word: str) -> None:
        """It becomes the active word, and goes to the ticked photos or to a waiting outline."""
        self.explorer.choose(active_word=word)
        if self.pane == "Tag" and not self.tagging.suggestion:
            self.tagging.tag(word)
        elif self.pane == "Review":
            self.review.tool.finish()

    def use_key(self, place: int) -> None:
        self.words.refresh()
        if place < len(self.words.words):
            self.use_word(self.words.words[place])

    def choose_word(self) -> None:
        def chosen(text: str) -> None:
            self.explorer.edit("new word", lambda old: changes.with_words(old, [text])[0])
            vocabulary = self.explorer.document.vocabulary
            self.use_word(vocabulary.names[vocabulary.number(text)])

        self.context.prompts.with_word("Choose", "The word:", chosen, new="“{}” is a new word.")

    def use_tool(self, name: str) -> None:
        self.explorer.choose(tool=name)
        self.bring_forward("Review")

    def resize_brush(self, step: int) -> None:
        place = sum(size < self.explorer.choices.brush for size in _BRUSHES) + step
        self.explorer.choose(brush=_BRUSHES[max(0, min(place, len(_BRUSHES) - 1))])

    def go_on(self) -> None:
        """Accept what is on screen, and show the next."""
        if self.words.new.hasFocus():
            self.words.add_typed()
        elif self.pane == "Tag":
            self.tagging.go_on()
        elif self.pane == "Review":
            image = self.explorer.selection.image
            self.review.tool.finish(partial(editing.accept, self.explorer, image))

    def step(self, step: int) -> None:
        if self.pane == "Tag":
            self.tagging.turn(step)
        else:
            navigation.step_image(self.explorer, step)

    def sketching(self, action: str) -> None:
        """finish, step_back or cancel."""
        getattr(self.review.tool, action)()
        self.review.easel.update()

    def escape(self) -> None:
        if self.pane == "Tag" and self.tagging.suggestion:
            self.tagging.start()
            self.bring_forward("Suggestions")
        elif self.pane == "Review":
            self.sketching("cancel")
        self.setFocus()

    def clear_draft(self) -> None:
        labels, image = self.explorer.shown.labels, self.explorer.selection.image
        self.explorer.edit(
            "clearing", lambda old: Gestures(replace(labels, document=old), image).clear_draft()
        )

    def add_keyword(self) -> None:
        images = self._chosen_images()

        def chosen(word: str) -> None:
            self.explorer.edit("keywords", lambda old: curation.tagged(old, images, word, True))

        self.context.prompts.with_word(
            "Tag", "The keyword to add:", chosen, new="“{}” is a new word."
        )

    def toggle_excluded(self) -> None:
        images, document = self._chosen_images(), self.explorer.document
        excluded = not all(document.of(image).excluded for image in images)
        self.explorer.edit("exclusion", lambda old: changes.exclude(old, images, excluded))

    def _chosen_images(self) -> list[int]:
        return (
            sorted(self.tagging.ticked) if self.pane == "Tag" else [self.explorer.selection.image]
        )

    def _attempt(self, word: str) -> None:
        with self.explorer.reporting():
            self.use_word(word)

    def _look_at(self, suggestion: curation.Suggestion) -> None:
        self.tagging.start(suggestion)
        self.bring_forward("Tag")

    def _turned(self) -> None:
        """New keywords make another photo the most useful one."""
        explorer = self.explorer
        if (
            explorer.frame
            and self.pane == "Review"
            and self._sorted_for != explorer.document.tagging
        ):
            self._sorted_for = explorer.document.tagging
            explorer.reorder()
        self.setFocus()
        explorer.notify()
