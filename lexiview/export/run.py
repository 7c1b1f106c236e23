"""Exporting labels in any of the formats."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from lexiview.arrays import Ints
from lexiview.document.masks import DRAFTED
from lexiview.errors import LexiViewError
from lexiview.export.destination import Draft, Report, drafting
from lexiview.export.formats import format_named
from lexiview.export.job import Job
from lexiview.models import catalogue
from lexiview.naming import amount
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import Labels
from lexiview.progress import Progress, silent
from lexiview.workers import workers

_PIXELS_AT_ONCE = 150_000_000
_TINY = 10_000
"""Pixels. On smaller photos, threads do little but wait for each other."""


def export(
    labels: Labels,
    images: Ints,
    out: Path,
    format: str,
    overwrite: bool = False,
    progress: Progress = silent,
    words: Sequence[str] = (),
    run_lengths: bool = False,
) -> Report:
    """Write the images `images`, in that order, into the folder `out`.

    With `words`, every other word is background. `run_lengths` replace COCO's polygons.
    """
    dataset, prediction, chosen = labels.dataset, labels.prediction, format_named(format)
    if problem := obstacle(format, dataset, prediction.settings.model):
        raise LexiViewError(problem)
    count = 0 if chosen.needs_table else len(images)
    if not count and not chosen.needs_table:
        raise LexiViewError("No image passes the filter, so there is nothing to export.")
    document, vocabulary = labels.document, labels.vocabulary
    only = {int(vocabulary.classes[vocabulary.number(word)]) for word in words} or None
    if labels.options.refine and (chosen.needs_regions or chosen.draws):
        labels.finish(images, progress)
    record = {
        "format": format,
        "labels": "model-labelled",
        **origin(dataset),
        **asdict(prediction.settings),
        **asdict(labels.options),
        "corrected_regions": _corrected_regions(labels, images),
        "reviewed_images": int(document.where("reviewed")[images].sum()),
        "words": list(words) or None,
        "images": count,
    }
    write = import_module(f"lexiview.export.writers.{chosen.module}").write
    largest = int(dataset.listing.sizes[images].prod(axis=1).max(initial=1))
    at_once = 1 if largest < _TINY and not chosen.draws else max(1, _PIXELS_AT_ONCE // largest)
    # The pool closes first, so that no thread still writes when a failed draft is removed.
    with drafting(out, overwrite, record, progress) as draft, workers(most=at_once) as pool:
        _spare_photos(dataset, draft)
        write(Job(labels, images, draft, record, pool, progress, only, run_lengths, chosen.draws))
    if dataset.pending:
        draft.notes.append(
            f"The project's build is unfinished, and lacks {dataset.pending:,} more."
        )
    if conflicts := int(document.where("rivals")[images].sum()):
        draft.notes.append(
            f"Imported labels conflict with those of {amount(conflicts, 'image')}, and are left "
            "out. Choose between them in the window."
        )
    what = amount(count, "image") if count else "the table"
    contents = f"{what} ({chosen.title}; {prediction.caption})"
    return Report(draft.out, count, draft.notes, contents)


def obstacle(format: str, dataset: Dataset, model: str) -> str | None:
    """Why this project cannot be exported in this format by this model, if it cannot."""
    chosen, kind = format_named(format), catalogue.kind_of(model)
    if chosen.needs_photos and not dataset.has_photos:
        return f"The format '{format}' needs photos, and this corpus has only blobs. Try csv."
    if chosen.needs_regions and not kind.labels_regions:
        return f"The format '{format}' needs region labels, and {kind.title} labels whole images."
    if chosen.needs_table and not kind.has_table:
        return f"The model '{model}' has no translation table. Try rtm."
    return None


def origin(dataset: Dataset) -> dict[str, object]:
    """What a manifest says of the project that a set came from."""
    recipe = dataset.analysis.recipe
    return {
        "project": dataset.name,
        "analysis": dataset.analysis.name,
        "recipe": recipe and asdict(recipe),
        "training_images": len(dataset.training.images),
    }


def _corrected_regions(labels: Labels, images: Ints) -> int:
    masks = labels.document.masks
    chosen = {image: masks[image] for image in images.tolist() if image in masks}
    regions, given, _ = labels.dataset.album.coverages(chosen)
    return len(set(regions[given & DRAFTED == 0].tolist()))


def _spare_photos(dataset: Dataset, draft: Draft) -> None:
    """An earlier export may since have become this project's source."""
    if not draft.earlier:
        return
    folders = {stored.rpartition(b"/")[0] for stored in dataset.listing.photos if stored}
    replaced = {name.rpartition("/")[0] for name in draft.earlier} - {""}
    for stored in folders:
        folder = dataset.file.located(stored).resolve()
        if (
            folder.is_relative_to(draft.out)
            and folder.relative_to(draft.out).as_posix() in replaced
        ):
            raise LexiViewError(
                f"{folder}: the photos being labelled are part of the export that would be "
                "replaced. Choose another folder."
            )
