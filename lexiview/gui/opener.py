"""Getting a project file on screen, and being its only editor while it is there."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from filelock import FileLock
from PySide6.QtWidgets import QFileDialog, QMainWindow

from lexiview.errors import LexiViewError
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.opened import Opened
from lexiview.explorer.saved_state import remember
from lexiview.gui.preferences import Preferences
from lexiview.gui.saving import ask_save_path
from lexiview.gui.tasks import Tasks
from lexiview.gui.widgets.banner import Banner
from lexiview.models.catalogue import TRANSLATION_MODELS
from lexiview.pipeline.relocation import find_photos, save_as
from lexiview.store.database import SUFFIX, claim

Adjust = Callable[[Opened], Opened]


def unadjusted(opened: Opened) -> Opened:
    return opened


class Opener:
    def __init__(
        self,
        window: QMainWindow,
        explorer: Explorer,
        tasks: Tasks,
        banner: Banner,
        preferences: Preferences,
    ) -> None:
        self._window, self._explorer, self._tasks = window, explorer, tasks
        self._banner, self._preferences = banner, preferences
        self._lock: FileLock | None = None
        self.path: Path | None = None

    def load(self, locate: Callable[[], Path], analysis: str | None = None) -> None:
        """`locate` runs on a worker, and may make or mend the file first."""
        self._remember()
        self._tasks.run("Opening", lambda _: Opened.of(locate(), analysis), self.show)

    def show(self, opened: Opened) -> None:
        project, locked = opened.project, None
        if project.path != self.path or not self._lock:
            self.release()
            try:
                self._lock = claim(project.path)
            except LexiViewError as error:
                locked = f"{error} You can look and export here, but not correct."
                self._banner.say(locked)
        else:
            # The user may have gone on correcting while the file was being read.
            opened = replace(opened, corrections=project.corrections())
        self.path = project.path
        self._preferences.add_recent(project.path)
        self._explorer.open(opened, locked)
        if opened.photos_missing:
            self._banner.say(
                "This project's photos are not where they were.", "Find photos…", self.find_photos
            )

    def open_analysis(self, name: str) -> None:
        path = self._explorer.project.path
        self.load(lambda: path, name)

    def save_as(self) -> None:
        source = self._explorer.project.path
        types = {f"LexiView project (*{SUFFIX})": SUFFIX}
        if target := ask_save_path(self._window, Path(source.name), types):

            def saved() -> Path:
                save_as(source, target)
                return target

            self.load(saved)

    def find_photos(self) -> None:
        project = self._explorer.project
        if folder := QFileDialog.getExistingDirectory(self._window, "The folder with the photos"):

            def found() -> Path:
                find_photos(project, Path(folder))
                return project.path

            self.load(found)

    def release(self) -> None:
        self._remember()
        if self._lock:
            self._lock.release()
            self._lock = None
            self._explorer.history.locked = (
                "The project cannot be corrected while it is being built."
            )

    def _remember(self) -> None:
        """Store where the user is, and the fit on screen, so that the next opening is instant."""
        explorer = self._explorer
        if self._lock and explorer.frame:
            remember(explorer.project, explorer.choices)
            prediction = explorer.shown.prediction
            if prediction.settings.model in TRANSLATION_MODELS and explorer.predictions.small:
                explorer.project.keep_fit(prediction.settings, prediction.model)
