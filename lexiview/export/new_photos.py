"""Photos from outside a project, seen through its codebook, words and models."""

from dataclasses import dataclass, replace
from pathlib import Path

from lexiview.caching import cached_property
from lexiview.models.data import Training
from lexiview.models.interface import Model, Settings
from lexiview.pipeline.builds import on_codebook_of
from lexiview.pipeline.project import Project, load
from lexiview.progress import Progress, silent


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NewPhotos(Project):
    """A scratch project of test images, whose training is that of another."""

    teacher: Project

    @cached_property
    def training(self) -> Training:
        return self.teacher.training

    def fit_with(self, settings: Settings, progress: Progress = silent) -> Model:
        return self.teacher.fit_with(settings, progress)


def new_photos(
    project: Project,
    photos: Path,
    folder: Path,
    weights: Path | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> NewPhotos:
    """Analyse `photos` into a file in `folder`, which must outlive the result."""
    build = on_codebook_of(project, photos, folder / project.path.name, progress)
    replace(build, weights=weights, cluster=cluster).run(progress)
    scratch = load(build.path)
    meta = {**scratch.meta, "colours": project.meta["colours"]}
    return NewPhotos(
        scratch.path,
        meta,
        scratch.analyses,
        scratch.listing,
        scratch.analysis,
        project.renames,
        teacher=project,
    )
