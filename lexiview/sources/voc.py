"""Pascal VOC and its kin: an XML file of objects for each photo, masks, and lists of the split."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.sources.classes import (
    BACKGROUND,
    ClassList,
    class_name,
    nearest_list,
    read_class_list,
    words_among,
)
from lexiview.sources.files import head
from lexiview.sources.finding import find_photos, names_for
from lexiview.sources.layout import VOC_MASK_FOLDERS, Layout, Place, photo_stems
from lexiview.sources.masks import read_mask_picture
from lexiview.sources.names import file_name, folder_of, photo_name, stem_of, suffix_of
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import SplitLists, in_order, parts_of

STANDARD_CLASSES = (
    *(BACKGROUND, "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair"),
    *("cow", "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa"),
    *("train", "tvmonitor"),
)
_ROOT = re.compile(rb"<annotation[\s>]")
_XML_FOLDER = re.compile(r"(.*/)(?:annotations?|annots|labels|xmls?)/(.*)", re.IGNORECASE)
_LIST = re.compile(r"ImageSets/(|Main/|Segmentation(?:Aug)?/)[^/]+\.txt", re.IGNORECASE)


def locate(source: Source) -> list[str]:
    """The XML files and the masks of the set that the source is, or is part of."""
    xmls = _annotation_files(source.ending(".xml"))
    if not (xmls or source.is_folder):
        return []
    if xmls and source.around is not source.files:
        xmls = _annotation_files([file for file in source.around if suffix_of(file) == ".xml"])
    layout = Layout(source.around)
    listed = cache(lambda folder: _is_voc(folder) or nearest_list(Path(folder, "mask")))
    files = source.around if xmls else source.files
    return xmls + [file for file in files if layout.mask_place(file) and listed(folder_of(file))]


def read(source: Source, files: list[str]) -> Found:
    xmls, masks = _paired(source, files)
    places = sorted(xmls.keys() | masks.keys())
    check_limit(source.path, len(places), MAX_IMAGES, "images")
    bases = sorted({place.base for place in places})
    whole_sets = [base for base in bases if Path(base, "JPEGImages").is_dir()]
    if len(whole_sets) > 1 and not all(parts_of([source.relative(b) for b in whole_sets])):
        raise LexiViewError(f"{source.path}: this folder holds several VOC sets. Choose one.")
    listed = _class_list(source, list(masks.values()))
    classes = listed or ClassList(STANDARD_CLASSES)

    items = []
    for place in source.counted(places, "Reading annotations"):
        with source.skipping(place.stem):
            item = Item(stated=photo_stems(place.stem), near=place.near)
            if place in xmls:
                xml = source.xml(xmls[place])
                item.stated = names_for(
                    place.stem, photo_name(xml.findtext("filename", "").strip())
                )
                names = (class_name(thing.findtext("name", "")) for thing in xml.findall("object"))
                item.keywords = tuple(filter(None, dict.fromkeys(names)))
            if place in masks:
                item.mask = Path(masks[place])
                if not item.keywords:
                    item.keywords = _classes_in(item.mask, classes)
            items.append(item)
    if not listed and any(i.mask and set(i.keywords) - set(STANDARD_CLASSES) for i in items):
        source.skip("the masks", "no classes.txt or labelmap.txt says what their values mean")
        for item in items:
            item.mask = None

    items = find_photos(source, items)
    if len(bases) > 1:
        return Found("Pascal VOC", items, classes.names)
    for item in items:
        item.name = (item.photo or item.stated[0]).removeprefix(bases[0])
    return Found("Pascal VOC", _split(source, bases[0], items), classes.names, Path(bases[0]).name)


def _annotation_files(xmls: list[str]) -> list[str]:
    """A few files tell for their whole folder."""
    folders = defaultdict(list)
    for file in xmls:
        folders[folder_of(file)].append(file)
    held = (files for files in folders.values() if any(_ROOT.search(head(f)) for f in files[:5]))
    return [file for files in held for file in files]


def _is_voc(folder: str) -> bool:
    return _rank(folder) < len(VOC_MASK_FOLDERS)


def _rank(mask: str) -> int:
    names = (n for n, name in enumerate(VOC_MASK_FOLDERS) if f"/{name}/" in mask.lower())
    return next(names, len(VOC_MASK_FOLDERS))


def _paired(source: Source, files: list[str]) -> tuple[dict[Place, str], dict[Place, str]]:
    """The XML file and the mask for each photo."""
    layout = Layout(source.around)
    near = cache(layout.photo_folders)
    xmls, masks = {}, {}
    for file in files:
        if suffix_of(file) == ".xml":
            # Labelling tools save them beside the photos, and VOC itself in a folder of their own.
            match = _XML_FOLDER.fullmatch(file, len(source.root) - 1)
            base = file[: match.end(1)] if match else folder_of(file)
            stem = (match[2] if match else file_name(file))[:-4]
            xmls[Place(base, stem, (*near(base), file[: -len(stem) - 4]))] = file
    places = {place[:2]: place for place in xmls}
    others = [file for file in files if suffix_of(file) != ".xml"]
    for file in sorted(others, key=lambda mask: (-_rank(mask), suffix_of(mask) != ".npy")):
        if place := layout.mask_place(file):
            masks[places.get(place[:2], place)] = file
            source.used.add(file)
    return xmls, masks


def _class_list(source: Source, masks: list[str]) -> ClassList | None:
    folders = {nearest_list(Path(folder, "mask")) for folder in set(map(folder_of, masks))}
    lists = {read_class_list(folder, source.text) for folder in folders if folder}
    if len(lists) > 1:
        raise LexiViewError(f"{source.path}: its folders list different classes. Open one of them.")
    return lists.pop() if lists else None


def _classes_in(mask: Path, classes: ClassList) -> tuple[str, ...]:
    values = read_mask_picture(mask, None, classes).ravel()
    numbers = np.unique(np.append(values[1:][values[1:] != values[:-1]], values[0])).tolist()
    if numbers[-1] >= len(classes.names):
        raise LexiViewError(f"{mask}: classes.txt has no line for the value {numbers[-1]}.")
    return words_among(classes.names[n] for n in numbers if n >= 0)


def _split(source: Source, base: str, items: list[Item]) -> list[Item]:
    """The items that ImageSets names, with their parts. Segmentation's lists win over Main's."""
    tasks = defaultdict(list)
    for file in source.around:
        if file.startswith(base) and (match := _LIST.fullmatch(file, len(base))):
            tasks[match[1].lower()].append(file)
            source.used.add(file)
    files = []
    for task in sorted(tasks):
        stems = set(map(stem_of, tasks[task]))
        # cat_train.txt says which of the photos in train.txt show a cat.
        files += in_order(
            f
            for f in tasks[task]
            if "_" not in stem_of(f) or stem_of(f).rpartition("_")[2] not in stems
        )
    lists = SplitLists(source, files)
    named = [bool(lists.naming(item.name)) for item in items]
    if not any(named):
        source.used -= set(files)
        return items
    for item, is_named in zip(items, named, strict=True):
        item.part = lists.part(item.name)
        if not is_named and source.needs_photos:
            # VOC 2012 has thousands of these, for other tasks, with only the people marked.
            source.skip(item.name, "no list in ImageSets/Main or ImageSets/Segmentation names it")
    return [
        i for i, is_named in zip(items, named, strict=True) if is_named or not source.needs_photos
    ]
