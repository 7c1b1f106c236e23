"""What the window shows while no project is open."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from lexiview.gui.widgets.controls import action_button, button, column, label, panel, row, tooltip
from lexiview.locations import SAMPLE_PROJECT, data_folder

_RECENT = 6


class Welcome(QFrame):
    def __init__(
        self,
        icon: QIcon,
        actions: Mapping[str, QAction],
        recent: Sequence[Path],
        open: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self.setProperty("role", "page")
        picture = QLabel()
        picture.setPixmap(icon.pixmap(72))
        self.heading, self.hint = label(role="title"), label(role="muted")
        for widget in (picture, self.heading, self.hint):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways = [actions[name] for name in ("open", "open_folder", "sample", "download")]
        sample = (data_folder() / SAMPLE_PROJECT.name).resolve()
        own = [path for path in recent if path != sample and path.is_file()]
        self.recent = [self._project(path, open) for path in own[:_RECENT]]
        projects = column(
            label("Recent projects" * bool(self.recent), "heading"), *self.recent, spacing=4
        )
        buttons = row(None, *(action_button(way.text(), way) for way in ways), None)
        self.ways = panel(column(buttons, row(None, projects, None), spacing=26))
        self.setLayout(column(None, picture, self.heading, self.hint, self.ways, None, spacing=12))

    def _project(self, path: Path, open: Callable[[Path], None]) -> QPushButton:
        widget = button("", lambda: open(path), tooltip(str(path)))
        widget.setAccessibleName(path.stem)
        folder = self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideLeft, 280)
        name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideRight, 170)
        widget.setLayout(row(label(name, "heading"), None, label(folder, "muted"), margin=8))
        widget.setFixedSize(520, 36)
        return widget

    def show_state(self, busy_with: str | None) -> None:
        hint = "A project, a keyword table, a folder of tagged photos, COCO, Pascal VOC or ARFF"
        self.heading.setText(f"{busy_with}…" if busy_with else "Drop a collection here")
        self.hint.setText("" if busy_with else hint)
        self.ways.setVisible(not busy_with)
