"""Getting a project file on screen, and being its only editor while it is there."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMainWindow

from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.opened import Opened
from lexiview.explorer.saved_state import remember
from lexiview.gui.operations import Operations
from lexiview.gui.preferences import Preferences
from lexiview.gui.saving import ask_save_path
from lexiview.gui.widgets.banner import Banner
from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.pipeline.fitting import keep_fit
from lexiview.pipeline.relocation import find_photos, save_as
from lexiview.store.database import SUFFIX
from lexiview.store.registry import register

Adjust = Callable[[Opened], Opened]


def unadjusted(opened: Opened) -> Opened:
    return opened


class Opener:
    def __init__(
        self,
        window: QMainWindow,
        explorer: Explorer,
        operations: Operations,
        banner: Banner,
        preferences: Preferences,
        go_on_building: Callable[[], None],
    ) -> None:
        self._window, self._explorer, self._operations = window, explorer, operations
        self._banner, self._preferences = banner, preferences
        self._go_on_building = go_on_building
        self.path: Path | None = None

    def load(self, locate: Callable[[], Path], analysis: str | None = None) -> None:
        """`locate` runs on a worker, and may make or mend the file first."""
        self.remember()
        self._operations.run("Opening", lambda _: Opened.of(locate(), analysis), self.show)

    def show(self, opened: Opened) -> None:
        dataset = opened.dataset
        self.hand_lock_to(opened)
        self._preferences.add_recent(dataset.path)
        register(dataset.path)
        self._explorer.open(opened)
        if dataset.pending:
            self.offer_to_go_on()
        elif warnings := dataset.meta["warnings"]:
            self._banner.say(" ".join(warnings[:3]))
        if opened.photos_missing:
            self._banner.say(
                "This project's photos are not where they were.", "Find photos…", self.find_photos
            )

    def offer_to_go_on(self) -> None:
        text = "The build is unfinished, so some photos are missing."
        self._banner.say(text, "Go on building", self._go_on_building)

    def hand_lock_to(self, opened: Opened) -> None:
        if self.path:
            self._explorer.editor.release()
        self.path = opened.dataset.path
        try:
            opened.editor.hold()
        except LexiViewError as error:
            self._banner.say(f"{error} You can look and export here, but not correct.")
        # The user may have gone on correcting while the file was being read.
        opened.editor.refresh()

    def open_analysis(self, name: str) -> None:
        path = self._explorer.dataset.path
        self.load(lambda: path, name)

    def save_as(self) -> None:
        source = self._explorer.dataset.file
        types = {f"LexiView project (*{SUFFIX})": SUFFIX}
        if target := ask_save_path(self._window, Path(source.path.name), types):

            def saved() -> Path:
                save_as(source, target)
                register(target)
                return target

            self.load(saved)

    def find_photos(self) -> None:
        dataset = self._explorer.dataset
        if folder := QFileDialog.getExistingDirectory(self._window, "The folder with the photos"):

            def found() -> Path:
                find_photos(dataset, Path(folder))
                return dataset.path

            self.load(found)

    def release(self) -> None:
        self.remember()
        if self.path:
            self._explorer.editor.release()

    def remember(self) -> None:
        """Store where the user is, and the fit on screen, so that the next opening is instant."""
        explorer = self._explorer
        if explorer.frame and explorer.editor.holds_lock:
            remember(explorer.dataset, explorer.choices)
            prediction = explorer.shown.prediction
            if (
                prediction.settings.model in TRANSLATION_MODELS
                and prediction.table_model
                and explorer.predictions.small
            ):
                keep_fit(explorer.dataset, prediction.settings, prediction.model)
