"""Corrections with undo and redo. Each step is in the project file before it shows."""

from lexiview.errors import LexiViewError
from lexiview.pipeline.project import Project
from lexiview.store.corrections import Corrections

_DEPTH = 500


class History:
    def __init__(self, project: Project, corrections: Corrections) -> None:
        self._project = project
        self.locked: str | None = None
        """Why nothing may be changed, if that is so."""
        self.corrections = corrections
        self._undo: list[tuple[str, Corrections]] = []
        self._redo: list[tuple[str, Corrections]] = []

    def continues(self, project: Project, corrections: Corrections) -> bool:
        """Whether this history holds for a project that was opened again."""
        ours, theirs = ((p.path, p.analysis.digest, p.names) for p in (self._project, project))
        return ours == theirs and corrections == self.corrections

    @property
    def undoable(self) -> str | None:
        """The title of the step that undo would take back."""
        return self._undo[-1][0] if self._undo else None

    @property
    def redoable(self) -> str | None:
        return self._redo[-1][0] if self._redo else None

    def change(self, title: str, corrections: Corrections) -> None:
        if corrections != self.corrections:
            self._undo = [*self._undo[-_DEPTH:], (title, self._move_to(corrections))]
            self._redo.clear()

    def undo(self) -> None:
        self._step(self._undo, self._redo)

    def redo(self) -> None:
        self._step(self._redo, self._undo)

    def _step(
        self, source: list[tuple[str, Corrections]], target: list[tuple[str, Corrections]]
    ) -> None:
        if source:
            title, corrections = source[-1]
            target.append((title, self._move_to(corrections)))
            source.pop()

    def _move_to(self, corrections: Corrections) -> Corrections:
        """Returns the corrections as they were. If saving fails, nothing changes."""
        if self.locked:
            raise LexiViewError(self.locked)
        self._project.save_corrections(self.corrections, corrections)
        before, self.corrections = self.corrections, corrections
        return before
