"""The frame that the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from lexiview.gui.widgets.controls import Part, column


class Dialog(QDialog):
    """Shown with `open`, so the event loop never nests. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, accept: str | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        role = QDialogButtonBox.ButtonRole
        leave = self.buttons.addButton("Cancel" if accept else "Close", role.RejectRole)
        leave.setAutoDefault(False)
        if accept:
            self.go = self.buttons.addButton(accept, role.AcceptRole)
            self.go.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: Part, width: int = 520) -> None:
        self.setLayout(column(*parts, self.buttons, margin=16, spacing=10))
        self.setMinimumWidth(width)


def form(rows: dict[str, Part]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, part in rows.items():
        if part is not None:
            layout.addRow(title.strip(), part)
    return layout
