"""The switch between tasks, at the left of the toolbar."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from lexiview.gui.page import Page
from lexiview.gui.widgets.controls import button, row


class Switch(QFrame):
    def __init__(self, pages: Mapping[str, type[Page]], chosen: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "switch")
        self.buttons = {
            task: button(page.title, partial(chosen, task), page.summary)
            for task, page in pages.items()
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
            widget.setProperty("role", "task")
        self.setLayout(row(*self.buttons.values(), margin=2, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_task(self, current: str, offered: Collection[str]) -> None:
        for task, widget in self.buttons.items():
            widget.setChecked(task == current)
            widget.setEnabled(task in offered)
