"""A box for a number, which takes the number meant or says why it cannot."""

import re
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from lexiview.errors import LexiViewError


class NumberBox(QDoubleSpinBox):
    """Qt's own drops the characters that it does not expect, and reads what is left."""

    def __init__(
        self,
        name: str,
        whole: bool,
        changed: Callable[[float], object],
        refused: Callable[[Exception], None],
    ) -> None:
        super().__init__()
        self._refused = refused
        self.setDecimals(0 if whole else 9)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.valueChanged.connect(changed)
        self.editingFinished.connect(self.clearFocus)

    def show_value(self, value: float, least: float, most: float) -> None:
        if (value, least, most) != (self.value(), self.minimum(), self.maximum()):
            with QSignalBlocker(self):
                self.setRange(least, most)
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"

    def valueFromText(self, text: str) -> float:
        return self.value() if (value := self._read(text)) is None else value

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State
        return state.Intermediate if self._read(text) is None else state.Acceptable, text, position

    def fixup(self, text: str) -> str:
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._check()
        super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._check()
        super().focusOutEvent(event)

    def _check(self) -> None:
        if (text := self.text().strip()) and self._read(text) is None:
            kind = "number" if self.decimals() else "whole number"
            self._refused(
                LexiViewError(
                    f"{self.accessibleName()} must be a {kind} from {self.minimum():.0f} to "
                    f"{self.maximum():.0f}, with no mark between thousands, not '{text}'."
                )
            )

    def _read(self, text: str) -> float | None:
        # A comma is a decimal point, unless it could as well part thousands.
        if re.fullmatch(r"\s*[1-9]\d{0,2},\d{3}\s*", text):
            return None
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            return None
        usable = self.minimum() <= value <= self.maximum()
        return value if usable and (self.decimals() or value.is_integer()) else None
