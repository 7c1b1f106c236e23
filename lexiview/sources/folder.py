"""A folder of photos that carry their own keywords, or that has a subfolder for each class."""

import os
import re
from collections import defaultdict
from copy import copy
from functools import cache
from pathlib import Path

from lexiview.document.keywords import distinct
from lexiview.errors import LexiViewError
from lexiview.limits import MAX_IMAGES, check_limit
from lexiview.photos.metadata import embedded_metadata
from lexiview.photos.suffixes import RAW_SUFFIXES, VIDEO_SUFFIXES
from lexiview.photos.text import parse_xml
from lexiview.photos.xmp import keywords_in
from lexiview.sources import yolo
from lexiview.sources.keywords import split_keywords
from lexiview.sources.layout import PHOTO_FOLDERS, Layout
from lexiview.sources.names import file_name, folder_of, is_media, suffix_of, without_suffix
from lexiview.sources.source import Found, Item, Source
from lexiview.sources.splits import part_in, parts_of

FORMAT = "photo folder"
CLASS_FORMAT = "class folders"
_SIDECARS = ".xmp", ".txt"
_GLANCED = 1000
"""A glance opens about so many photos, evenly spread."""
# Folders that dates, cameras and batches name.
_NO_CLASS = re.compile(
    rf"(19|20)\d\d([\W_].*|\d{{4}})?|\d{{3}}[a-z_]\w{{4}}|({'|'.join(PHOTO_FOLDERS)}|dcim|camera"
    r"|pictures|videos|raw|jpe?g|day|batch|part|set|roll|(new |untitled )?folder)[\W_]*\d*\)?",
    re.IGNORECASE,
)


def locate(source: Source) -> list[str]:
    layout = Layout(source.files)
    files = list(filter(is_media, source.files))
    stems = set(map(without_suffix, files))

    def is_mask(file: str) -> bool:
        place = layout.mask_place(file)
        return bool(place and any(folder + place.stem in stems for folder in place.near))

    return [file for file in files if not is_mask(file)]


def read(source: Source, files: list[str]) -> Found:
    check_limit(source.path, len(files), MAX_IMAGES, "images")
    name = source.path.name if source.is_folder else source.path.stem
    glanced = files[:: len(files) // _GLANCED] if len(files) >= 2 * _GLANCED else []
    opened = glanced if source.glance and glanced else files
    if unread := len(files) - len(opened):
        folders = set(map(folder_of, files))
        source.used.update(files, (f for f in source.ending(*_SIDECARS) if folder_of(f) in folders))
    items = tagged_items(source, opened)
    return Found(FORMAT, items, name=name, unread=unread, glanced=frozenset(glanced))


def tagged_items(source: Source, photos: list[str]) -> list[Item]:
    """Each photo with the keywords inside it, and in the .xmp and .txt files beside it."""
    sidecars = cache(_sidecars)
    items, fields, tags = [], [], []
    source.used.update(photos)
    for photo in source.counted(photos, "Reading keywords"):
        name = source.relative(photo)
        with source.skipping(name, is_annotation=False):
            beside = sidecars(folder_of(photo))
            own = file_name(photo).lower()
            files = beside.get(own, []) + beside.get(without_suffix(own), [])
            field, tag = _texts(source, photo, files, f"the keywords of {name}")
            items.append(Item(name, photo=photo))
            fields.append(field)
            tags.append(tag)
    lists = split_keywords(source, fields, spaces=False), split_keywords(source, tags)
    for item, embedded, written in zip(items, *lists, strict=True):
        item.keywords = distinct(embedded + written)
    return items


def are_tagged(source: Source, photos: list[str]) -> bool:
    """Whether most of `photos` have keywords of their own, judging by a sample."""
    trial = copy(source)
    trial.start_again()
    items = tagged_items(trial, photos[:: len(photos) // 20 + 1])
    return 2 * sum(bool(item.keywords) for item in items) > len(items)


def _sidecars(folder: str) -> dict[str, list[str]]:
    """A folder's .xmp and .txt files by the lower-case name of their photo, or by its stem.

    A raw file's sidecar also stands for the JPEG that the camera saved with it.
    """
    found = defaultdict(list)
    for name in sorted(os.listdir(folder)):  # noqa: PTH208
        if suffix_of(name) in _SIDECARS:
            owner = without_suffix(name).lower()
            found[without_suffix(owner) if suffix_of(owner) in RAW_SUFFIXES else owner].append(
                folder + name
            )
    return found


def _texts(source: Source, photo: str, sidecars: list[str], label: str) -> tuple[str, str]:
    """The keywords of the photo's metadata, and the text of its .txt.

    Unreadable keywords are skipped as `label`; only an unreadable photo raises.
    """
    packet, flat = embedded_metadata(Path(photo), source.options.encoding)
    packets, texts = [], []
    if packet:
        with source.skipping(label, is_annotation=False):
            packets.append(parse_xml(packet, f"The XMP of {photo}", source.options.encoding))
    for file in sidecars:
        with source.skipping(label):
            if suffix_of(file) == ".xmp":
                packets.append(source.xml(file))
            elif yolo.ROW.match(data := source.data(file).strip()):
                raise LexiViewError(
                    f"{file}: this holds YOLO coordinates. Add a data.yaml or a classes.txt that "
                    "names the classes."
                )
            else:
                texts.append(data.decode().replace("\t", ";"))
    return ";".join(keywords_in(packets, flat)), ";".join(texts)


def with_classes(source: Source, found: Found) -> Found:
    """Add each photo's folder to its keywords, if the folders are evidently classes.

    They are where the photos have no keywords, or where only a few in a split set have any.
    """
    folders = [folder_of(item.name) for item in found.items]
    parts = parts_of(folders)
    asked = source.options.format == "classes"
    tagged = sum(bool(item.keywords) for item in found.items)
    shared = "" if asked else folder_of(os.path.commonprefix(folders))  # noqa: RUF071
    class_of = cache(lambda folder, part: _class_of(folder.removeprefix(shared), part, asked))
    classes = list(map(class_of, folders, parts))
    names = {name for name in classes if name}
    loose = sum(not name and not part for name, part in zip(classes, parts, strict=True))
    if not asked:
        if len(names) < 2 or all(map(part_in, names)) or 2 * loose > len(classes):
            return found
        if tagged and not (any(parts) and 2 * tagged < len(classes)):
            if 2 * tagged < len(classes):
                source.notes.append(
                    "The folders' names are not keywords. --source-format classes makes them so."
                )
            return found
        source.notes.append(
            "Each folder's name is its photos' keyword. --source-format photos turns that off."
        )
    for item, name in zip(found.items, classes, strict=True):
        item.keywords = distinct([name, *item.keywords])
    found.format = CLASS_FORMAT
    return found


def _class_of(folder: str, part: str | None, asked: bool) -> str:
    """The innermost folder that is not a part of the split, nor named as any folder might be."""
    steps = folder.split("/")[:-1]
    if part and (level := next(filter(part_in, steps), None)):
        steps.remove(level)
    steps = [step for step in steps if asked or not _NO_CLASS.fullmatch(step)]
    return steps[-1] if steps else ""


def without_untagged_videos(source: Source, items: list[Item]) -> list[Item]:
    """Among tagged photos, a video without keywords would only add hundreds of frames."""
    if not any(item.keywords for item in items):
        return items
    kept = []
    for item in items:
        if item.keywords or suffix_of(item.name) not in VIDEO_SUFFIXES:
            kept.append(item)
        else:
            source.skip(item.name, "the video has no keywords")
    return kept
