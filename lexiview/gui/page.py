"""What fills the window for one task. A new task is a subclass, and a line in `TASKS`."""

from importlib import import_module
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QWidget

from lexiview.gui.preferences import Preferences
from lexiview.gui.views.view import View, ViewContext


class Page(QFrame):
    """Made when its task is first chosen."""

    bar: QWidget
    """Its part of the toolbar, beside the switch between tasks."""
    views: dict[str, View]

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self.context, self.explorer = context, context.explorer

    def refresh(self) -> None:
        """Called after every change, while it is the task in force."""
        for view in self.views.values():
            view.refresh()

    def is_engaged(self) -> bool:
        """Whether a gesture of several steps is under way."""
        return False

    def bring_forward(self, title: str) -> None:
        """Show the view with this title, if it is behind a tab."""

    def zoom(self, factor: float) -> None:
        """Of the photo. 0 fits it."""

    def restore(self, preferences: Preferences) -> None:
        """Lay the panes out as they were left."""

    def store(self, preferences: Preferences) -> None:
        """The window is closing."""


class Task(NamedTuple):
    title: str
    summary: str

    def page(self, context: ViewContext) -> Page:
        """Its module loads only now, so that the window opens without the other tasks'."""
        module = import_module(f"lexiview.gui.{self.title.lower()}.page")
        page: Page = getattr(module, f"{self.title}Page")(context)
        return page


TASKS = {
    "explore": Task("Explore", "See why a region has its word, and compare models"),
    "label": Task("Label", "Tag photos, correct the drafted masks, and export a data set"),
    "teach": Task("Teach", "A lesson on the common-word bias, for a projector"),
}
