"""The window's estimate of the unreviewed masks' quality, against their true masks.

    python -m benchmarks.estimate [voc] [suim] [msrc]

True masks play the reviewer, on the first photos of the queue that have them.
"""

import sys
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import corpora
from lexiview.document.masks import VOID
from lexiview.pipeline.quality import photo_iou
from lexiview.project import Project
from lexiview.sources.masks import load_mask

REVIEWS = 25, 50, 100


def true_words(project: Project, image: int) -> np.ndarray | None:
    """(height, width): each pixel's word by number, 0 for background, or VOID."""
    dataset, names = project.dataset, project.class_names
    if not (mask := dataset.album.entry(image).mask):
        return None
    numbers = [names.index(name) if name in names else 0 for name in dataset.classes]
    return np.array([*numbers, VOID], np.uint16)[load_mask(mask, dataset.listing.size(image))]


def iou_of(words: np.ndarray, truth: np.ndarray) -> float:
    pairs = np.maximum(words, 0).astype(np.int64) << 16 | truth
    pairs, counts = np.unique(pairs, return_counts=True)
    return photo_iou(pairs >> 16, pairs & 0xFFFF, counts / truth.size)


def main(name: str) -> None:
    with TemporaryDirectory() as folder:
        project = corpora.copy_of(name, folder)
        truths = {i: t for i in range(len(project)) if (t := true_words(project, i)) is not None}
        queue = [image for image in project.review_queue() if image in truths]
        for done, count in zip((0, *REVIEWS), REVIEWS, strict=False):
            for image in queue[done:count]:
                for word in np.unique(truths[image][truths[image] != VOID]):
                    project.paint(image, truths[image] == word, project.class_names[word] or None)
                project.review(image)
            labels, left = project.final_labels().prepare(), np.array(queue[count:])
            ious = [iou_of(labels.segmentation(i).pixels().words, truths[i]) for i in left.tolist()]
            # Not every photo has a true mask, so each side counts by its unreviewed photos.
            is_test = project.dataset.is_test
            weights = np.bincount(is_test[project.review_queue()]) / np.bincount(is_test[left])
            truth, found = np.average(ious, weights=weights[is_test[left] * 1]), project.quality()
            print(
                f"{name}, {count} reviewed: estimate {found.iou:.3f} ± {found.margin:.3f}, "
                f"truth {truth:.3f}, difference {found.iou - truth:+.3f}"
            )


if __name__ == "__main__":
    for corpus in sys.argv[1:] or ("voc", "suim", "msrc"):
        main(corpus)
