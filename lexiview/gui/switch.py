"""The switch between tasks, at the left of the toolbar."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from lexiview.gui.page import TASKS
from lexiview.gui.widgets.controls import button, row


class Switch(QFrame):
    def __init__(self, chosen: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "switch")
        self.buttons = {
            name: button(task.title, partial(chosen, name), task.summary)
            for name, task in TASKS.items()
        }
        for widget in self.buttons.values():
            widget.setCheckable(True)
            widget.setProperty("role", "task")
        self.setLayout(row(*self.buttons.values(), margin=2, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_task(self, current: str, offered: Collection[str]) -> None:
        for name, widget in self.buttons.items():
            widget.setChecked(name == current)
            widget.setEnabled(name in offered)
