"""Standard controls, made in one line each. Text given to them is never read as markup."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QWidget,
)

Part = QWidget | QLayout | None
"""An item of a row or column. None is a stretch."""


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def yielding(widget: QLabel) -> QLabel:
    """A label whose text is cut off rather than allowed to widen the window."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(text: str, action: QAction) -> QPushButton:
    """A short button for a menu's command, enabled when that is."""
    widget = button(text, action.trigger, f"{action.text()}  ({action.shortcut().toString()})")
    widget.setEnabled(action.isEnabled())
    action.enabledChanged.connect(widget.setEnabled)
    return widget


def checkbox(text: str, clicked: Callable[[bool], object], tip: str = "") -> QCheckBox:
    widget = QCheckBox(text)
    widget.setToolTip(tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


class Choice(QComboBox):
    """A drop-down list of titled values. `chosen` hears of the user's changes alone."""

    def __init__(
        self, options: Mapping[str, str], chosen: Callable[[str], object], name: str
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: Mapping[str, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> str:
        return str(self.currentData())

    def offer(self, options: Mapping[str, str]) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for value, title in options.items():
                self.addItem(title, value)

    def show_value(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))


class Slider(QSlider):
    """Jumps to where it is pressed. `moved` hears of the user's changes alone."""

    def __init__(self, steps: int, moved: Callable[[int], object], name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, steps)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.valueChanged.connect(moved)

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, span = int(event.position().x()) - 9, self.width() - 18
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))
        super().mousePressEvent(event)


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
