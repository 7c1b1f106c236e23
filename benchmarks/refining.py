"""What refining does to the continuous model's masks and objects.

    python -m benchmarks.refining [--photos N] [--sweep] [voc suim msrc]

Drafts are made without the photos' keywords, and no word is marked as stuff. `--sweep` moves each
constant down and up, on training photos; otherwise test photos are scored.
"""

import argparse
import functools
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image
from skimage import measure

import lexiview
from benchmarks import corpora
from benchmarks.outlining import VOID, masked_rows
from lexiview.arrays import Floats, Ints
from lexiview.vision import outlining, refining

SWEEP = {
    "_BOX_IOU": (0.35, 0.65),
    "_PRECISION": (0.6, 0.8),
    "_SCORE": (0.7, 0.87),
    "_COVER": (0.25, 0.75),
    "_GROUP": (0.8, 0.97),
    "_PART": (0.05, 0.25),
    "_OVERLAP": (0.15, 0.5),
}


def drafts(corpus: str, split: str, count: int | None) -> Iterator[tuple]:
    """Photos' embeddings, drafts, true words and, if known, true objects. Word 0 is background."""
    folder, project = corpora.data(corpus), lexiview.load(corpora.project(corpus))
    model, classes = project.fit("continuous"), (folder / "classes.txt").read_text().split()
    first = int(classes[0] != "background")
    numbers = np.array([*(classes.index(word) + first for word in model.words), 0], np.uint16)
    images = {Path(name).name: image for image, name in enumerate(project.names)}
    for row in masked_rows(corpus, split, count):
        image, objects = (
            images[Path(row["image"]).name],
            folder / "objects" / Path(row["mask"]).name,
        )
        labels = model.label_regions(project.images.take(np.array([image]))).words
        truth = np.asarray(Image.open(folder / row["mask"])).astype(int)
        yield (
            outlining.encode(project.photo(image, outlining.LONG_SIDE)),
            numbers[labels][project.regions(image)],
            np.where(truth == VOID, VOID, truth + first),
            np.asarray(Image.open(objects)).astype(int) if objects.exists() else None,
        )


def confusion(truth: Ints, found: Ints, counted: np.ndarray) -> Ints:
    """(true, found), for values below 256."""
    return np.bincount(256 * truth[counted] + found[counted], minlength=256**2).reshape(256, 256)


def ious(right: Ints, table: Ints) -> Floats:
    return right / np.maximum(table.sum(axis=0) + table.sum(axis=1)[:, None] - table, 1)


class Score:
    """mIoU, and panoptic quality (PQ) over all words' objects together."""

    def __init__(self) -> None:
        self.words, self.matched, self.objects = np.zeros((256, 256), int), 0.0, 0

    def add(self, words: Ints, objects: Ints, true_words: Ints, true_objects: Ints | None) -> None:
        counted = true_words != VOID
        self.words += confusion(true_words, words, counted)
        if true_objects is not None:
            table = confusion(true_objects, objects, counted)
            right = confusion(true_objects, objects, counted & (words == true_words))
            overlaps = ious(right, table)[1:, 1:]
            self.matched += overlaps[overlaps > 0.5].sum()
            self.objects += int(objects.max()) + np.count_nonzero(table[1:].any(axis=1))

    def __str__(self) -> str:
        miou = ious(self.words, self.words).diagonal()[self.words.any(axis=1)].mean()
        quality = f", PQ {2 * self.matched / self.objects:.3f}" if self.objects else ""
        return f"mIoU {miou:.3f}{quality}"


def report(corpus: str, count: int | None, sweep: bool) -> None:
    changes = [(name, value) for name, values in SWEEP.items() for value in values if sweep]
    scores = {key: Score() for key in ("draft", "refined", *changes)}
    seconds = []
    for embedding, draft, *truth in drafts(corpus, "train" if sweep else "test", count):
        scores["draft"].add(draft, measure.label(draft), *truth)
        with mock.patch.object(refining, "candidates", functools.cache(refining.candidates)):
            start = time.perf_counter()
            refined = refining.refine(embedding, draft)
            seconds.append(time.perf_counter() - start)
            scores["refined"].add(*refined, *truth)
            for change in changes:
                with mock.patch.object(refining, *change):
                    scores[change].add(*refining.refine(embedding, draft), *truth)
    print(f"{corpus}, {len(seconds)} photos, {np.mean(seconds):.2f} s each after encoding")
    for key, score in scores.items():
        print(f"  {key}: {score}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="*", default=["voc", "suim", "msrc"])
    parser.add_argument("--photos", type=int, help="of each corpus; default: all")
    parser.add_argument("--sweep", action="store_true")
    options = parser.parse_args()
    outlining.prepare()
    for name in options.corpora:
        report(name, options.photos, options.sweep)
