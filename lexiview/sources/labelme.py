"""labelme: a JSON file of shapes for each photo."""

import re
from functools import cache
from typing import Any

from msgspec import Raw, Struct

from lexiview.sources import folder
from lexiview.sources.classes import BACKGROUND, IGNORED, REVIEWED, class_name, numbered
from lexiview.sources.files import head
from lexiview.sources.finding import find_photos, names_for
from lexiview.sources.names import folder_of, photo_name, stem_of
from lexiview.sources.shapes import NOT_SCORED, shapes_text
from lexiview.sources.source import Found, Item, Source

_SHAPES = re.compile(rb'"shapes"\s*:\s*\[|"image(Data|Path)"\s*:')
_AREAS = ("polygon", "rectangle", "circle", "mask", "oriented_rectangle", "rotation")


class Shape(Struct):
    label: str | int
    points: Raw
    shape_type: str | None = None
    group_id: int | str | None = None
    mask: str | None = None


class Document(Struct, rename="camel"):
    shapes: list[Shape]
    flags: dict[str, Any] | None = None
    image_path: str | None = None
    image_width: int | None = None
    image_height: int | None = None


def locate(source: Source) -> list[str]:
    files = source.ending(".json")
    samples: dict[str, list[str]] = {}
    for file in files:
        samples.setdefault(folder_of(file), []).append(file)
    is_labelme = cache(lambda home: any(_SHAPES.search(head(f)) for f in samples[home][:20]))
    return [file for file in files if is_labelme(folder_of(file))]


def read(source: Source, files: list[str]) -> Found:
    documents: dict[str, Document] = {}
    for file in source.counted(files, "Reading annotations"):
        with source.skipping(source.relative(file)):
            documents[file] = source.json(file, Document, "a labelme file")
    labels = {class_name(str(s.label)) for document in documents.values() for s in document.shapes}
    numbers = numbered(labels - {IGNORED})

    items = []
    for file, document in documents.items():
        words = [class_name(str(shape.label)) for shape in document.shapes]
        flags = (flag for flag, is_set in (document.flags or {}).items() if is_set)
        words += [class_name(flag) for flag in flags if flag != REVIEWED]
        keywords = tuple(w for w in dict.fromkeys(words) if w not in ("", BACKGROUND, IGNORED))
        stated = names_for(stem_of(file), photo_name(document.image_path or ""))
        item = Item("", keywords, stated=stated, near=(folder_of(file),))
        if shapes := _shapes(document, numbers):
            if document.image_width and document.image_height:
                item.mask = shapes_text((document.image_width, document.image_height), shapes)
            else:
                source.skip(f"the mask of {stated[0]}", f"{file} gives no width and height")
        items.append(item)
    items = find_photos(source, items)
    # The photos that nobody has drawn on yet belong to the set, with any keywords of their own.
    homes = {folder_of(item.photo) for item in items if item.photo}
    others = [f for f in folder.locate(source) if f not in source.used and folder_of(f) in homes]
    return Found("labelme", items + folder.tagged_items(source, others), tuple(numbers))


def _shapes(document: Document, numbers: dict[str, int]) -> list[tuple[int, Any, int]]:
    """Shapes of one label and group are one object. Points and lines cover nothing."""
    objects: dict[object, int] = {}
    shapes = []
    for n, shape in enumerate(document.shapes):
        if (kind := shape.shape_type or "polygon") in _AREAS:
            label = class_name(str(shape.label))
            key = n if shape.group_id is None else (label, shape.group_id)
            outline = {"shape_type": kind, "points": shape.points, "mask": shape.mask}
            number = objects.setdefault(key, len(objects) + 1)
            shapes.append((numbers.get(label, NOT_SCORED), outline, number))
    return shapes
