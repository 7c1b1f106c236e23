"""A small project of flat-coloured photos, cut exactly along their colours."""

import csv
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest
from PIL import ExifTags, Image
from scipy import ndimage

import lexiview
from lexiview.document import changes
from lexiview.document.masks import Runs
from lexiview.export.run import export
from lexiview.render.tints import Pieces, word_tints
from lexiview.vision import analyse
from lexiview.vision.description import Description

COLOURS = {
    "=1+1": (230, 30, 30),
    "<b>x</b>": (30, 200, 30),
    "$x^$": (30, 30, 230),
    "a/b": (235, 235, 30),
    "日本": (30, 220, 220),
    "</script>": (20, 20, 20),
}
WORDS = list(COLOURS)
PALETTE = np.array(list(COLOURS.values()), np.uint8)
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
TWINS = ["a/x.png", "b/x.png", "a/x.jpg", "c/X.png", "con.png", "../写真 #1.png"]


def scene(turn, width=96, height=64):
    """A ring off the centre, with an island in it, and one word in two parts."""
    y, x = np.mgrid[:height, :width] * (64 / height)
    ground, ring, parts = ((turn + step) % len(WORDS) for step in (0, 1, 3))
    kinds = np.full((height, width), ground)
    distance = np.hypot(x - 30, y - 27)
    kinds[(distance < 22) & ((distance > 13) | (distance < 6))] = ring
    kinds[(x >= 64) & (x < 88) & ((y < 16) | (y >= 40) & (y < 56))] = parts
    return kinds


def nearest_colour(pixels):
    return np.abs(pixels[:, :, None].astype(int) - PALETTE).sum(axis=3).argmin(axis=2)


def cut_by_colour(pixels, recipe, weights):
    kinds = nearest_colour(pixels)
    regions, features = np.full(kinds.shape, -1, np.int16), []
    for kind in np.unique(kinds):
        patches, count = ndimage.label(kinds == kind)
        for patch in range(1, count + 1):
            if (inside := patches == patch).sum() > 20:
                regions[inside] = len(features)
                features.append(np.tile(PALETTE[kind] / 255, 8))
    return Description(regions, np.array(features, np.float32), np.empty(0, np.float32))


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def make_source(folder):
    photos = {f"turned{n}.jpg": scene(n) for n in range(1, 9)}
    photos |= {name: scene(n) for n, name in enumerate(TWINS)}
    photos["large.png"] = scene(2, 900, 600)
    rows = [("image", "keywords", "split")]
    for place, (name, kinds) in enumerate(photos.items()):
        picture, exif = Image.fromarray(PALETTE[kinds]), Image.Exif()
        if name.startswith("turned"):
            exif[ExifTags.Base.Orientation] = orientation = int(name[6])
            picture = picture.transpose(STORED[orientation]) if orientation > 1 else picture
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (51.0, 30.0, 0.0)}
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(folder / name, exif=exif, quality=100, subsampling=0)
        keywords = "; ".join(WORDS[kind] for kind in np.unique(kinds))
        rows.append((name, keywords, "test" if place in (0, 5, 14) else "train"))
    write_table(folder / "keywords.csv", rows)
    credits = [(name, f"Author of {name}", "CC-BY-4.0") for name in photos]
    write_table(folder / "CREDITS.csv", [("image", "author", "licence"), *credits])


class Scenes:
    """Helps to make such projects, and knows what is true of them."""

    words = WORDS
    nearest_colour = staticmethod(nearest_colour)

    def build(self, folder):
        make_source(folder / "source")
        with self.cutting():
            recipe = {"features": "classic", "regions": "grid", "blobs": len(WORDS)}
            return lexiview.build(folder / "source", folder / "scenes.lexiview", **recipe)

    @contextmanager
    def cutting(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(analyse, "describe", cut_by_colour)
            patch.setattr(analyse, "prepare", lambda *_: None)
            patch.setattr(analyse, "long_side", lambda _: 192)
            yield

    def labels(self, project, change=lambda document: document, **options):
        """With a change that is never saved."""
        labels = project.final_labels(model="tm", **options)
        return replace(labels, document=change(labels.document))

    def relabelled(self, project, words, **options):
        """With these regions of the first image given these words."""

        def change(document):
            for region, word in words.items():
                area = Runs.of(project.regions(0) == region)
                document = changes.paint(document, {0: area}, word)
            return document

        return self.labels(project, change, **options)

    def doubting(self, labels, word):
        """With the model half as sure of this word."""
        model = labels.prediction.model
        table = model.table / np.where(np.array(model.words) == word, 2, 1)[:, None]
        model = replace(model, table=table.astype(model.table.dtype))
        return replace(labels, prediction=replace(labels.prediction, model=model))

    def on_screen(self, labels, name):
        """Each word's mask as the window draws it, at the photo's own size."""
        image = labels.dataset.names.index(name)
        pieces = Pieces.of(
            labels.dataset, image, labels.mask(image), labels.dataset.listing.size(image)
        )
        words = np.array([*word_tints(labels, pieces).texts, ""])[pieces.map]
        return {word.removesuffix(" ✎"): words == word for word in np.unique(words) if word}

    def table(self, path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def sources(self, out):
        """The image's name for each exported picture's path."""
        return {out / row["file"]: row["image"] for row in self.table(out / "sources.csv")}


@pytest.fixture(scope="session")
def scenes():
    return Scenes()


@pytest.fixture(scope="session")
def project(scenes, tmp_path_factory):
    """Shared between tests, and so never changed by one."""
    return scenes.build(tmp_path_factory.mktemp("scenes"))


@pytest.fixture
def own_project(scenes, tmp_path):
    return scenes.build(tmp_path / "own")


@pytest.fixture(scope="session")
def labels(scenes, project):
    return scenes.labels(project)


@pytest.fixture
def exported(labels, tmp_path):
    """Exports every image, or the given ones, into a new folder."""

    def run(format, labels=labels, rows=None, **options):
        rows = np.arange(len(labels.dataset)) if rows is None else np.array(rows)
        return export(labels, rows, Path(mkdtemp(dir=tmp_path), "out"), format, **options).folder

    return run
