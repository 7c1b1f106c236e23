"""Asking for a word, with the known ones offered as the user types."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLineEdit, QWidget

from lexiview.document.keywords import normalise
from lexiview.gui.dialogs.dialog import Dialog
from lexiview.gui.widgets.controls import label


class WordDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        question: str,
        words: Sequence[str],
        remark: Callable[[str], str],
        accepted: Callable[[str], None],
    ) -> None:
        """`remark` says what would follow from the word typed so far."""
        super().__init__(parent, title, title)
        self.word, self.remark = QLineEdit(), label(role="muted", wrap=True)
        completer = QCompleter(list(words), self.word)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.word.setCompleter(completer)
        self.lay_out(label(question, wrap=True), self.word, self.remark, width=380)

        def typed(text: str) -> None:
            word = normalise(text)
            self.go.setEnabled(bool(word))
            self.remark.setText(remark(word) if word else " ")

        typed("")
        self.word.textChanged.connect(typed)
        self.accepted.connect(lambda: accepted(self.word.text()))
        self.word.setFocus()
        completer.popup().installEventFilter(self)  # type: ignore[union-attr]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter accepts what is typed even while the suggestions are open, not just closes them."""
        entered = isinstance(event, QKeyEvent) and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        )
        if (
            entered
            and event.type() == QEvent.Type.KeyPress
            and isinstance(watched, QAbstractItemView)
        ):
            watched.hide()
            self.go.click()
            return True
        return False
