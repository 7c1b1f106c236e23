"""The projects that the benchmarks run on. They are built once, in the cache folder."""

import os
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import lexiview
from lexiview.locations import SAMPLE_PROJECT, cache_folder
from lexiview.pipeline.relocation import save_as
from lexiview.project import Project
from lexiview.store.migration import open_file

WORDS, BLOBS = 3000, 5000
BACKDROPS = {"building", "grass", "tree", "sky", "water", "road"}
"""The words that are struck from MSRC's keywords to make `struck`."""


def folder() -> Path:
    path = cache_folder() / "benchmarks"
    path.mkdir(parents=True, exist_ok=True)
    return path


def data(name: str) -> Path:
    if "LEXIVIEW_DATA" not in os.environ:
        sys.exit("Set LEXIVIEW_DATA to the folder with the corpora of docs/results.md.")
    return Path(os.environ["LEXIVIEW_DATA"]) / name


def built(name: str, source: Path, **recipe: object) -> Path:
    path = folder() / f"{name}.lexiview"
    if not path.exists():
        print(f"Building {path}", file=sys.stderr)
        lexiview.build(source, path, **recipe)
    return path


def project(name: str) -> Path:
    """sample, struck, masked, a corpus by its folder, or blobs-N or photos-N for N made up."""
    path, (kind, _, count) = folder() / f"{name}.lexiview", name.partition("-")
    if path.exists():
        return path
    if name == "sample":
        save_as(open_file(SAMPLE_PROJECT), path)
        return path
    if name == "masked":
        return masked()
    if name == "struck":
        return struck()
    if kind == "blobs":
        return built(name, generated_blobs(int(count)))
    if kind == "photos":
        return built(name, generated_photos(int(count)), features="classic", regions="grid6")
    return built(name, data(name))


def copy_of(name: str, folder: str) -> Project:
    """For work that is not to carry over from one measurement to the next."""
    save_as(open_file(project(name)), path := Path(folder, f"{name}.lexiview"))
    return lexiview.load(path)


def struck() -> Path:
    """MSRC without its backdrops' words, where a photo that keeps no keyword is excluded."""
    path, draft = folder() / "struck.lexiview", folder() / "struck-draft.lexiview"
    if not path.exists():
        draft.unlink(missing_ok=True)
        save_as(open_file(project("msrc")), draft)
        copy = lexiview.load(draft)
        for image, keywords in enumerate(copy.keywords):
            if BACKDROPS.issuperset(keywords):
                copy.exclude(image)
            elif BACKDROPS.intersection(keywords):
                copy.set_keywords(image, [word for word in keywords if word not in BACKDROPS])
        save_as(open_file(draft), path)
    return path


def masked() -> Path:
    """The Corel5k blobs, with a made-up photo and true mask for each image: a strip for a blob."""
    corel, source = lexiview.load(project("corel5k-blobs")), folder() / "masked"
    dataset, random = corel.dataset, np.random.default_rng(0)
    classes = {word: n for n, word in enumerate(sorted(set().union(*corel.keywords)))}
    regions, blobs, rows = {}, {}, ["image,keywords,split,mask"]
    (source / "masks").mkdir(parents=True, exist_ok=True)
    (source / "classes.txt").write_text("\n".join(classes))
    for image in np.flatnonzero(dataset.is_tagged).tolist():
        name, keywords, test = f"{image}.png", corel.keywords[image], dataset.is_test[image]
        blobs[name] = own = dataset.analysis.blobs[dataset.span(image), 0]
        regions[name] = strips = np.tile(np.arange(192) * len(own) // 192, (128, 1))
        Image.fromarray(random.integers(256, size=(len(own), 3), dtype=np.uint8)[strips]).save(
            source / name
        )
        if test:
            words = random.choice([classes[word] for word in keywords], len(own))
            Image.fromarray(words.astype(np.uint16)[strips]).save(source / "masks" / name)
        rows.append(f"{name},{';'.join(keywords)}," + (f"test,masks/{name}" if test else "train,"))
    (source / "keywords.csv").write_text("\n".join(rows))
    return lexiview.from_arrays(source, folder() / "masked.lexiview", regions, blobs=blobs).path


def _keywords(count: int, random: np.random.Generator) -> np.ndarray:
    """(images, 4), by Zipf's law, with every word used."""
    weights = 1 / np.arange(1, WORDS + 1)
    keywords = random.choice(WORDS, (count, 4), p=weights / weights.sum())
    keywords[:WORDS, 0] = np.arange(WORDS)
    return keywords


def generated_blobs(count: int) -> Path:
    """A sparse ARFF pair. Seven of an image's ten blobs come from its words, three from noise."""
    source = folder() / f"generated-{count}"
    if source.exists():
        return source
    random = np.random.default_rng(0)
    keywords, owned = _keywords(count, random), random.integers(BLOBS, size=(WORDS, 12))
    speakers = np.take_along_axis(keywords, random.integers(4, size=(count, 10)), axis=1)
    blobs = owned[speakers, random.integers(12, size=speakers.shape)]
    blobs[:, 7:] = (BLOBS * random.random((count, 3)) ** 2).astype(int)
    names = [f"blob{n}" for n in range(BLOBS)] + [f"word{n}" for n in range(WORDS)]
    head = ["@relation generated", *(f"@attribute {name} {{0,1}}" for name in names), "@data"]
    rows = [
        "{" + ",".join(f"{n} 1" for n in sorted(set(row))) + "}"
        for row in np.hstack([blobs, keywords + BLOBS]).tolist()
    ]
    source.mkdir()
    (source / "generated-train.arff").write_text("\n".join(head + rows[: count * 9 // 10]))
    (source / "generated-test.arff").write_text("\n".join(head + rows[count * 9 // 10 :]))
    labels = "".join(f'<label name="{name}"/>' for name in names[BLOBS:])
    (source / "generated.xml").write_text(f"<labels>{labels}</labels>")
    return source


def tagged_photos(count: int) -> Path:
    """A folder without a table: links to the sample's photos, with their keywords in their XMP."""
    source = folder() / f"tagged-photos-{count}"
    if not source.exists():
        sample = lexiview.load(project("sample"))
        paths = [source / f"{2000 + n // 5000}/{n}.jpg" for n in range(count)]
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            if number < len(sample):
                items = "".join(f"<li>{word}</li>" for word in sample.keywords[number])
                packet = f'<subject xmlns="http://purl.org/dc/elements/1.1/">{items}</subject>'
                Image.fromarray(sample.photo(number)).save(path, xmp=packet.encode())
            else:
                path.hardlink_to(paths[number % len(sample)])
    return source


def generated_photos(count: int) -> Path:
    """Tiny photos of six blocks, each in the colour of one of the photo's words."""
    source = folder() / f"generated-photos-{count}"
    if (source / "keywords.csv").exists():
        return source
    random = np.random.default_rng(0)
    colours, rows = random.integers(256, size=(WORDS, 3), dtype=np.uint8), ["image,keywords,split"]
    for number, words in enumerate(_keywords(count, random)):
        name = f"{number // 1000}/{number}.jpg"
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        blocks = colours[np.resize(words, (2, 3))]
        Image.fromarray(blocks.repeat(16, axis=0).repeat(16, axis=1)).save(source / name)
        split = "train" if number < count * 0.9 else "test"
        rows.append(f"{name},{'; '.join(f'word{word}' for word in words)},{split}")
    (source / "keywords.csv").write_text("\n".join(rows))
    return source
