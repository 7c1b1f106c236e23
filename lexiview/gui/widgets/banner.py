"""A strip under the toolbar for errors and offers. It never blocks the window."""

import traceback
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from lexiview.errors import LexiViewError
from lexiview.gui.widgets.controls import button, label, row


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", self._accept)
        self._action: Callable[[], object] | None = None
        layout = row(self.text, self.offer, button("Dismiss", self.hide), margin=7)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        self.text.setText(text)
        self.offer.setText(offer)
        self.offer.setVisible(bool(offer))
        self._action = action
        self.show()

    def show_error(self, error: BaseException) -> None:
        if isinstance(error, LexiViewError):
            self.say(str(error))
        elif isinstance(error, OSError) and error.filename:
            self.say(f"{error.filename}: {error.strerror}.")
        else:
            traceback.print_exception(error)
            self.say(f"LexiView hit a fault of its own: {error!r}. Your saved work is safe.")

    def _accept(self) -> None:
        self.hide()
        try:
            if self._action:
                self._action()
        except LexiViewError as error:
            self.show_error(error)
