"""The help sheet: every key, straight from the menus."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QMainWindow, QMenu

from lexiview.gui.dialogs.dialog import Dialog
from lexiview.gui.widgets.controls import column, label, row

_LINES = 27


class KeysDialog(Dialog):
    def __init__(self, window: QMainWindow, menus: dict[str, QMenu]) -> None:
        super().__init__(window, "Keys")
        grids: list[QGridLayout] = []
        line = _LINES
        for title, menu in menus.items():
            keyed = [action for action in menu.actions() if not action.shortcut().isEmpty()]
            if line + len(keyed) >= _LINES:
                grids.append(QGridLayout())
                grids[-1].setHorizontalSpacing(14)
                grids[-1].setVerticalSpacing(3)
                line = 0
            heading = label(title, "heading")
            heading.setContentsMargins(0, 8 if line else 0, 0, 0)
            grids[-1].addWidget(heading, line, 0, 1, 2)
            for line, action in enumerate(keyed, line + 1):  # noqa: B020
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                grids[-1].addWidget(label(action.text().rstrip("…")), line, 0)
                grids[-1].addWidget(label(keys, "muted"), line, 1)
            line += 1
        mouse = label(
            "On the photo and the charts, the wheel zooms and dragging pans. "
            "Right-click a chart to save or copy it.",
            "muted",
            wrap=True,
        )
        self.lay_out(row(*(column(grid, None) for grid in grids), spacing=26), mouse)
