"""Changing a project's document. Each change is in the file, with its undo, before it shows."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import BaseFileLock

from lexiview.document.document import Document
from lexiview.errors import LexiViewError
from lexiview.pipeline.album import Album
from lexiview.store import work
from lexiview.store.database import READ_ONLY
from lexiview.store.lock import claim

Change = Callable[[Document], Document]


class Editor:
    """Any thread may use it. It takes the project's lock for each change, unless it holds it."""

    def __init__(self, album: Album, document: Document, status: work.Status) -> None:
        self._album, self._file = album, album.file
        self.document, self.status = document, status
        self._held: BaseFileLock | None = None
        self._turn = threading.RLock()

    @property
    def holds_lock(self) -> bool:
        return self._held is not None

    def hold(self) -> None:
        """Be the only editor until `release`."""
        if self._file.read_only:
            raise LexiViewError(f"{self._file.path}: {READ_ONLY}.")
        self._held = self._held or claim(self._file.path)

    def release(self) -> None:
        with self._turn:
            if self._held:
                self._held.release()
                self._held = None

    def refresh(self) -> Document:
        """Take in what others have saved."""
        with self._turn, self._file.connect() as database:
            self._catch_up(database)
        return self.document

    def apply(self, title: str, change: Change) -> bool:
        """Returns whether anything changed. `title` names the step, as in "Undo brush"."""
        with self._editing():
            old = self.refresh()
            new = change(old)
            for image, edits in new.edits.items():
                # Labels drawn on a photo that has since changed would land on other pixels.
                changed = edits is not old.of(image) and edits.mask != old.of(image).mask
                if changed and self._album.analysis.recipe and self._album.path(image).exists():
                    self._album.check(image)
            with self._file.connect(write=True) as database:
                saved = work.save_step(database, title, old, new)
                status = work.read_status(database)
            self.document, self.status = new if saved else old, status
        return saved

    def undo(self) -> str | None:
        """Returns the title of the step, if there was one to take back."""
        return self._step(undo=True)

    def redo(self) -> str | None:
        return self._step(undo=False)

    def _step(self, undo: bool) -> str | None:
        with self._editing():
            with self._file.connect(write=True) as database:
                self._catch_up(database)
                title = self.status.undoable if undo else self.status.redoable
                taken = work.take_step(database, self.document, undo), work.read_status(database)
            self.document, self.status = taken
        return title

    def _catch_up(self, database: sqlite3.Connection) -> None:
        if (status := work.read_status(database)) != self.status:
            self.document = work.read_document(database, self.document.listing)
            self.status = status

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._turn:
            held = self.holds_lock
            self.hold()
            try:
                yield
            finally:
                if not held:
                    self.release()
