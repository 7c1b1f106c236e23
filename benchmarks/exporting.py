"""Exports, against 0.1.0 and against supervision and Datumaro.

    python -m benchmarks.exporting [--quick] [--count N] [--turns N] [PART ...]

The parts are `peers`, `large-photo`, and the formats. Against 0.1.0, times are of whole commands,
each version on a project that it built itself, with its default model already stored.
"""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from PIL import Image

import lexiview
from benchmarks import corpora
from benchmarks.checkouts import HERE, Figures, built_by, compare, python, released
from benchmarks.peers import race
from lexiview.export.formats import FORMATS
from lexiview.export.run import export

PARTS = ("peers", "large-photo", *FORMATS)
OF_TEST_IMAGES = ("labelme", "crops", "overlays", "html")
"""These write the most, so they take a tenth of the set."""
# All start from memory. The peers have loaded our export, and we have a model's region labels.
WRITERS = {
    "LexiView": """
import lexiview, numpy, pathlib
from lexiview.export.run import export
labels = lexiview.load(project).final_labels(model="rtm")
def work(out):
    export(labels, numpy.array(images), pathlib.Path(out), format)
""",
    "supervision": """
from supervision import DetectionDataset as Dataset
def paths(root):
    return [f"{root}/{name}" for name in {
        "coco": ["images", "annotations.json"],
        "voc": ["JPEGImages", "Annotations"],
        "yolo": ["images/train", "labels/train", "data.yaml"],
    }[format]]
name = format.replace("voc", "pascal_voc")
# Its VOC has no mask files, so there it writes boxes alone.
dataset = getattr(Dataset, f"from_{name}")(*paths(source), force_masks=format != "voc")
def work(out):
    getattr(dataset, f"as_{name}")(*paths(out))
""",
    "Datumaro": """
import datumaro
name = {"coco": "coco_instances", "voc": "voc", "yolo": "yolov8_segmentation"}[format]
dataset = datumaro.Dataset.import_from(source, name).get_subset("train").as_dataset()
dataset.init_cache()
def work(out):
    dataset.export(out, name, save_media=True)
""",
}


def peers(count: int | None, turns: int) -> None:
    """The sample's training photos, with their outlines."""
    project = lexiview.load(corpora.project("sample"))
    images = project.dataset.teaching_images[:count]
    print(f"\nWriting {len(images)} photos: seconds (and the processor's), medians of {turns}")
    for format in ("coco", "voc", "yolo"):
        with TemporaryDirectory() as source:
            export(project.final_labels(model="rtm"), images, Path(source), format)
            given = {"project": str(project.path), "images": images.tolist(), "source": source}
            race(format, WRITERS, format, turns, **given)


def commands(source: Path, recipe: Sequence[str], formats: Sequence[str], turns: int) -> None:
    def run(checkout: Path, format: str, *options: str) -> Figures:
        project, out = built_by(checkout, source.name, source, *recipe), mkdtemp(dir=scratch)
        command = "export", project, out, f"--format={format}", *options
        return python(checkout, "-m", "lexiview", *command)

    def measure(checkout: Path) -> Figures:
        figures = {}
        for format in formats:
            tenth = format in OF_TEST_IMAGES and source.name.startswith("generated")
            title, before = format + ", of the test tenth" * tenth, sum(os.times()[2:4])
            figures[title] = run(checkout, format, *["--split=test"] * tenth)["seconds"]
            figures[f"{format}, processor"] = sum(os.times()[2:4]) - before
        return figures

    # Every set stays until the end: a file system is slow to make files just after a mass removal.
    with TemporaryDirectory() as scratch:
        for checkout in (released(), HERE):
            # This stores the model, and compiles the kernels.
            run(checkout, "yolo" if recipe else "csv", "--name=10")
        compare(f"Exports of {source.name}", measure, turns)


def large_photo() -> Path:
    """One of the sample's photos at 24 megapixels, and others to learn from, which stay small."""
    source = corpora.folder() / "24-megapixels"
    if not source.exists():
        source.mkdir()
        project, rows = lexiview.load(corpora.project("sample")), ["image,keywords,split"]
        for image in range(12):
            photo = Image.fromarray(project.photo(image))
            photo.resize(photo.size if image else (6000, 4000)).save(source / f"{image}.jpg")
            rows.append(f"{image}.jpg,{';'.join(project.keywords[image])},train")
        (source / "keywords.csv").write_text("\n".join(rows), "utf-8")
    return source


def main(quick: bool, count: int = 10_000, turns: int = 3, parts: Sequence[str] = PARTS) -> None:
    if quick:
        turns, parts = 1, [part for part in parts if part in ("peers", "large-photo")]
    if "peers" in parts:
        peers(30 if quick else None, turns)
    against = partial(commands, turns=turns)
    if "large-photo" in parts:
        against(large_photo(), ["--features=classic", "--regions=ncut"], ["crops"])
    formats = [part for part in parts if part in FORMATS]
    if chosen := [format for format in formats if FORMATS[format].needs_photos]:
        against(corpora.generated_photos(count), ["--features=classic", "--regions=grid6"], chosen)
    if chosen := [format for format in formats if not FORMATS[format].needs_photos]:
        against(corpora.generated_blobs(count), [], chosen)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.exporting", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="a few photos, and the large one")
    parser.add_argument("--count", type=int, default=10_000, help="generated images, from 3,000")
    parser.add_argument("--turns", type=int, default=3)
    main(**vars(parser.parse_args()))
