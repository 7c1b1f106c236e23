"""Settling how a source is read: its format, its encoding, and a table's columns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from lexiview.gui.dialogs.dialog import Dialog, form
from lexiview.gui.widgets.controls import label
from lexiview.sources.options import FORMATS

_AUTOMATIC, _NO_SPLIT = "Automatic", "No split"
_ENCODINGS = "cp1252", "cp1250", "cp1251", "gbk", "big5", "shift_jis", "euc_kr", "mac_roman"


class ReadingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        reason: str,
        headings: Sequence[str],
        reading: Mapping[str, Any],
        accepted: Callable[[dict[str, Any]], None],
    ) -> None:
        """`reading` has the fields of `ReadOptions` that are chosen so far."""
        super().__init__(parent, "How to read it", "Read")
        offered: dict[str, tuple[str, Sequence[str]]] = {
            "format": ("Format", FORMATS),
            "encoding": ("Encoding", _ENCODINGS),
            "separator": ("Between keywords", (";", ",", "|", "space")),
        }
        if headings:
            offered["image_column"] = "Column of photos", headings
            offered["keyword_columns"] = "Column of keywords", headings
            offered["split_column"] = "Column of the split", (_NO_SPLIT, *headings)
        self.fields = {name: QComboBox() for name in offered}
        for name, field in self.fields.items():
            field.setEditable(name in ("encoding", "separator"))
            field.addItems([_AUTOMATIC, *offered[name][1]])
            if isinstance(value := reading.get(name), str):
                field.setCurrentText(value or _NO_SPLIT)
        rows = form({offered[name][0]: field for name, field in self.fields.items()})
        self.lay_out(label(reason, wrap=True), rows)
        self.accepted.connect(lambda: accepted(self._chosen()))

    def _chosen(self) -> dict[str, Any]:
        texts = {name: field.currentText() for name, field in self.fields.items()}
        return {
            name: text * (text != _NO_SPLIT) for name, text in texts.items() if text != _AUTOMATIC
        }
