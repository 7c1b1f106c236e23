"""Asking for a word, with the known ones offered as the user types."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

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
