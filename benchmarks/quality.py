"""Label quality with default settings and one recipe, on Corel5k and MSRC.

python -m benchmarks.quality
"""

import csv
import shutil
from pathlib import Path

import numpy as np

import lexiview
from benchmarks import corpora
from lexiview.evaluation.regions import score_regions

BACKGROUND = {"building", "grass", "tree", "sky", "water", "road"}


def report(corpus: str, models: list[str], *keys: str) -> None:
    for model, figures in lexiview.evaluate(lexiview.load(corpora.project(corpus)), models).items():
        print(f"{corpus}, {model}: " + ", ".join(f"{key} {figures[key]:.3g}" for key in keys))


def objects_only() -> Path:
    """MSRC without its background words, on the photos that keep a keyword."""
    msrc, source = corpora.data("msrc"), corpora.folder() / "msrc-objects"
    source.mkdir(exist_ok=True)
    shutil.copyfile(msrc / "classes.txt", source / "classes.txt")
    with (msrc / "keywords.csv").open() as given, (source / "keywords.csv").open("w") as struck:
        writer = csv.writer(struck)
        writer.writerow(["image", "keywords", "split", "mask"])
        for row in csv.DictReader(given):
            if kept := [word for word in row["keywords"].split("; ") if word not in BACKGROUND]:
                paths = [(msrc / row[column]).resolve() for column in ("image", "mask")]
                writer.writerow([paths[0], "; ".join(kept), row["split"], paths[1]])
    return source


def report_objects_only() -> None:
    project = lexiview.load(corpora.built("msrc-objects", objects_only()))
    model, holdout = project.fit(project.best_model), project.holdout
    pixels = dict(zip(holdout.truth.classes, holdout.truth.overlap.sum(axis=0), strict=True))
    for title, keywords in (("without keywords", None), ("aligned", holdout.keywords)):
        labels = model.label_regions(holdout.masked, keywords).words
        scores = score_regions(labels, model.words, holdout.truth)
        left = np.average(
            [scores.accuracy[c] for c in BACKGROUND], weights=[pixels[c] for c in BACKGROUND]
        )
        miou = np.mean([iou for name, iou in scores.iou.items() if name not in BACKGROUND])
        print(
            f"msrc, objects only, {title}: background unlabelled {left:.3f}, "
            f"objects' miou {miou:.3f}"
        )


if __name__ == "__main__":
    report("corel5k-blobs", ["borrow", "rtm", "cmrm"], "f1", "n_plus", "map")
    report("corel5k-photos", ["continuous", "tm", "rtm"], "f1", "n_plus", "map")
    report("msrc", ["continuous", "tm", "rtm"], "pixel_accuracy", "class_accuracy", "miou")
    report_objects_only()
