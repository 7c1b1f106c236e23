"""CVAT's own XML for images: one file with every photo's tags and shapes."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from lexiview.errors import LexiViewError
from lexiview.sources.classes import class_name, numbered
from lexiview.sources.files import head
from lexiview.sources.finding import find_photos
from lexiview.sources.names import file_name, folder_of, photo_name
from lexiview.sources.pairs import choose_subsets, refuse_overlap
from lexiview.sources.shapes import NOT_SCORED, shapes_text
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import part_named


def locate(source: Source) -> list[str]:
    files = source.ending(".xml")
    files = files[:10] + [file for file in files[10:] if file_name(file) == "annotations.xml"]
    return [file for file in files if re.search(rb"<annotations[\s>]", head(file))]


def read(source: Source, files: list[str]) -> Found:
    parts = choose_subsets(source, files)
    roots = {file: source.xml(file) for file in parts}
    labels = (
        shape.get("label", "") for root in roots.values() for shape in root.iterfind("image/*")
    )
    numbers = numbered(map(class_name, labels))
    subsets: dict[str, list[Item]] = {file: [] for file in roots}
    for file, root in roots.items():
        if root.find("track") is not None:
            raise LexiViewError(f"{file}: this holds tracks. Export it as 'CVAT for images'.")
        for image in source.counted(root.findall("image"), f"Reading {file_name(file)}"):
            name, subset = photo_name(image.get("name", "")), image.get("subset", "")
            words = dict.fromkeys(class_name(shape.get("label", "")) for shape in image)
            inside = (f"images/{subset}/" if subset else "images/", "images/", "data/", "")
            near = tuple(folder_of(file) + folder for folder in inside)
            item = Item(name, tuple(filter(None, words)), parts[file], None, (name,), near)
            item.part = part_named(subset) or item.part
            try:
                item.mask = _mask(image, numbers)
            except (KeyError, ValueError) as error:
                source.skip(f"the mask of {file_name(name)}", f"a shape is not valid ({error})")
            subsets[file].append(item)
    items = find_photos(source, [item for subset in subsets.values() for item in subset])
    refuse_overlap(source, subsets)
    return Found("CVAT", items, tuple(numbers))


def _mask(image: Element, numbers: dict[str, int]) -> str | None:
    """Objects known only by a box are not scored. Shapes of one label and group are one object."""
    boxes: list[tuple[Any, ...]] = []
    shapes: list[tuple[Any, ...]] = []
    objects: dict[object, int] = {}
    for shape in sorted(image, key=lambda shape: int(shape.get("z_order", 0))):
        outline: object
        if shape.tag == "polygon":
            outline = [[float(value) for value in re.split("[,;]", shape.attrib["points"])]]
        elif shape.tag == "mask":
            box = _numbers(shape, "left", "top", "width", "height")
            outline = {"box": box, "runs": [int(run) for run in shape.attrib["rle"].split(",")]}
        else:
            if shape.tag == "box":
                left, top, right, bottom = _numbers(shape, "xtl", "ytl", "xbr", "ybr")
                boxes.append((NOT_SCORED, {"box": [left, top, right - left, bottom - top]}))
            continue
        label, group = class_name(shape.attrib["label"]), int(shape.get("group_id", 0))
        number = objects.setdefault((label, group) if group else shape, len(objects) + 1)
        shapes.append((numbers.get(label, NOT_SCORED), outline, number))
    if not shapes:
        return None
    return shapes_text((int(image.attrib["width"]), int(image.attrib["height"])), boxes + shapes)


def _numbers(shape: Element, *names: str) -> list[float]:
    return [float(shape.attrib[name]) for name in names]
