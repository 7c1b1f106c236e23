"""COCO JSON: an image's categories are its keywords, and its segmentations are its true mask."""

import re
from collections import defaultdict
from pathlib import Path

from msgspec import Raw, Struct

from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, MAX_JSON_BYTES, check_limit
from lexiview.naming import amount
from lexiview.sources.classes import class_name, numbered
from lexiview.sources.files import head
from lexiview.sources.finding import find_photos
from lexiview.sources.names import file_name, folder_of, photo_name, stem_of
from lexiview.sources.pairs import choose_subsets, refuse_overlap
from lexiview.sources.shapes import NOT_SCORED, shapes_text
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import part_named

Id = int | float | str
_SECTION = re.compile(rb'"(images|annotations|categories|licenses)"\s*:\s*\[\s*[{\]]')
_DIGIT = re.compile(rb"\d")


class Category(Struct):
    id: Id
    name: Id


class Picture(Struct, gc=False):
    id: Id
    file_name: str | None = None
    coco_url: str | None = None
    width: Id | None = None
    height: Id | None = None
    split: Id | None = None


class Annotation(Struct, gc=False):
    """Outlines are most of a file. They stay text until a mask is drawn."""

    category_id: Id | None = None
    image_id: Id | None = None
    area: Id | None = None
    iscrowd: bool | Id | None = None
    ignore: bool | Id | None = None
    segmentation: Raw = Raw()
    bbox: Raw = Raw()
    segments_info: "list[Annotation] | None" = None
    """A panoptic file lists an image's objects inside one annotation."""


class Document(Struct):
    images: list[Picture]
    categories: list[Category]
    annotations: list[Annotation] | None = None


def locate(source: Source) -> list[str]:
    files = source.ending(".json")
    if source.options.format == "coco" and not source.is_folder:
        return source.files
    # A file for each photo is another format, so a few tell for a whole folder.
    misses: dict[str, int] = defaultdict(int)
    found = []
    for file in sorted(files, key=lambda f: not re.search("annot|instances|coco", file_name(f))):
        if misses[folder_of(file)] < 20:
            if (start := head(file)).startswith(b"{") and _SECTION.search(start):
                found.append(file)
            else:
                misses[folder_of(file)] += 1
    whole = [file for file in found if source.relative(file).lower() == "annotations.json"]
    return whole or [file for file in found if file_name(file).startswith("instances")] or found


def read(source: Source, files: list[str]) -> Found:
    parts = choose_subsets(source, files)
    documents: dict[str, Document] = {}
    for file in parts:
        source.progress(f"Reading {file_name(file)}", 0, 0)
        documents[file] = source.json(file, Document, "a COCO file", MAX_JSON_BYTES)
    check_limit(source.path, sum(len(d.images) for d in documents.values()), MAX_IMAGES, "images")
    numbers = numbered(class_name(str(c.name)) for d in documents.values() for c in d.categories)
    subsets = {f: _items(source, f, documents.pop(f), numbers, part) for f, part in parts.items()}
    items = find_photos(source, [item for subset in subsets.values() for item in subset])
    refuse_overlap(source, subsets)
    return Found("COCO", items, tuple(numbers))


def _items(
    source: Source, file: str, document: Document, numbers: dict[str, int], part: str | None
) -> list[Item]:
    words = {_key(c.id): class_name(str(c.name)) for c in document.categories}
    objects: dict[Id | None, list[tuple[str, Annotation]]]
    objects = {_key(image.id): [] for image in document.images}
    if len(objects) < len(document.images) or len(words) < len(document.categories):
        raise LexiViewError(f"{file}: two images or two categories have the same id.")
    strays: list[tuple[str, Annotation]] = []
    for annotation in source.counted(document.annotations or (), f"Reading {file_name(file)}"):
        own = objects.get(_key(annotation.image_id), strays)
        for one in [annotation] if annotation.segments_info is None else annotation.segments_info:
            if (word := words.get(_key(one.category_id))) is None:
                raise LexiViewError(
                    f"{file}: an annotation has the unknown category {one.category_id}."
                )
            own.append((word, one))
    if strays:
        source.skip(amount(len(strays), "annotation"), f"{file} has no image with that image_id")

    items, near = [], _photo_folders(file)
    for image in source.counted(document.images, f"Reading {file_name(file)}"):
        name = photo_name(image.file_name or "/".join((image.coco_url or "").split("/")[-2:]))
        found = objects[_key(image.id)]
        keywords = tuple(dict.fromkeys(w for w, one in found if w and not _is_set(one.ignore)))
        item = Item(name, keywords, part_named(str(image.split)) or part, None, (name,), near)
        try:
            item.mask = _mask(image, found, numbers)
        except (ValueError, OverflowError) as error:
            source.skip(f"the mask of {file_name(name)}", f"{file}: {error}")
        items.append(item)
    return items


def _key(identifier: Id | None) -> Id | None:
    """Converters mix 7, 7.0 and "7"."""
    if isinstance(identifier, str) and identifier.isdecimal() and identifier[0] != "0":
        return int(identifier[:4000])
    return 0 if identifier == "0" else identifier


def _is_set(flag: Id | None) -> bool:
    return bool(flag) and flag != "0"


def _photo_folders(file: str) -> tuple[str, ...]:
    """Where COCO itself and the usual labelling tools put the photos of an annotation file."""
    subset = stem_of(file).rpartition("_")[2]
    roots = [folder_of(file)]
    if roots[0].lower().endswith("/annotations/"):
        roots.append(folder_of(roots[0][:-1]))
    inside = ("", f"{subset}/", f"images/{subset}/", "images/", "data/")
    return tuple(root + name for root in roots for name in inside if Path(root + name).is_dir())


def _mask(
    image: Picture, found: list[tuple[str, Annotation]], numbers: dict[str, int]
) -> str | None:
    """Objects known only by a box are not scored; smaller objects lie over larger ones."""
    boxes: list[tuple[object, ...]] = []
    shapes: list[tuple[object, ...]] = []
    for word, one in sorted(found, key=lambda pair: -float(pair[1].area or 0)):
        if _DIGIT.search(one.segmentation):
            number = numbers[word] if word and not _is_set(one.ignore) else NOT_SCORED
            # A crowd has a class, but is no one object.
            shapes.append((number, one.segmentation, *[0] * _is_set(one.iscrowd)))
        elif _DIGIT.search(one.bbox):
            boxes.append((NOT_SCORED, {"box": one.bbox}))
    if not shapes:
        return None
    if not (image.width and image.height):
        raise ValueError("the image has no width and height")
    return shapes_text((int(float(image.width)), int(float(image.height))), boxes + shapes)
