"""How readily regions stay unlabelled. Changes show at once."""

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from lexiview.explorer.explorer import Explorer
from lexiview.gui.dialogs.dialog import Dialog, form
from lexiview.gui.widgets.controls import checkbox, label, row


def threshold_box(value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setRange(0, 1)
    box.setSingleStep(0.05)
    box.setKeyboardTracking(False)
    box.setValue(value)
    return box


class LabellingDialog(Dialog):
    def __init__(self, parent: QWidget, explorer: Explorer) -> None:
        super().__init__(parent, "Unlabelled regions")
        self._explorer = explorer
        chosen = explorer.choices.settings.unlabelled
        self.unlabelled = threshold_box(getattr(explorer.shown.prediction.model, "unlabelled", 0))
        self.automatic = checkbox("Leave it to the model", lambda _: self._set_unlabelled())
        self.automatic.setChecked(chosen is None)
        self.unlabelled.setEnabled(chosen is not None)
        self.unlabelled.valueChanged.connect(lambda: self._set_unlabelled())
        self.threshold = threshold_box(explorer.choices.options.threshold)
        self.threshold.valueChanged.connect(lambda value: explorer.set_options(threshold=value))
        text = (
            "A region that no word explains goes to the NULL word: never at 0, and most readily "
            "at 1. The least confidence then drops further doubtful regions."
        )
        rows = form(
            {"NULL word": row(self.unlabelled, self.automatic), "Least confidence": self.threshold}
        )
        self.lay_out(label(text, "muted", wrap=True), rows, width=420)

    def _set_unlabelled(self) -> None:
        automatic = self.automatic.isChecked()
        self.unlabelled.setEnabled(not automatic)
        self._explorer.set_model(unlabelled=None if automatic else self.unlabelled.value())
