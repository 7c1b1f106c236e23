"""Light and dark looks. Widgets that paint themselves take their colours from `current`."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from lexiview.locations import RESOURCES


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    stage: str
    """Behind photos."""
    text: str
    muted: str
    line: str
    accent: str
    on_accent: str
    soft: str
    """A wash of the accent, behind what is selected."""
    good: str
    bad: str
    warning: str


LIGHT = Theme(
    "#f3f4f6", "#ffffff", "#e4e6ea", "#1c2430", "#616b79", "#d5d9e0", "#1f66d0", "#ffffff",
    "#dfeafb", "#087a57", "#bf3f10", "#fdf0d5",
)  # fmt: skip
DARK = Theme(
    "#20242b", "#181b21", "#101216", "#e4e8ee", "#97a1b0", "#363c47", "#6aa8ff", "#0d1420",
    "#263a58", "#48cfa0", "#ff9166", "#4a3b1a",
)  # fmt: skip

_in_force = [LIGHT]


def current() -> Theme:
    return _in_force[0]


def apply(window: QWidget, appearance: str) -> None:
    """`appearance` is light, dark or system."""
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = appearance == "dark" or (appearance == "system" and system_dark)
    theme = _in_force[0] = DARK if dark else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for colour, roles in (
        (theme.base, [role.Base, role.ToolTipBase, role.Button]),
        (theme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    QApplication.setPalette(palette)
    size = max(QApplication.font().pointSizeF(), 9.5)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(
        sheet.substitute(
            asdict(theme), size=f"{size}pt", large=f"{size * 1.3}pt", resources=RESOURCES.as_posix()
        )
    )
