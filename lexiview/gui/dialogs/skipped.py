"""The files that were left out, each with its reason."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lexiview.document.entries import Skipped
from lexiview.gui.dialogs.dialog import Dialog
from lexiview.gui.widgets.banner import Banner

_LISTED = 1000


def show_skipped(parent: QWidget, skipped: Sequence[Skipped]) -> None:
    dialog = Dialog(parent, "Left out")
    dialog.lay_out(skipped_list(skipped), width=720)
    dialog.open()


def skipped_list(skipped: Sequence[Skipped]) -> QPlainTextEdit:
    lines = [f"{item.name}: {item.reason}" for item in skipped[:_LISTED]]
    lines += [f"and {len(skipped) - _LISTED:,} more"] * (len(skipped) > _LISTED)
    text = QPlainTextEdit()
    text.setPlainText("\n".join(lines))
    text.setReadOnly(True)
    return text


def tell_skipped(banner: Banner, skipped: Sequence[Skipped]) -> None:
    if skipped:
        banner.say(
            f"{len(skipped):,} left out, such as {skipped[-1].name}: {skipped[-1].reason}",
            "List them",
            lambda: show_skipped(banner.window(), skipped),
        )
