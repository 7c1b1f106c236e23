"""The corrections that the window offers on the selected region, its blob and its image."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lexiview.arrays import Ints
from lexiview.document import changes
from lexiview.document.document import Document
from lexiview.document.masks import Runs
from lexiview.document.vocabulary import checked_name
from lexiview.explorer.explorer import Explorer
from lexiview.naming import amount
from lexiview.pipeline.dataset import Dataset
from lexiview.progress import Progress

Correction = Callable[[Document, dict[int, Runs]], Document]
"""Is given the area to correct in each image."""


def relabelling(word: str | None) -> Correction:
    return lambda document, areas: changes.paint(document, areas, word)


def correct_region(explorer: Explorer, title: str, correction: Correction) -> None:
    if (region := explorer.selection.region) is not None:
        image = explorer.selection.image
        areas = {image: _area(explorer.dataset, image, np.array([region]))}
        explorer.edit(title, lambda document: correction(document, areas))


def blob_regions(explorer: Explorer) -> tuple[Ints, int]:
    """The selected blob's regions outside reviewed images, and how many lie inside them."""
    dataset, region = explorer.dataset, explorer.selection.region
    regions = np.array([] if region is None else [region], int)
    if explorer.blob is not None:
        regions = np.flatnonzero((dataset.analysis.blobs == explorer.blob).any(axis=1))
    reviewed = explorer.document.where("reviewed")[dataset.images.owners[regions]]
    return regions[~reviewed], int(reviewed.sum())


def correct_blob(
    explorer: Explorer, title: str, correction: Correction
) -> Callable[[Progress], str]:
    """Work for a worker, since a blob may be in thousands of photos. It says what it changed."""
    dataset, editor, (regions, spared) = explorer.dataset, explorer.editor, blob_regions(explorer)
    images, starts = np.unique(dataset.images.owners[regions], return_index=True)

    def work(progress: Progress) -> str:
        areas: dict[int, Runs] = {}
        for image, own in zip(images.tolist(), np.split(regions, starts)[1:], strict=True):
            progress("Finding the regions", len(areas), len(images))
            areas[image] = _area(dataset, image, own)
        editor.apply(title, lambda document: correction(document, areas))
        text = f"Changed {amount(len(regions), 'region')} in {amount(len(images), 'image')}."
        return text + f" {spared:,} in reviewed images stay as they are." * bool(spared)

    return work


def toggle_reviewed(explorer: Explorer) -> None:
    """A reviewed image keeps the labels that were seen, whatever model is shown or exported."""
    image = explorer.selection.image
    if explorer.document.of(image).reviewed:
        explorer.edit("review mark", lambda document: changes.unreview(document, image))
    else:
        _review(explorer, image)


def _review(explorer: Explorer, image: int) -> None:
    labels = explorer.shown.labels
    explorer.edit("review", lambda document: replace(labels, document=document).accepted(image))


def accept(explorer: Explorer, image: int) -> None:
    """Review the image as it is shown, and go on to the next that is not."""
    following = next_unreviewed(explorer)
    if not explorer.document.of(image).excluded:
        _review(explorer, image)
    if following is not None and explorer.selection.image == image:
        explorer.select_image(following)


def next_unreviewed(explorer: Explorer) -> int | None:
    """After the selected image, going round."""
    images, document = explorer.shown.images, explorer.document
    here = explorer.shown.place_of(explorer.selection.image)
    ahead = np.roll(images, -explorer.last_place) if here is None else np.roll(images, -here)[1:]
    due = ahead[~document.where("reviewed")[ahead]]
    return int(due[0]) if len(due) else None


def rename(explorer: Explorer, old: str, new: str) -> None:
    """Giving a word the name of another merges the two."""
    new = checked_name(new)
    title = "merge" if explorer.document.vocabulary.find(new) else "renaming"
    explorer.edit(title, lambda document: changes.rename(document, old, new))


def _area(dataset: Dataset, image: int, regions: Ints) -> Runs:
    runs = dataset.album.region_runs(image)
    return runs.having(np.isin(runs.values, regions - dataset.span(image).start))
