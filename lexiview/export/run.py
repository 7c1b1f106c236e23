"""Exporting labels in any of the formats."""

from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from lexiview.arrays import Ints
from lexiview.errors import LexiViewError
from lexiview.export.destination import Draft, Report, drafting
from lexiview.export.formats import format_named
from lexiview.export.job import Job
from lexiview.models import catalogue
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.project import Project
from lexiview.progress import Progress, silent
from lexiview.store.images import located
from lexiview.workers import workers

__all__ = ["Report", "export", "obstacle", "origin"]

_PIXELS_AT_ONCE = 150_000_000


def export(
    labels: Labels,
    rows: Ints,
    out: Path,
    format: str,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Report:
    """Write the images `rows`, in that order, into the folder `out`."""
    project, prediction, chosen = labels.project, labels.prediction, format_named(format)
    if problem := obstacle(format, project, prediction.settings.model):
        raise LexiViewError(problem)
    count = 0 if chosen.needs_table else len(rows)
    if not count and not chosen.needs_table:
        raise LexiViewError("No image passes the filter, so there is nothing to export.")
    record = {
        "format": format,
        "labels": "model-labelled",
        **origin(project),
        **asdict(prediction.settings),
        **asdict(labels.options),
        "corrected_regions": int(labels.corrected[project.images.regions_of(rows)].sum()),
        "images": count,
    }
    write = import_module(f"lexiview.export.writers.{chosen.module}").write
    largest = int(project.listing.sizes[rows].prod(axis=1).max(initial=1))
    at_once = max(1, _PIXELS_AT_ONCE // largest)
    # The pool closes first, so that no thread still writes when a failed draft is removed.
    with drafting(out, overwrite, record, progress) as draft, workers(most=at_once) as pool:
        _spare_photos(project, draft)
        write(Job(labels, rows, draft, record, pool, progress))
    if project.learns_from_all:
        draft.notes.append(
            "The source gives no split, so the model learnt from every tagged image."
        )
    draft.notes.extend(
        f"Your corrections on the analysis '{other}' are not in this export, which is of "
        f"'{project.analysis.name}'."
        for other in project.corrected_analyses()
        if other != project.analysis.name
    )
    images = f"{count:,} image{'s' * (count != 1)}" if count else "the table"
    contents = f"{images} ({chosen.title}; {prediction.caption})"
    return Report(draft.out, count, draft.notes, contents)


def obstacle(format: str, project: Project, model: str) -> str | None:
    """Why this project cannot be exported in this format by this model, if it cannot."""
    chosen, kind = format_named(format), catalogue.kind_of(model)
    if chosen.needs_photos and not project.has_photos:
        return f"The format '{format}' needs photos, and this corpus has only blobs. Try csv."
    if chosen.needs_regions and not kind.labels_regions:
        return f"The format '{format}' needs region labels, and {kind.title} labels whole images."
    if chosen.needs_table and not kind.has_table:
        return f"The model '{model}' has no translation table. Try rtm."
    return None


def origin(project: Project) -> dict[str, object]:
    """What a manifest says of the project that a set came from."""
    recipe = project.analysis.recipe
    return {
        "project": project.name,
        "analysis": project.analysis.name,
        "recipe": recipe and asdict(recipe),
        "training_images": len(project.training.images),
    }


def _spare_photos(project: Project, draft: Draft) -> None:
    """An earlier export may since have become this project's source."""
    if not draft.earlier:
        return
    folders = {stored.rpartition("/")[0] for stored in project.listing.photos if stored}
    replaced = {name.rpartition("/")[0] for name in draft.earlier} - {""}
    for stored in folders:
        folder = located(project.path.parent, stored).resolve()
        if (
            folder.is_relative_to(draft.out)
            and folder.relative_to(draft.out).as_posix() in replaced
        ):
            raise LexiViewError(
                f"{folder}: the photos being labelled are part of the export that would be "
                "replaced. Choose another folder."
            )
