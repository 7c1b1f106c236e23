"""A project made ready for the window, off the window's thread."""

from dataclasses import dataclass
from pathlib import Path

from lexiview.explorer.saved_state import Choices, recall
from lexiview.pipeline.project import Project, load
from lexiview.pipeline.relocation import missing_photos
from lexiview.store.corrections import Corrections


@dataclass(frozen=True)
class Opened:
    project: Project
    corrections: Corrections
    choices: Choices
    photos_missing: bool

    @classmethod
    def of(cls, path: Path, analysis: str | None = None) -> "Opened":
        project = load(path, analysis)
        if analysis is None and project.meta["shown"] != project.analysis.name:
            project = load(path, project.meta["shown"])
        prepared(project)
        return cls(project, project.corrections(), recall(project), bool(missing_photos(project)))


def prepared(project: Project) -> Project:
    """With the parts that views read already computed, since a large corpus's take a while."""
    _ = project.training.frequency, project.holdout, project.images.owners
    return project
