"""Photos from outside a project, seen through its codebook, words and models."""

from dataclasses import replace
from pathlib import Path

from lexiview.document.document import Tagging
from lexiview.pipeline import builds
from lexiview.pipeline.dataset import Dataset, read_project
from lexiview.pipeline.relocation import save_as
from lexiview.progress import Progress, silent
from lexiview.store.database import ProjectFile
from lexiview.vision import analyse


def new_photos(
    teacher: Dataset,
    photos: Path,
    folder: Path,
    weights: Path | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Analyse `photos` into a file in `folder`, which must outlive the result."""
    recipe, scratch = teacher.analysis.recipe, folder.resolve() / teacher.path.name
    if recipe and teacher.analysis.version != analyse.version(recipe):
        # Old and new features cannot mix, so a copy of the project is analysed again.
        save_as(teacher.file, copy := scratch.with_name(f"{scratch.name}.teacher"))
        build = builds.as_it_stands(read_project(ProjectFile(copy))[0])
        replace(build, recipe=recipe, weights=weights, cluster=cluster).run(progress)
        teacher = replace(teacher, album=read_project(ProjectFile(copy))[0].album)
    build = builds.on_codebook_of(teacher, photos, scratch, progress)
    replace(build, weights=weights, cluster=cluster).run(progress)
    tagging = Tagging(teacher.tagging.renames, teacher.tagging.numbers)
    return replace(read_project(ProjectFile(build.path))[0], tagging=tagging, teacher=teacher)
