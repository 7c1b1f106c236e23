"""How far the review is, and how good the rest is likely to be."""

from collections import Counter
from functools import partial

import numpy as np

from lexiview.explorer.explorer import Explorer
from lexiview.pipeline.labels import Labels
from lexiview.pipeline.quality import LEAST_REVIEWED, Quality, estimate_quality
from lexiview.progress import Progress


def progress(explorer: Explorer) -> dict[str, tuple[int, int]] | None:
    """For each word: how many of the photos that show it are reviewed, and how many there are."""
    labels = explorer.shown.labels
    return explorer.lasting.get(
        "progress", ("progress", labels), partial(_count, labels), 2**24, meanwhile=True
    )


def _count(labels: Labels, progress: Progress) -> dict[str, tuple[int, int]]:
    progress("Counting", 0, 0)
    document, owners = labels.document, labels.dataset.images.owners
    done, total, names = Counter[str](), Counter[str](), labels.vocabulary.names
    drafted = ~document.where("excluded") & ~document.where("mask")
    pairs = np.unique((owners << 16 | labels.regions.words)[drafted[owners]])
    total.update(names[number] for number in (pairs & 0xFFFF).tolist())
    for image in document.masks:
        progress("Counting", 0, 0)
        edits, words = document.of(image), labels.shown_words(image)[0]
        total.update(words * (not edits.excluded))
        done.update(words * (edits.reviewed and not edits.excluded))
    return {word: (done[word], count) for word, count in total.items()}


def warm_up(explorer: Explorer) -> None:
    """Load the kernels that find objects, so that the first click does not wait for them."""
    labels, image = explorer.shown.labels, explorer.selection.image
    explorer.lasting.get("kernels", "kernels", lambda _: len(labels.segmentation(image).segments))


def quality(explorer: Explorer) -> Quality | None:
    """Made again after each review, and not after each stroke."""
    labels, document = explorer.shown.labels, explorer.document
    reviewed = tuple(mask for image, mask in document.masks.items() if document.of(image).reviewed)
    key = (
        "quality",
        reviewed,
        labels.options,
        labels.prediction.settings,
        len(labels.dataset.training.keyword_ids),
    )
    return explorer.lasting.get("quality", key, partial(estimate_quality, labels), meanwhile=True)


def verdict(explorer: Explorer) -> tuple[str, str]:
    """A heading, and a sentence under it."""
    from lexiview.models.continuous import little_to_learn

    dataset, document = explorer.dataset, explorer.document
    reviewed = document.where("reviewed")
    if (reviewed | document.where("excluded")).all():
        return "All reviewed", "Export the set with Ctrl+E."
    if found := quality(explorer):
        return (
            f"Unreviewed masks: IoU {found.iou:.2f} ± {found.margin:.2f}",
            f"Estimated from how much {found.reviewed:,} reviews changed"
            + (", before refining." if explorer.choices.options.refine else "."),
        )
    if not dataset.words and not document.masks:
        return "Nothing is learnt yet", "Tag some photos, or outline an example of each word."
    if dataset.words and little_to_learn(dataset.training.keywords):
        if dataset.is_tagged.mean() < 0.5:
            return "There is little to learn yet", "Tag photos of the other words too."
        return (
            "There is little to learn",
            "Nearly all photos have the same keywords. Outline a few examples of each word.",
        )
    left = max(LEAST_REVIEWED - int(reviewed.sum()), 0)
    return (
        "Unreviewed masks",
        f"Review {left} more to estimate their quality." if left else "Estimating their quality…",
    )
