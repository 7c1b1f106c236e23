"""Long work with progress and a Cancel button, and the bridge from workers to the GUI thread."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from lexiview.errors import LexiViewError
from lexiview.explorer.lanes import Lane, Post
from lexiview.gui.widgets.controls import button, label, row
from lexiview.progress import Progress

T = TypeVar("T")


class Dispatcher(QObject):
    """`post` has a function called on the GUI thread."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[[], None]) -> None:
        self._posted.emit(function)

    def _call(self, function: Callable[[], None]) -> None:
        function()


class Meter(QWidget):
    """What is under way, and how far it is. Hidden when nothing is."""

    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self.text, self.bar = label(), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(170)
        self.cancel = button("Cancel", cancel)
        self.cancel.setStyleSheet("padding: 0 9px")
        self.setLayout(row(self.text, self.bar, self.cancel, spacing=8))
        self.hide()

    def report(self, stage: str, done: int, total: int) -> None:
        counted = f": {done:,} of {total:,}" if 0 < total < 10**7 else "…"
        self.text.setText(stage + counted)
        self.bar.setRange(0, 1000 if total else 0)
        self.bar.setValue(1000 * done // max(total, 1))
        self.show()


class Operations:
    """Opening, building and exporting, one at a time."""

    def __init__(
        self, post: Post, failed: Callable[[Exception], None], changed: Callable[[], None]
    ) -> None:
        self.meter = Meter(self.cancel)
        self.lane = Lane("operations", post, self.meter.report)
        self.title: str | None = None
        """Of the operation under way."""
        self._failed, self._changed = failed, changed
        self._abandoned: Callable[[], None] | None = None

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None] | None = None,
        abandoned: Callable[[], None] | None = None,
    ) -> None:
        """`abandoned` is called if the user cancels."""
        self.check_free()

        def finish(result: T) -> None:
            self._end()
            done(result)

        def fail(error: Exception) -> None:
            self._end()
            (failed or self._failed)(error)

        self.title, self._abandoned = title, abandoned
        self.meter.report(title, 0, 0)
        self.lane.submit("operation", work, finish, fail)
        self._changed()

    def check_free(self) -> None:
        if self.title:
            raise LexiViewError(f"{self.title} is still under way. Wait for it, or cancel it.")

    def cancel(self) -> None:
        abandoned = self._abandoned
        self.drop()
        if abandoned:
            abandoned()

    def drop(self) -> None:
        """Cancel, with nothing to follow."""
        self.lane.cancel()
        self._end()

    def _end(self) -> None:
        self.title = self._abandoned = None
        self.meter.hide()
        self._changed()
