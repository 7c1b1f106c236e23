"""What every view is: a function from the explorer's state to pixels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QStackedLayout

from lexiview.explorer.explorer import Explorer
from lexiview.gui import theme
from lexiview.gui.prompts import Prompts
from lexiview.gui.saving import Saver
from lexiview.gui.widgets.controls import label, panel


@dataclass(frozen=True)
class ViewContext:
    """What the window lends to its views."""

    explorer: Explorer
    saver: Saver
    actions: Mapping[str, QAction]
    bring_forward: Callable[[str], None]
    """Shows the view with this title."""
    open_analysis: Callable[[str], None]
    prompts: Prompts


class View(QFrame):
    """A hidden view draws nothing. Its widgets are built when first seen, or in idle time."""

    title: ClassVar[str]
    companion: ClassVar[str] = ""
    """The title of a view that comes forward with it."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self.context, self.explorer = context, context.explorer
        self.setProperty("role", "page")
        self.setAccessibleName(self.title)
        self.notice = label(role="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setMargin(20)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.notice)
        self._drawn: object = None

    def applies(self) -> bool:
        """False where the frame has nothing for it. Its tab then goes."""
        return True

    def build(self) -> QLayout:
        raise NotImplementedError

    def inputs(self) -> tuple[object, ...]:
        """All that `draw` depends on. Asking for a background result here starts its work."""
        raise NotImplementedError

    def draw(self) -> str | None:
        """Returns why there is nothing to draw, if there is nothing."""
        raise NotImplementedError

    @property
    def is_current(self) -> bool:
        return self._drawn == self._everything()

    def _everything(self) -> tuple[object, ...]:
        return self.explorer.dataset, theme.current(), *self.inputs()

    @property
    def is_built(self) -> bool:
        return self._pages.count() > 1

    def prepare(self) -> bool:
        """Build the widgets. Returns False if they were built already."""
        if self.is_built:
            return False
        self._pages.addWidget(page := panel(self.build()))
        page.ensurePolished()
        return True

    def refresh(self) -> None:
        if self.explorer.frame is None:
            self._drawn = None
            self._pages.setCurrentIndex(0)
            self.notice.clear()
        elif self.isVisible() and self.applies():
            self.prepare()
            if (inputs := self._everything()) != self._drawn:
                self._drawn = inputs
                reason = self.draw()
                self.notice.setText(reason or "")
                self._pages.setCurrentIndex(0 if reason else 1)

    def showEvent(self, event: QShowEvent) -> None:
        # Not drawn here, while Qt is still walking the widgets that it is showing.
        self.explorer.notify()

    def labels_regions(self) -> bool:
        return self.explorer.shown.prediction.kind.labels_regions

    def has_tests(self) -> bool:
        return len(self.explorer.dataset.test_images) > 0

    def has_annotation_scores(self) -> bool:
        """Whether precision and recall at five words mean anything."""
        return self.has_tests() and not self.explorer.dataset.holdout.few_words
