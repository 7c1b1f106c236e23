"""Questions about a frame's errors and blobs. Each answer is None until it is ready."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lexiview.arrays import Floats, Ints, Sparse
from lexiview.evaluation.confusion import Confusion
from lexiview.explorer import results
from lexiview.explorer.explorer import Explorer
from lexiview.pipeline import blobs as about
from lexiview.pipeline import truth
from lexiview.pipeline.blobs import Blobs
from lexiview.progress import Progress
from lexiview.render import embedding


def errors(explorer: Explorer) -> Confusion | None:
    labels = explorer.shown.labels
    key = "errors", labels.prediction.settings, labels.options.aligned, labels.document

    def work(progress: Progress) -> Confusion:
        return _ranked(truth.confusion(labels, None, progress))

    size = explorer.predictions.size // 4
    return explorer.quick.get("errors", key, work, size, _is_quick(explorer), meanwhile=True)


def differences(explorer: Explorer, name: str) -> Confusion | None:
    """The frame's labels, held against those of a run beside the photo."""
    labels, other = explorer.shown.labels, results.beside(explorer, name)
    if other is None:
        return None
    dataset, aligned, size = labels.dataset, labels.options.aligned, explorer.predictions.size
    match = partial(truth.shared_areas, dataset, other.dataset)
    shared = explorer.slow.get("shared", ("shared", other.dataset.analysis.name), match, size // 4)
    if shared is None:
        return None

    def work(progress: Progress) -> Confusion:
        theirs = truth.as_truth(other, aligned, dataset, shared)
        return _ranked(truth.confusion(labels, theirs, progress))

    key = "differences", labels.prediction.settings, aligned, name, other.settings
    return explorer.quick.get(("differences", name), key, work, size, meanwhile=True)


def _ranked(confusion: Confusion) -> Confusion:
    confusion.mistakes(1)
    return confusion


def _is_quick(explorer: Explorer) -> bool:
    """People's masks have to be read from the file."""
    return explorer.predictions.small and not explorer.document.masks


def blobs(explorer: Explorer) -> Blobs | None:
    dataset = explorer.dataset
    return explorer.quick.get("blobs", "blobs", lambda _: Blobs.of(dataset))


def make_up(explorer: Explorer) -> Sparse | None:
    """(blobs, the truth's classes)."""
    labels = explorer.shown.labels

    def work(progress: Progress) -> Sparse:
        return about.make_up(labels.dataset, truth.truth_of(labels))

    return explorer.quick.get("make-up", ("make-up", labels.document), work)


@dataclass(frozen=True, eq=False)
class Ownership:
    """The blobs, under the frame's model."""

    blobs: Blobs
    words: tuple[str, ...]
    owners: Ints
    purity: Floats
    """The share of a blob's pixels in its largest true class, or NaN if no mask has the blob.
    Without true masks, the share of its training images that are tagged with its owner."""
    from_masks: bool

    def owner(self, blob: int) -> str:
        return self.words[self.owners[blob]] if self.owners[blob] >= 0 else ""


def ownership(explorer: Explorer) -> Ownership | None:
    labels, found = explorer.shown.labels, blobs(explorer)
    from_masks = labels.dataset.holdout.truth is not None
    shares = make_up(explorer) if from_masks else None
    if found is None or (from_masks and shares is None):
        return None
    prediction, aligned = labels.prediction, labels.options.aligned

    def work(progress: Progress) -> Ownership:
        owners = about.owners(prediction, aligned)
        purity = (
            found.tagged_with(owners) if shares is None else shares.max(axis=1).toarray().ravel()
        )
        if from_masks:
            purity[purity == 0] = np.nan
        return Ownership(found, prediction.model.words, owners, purity, from_masks)

    key = "ownership", prediction.settings, aligned, labels.document
    return explorer.quick.get("ownership", key, work, at_once=bool(prediction.table_model))


def select_blob(explorer: Explorer, blob: int, region: int | None = None) -> None:
    """With one of its regions, by default the largest."""
    if region is None and (found := blobs(explorer)) and found.sizes[blob]:
        region = int(found.examples[blob, 0])
    explorer.select_region(region, None, blob)


def blob_map(explorer: Explorer) -> tuple[Ints, Floats] | None:
    """The blobs that are mapped, largest first, and their places."""
    if (found := blobs(explorer)) is None:
        return None

    def work(progress: Progress) -> tuple[Ints, Floats]:
        count = min(np.count_nonzero(found.sizes), embedding.MOST_POINTS)
        mapped = np.argsort(-found.sizes, kind="stable")[:count]
        return mapped, embedding.plane(found.looks[mapped], progress)

    return explorer.slow.get("map", "map", work)


def word_order(explorer: Explorer) -> Ints | None:
    """Words beside those that are on images with the same blobs. The rarest stay at the end."""
    if (found := blobs(explorer)) is None:
        return None

    def work(progress: Progress) -> Ints:
        tagged = found.tagged[np.argsort(-found.sizes)[: embedding.MOST_POINTS]]
        points = np.sqrt(tagged[:, : embedding.MOST_POINTS // 2].T.toarray())
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
        return np.append(embedding.seriation(points), np.arange(len(points), tagged.shape[1]))

    return explorer.slow.get("word order", "word order", work)
