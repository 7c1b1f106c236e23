"""Label quality with default settings and one recipe, on the test photos of every corpus.

python -m benchmarks.quality [annotation] [regions] [reviews] [refined] [seeds]
"""

import csv
import shutil
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import lexiview
from benchmarks import corpora
from lexiview.evaluation.regions import score_regions
from lexiview.project import Project


def report(corpus: str, models: list[str], *keys: str) -> None:
    for model, figures in lexiview.evaluate(lexiview.load(corpora.project(corpus)), models).items():
        print(f"{corpus}, {model}: " + ", ".join(f"{key} {figures[key]:.3g}" for key in keys))


def annotation() -> None:
    report("corel5k-photos", ["continuous", "tm", "rtm"], "f1", "n_plus", "map")
    report("corel5k-blobs", ["borrow", "rtm", "cmrm"], "f1", "n_plus", "map")


def regions() -> None:
    for corpus in ("voc", "suim", "msrc"):
        report(corpus, ["continuous", "tm", "rtm"], "pixel_accuracy", "class_accuracy", "miou")
    project = lexiview.load(corpora.project("struck"))
    model, holdout = project.fit("continuous"), project.dataset.holdout
    scores = score_regions(model.label_regions(holdout.masked).words, model.words, holdout.truth)
    pixels = dict(zip(holdout.truth.classes, holdout.truth.overlap.sum(axis=0), strict=True))
    backdrops = sorted(corpora.BACKDROPS)
    left = np.average([scores.accuracy[c] for c in backdrops], None, [pixels[c] for c in backdrops])
    miou = np.mean([iou for name, iou in scores.iou.items() if name not in backdrops])
    print(f"struck, continuous: backdrops unlabelled {left:.3f}, objects' miou {miou:.3f}")


def refined() -> None:
    """A quarter of an hour the first time. The project then has the masks."""
    figures = lexiview.evaluate(lexiview.load(corpora.project("voc")), refine=True)["continuous"]
    print(f"voc, continuous, refined: miou {figures['miou']:.3f}")


def reviews() -> None:
    """A reviewer is played by importing the masks of training photos, ten from the queue a time."""
    for corpus in ("voc", "suim"):
        with TemporaryDirectory() as folder:
            project = corpora.copy_of(corpus, folder)
            for done in range(5, 51, 5):
                if done % 10:
                    entry, queue = project.dataset.album.entry, project.review_queue()
                    masked = (i for i in queue if project.dataset.teaches[i] and entry(i).mask)
                import_masks(project, corpus, islice(masked, 5), Path(folder))
                if done % 10 == 0 or done == 25:
                    miou = lexiview.evaluate(project, "continuous")["continuous"]["miou"]
                    print(f"{corpus}, {done} photos reviewed: miou {miou:.3f}", flush=True)


def import_masks(project: Project, corpus: str, images: Iterable[int], folder: Path) -> None:
    shutil.copy(corpora.data(corpus) / "classes.txt", folder)
    with (table := folder / "keywords.csv").open("w") as file:
        entries = map(project.dataset.album.entry, images)
        lines = ([entry.photo, ";".join(entry.keywords), entry.mask] for entry in entries)
        csv.writer(file).writerows([["image", "keywords", "mask"], *lines])
    lexiview.import_labels(project, table)


def seeds() -> None:
    """How much TM's and RTM's figures owe to the seed of the codebook."""
    with TemporaryDirectory() as folder:
        path = corpora.copy_of("msrc", folder).path
        projects = (lexiview.build(corpora.data("msrc"), path, seed=seed) for seed in range(8))
        figures = [lexiview.evaluate(project, ["tm", "rtm"]) for project in projects]
    for model in ("tm", "rtm"):
        mious = [one[model]["miou"] for one in figures]
        print(
            f"msrc, {model}: mean miou {np.mean(mious):.3f}, {min(mious):.3f} to {max(mious):.3f}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (annotation, regions, refined, reviews, seeds)}
    for name in sys.argv[1:] or parts:
        parts[name]()
