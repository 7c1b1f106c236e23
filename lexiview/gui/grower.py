"""A first build in instalments, each of which joins the project while it is being worked on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from lexiview.errors import LexiViewError, NothingReadable
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.frames import next_frame
from lexiview.explorer.opened import Opened
from lexiview.explorer.predictions import Predictions
from lexiview.explorer.state import Frame, Selection
from lexiview.gui.dialogs.skipped import tell_skipped
from lexiview.gui.opener import Opener
from lexiview.gui.operations import Operations
from lexiview.gui.widgets.banner import Banner
from lexiview.pipeline import builds
from lexiview.pipeline.build import Build
from lexiview.pipeline.instalments import GROWTH
from lexiview.progress import Progress

_Framed = tuple[Predictions, Frame] | None
_GROWING = "You can start. More photos join as they are analysed, and the labels get better."


class Grower:
    def __init__(
        self,
        explorer: Explorer,
        operations: Operations,
        banner: Banner,
        opener: Opener,
        tell: Callable[[str], None],
        is_engaged: Callable[[], bool],
    ) -> None:
        """An instalment waits while the user `is_engaged`, as in drawing a shape.

        Good news goes to `tell`, since the banner would move the photo under the pointer.
        """
        self._explorer, self._operations, self._banner = explorer, operations, banner
        self._opener, self._tell, self._is_engaged = opener, tell, is_engaged
        self._waiting: tuple[int, Opened, _Framed] | None = None
        """An instalment that is not on screen yet, and the opening that it belongs to."""
        self._timer = QTimer(banner, interval=100, singleShot=True)
        self._timer.timeout.connect(self._offer)

    def grow(self, build: Build, size: int) -> None:
        explorer, on_screen = self._explorer, build.path.resolve() == self._opener.path
        self._operations.check_free()
        self._opener.remember()
        self._banner.hide()
        self._run(build, size, on_screen and explorer.editor.holds_lock)

    def _run(self, build: Build, size: int, on_screen: bool) -> None:
        def work(progress: Progress) -> tuple[Build, Opened, _Framed]:
            outgrown = build.corpus.unread and 2 * size >= len(build.corpus.entries)
            read = builds.whole(build, progress) if outgrown else build
            replace(read, size=size, locked=on_screen).run(progress)
            opened = Opened.of(build.path)
            return read, opened, self._framed(opened, progress) if on_screen else None

        def failed(error: Exception) -> None:
            if isinstance(error, NothingReadable) and 2 * size < len(build.corpus.entries):
                self._run(build, GROWTH * size, on_screen)
            else:
                self._banner.show_error(error)

        def stopped() -> None:
            if on_screen:
                self._opener.offer_to_go_on()

        done = partial(self._built, size, on_screen)
        self._operations.run("Building", work, done, failed, stopped)

    def _framed(self, opened: Opened, progress: Progress) -> _Framed:
        """None if the model on screen does not fit the new blobs, as the user's own may not."""
        choices = replace(self._explorer.choices, selection=Selection())
        with suppress(LexiViewError):
            predictions = Predictions(opened.dataset)
            return next_frame(predictions, choices, opened.editor.document, None, progress)
        return None

    def _built(self, size: int, on_screen: bool, result: tuple[Build, Opened, _Framed]) -> None:
        (build, opened, framed), dataset = result, result[1].dataset
        if on_screen:
            self._waiting = self._explorer.openings, opened, framed
            self._offer()
        else:
            self._opener.show(opened)
            if dataset.pending:
                self._banner.hide()
                self._tell(_GROWING)
            else:
                tell_skipped(self._banner, dataset.skipped)
        if dataset.pending:
            self._run(build, GROWTH * max(size, len(dataset)), self._explorer.editor.holds_lock)

    def _offer(self) -> None:
        explorer = self._explorer
        if not self._waiting or self._waiting[0] != explorer.openings:
            return
        if self._is_engaged() or (explorer.frame is None and explorer.fitting.busy):
            self._timer.start()
            return
        (_, opened, framed), self._waiting = self._waiting, None
        if framed and explorer.frame:
            self._opener.hand_lock_to(opened)
            explorer.take_instalment(opened.editor, *framed)
        else:
            self._opener.show(opened)
        if not (dataset := opened.dataset).pending:
            self._tell(f"All {len(dataset):,} photos are in.")
            if warnings := dataset.meta["warnings"]:
                self._banner.say(" ".join(warnings))
            tell_skipped(self._banner, dataset.skipped)
