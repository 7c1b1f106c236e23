"""The window's estimate of the unreviewed masks' quality, against their true masks.

    python -m benchmarks.estimate [voc] [suim] [msrc]

True masks play the reviewer, on the first photos of the queue that have them. They are imported,
so that their void pixels count neither in the estimate nor in the truth.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import lexiview
from benchmarks import corpora
from benchmarks.quality import import_masks
from lexiview.document.masks import VOID
from lexiview.pipeline.quality import photo_iou, signs
from lexiview.project import Project

REVIEWS = 25, 50, 100


def true_words(project: Project, image: int) -> np.ndarray | None:
    """(height, width): each pixel's word by number, 0 for background, or VOID."""
    if not project.dataset.album.entry(image).mask:
        return None
    numbers = lexiview.true_mask(project, image)
    return np.where(numbers < 0, VOID, numbers).astype(np.uint16)


def iou_of(words: np.ndarray, truth: np.ndarray) -> float:
    pairs = np.maximum(words, 0).astype(np.int64) << 16 | truth
    pairs, counts = np.unique(pairs, return_counts=True)
    return photo_iou(pairs >> 16, pairs & 0xFFFF, counts / truth.size)


def main(name: str) -> None:
    with TemporaryDirectory() as folder:
        project = corpora.copy_of(name, folder)
        truths = {i: t for i in range(len(project)) if (t := true_words(project, i)) is not None}
        queue = [image for image in project.review_queue() if image in truths]
        labels, training = project.final_labels(), [i for i in queue if project.dataset.teaches[i]]
        ious = [iou_of(labels.segmentation(i).pixels().words, truths[i]) for i in training]
        slopes = np.linalg.lstsq([(*signs(labels, i), 1) for i in training], ious, rcond=None)[0]
        print(
            "{}, training photos: IoU by confidence {:.2f}, by log area {:.3f}".format(
                name, *slopes
            )
        )
        for done, count in zip((0, *REVIEWS), REVIEWS, strict=False):
            import_masks(project, name, queue[done:count], Path(folder))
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
