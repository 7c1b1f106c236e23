"""Pascal VOC: an XML file of objects for each photo, masks, and lists of the split."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lexiview.document.entries import Corpus, Entry, Skipped
from lexiview.document.keywords import distinct, normalise
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import (
    PhotoFinder,
    find_file,
    photo_name,
    read_text,
    read_xml,
    skipping,
    visible_files,
)
from lexiview.sources.masks import BACKGROUND, read_classes, read_index_image
from lexiview.sources.splits import part_named, splits_of

STANDARD_CLASSES = (
    *(BACKGROUND, "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair"),
    *("cow", "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa"),
    *("train", "tvmonitor"),
)


def locate(source: Path) -> Path | None:
    """The root of a VOC set: `source`, the one that it is part of, or the only one inside it."""
    folder = source.parent if source.suffix.lower() == ".xml" and source.is_file() else source
    if not folder.is_dir():
        return None
    root = folder.parent if folder.name.lower() == "annotations" else folder
    if _is_root(root):
        return root
    inside = [p for depth in ("VOC*/", "VOCdevkit/*/") for p in root.glob(depth) if _is_root(p)]
    if len(inside) > 1:
        raise LexiViewError(f"{source}: this folder holds several VOC sets. Choose one.")
    return inside[0] if inside else None


def read(root: Path, progress: Progress) -> Corpus:
    objects = {file.stem: file for file in _annotation_files(root)}
    masks = {file.stem: file for file in _files_in(root, "segmentationclass", ".png")}
    stems = sorted(objects.keys() | masks.keys())
    check_limit(root, len(stems), MAX_IMAGES, "images")
    classes = _listed_classes(root)
    parts = _parts(root)
    sides = splits_of(parts.get(stem) for stem in stems)
    folders = (find_file(root, name) for name in ("jpegimages", "images"))
    finder = PhotoFinder(*filter(None, folders), root)

    entries, skipped = [], list[Skipped]()
    for stem in counted(stems, progress, "Reading annotations"):
        with skipping(stem, skipped):
            stated, keywords = "", None
            if stem in objects:
                xml = read_xml(objects[stem])
                stated = photo_name(xml.findtext("filename", "").strip())
                keywords = distinct(name.text or "" for name in xml.iterfind("object/name"))
            # Renaming files leaves a stale <filename>, so the XML file's own name comes first.
            photo = finder.find(stated if stated.rpartition(".")[0] == stem else stem)
            if stated and not photo.is_file():
                photo = finder.find(stated)
            if keywords is None:
                keywords = _classes_in(masks[stem], classes or STANDARD_CLASSES)
            name = photo.relative_to(root).as_posix() if photo.is_relative_to(root) else stated
            entries.append(
                Entry(name, keywords, sides[parts.get(stem)], photo, mask=masks.get(stem))
            )

    if not masks:
        return Corpus(root.name, "Pascal VOC", tuple(entries), tuple(skipped))
    words = {word for entry in entries if entry.mask for word in entry.keywords}
    try:
        read_index_image(next(iter(masks.values())))
        if not classes and not words <= set(STANDARD_CLASSES):
            raise LexiViewError("no classes.txt says what the masks' values mean")
    except LexiViewError as error:
        skipped.append(Skipped("the masks", str(error)))
        entries = [replace(entry, mask=None) for entry in entries]
        return Corpus(root.name, "Pascal VOC", tuple(entries), tuple(skipped))
    return Corpus(
        root.name, "Pascal VOC", tuple(entries), tuple(skipped), classes or STANDARD_CLASSES
    )


def _is_root(folder: Path) -> bool:
    if _files_in(folder, "segmentationclass", ".png"):
        return True
    for file in _annotation_files(folder)[:3]:
        with skipping(file.name, []):
            if read_xml(file).tag == "annotation":
                return True
    return False


def _annotation_files(root: Path) -> list[Path]:
    """Labelling tools save them beside the photos, and VOC itself in a folder of their own."""
    return _files_in(root, "annotations", ".xml") or visible_files(root, ".xml")


def _files_in(root: Path, name: str, suffix: str) -> list[Path]:
    folder = find_file(root, name)
    return visible_files(folder, suffix) if folder and folder.is_dir() else []


def _listed_classes(root: Path) -> tuple[str, ...]:
    """From LexiView's, labelme's or CVAT's list."""
    classes = read_classes(root, "classes.txt", "class_names.txt")
    if not classes and (path := find_file(root, "labelmap.txt")):
        lines = read_text(path).splitlines()
        classes = tuple(normalise(n.rsplit(":", 3)[0]) for n in lines if n and n[0] != "#")
    return tuple(BACKGROUND if name.strip("_") == BACKGROUND else name for name in classes)


def _classes_in(mask: Path, classes: tuple[str, ...]) -> tuple[str, ...]:
    numbers = np.unique(read_index_image(mask)).tolist()
    if numbers[-1] >= len(classes):
        raise LexiViewError(f"{mask}: classes.txt has no line for the value {numbers[-1]}.")
    return distinct(classes[n] for n in numbers if n >= 0 and classes[n] != BACKGROUND)


def _parts(root: Path) -> dict[str, str | None]:
    """The part of the split for each listed photo. A later list is more exact, and wins."""
    parts: dict[str, str | None] = {}
    for task in ("Main", "Segmentation"):
        for name in ("trainval", "train", "val", "test"):
            if (path := root / "ImageSets" / task / f"{name}.txt").is_file():
                stems = (line.strip() for line in read_text(path).splitlines())
                parts.update(dict.fromkeys(stems, part_named(name)))
    return parts
