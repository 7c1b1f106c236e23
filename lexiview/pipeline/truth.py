"""What a project's labels can be held against: true masks, reviewed labels, or another run's."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from lexiview.arrays import Ints, Sparse
from lexiview.document.document import Document
from lexiview.document.masks import VOID, words_of
from lexiview.evaluation.confusion import Confusion
from lexiview.evaluation.regions import RegionMetrics, Truth, score_regions
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.labels import LabelOptions, Labels
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress, silent
from lexiview.sources.masks import load_mask
from lexiview.vision.resize import resize_regions

_PIXELS = 1_000_000
"""Every image counts as this many where its size is unknown or does not matter."""

_truths = WeakKeyDictionary[Dataset, tuple[Document, Truth]]()


def has_truth(labels: Labels) -> bool:
    reviewed = (edits.reviewed for edits in labels.document.edits.values())
    return labels.dataset.holdout.truth is not None or any(reviewed)


def truth_of(labels: Labels) -> Truth:
    """Over all regions: the test images' true masks, and the labels of other reviewed images."""
    dataset, document = labels.dataset, labels.document
    if (known := _truths.get(dataset)) and known[0] is document:
        return known[1]
    overlaps, starts = dataset.true_overlaps, dataset.analysis.starts
    unknown = document.where("reviewed") & ~dataset.is_excluded
    unknown[overlaps[:, 0]] = False
    masks = {image: mask for image, mask in document.masks.items() if unknown[image]}
    regions, given, shares = dataset.album.coverages(masks)
    words, images = document.vocabulary.classes[words_of(given)], dataset.images.owners[regions]
    sizes = dataset.listing.sizes[images].prod(axis=1) if dataset.has_photos else _PIXELS
    pixels = np.ceil(shares * dataset.images.areas[regions] * sizes).astype(int)
    rows = np.stack([images, regions - starts[images], words, pixels], axis=1)[words != VOID]
    used, which = np.unique(rows[:, 2], return_inverse=True)
    rows[:, 2] = len(dataset.classes) + which
    classes = [*dataset.classes, *(document.vocabulary.names[number] for number in used.tolist())]
    truth = Truth.of(classes or [""], np.concatenate([overlaps, rows]), starts)
    _truths[dataset] = document, truth
    return truth


def confusion(
    labels: Labels,
    truth: Truth | None = None,
    progress: Progress = silent,
    images: Ints | None = None,
) -> Confusion:
    """Of the model's own labels, before any correction or threshold.

    Given `images`, it holds only for those, and the others need not be labelled.
    """
    prediction = labels.prediction
    words = prediction.label(labels.options.aligned, images, progress).words
    return Confusion(score_regions(words, prediction.model.words, truth or truth_of(labels)))


def refined_scores(
    prediction: Prediction, document: Document, progress: Progress = silent
) -> RegionMetrics | None:
    """Of the test images' masks as `refine` exports them, less any correction."""
    dataset, options = prediction.dataset, LabelOptions("none", refine=True)
    if not dataset.holdout.truth or not prediction.kind.labels_regions:
        return None
    images = np.unique(dataset.true_overlaps[:, 0])
    labels = Labels(prediction, replace(document, edits={}), options).finish(images, progress)
    rows, said = [], []
    for place, image in enumerate(images.tolist()):
        progress("Scoring refined masks", place, len(images))
        true = load_mask(dataset.album.entry(image).mask or "", dataset.listing.size(image))
        words = labels.segmentation(image).pixels().words[true >= 0].astype(np.int64)
        pairs, pixels = np.unique(words << 16 | true[true >= 0], return_counts=True)
        # All of a photo's pixels that have one word are scored as one region.
        found, regions = np.unique(pairs >> 16, return_inverse=True)
        rows.append(np.stack([np.full(len(pairs), place), regions, pairs & 0xFFFF, pixels], axis=1))
        said.append(found)
    truth = Truth.of(dataset.classes, np.concatenate(rows), np.cumsum([0, *map(len, said)]))
    names = prediction.model.words
    ids = {document.vocabulary.numbers[name]: place for place, name in enumerate(names)}
    return score_regions(np.array([ids.get(n, -1) for n in np.concatenate(said)]), names, truth)


def same_regions(ours: Dataset, theirs: Dataset) -> bool:
    return ours.analysis.name == theirs.analysis.name


def shared_areas(ours: Dataset, theirs: Dataset, progress: Progress = silent) -> Sparse:
    """(our regions, their regions): the share of an image that lies in both."""
    if same_regions(ours, theirs):
        return sparse.diags_array(ours.images.areas.astype(float)).tocsr()
    blocks = []
    for image in range(len(ours)):
        progress("Matching regions", image, len(ours))
        own = ours.album.regions(image)
        other = resize_regions(theirs.album.regions(image), (own.shape[1], own.shape[0]))
        blocks.append(sparse.coo_array(shared_pixels(own, other) / own.size))
    return sparse.block_diag(blocks, "csr")


def shared_pixels(ours: Ints, theirs: Ints) -> Ints:
    """(our regions, their regions), from two maps of one size."""
    rows, columns = int(ours.max()) + 2, int(theirs.max()) + 2
    cells = (ours.astype(np.int32) + 1) * columns + theirs + 1
    return np.bincount(cells.ravel(), minlength=rows * columns).reshape(rows, -1)[1:, 1:]


def as_truth(other: Prediction, aligned: str, ours: Dataset, shared: Sparse) -> Truth:
    """Another run's labels on our regions, given their `shared_areas`."""
    classes, words = (*other.model.words, ""), other.regions(aligned)[0]
    cells = np.ones(len(words)), words % len(classes), np.arange(len(words) + 1)
    overlap = shared @ sparse.csr_array(cells, (len(words), len(classes))) * _PIXELS
    return Truth(classes, overlap, np.zeros((0, len(classes))), ours.images.owners)


def main_classes(truth: Truth, regions: slice) -> list[str | None]:
    """Each region's largest class, or None if it has no scored pixel."""
    pixels = truth.overlap[regions].toarray()
    return [truth.classes[row.argmax()] if row.any() else None for row in pixels]
