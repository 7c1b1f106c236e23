"""What the window shows while no project is open."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QFrame, QLabel

from lexiview.gui.widgets.controls import action_button, column, label, panel, row


class Welcome(QFrame):
    def __init__(self, icon: QIcon, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setProperty("role", "page")
        picture = QLabel()
        picture.setPixmap(icon.pixmap(72))
        self.heading, self.hint = label(role="title"), label(role="muted")
        for widget in (picture, self.heading, self.hint):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways = [actions[name] for name in ("open", "open_folder", "sample", "download")]
        self.ways = panel(row(None, *(action_button(way.text(), way) for way in ways), None))
        self.setLayout(column(None, picture, self.heading, self.hint, self.ways, None, spacing=12))

    def show_state(self, busy_with: str | None) -> None:
        hint = "A project, a keyword table, a folder of tagged photos, COCO, Pascal VOC or ARFF"
        self.heading.setText(f"{busy_with}…" if busy_with else "Drop a collection here")
        self.hint.setText("" if busy_with else hint)
        self.ways.setVisible(not busy_with)
