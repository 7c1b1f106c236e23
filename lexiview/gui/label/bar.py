"""The Label task's toolbar: the tools, how far the review is, and the way out."""

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QProgressBar

from lexiview.explorer.tools import TOOLS
from lexiview.gui import theme
from lexiview.gui.views.view import ViewContext
from lexiview.gui.widgets.controls import action_button, checkbox, column, label, row
from lexiview.locations import RESOURCES


class LabelBar(QFrame):
    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._explorer, actions = context.explorer, context.actions
        self.tools = {
            name: action_button(tool.title, actions[name]) for name, tool in TOOLS.items()
        }
        for widget in self.tools.values():
            widget.setCheckable(True)
            widget.setProperty("role", "tool")
            widget.setIconSize(QSize(16, 16))
        self.refine = checkbox(
            "Refine",
            lambda _: actions["refine"].trigger(),
            "Redraw the drafts' borders with the outlining network, and separate touching objects",
        )
        self.count, self.meter = label(role="muted"), QProgressBar()
        self.meter.setTextVisible(False)
        self.meter.setFixedWidth(130)
        self.accept = action_button("Accept  ↵", actions["accept"])
        self.accept.setDefault(True)
        self.export = action_button("Export…", actions["export"])
        progress = column(None, self.count, self.meter, None, spacing=2)
        self.setLayout(
            row(
                row(*self.tools.values(), spacing=2),
                None,
                self.refine,
                progress,
                self.accept,
                self.export,
                spacing=10,
            )
        )
        self._drawn: object = None

    def refresh(self, reviewing: bool) -> None:
        explorer, look = self._explorer, theme.current()
        self.setEnabled(explorer.frame is not None)
        narrow = self.window().width() < 130 * self.fontMetrics().horizontalAdvance("0") + 290
        if self._drawn != (look, narrow):
            self._drawn = look, narrow
            for name, widget in self.tools.items():
                widget.setIcon(_icon(name, look.text))
                widget.setText("" if narrow else TOOLS[name].title)
        for name, widget in self.tools.items():
            widget.setChecked(reviewing and name == explorer.choices.tool)
        self.accept.setEnabled(reviewing)
        self.refine.setChecked(explorer.choices.options.refine)
        if explorer.frame:
            kept = ~explorer.document.where("excluded")
            done, total = int((explorer.document.where("reviewed") & kept).sum()), int(kept.sum())
            self.count.setText(f"{done:,} of {total:,} reviewed")
            self.meter.setRange(0, max(total, 1))
            self.meter.setValue(done)


def _icon(name: str, ink: str) -> QIcon:
    svg = (RESOURCES / "tools" / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode())
    picture = QPixmap()
    picture.loadFromData(QByteArray(svg))
    return QIcon(picture)
